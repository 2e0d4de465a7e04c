package triage

import (
	"cmp"
	"context"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/desk"
	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Decider is one person's attention: their budget and their inbox, shared by all their pull requests and agents.
type Decider struct {
	Pack   buddhi.PolicyPack
	Store  *store.Store
	Person string
	Clock  clock.Clock
	// Rand draws the spot checks. Only tests set it.
	Rand func() float64
}

func (d Decider) desk(oob buddhi.OOBSource) (*desk.Desk, error) {
	return desk.On(d.Store, d.Person, buddhi.Config{Pack: d.Pack, Router: buddhi.RouterFunc(route), OOB: oob, Now: d.Clock.Now, Rand: d.Rand})
}

// Decide gives the kernel's call on each case, in order, and puts the questions in the inbox.
// Deciding the same request again charges nothing more.
func (d Decider) Decide(ctx context.Context, request review.DecideRequest) ([]review.Decision, error) {
	stream, questions := streamOf(d.Pack, request)
	s := d.adapt(stream, questions...)
	for i, c := range request.Cases {
		s.settled[string(questions[i].ID)] = c.Settled
	}
	// Deciding launches nothing, so the rounds only set the effort. The planner asks the kernel's limits before each launch.
	outcome, err := s.run(ctx, buddhi.Grant{Scope: buddhi.Root.Child(request.Ref.Repo.Key()), RoundsRemaining: max(1, request.RoundsLeft)})
	if err != nil {
		return nil, err
	}
	decisions := make([]review.Decision, len(request.Cases))
	var reworded []store.Offer
	for i, c := range request.Cases {
		// The cases of a stream that is not granted share its fate.
		own := outcome
		if outcome.Disposition == buddhi.ModelHandled {
			own = outcome.Children[i]
		}
		decisions[i] = decisionOf(own, questions[i])
		decisions[i].Point = c.Point
		if offer, ok := reword(s.drafts[string(questions[i].ID)], own); ok {
			reworded = append(reworded, offer)
		}
	}
	return decisions, d.Store.SaveQuestions(ctx, d.Person, d.Clock.Now(), reworded)
}

// reword gives what a person is to see of a verdict, where the outcome makes that other than the draft.
func reword(offer store.Offer, out buddhi.Outcome) (_ store.Offer, differs bool) {
	q := &offer.Question
	switch {
	case out.Disposition == buddhi.Converged:
		q.Choices, offer.State, offer.Reason = q.Taking(review.EffectSkip), store.WentAhead, out.Reason.String()
	case out.Check != 0:
		// The desk has saved it, with its state.
		offer.State, offer.Bar, offer.Reason = store.Deferred, out.Bar, out.Reason.String()
		q.Title, q.Judgment, q.Worth = "Spot check: "+q.Title, out.Ask.Why, out.Ask.Confidence
		q.Detail = "Buddhi has taken the starred option, and is not waiting for you. Another answer overrules it.\n\n" + q.Detail
	default:
		return offer, false
	}
	return offer, true
}

// Offer gives the kernel's call on an agent's question, which brings its own stakes and confidence, and saves it whatever that is.
// An agent earns its autonomy apart in each project.
func (d Decider) Offer(ctx context.Context, q review.Question) (review.Decision, error) {
	d.Pack = forAgents(d.Pack)
	item := itemOf(q)
	item.Source, item.Kind, item.Free = cmp.Or(q.Agent, q.Source), q.Project, true
	outcome, err := d.adapt(item, q).run(ctx, buddhi.Grant{Scope: scopeOf(q)})
	return decisionOf(outcome, q), err
}

func decisionOf(outcome buddhi.Outcome, q review.Question) review.Decision {
	decision := review.Decision{
		Disposition: outcome.Disposition.String(), Action: actionOf(outcome.Disposition),
		Spend: review.Spend{Model: outcome.Model, Effort: review.Effort(outcome.Effort)},
		Bar:   outcome.Bar, Reason: outcome.Reason.String(),
	}
	switch {
	case leavesQuestion(outcome.Disposition):
		if decision.Question = &q; outcome.Ask != nil && q.Kind != review.AskAgent {
			decision.Reason = cmp.Or(q.Judgment, outcome.Ask.Why) + "; as an ask, " + decision.Reason
		}
	case outcome.Disposition != buddhi.ResolvedOOB && q.Judgment != "":
		decision.Reason = q.Judgment
	}
	return decision
}

// Reoffer puts all of the person's deferred questions before the kernel again, as one batch.
func (d Decider) Reoffer(ctx context.Context) error {
	at, err := d.desk(nil)
	if err != nil {
		return err
	}
	return at.Reoffer(ctx)
}

// Standing gives the day's spend and bar.
func (d Decider) Standing(ctx context.Context) (buddhi.Standing, error) {
	at, err := d.desk(nil)
	if err != nil {
		return buddhi.Standing{}, err
	}
	return at.Kernel().Standing(ctx, buddhi.Root)
}
