package plan

import (
	"fmt"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// disarm keeps GitHub from merging a head behind the loop's back. A user who arms it again for the same head is obeyed.
func (p *planner) disarm() *step {
	const dequeue = "take the pull request out of the merge queue"
	// Asking for a place in the queue may itself show as auto-merge.
	ours := p.st.Merge.Tried == p.st.Head
	queued := p.pr.InQueue || ours && p.pr.AutoMerge
	switch {
	case p.st.Disarmed && !ours:
	case queued && slices.ContainsFunc(p.st.Tracked, p.blocksQueue):
		return p.act(Disarm{}, dequeue, "a finding is open")
	case queued && ours:
		if s := p.objection(); s != nil && s.block != nil {
			return p.act(Disarm{}, dequeue, s.why)
		}
	case p.pr.AutoMerge:
		return p.act(Disarm{}, "turn off GitHub's auto-merge", "it would merge before the findings are settled")
	}
	return nil
}

// blocksQueue lets a person's remark, which may be mere thanks, be read first, provided that it can be read at once.
func (p *planner) blocksQueue(f *review.Tracked) bool {
	readNext := f.Reading == review.Unread && f.Origin == review.FromPerson && p.panelDone() &&
		p.st.Tries[review.ActClassify].Failure == nil && p.overBudget() == nil && !p.st.Stopped
	return !f.Settled() && !readNext
}

func (p *planner) merge() *step {
	head, asked := p.st.Head.Short(), p.st.Merge.At
	switch {
	case p.pr.InQueue:
		return wait(review.PhaseMerging, head+" is in the merge queue", time.Time{})
	case !asked.IsZero() && p.Now.Before(asked.Add(githubLag)):
		return p.soon(review.PhaseMerging, "waiting for GitHub to show the merge")
	case !asked.IsZero():
		problem := "GitHub accepted the merge, but the pull request is still open"
		if p.Snapshot.Rules.MergeQueue {
			problem = "the merge queue dropped the pull request"
		}
		return ask(review.PhaseNotReady, "not merged, since "+problem, &block{key: "unmerged/" + string(p.st.Head), Question: review.Question{
			Kind: review.AskBlocked, Title: "Not merged: " + problem, Detail: "Its timeline says why. The branch is kept.",
			Choices: retryOrStop("Ask for the merge again", "The head is still reviewed and green."),
		}})
	}
	work := Merge{Method: p.method(), Queue: p.Snapshot.Rules.MergeQueue}
	what := fmt.Sprintf("merge %s (%s)", head, work.Method)
	if work.Queue {
		what = "put " + head + " in the merge queue"
	}
	return p.act(work, what, "reviewed by "+list(p.st.ReviewedBy())+", with every finding settled")
}

func (p *planner) method() review.MergeMethod {
	for _, method := range []review.MergeMethod{p.Policy.Method, review.Squash, review.MergeCommit, review.Rebase} {
		if slices.Contains(p.Snapshot.Rules.Methods, method) {
			return method
		}
	}
	return review.Squash
}

// finished tidies up after a merge or a close, as read from GitHub.
func (p *planner) finished() *step {
	if p.pr.State == review.PROpen {
		return nil
	}
	if s := p.reply(); s != nil && s.block == nil {
		return s
	}
	ours := p.pr.State == review.PRMerged && p.st.Merge.Tried == p.pr.Head
	if ours && !p.st.BranchSettled {
		if s := p.deleteBranch(); s != nil {
			return s
		}
	}
	phase, why := review.PhaseMerged, "merged by someone else"
	switch {
	case ours:
		why = "merged " + p.pr.Head.Short() + " as " + p.pr.MergeCommit.Short()
	case p.pr.State == review.PRClosed:
		phase, why = review.PhaseClosed, "closed without a merge"
	}
	if open := p.st.OpenFindings(); open > 0 {
		why += "; " + text.Count(open, "finding") + " did not land"
	}
	if p.st.Unpushed != nil {
		why += "; the fixes are kept as " + p.st.Unpushed.Tip.Short() + " in Buddhi's clone"
	}
	return wait(phase, why, time.Time{})
}

func (p *planner) deleteBranch() *step {
	switch {
	case p.pr.BranchGone, p.Snapshot.Rules.DeletesBranch, p.Policy.KeepBranch, p.pr.Fork, p.pr.HeadBranch == p.Snapshot.Rules.DefaultBranch:
		return nil
	case p.ruled(review.EffectLongLived, p.pr.HeadBranch):
		return record(review.BranchSettled{Kept: "it is long-lived"})
	case p.pr.Above > 0:
		return record(review.BranchSettled{Kept: "other pull requests are based on it"})
	}
	return p.optional(DeleteBranch{}, "delete the branch "+text.Line(p.pr.HeadBranch, titleLimit), "the merge has been read back")
}
