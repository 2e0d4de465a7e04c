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
	return desk.On(d.Store, d.Person, buddhi.Config{Pack: d.Pack, OOB: oob, Now: d.Clock.Now, Rand: d.Rand})
}

// Decide gives the kernel's call on each case, in order, and puts the questions in the inbox.
// Deciding the same request again charges nothing more.
func (d Decider) Decide(ctx context.Context, request review.DecideRequest) ([]review.Decision, error) {
	stream, questions := streamOf(request)
	s := d.adapt(stream, questions...)
	for i, c := range request.Cases {
		s.settled[string(questions[i].ID)] = c.Settled
	}
	// The planner holds the limit on rounds, so the kernel is told only that this is the last.
	outcome, err := s.run(ctx, buddhi.Grant{Scope: buddhi.Root.Child(request.Ref.Repo.Key()), RoundsRemaining: max(1, request.RoundsLeft)})
	if err != nil {
		return nil, err
	}
	decisions := make([]review.Decision, len(request.Cases))
	for i, c := range request.Cases {
		// The cases of a stream that is not granted share its fate.
		own := outcome
		if outcome.Disposition == buddhi.ModelHandled {
			own = outcome.Children[i]
		}
		decisions[i] = decisionOf(own, questions[i])
		decisions[i].Point = c.Point
	}
	return decisions, nil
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
	if leavesQuestion(outcome.Disposition) {
		decision.Question = &q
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

// Spend gives the model and effort that the kernel allows for work of some severity that needs no decision.
func (d Decider) Spend(ctx context.Context, severity review.Severity) (review.Spend, error) {
	work := buddhi.Item{ID: "work", Stakes: severity.Stakes(), Confidence: sure}
	outcome, err := d.adapt(work).run(ctx, buddhi.Grant{})
	return decisionOf(outcome, review.Question{}).Spend, err
}

// Standing gives the day's spend and bar.
func (d Decider) Standing(ctx context.Context) (buddhi.Standing, error) {
	at, err := d.desk(nil)
	if err != nil {
		return buddhi.Standing{}, err
	}
	return at.Kernel().Standing(ctx, buddhi.Root)
}
