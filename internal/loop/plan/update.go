package plan

import (
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	maxUpdates = 2
	// turnFor is long enough for a review and a CI run, and frees the turn of a loop that has died.
	turnFor = time.Hour
)

// resolveConflict comes before CI, which does not run on a pull request that has a conflict.
func (p *planner) resolveConflict() *step {
	if p.pr.MergeState != review.MergeDirty {
		return nil
	}
	// An approval alone does not come first, since the update could void it.
	if s := p.objection(); s != nil && (s.block == nil || s.block.key != approvalKey) {
		return s
	}
	return p.update("it has a conflict")
}

// catchUp runs only when a merge would follow: otherwise the base would soon have moved on again.
func (p *planner) catchUp() *step {
	if p.pr.MergeState != review.MergeBehind || p.Snapshot.Rules.MergeQueue || p.ready() != nil {
		return nil
	}
	return p.update("the branch rules want it up to date")
}

func (p *planner) update(why string) *step {
	state, base := p.st.Update, text.Line(p.pr.BaseBranch, titleLimit)
	switch {
	case state.Trouble != nil:
		return p.askAboutUpdate(base, *state.Trouble)
	case p.Now.Before(state.At.Add(githubLag)):
		return p.soon(review.PhaseChecking, "waiting for GitHub to see that the branch is up to date")
	case state.Count >= maxUpdates:
		return ask(review.PhaseWaiting, base+" keeps moving", &block{key: "updates", Question: review.Question{
			Kind: review.AskBlocked, Title: base + " has moved again after " + text.Count(state.Count, "update"),
			Detail:  "Each update costs a review and a CI run. An administrator can turn on a merge queue, which ends the race.",
			Choices: retryOrStop("Update it again", "Everything else is ready."),
		}})
	}
	if stop := first(p.overBudget, p.needConsent); stop != nil {
		return stop
	}
	// One pull request at a time, or each merge would undo the others' updates.
	switch turn := p.Reservations[p.turnKey()]; {
	case !turn.Until.After(p.Now):
		return updateStore(Reserve{Key: p.turnKey(), Until: p.Now.Add(turnFor)})
	case turn.Owner != p.pr.Ref.Key():
		return pause("another pull request is being brought up to date with "+base+" first", p.Now.Add(slowPoll))
	}
	request := review.UpdateRequest{PR: p.pr, Tests: p.consent(), Approved: state.Approved, Instruction: state.Instruction}
	return p.act(Update{request}, "merge "+base+" into the branch", why)
}

func (p *planner) turnKey() string { return "update/" + p.pr.Ref.Repo.Key() + "/" + p.pr.BaseBranch }

func (p *planner) askAboutUpdate(base string, trouble review.FixResult) *step {
	q := review.Question{
		Kind: review.AskFixFailed, Title: "Merging " + base + " into the branch failed", FreeText: true,
		Detail:  paragraphs(text.Cut(sentence(trouble.Detail), detailLimit), "Nothing has been pushed. You can say how to resolve it, or merge it yourself and push."),
		Choices: retryOrStop("Try again", "A second attempt often succeeds."),
	}
	if trouble.Pending != nil {
		q.Kind, q.Title, q.Code = review.AskTripwire, "The resolution of the conflict with "+base+" needs your approval", trouble.Pending.Diff
		q.Options = append(q.Options, review.Option{Label: "Approve exactly this diff", Effect: review.EffectApprove})
	}
	return ask(review.PhaseWaiting, "waiting for your word on merging "+base+" in", &block{"update/" + string(p.st.Head), q})
}

// releaseTurns gives back what other pull requests may be waiting for.
func (p *planner) releaseTurns(rest *step) *step {
	mine := func(key string) bool { return p.Reservations[key].Owner == p.pr.Ref.Key() }
	onItsWay := rest.unsure || rest.phase == review.PhaseReviewing || rest.phase == review.PhaseChecking || rest.phase == review.PhaseMerging
	if mine(p.turnKey()) && !onItsWay {
		return updateStore(Release{p.turnKey()})
	}
	for _, s := range p.seats {
		if mine(quotaKey(s.Name)) && (!s.pending() || rest.phase.Final()) {
			return updateStore(Release{quotaKey(s.Name)})
		}
	}
	return nil
}
