package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// gate is reached with the panel done and no work left. Every rule in it is a reason not to merge.
func (p *planner) gate() *step {
	return first(p.awaitAnswers, p.unreviewed, p.resolveConflict, p.ciGreen, p.objection, p.catchUp, p.githubAgrees, p.ready, p.merge)
}

// objections lists what only people can clear, whatever the head.
func (p *planner) objections() []*step {
	all := []*step{p.draft(), p.holdLabel(), p.changesRequested(), p.openThreads(), p.stacked(), p.approvalNeeded()}
	return slices.DeleteFunc(all, func(s *step) bool { return s == nil })
}

func (p *planner) objection() *step {
	if all := p.objections(); len(all) > 0 {
		return all[0]
	}
	return nil
}

func (p *planner) awaitAnswers() *step {
	if open := p.st.OpenFindings(); open > 0 {
		return wait(review.PhaseWaiting, "waiting for an answer to "+text.Count(len(p.st.At(review.StageAsking)), "question"), time.Time{})
	}
	return nil
}

func (p *planner) draft() *step {
	if !p.pr.Draft {
		return nil
	}
	return p.blocked("draft", "the pull request is a draft", cmp.Or(p.pr.Author.Login, "Its author")+" can mark it ready for review.")
}

func (p *planner) holdLabel() *step {
	for _, label := range p.pr.Labels {
		if slices.ContainsFunc(p.Policy.HoldLabels, func(hold string) bool { return sameLabel(hold, label) }) {
			return p.blocked("label", "it has the label "+label, "Whoever added the label can remove it.")
		}
	}
	return nil
}

func sameLabel(a, b string) bool {
	dashed := strings.NewReplacer(" ", "-", "_", "-")
	return strings.EqualFold(dashed.Replace(a), dashed.Replace(b))
}

func (p *planner) changesRequested() *step {
	objects := map[string]bool{}
	for _, r := range p.Snapshot.Reviews {
		counts := r.Author.Writer || r.Author.Bot && p.pr.Decision == review.DecisionChanges
		if counts && r.State != review.ReviewCommented {
			objects[r.Author.Login] = r.State == review.ReviewChanges
		}
	}
	maps.DeleteFunc(objects, func(_ string, objecting bool) bool { return !objecting })
	if len(objects) == 0 && p.pr.Decision != review.DecisionChanges {
		return nil
	}
	who := cmp.Or(list(slices.Sorted(maps.Keys(objects))), "a reviewer")
	return p.blocked("changes", who+" requested changes", "They can approve, or a maintainer can dismiss their review.")
}

func (p *planner) openThreads() *step {
	owners, open, lagging := map[string]bool{}, 0, 0
	for i := range p.Snapshot.Threads {
		if thread := &p.Snapshot.Threads[i]; p.blocks(thread) {
			owners[cmp.Or(thread.Comments[0].Author.Login, "a deleted account")] = true
			open++
			if p.Now.Before(p.st.Closed[thread.ID].Add(githubLag)) {
				lagging++
			}
		}
	}
	switch open {
	case 0:
		return nil
	case lagging:
		return p.soon(review.PhaseChecking, "waiting for GitHub to show the resolved threads")
	}
	who := list(slices.Sorted(maps.Keys(owners)))
	return p.blocked("threads", fmt.Sprintf("%s by %s still open", text.Count(open, "thread"), who), "They, or anyone with write access, can resolve it.")
}

func (p *planner) blocks(thread *review.Thread) bool {
	if len(thread.Comments) == 0 {
		return false
	}
	findings := p.byThread()[thread.ID]
	onlyPraise := len(findings) > 0 && !slices.ContainsFunc(findings, func(f *review.Tracked) bool { return f.Reading != review.ReadNothing })
	writers := thread.Comments[0].Author.Writer && !onlyPraise
	if thread.Resolved {
		// An author without write access cannot close a writer's objection.
		return writers && !thread.ResolvedBy.Writer && !p.approvedSince(thread.Comments[0])
	}
	return writers || p.reopened(thread) || p.Snapshot.Rules.ThreadResolution
}

func (p *planner) approvedSince(c review.Comment) bool {
	return slices.ContainsFunc(p.Snapshot.Reviews, func(r review.Review) bool {
		return r.State == review.ReviewApproved && r.Author.Login == c.Author.Login && r.ID != c.ReviewID && !r.CreatedAt.Before(c.CreatedAt)
	})
}

// reopened reports whether someone has taken back a thread's resolution, and so objects to it.
func (p *planner) reopened(thread *review.Thread) bool {
	return !thread.Resolved && !p.st.Closed[thread.ID].IsZero()
}

const approvalKey = "approval"

func (p *planner) approvalNeeded() *step {
	if p.pr.Decision != review.DecisionRequired {
		return nil
	}
	return p.blocked(approvalKey, "the branch rules require an approving review", "A maintainer or code owner other than the author can approve it.")
}

// stacked keeps work out of a branch that is on its way elsewhere, or has arrived. A long-lived branch, such as
// develop around a release, looks the same, so the user can vouch for one.
func (p *planner) stacked() *step {
	base := text.Line(p.pr.BaseBranch, titleLimit)
	var s *step
	switch {
	case p.ruled(review.EffectLongLived, p.pr.BaseBranch):
		return nil
	case len(p.pr.Below) > 0:
		below := fmt.Sprintf("#%d", p.pr.Below[0])
		s = p.blocked("stacked", "it is stacked on "+below, "Whoever looks after "+below+" can merge that first.")
	case p.pr.BaseMergedIn != 0:
		s = p.blocked("base-merged", fmt.Sprintf("its base, %s, was merged in #%d", base, p.pr.BaseMergedIn),
			"Work that is merged into it now would be stranded. Its author can change the base.")
	default:
		return nil
	}
	s.block.Options = append(s.block.Options,
		review.Option{Label: base + " is long-lived; always merge into it", Effect: review.EffectLongLived, Text: p.pr.BaseBranch})
	return s
}

func (p *planner) githubAgrees() *step {
	switch {
	case p.pr.InQueue:
		return nil
	case p.pr.MergeState == review.MergeUnknown && p.Now.Before(p.st.LastAt.Add(checksEndWithin)):
		return p.soon(review.PhaseChecking, "waiting for GitHub to work out whether it can be merged")
	case p.pr.MergeState == review.MergeBlocked && p.st.Blocks["rules"] == nil && p.Now.Before(p.st.LastAt.Add(githubLag)):
		return p.soon(review.PhaseChecking, "waiting for GitHub to apply the branch rules")
	case p.pr.MergeState == review.MergeUnknown, p.pr.MergeState == review.MergeBlocked:
		return p.blocked("rules", "GitHub does not allow the merge, and does not say why", "The pull request's page names the rule; an administrator can change it.")
	}
	return nil
}

func (p *planner) ready() *step {
	why := p.st.Head.Short() + " is reviewed and ready to merge"
	hosted := slices.ContainsFunc(p.seats, func(s seat) bool { return s.Standing == review.Finished && !s.reviewer.Local() })
	switch {
	case !p.Policy.AutoMerge && p.pr.MergeState == review.MergeBehind:
		why += ", once its branch is updated"
	case !p.Policy.AutoMerge:
	case !p.pr.CanMerge:
		why += ", by someone with write access"
	case !hosted && !p.Policy.MergeOnLocalReview:
		why += "; a local review alone merges only with merge_on_local_review"
	default:
		return nil
	}
	return wait(review.PhaseReady, why, time.Time{})
}
