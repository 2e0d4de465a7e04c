package plan

import (
	"fmt"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// disarm keeps the forge from merging a head behind the loop's back. A user who arms it again for the same head is obeyed.
func (p *planner) disarm() *step {
	const dequeue = "take the pull request out of the merge queue"
	// Asking for a place in the queue may itself show as auto-merge.
	ours := p.st.Merge.Tried == p.st.Branch.Head
	queued := p.pr.InQueue || ours && p.pr.AutoMerge
	switch {
	case p.st.Merge.Disarmed && !ours:
	case queued && slices.ContainsFunc(p.st.Findings.All, p.blocksQueue):
		return p.act(Disarm{}, dequeue, "a finding is open")
	case queued && ours:
		objects := func(b *blocker) bool {
			return b.rule.group == objection && (b.meanwhile == nil || b.meanwhile.phase == review.PhaseBlocked)
		}
		if b := p.firstBlocker(objects); b != nil {
			return p.act(Disarm{}, dequeue, b.Problem)
		}
	case p.pr.AutoMerge:
		return p.act(Disarm{}, "turn off "+p.forge()+"'s auto-merge", "it would merge before the findings are settled")
	}
	return nil
}

// blocksQueue lets a person's or an app's remark, which may be mere thanks or chatter, be read first, provided that it can be read at once.
func (p *planner) blocksQueue(f *review.Tracked) bool {
	readNext := f.Reading == review.Unread && (f.Origin == review.FromPerson || f.Origin == review.FromApp) && p.panelDone() &&
		p.st.Tries[review.ActClassify].Failure == nil && p.overBudget() == nil && p.awaitBudget("", readingSeverity) == nil && !p.st.Questions.Stopped
	return !f.Settled() && !readNext
}

// unexplained applies when the forge will not merge, and no blocker above accounts for that.
func (p *planner) unexplained() *blocker {
	state, quiet := p.pr.MergeState, p.Now.Sub(p.st.LastAt)
	if len(p.blockers) > 0 || p.pr.InQueue || state != review.MergeUnknown && state != review.MergeBlocked {
		return nil
	}
	b := found("", p.forge()+" does not allow the merge, and does not say why")
	switch {
	case state == review.MergeUnknown && quiet < checksEndWithin:
		b.meanwhile = p.awaitForge("work out whether it can be merged")
		b.Problem = b.meanwhile.why
	case state == review.MergeBlocked && quiet < forgeLag && !p.raised(review.BranchRules.Key("")):
		b.meanwhile = p.awaitForge("apply the branch rules")
	}
	return b
}

// ready stops short of a merge that the loop may not make.
func (p *planner) ready() *step {
	why := p.st.Branch.Head.Short() + " is reviewed and ready to merge"
	hosted := slices.ContainsFunc(p.seats, func(s seat) bool { return s.Standing == review.Finished && !s.reviewer.Local() })
	switch {
	case p.Snapshot.Forge.Local:
		why = p.st.Branch.Head.Short() + " is reviewed and clean"
	case !p.Policy.AutoMerge && p.blockedBy(review.Behind) != nil:
		why += ", once its branch is updated"
	case !p.Policy.AutoMerge:
	case toolsBase().MatchString(p.pr.BaseBranch):
		why += ", by the stacking tool that made its base"
	case !p.pr.CanMerge:
		why += ", by someone with write access"
	case !hosted && !p.Policy.MergeOnLocalReview:
		why += "; a local review alone merges only with merge_on_local_review"
	default:
		return nil
	}
	return wait(review.PhaseReady, why, time.Time{})
}

func (p *planner) queues() bool { return p.Snapshot.Forge.QueuesMerges && p.Snapshot.Rules.MergeQueue }

func (p *planner) merge() *step {
	head, asked := p.st.Branch.Head.Short(), p.st.Merge.At
	switch {
	case p.pr.InQueue:
		return wait(review.PhaseMerging, head+" is in the merge queue", time.Time{})
	case !asked.IsZero() && p.Now.Before(asked.Add(forgeLag)):
		return p.soon(review.PhaseMerging, "waiting for "+p.forge()+" to show the merge")
	case !asked.IsZero():
		problem := p.forge() + " accepted the merge, but the pull request is still open"
		if p.queues() {
			problem = "the merge queue dropped the pull request"
		}
		return ask(review.PhaseNotReady, met(review.MergeDropped, string(p.st.Branch.Head), "not merged, since "+problem), review.Question{
			Kind: review.AskBlocked, Title: "Not merged: " + problem, Detail: "Its timeline says why. The branch is kept.",
			Choices: retryOrStop("Ask for the merge again", "The head is still reviewed and green."),
		})
	}
	work := Merge{Method: p.method(), Queue: p.queues()}
	what := fmt.Sprintf("merge %s (%s)", head, work.Method)
	if work.Queue {
		what = "put " + head + " in the merge queue"
	}
	return p.act(work, what, "reviewed by "+list(p.st.ReviewedBy())+", with every finding settled")
}

// TraceMerge asks git whether the base has gained the head's changes since it was at Onto.
type TraceMerge struct{ Onto review.SHA }

func (TraceMerge) kind() review.ActionKind { return review.ActTraceMerge }

// traceMerge settles a request that got no answer. It comes before all work, since an update would lead to a second merge too.
func (p *planner) traceMerge() *step {
	m := p.st.Merge
	switch over := latest(m.SentAt, p.st.Tries[review.ActMerge].At).Add(forgeLag); {
	case !m.Unanswered:
		return p.respond(p.blockedBy(review.MergeUnmarked))
	case p.Snapshot.Forge.RepeatsMerges && p.Now.Before(over):
		return p.soon(review.PhaseMerging, "the merge got no answer, and may still be running")
	}
	return p.act(TraceMerge{m.SentOnto}, "look for the merge on "+p.base(), "it got no answer")
}

func (p *planner) mergeUnmarked() *blocker {
	landed := p.st.Merge.Landed
	if landed == "" {
		return nil
	}
	b := found(landed.Short(), fmt.Sprintf("it is on %s already, as %s, but %s has not marked it as merged", p.base(), landed.Short(), p.forge()))
	if b.instance = string(landed); p.Now.Before(p.st.Merge.SentAt.Add(forgeLag)) {
		b.meanwhile = p.awaitForge("show the merge")
	}
	return b
}

// method does not squash a branch that lives on: its next pull request would have all the old commits again, and conflicts.
func (p *planner) method() review.MergeMethod {
	wanted := p.Policy.Method
	if wanted == review.Squash && p.longLivedHead() {
		wanted = review.MergeCommit
	}
	for _, method := range []review.MergeMethod{wanted, review.Squash, review.MergeCommit, review.Rebase} {
		if slices.Contains(p.Snapshot.Rules.Methods, method) {
			return method
		}
	}
	return review.Squash
}

// finished tidies up after a merge or a close, as read from the forge.
func (p *planner) finished() *step {
	if p.pr.State == review.PROpen {
		return nil
	}
	if s := p.reply(); s != nil && s.blocker == nil {
		return s
	}
	ours := p.pr.State == review.PRMerged && p.st.Merge.Tried == p.pr.Head
	if ours && !p.st.Merge.BranchSettled {
		if s := p.deleteBranch(); s != nil {
			return s
		}
	}
	phase, why := review.PhaseMerged, "merged by someone else"
	switch {
	case ours:
		why = "merged " + p.pr.Head.Short() + " as " + p.pr.MergeCommit.Short()
	case p.Snapshot.Forge.Local:
		phase, why = review.PhaseClosed, "closed, since its branch is gone or has other work now"
	case p.pr.State == review.PRClosed && p.st.Merge.Landed != "":
		phase, why = review.PhaseClosed, "closed, and on "+p.base()+" as "+p.st.Merge.Landed.Short()
	case p.pr.State == review.PRClosed:
		phase, why = review.PhaseClosed, "closed without a merge"
	}
	if open := p.st.OpenFindings(); open > 0 {
		why += "; " + text.Count(open, "finding") + " did not land"
	}
	if p.st.Branch.Unpushed != nil {
		why += "; the fixes are kept as " + p.st.Branch.Unpushed.Tip.Short() + " in Buddhi's clone"
	}
	return wait(phase, why, time.Time{})
}
