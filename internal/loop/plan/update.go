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

func (p *planner) conflict() *blocker {
	if p.pr.MergeState != review.MergeDirty {
		return nil
	}
	return found(p.base(), "it has a conflict with "+p.base())
}

func (p *planner) behind() *blocker {
	behind := p.pr.MergeState == review.MergeBehind || p.pr.LacksBase && p.st.Merge.Behind
	if !behind || p.queues() {
		return nil
	}
	return found(p.base(), "the branch rules want it up to date with "+p.base())
}

func (p *planner) needsUpdate() bool {
	return p.restackDue() || p.blockedBy(review.Conflict) != nil || p.Policy.AutoMerge && p.blockedBy(review.Behind) != nil
}

// resolveConflict lets people's objections come first. A missing review does not, since the update could void it.
func (p *planner) resolveConflict(*blocker) *step {
	if b := p.firstIn(objection); b != nil && b.Kind != review.NeedsApproval && b.Kind != review.ReviewRequested {
		return p.respond(b)
	}
	return p.update("it has a conflict")
}

// catchUp updates the branch only when a merge would follow: otherwise the base would soon have moved on again.
func (p *planner) catchUp(*blocker) *step {
	if s := p.ready(); s != nil {
		return s
	}
	return p.update("the branch rules want it up to date")
}

func (p *planner) update(why string) *step {
	state, base := p.st.Branch.Update, p.base()
	switch {
	case p.blockedBy(review.SharedUpdate) != nil:
		return p.respond(p.blockedBy(review.SharedUpdate))
	case state.Trouble != nil:
		return p.askAboutUpdate(base, *state.Trouble)
	case p.restackDue(): // it is no race with the base, so it is not counted and takes no turn
	case p.Now.Before(state.At.Add(forgeLag)):
		return p.awaitForge("see that the branch is up to date")
	case state.Count >= maxUpdates:
		detail := "Each update costs a review and a CI run."
		if p.Snapshot.Forge.QueuesMerges {
			detail += " An administrator can turn on a merge queue, which ends the race."
		}
		return ask(review.PhaseWaiting, met(review.BaseKeepsMoving, "", base+" keeps moving"), review.Question{
			Kind: review.AskBlocked, Title: base + " has moved again after " + text.Count(state.Count, "update"),
			Detail:  detail,
			Choices: retryOrStop("Update it again", "Everything else is ready."),
		})
	}
	if stop := p.respond(p.firstIn(limit)); stop != nil {
		return stop
	}
	if p.blockedBy(review.Conflict) != nil {
		if rest := p.awaitBudget("resolving the conflict", WholeSeverity); rest != nil {
			rest.unsure = false // the turn is given up meanwhile
			return rest
		}
		why = p.thrift(why)
	}
	request := review.UpdateRequest{PR: p.pr, Tests: p.consent(), Approved: state.Approved, Instruction: state.Instruction}
	// One pull request at a time, or each merge would undo the others' updates.
	switch turn := p.Reservations[p.turnKey()]; {
	case p.restackDue():
		request.Lower, request.Reviewed = p.pr.Former, p.st.Branch.Stack.Reviewed
	case !turn.Until.After(p.Now):
		return updateStore(Reserve{Key: p.turnKey(), Until: p.Now.Add(turnFor)})
	case turn.Owner != p.pr.Ref.Key():
		return pause("another pull request is being brought up to date with "+base+" first", p.Now.Add(slowPoll))
	}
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
	return ask(review.PhaseWaiting, met(review.UpdateFailed, string(p.st.Branch.Head), "waiting for your word on merging "+base+" in"), q)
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
