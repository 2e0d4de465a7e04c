package triage

import (
	"context"
	"slices"

	"github.com/buddhi/buddhi"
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
}

// plentyOfRounds is for work that is in no round, so that the kernel does not lower its effort.
const plentyOfRounds = 2

func (d Decider) controller(oob buddhi.OOBSource, transport buddhi.EscalationTransport) (*buddhi.Controller, error) {
	return buddhi.New(buddhi.Config{
		Pack: d.Pack, Router: buddhi.RouterFunc(route), Store: d.Store.Budget(d.Person),
		Transport: transport, OOB: oob, Now: d.Clock.Now,
	})
}

func (d Decider) save(ctx context.Context, offers []store.Offer) error {
	if len(offers) == 0 {
		return nil
	}
	return d.Store.SaveQuestions(ctx, d.Person, d.Clock.Now(), offers)
}

// Decide gives the kernel's call on each case, in order, and puts the questions in the inbox.
// Deciding the same request again charges nothing more.
func (d Decider) Decide(ctx context.Context, request review.DecideRequest) ([]review.Decision, error) {
	stream, questions := streamOf(request)
	s := d.adapt([]buddhi.Item{stream}, questions)
	for i, c := range request.Cases {
		s.settled[string(questions[i].ID)] = c.Settled
	}
	outcome, err := s.run(ctx, buddhi.Grant{Scope: buddhi.Root.Child(request.Ref.Repo.Key()), RoundsRemaining: request.RoundsLeft})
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

// Offer gives the kernel's call on a question that brings its own stakes and confidence, as an agent's does.
func (d Decider) Offer(ctx context.Context, q review.Question) (review.Decision, error) {
	path := pathOf(q)
	grant := buddhi.Grant{Scope: buddhi.Root.Child(path[0]).Child(path[1]), RoundsRemaining: plentyOfRounds}
	outcome, err := d.adapt([]buddhi.Item{itemOf(q)}, []review.Question{q}).run(ctx, grant)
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
	deferred, err := d.Store.Questions(ctx, store.QuestionFilter{Person: d.Person, State: store.Deferred})
	if err != nil || len(deferred) == 0 {
		return err
	}
	var top []buddhi.Item
	questions := make([]review.Question, len(deferred))
	for i, saved := range deferred {
		questions[i] = saved.Question
		path := pathOf(saved.Question)
		leaf := streamIn(&streamIn(&top, path[0]).Children, path[1])
		leaf.Children = append(leaf.Children, itemOf(saved.Question))
	}
	_, err = d.adapt(top, questions).runTogether(ctx, top, buddhi.Grant{RoundsRemaining: plentyOfRounds})
	return err
}

// streamIn finds or adds a stream that only passes its children on.
func streamIn(items *[]buddhi.Item, id string) *buddhi.Item {
	i := slices.IndexFunc(*items, func(item buddhi.Item) bool { return item.ID == id })
	if i < 0 {
		i, *items = len(*items), append(*items, buddhi.Item{ID: id, Confidence: sure})
	}
	return &(*items)[i]
}

// Spend gives the model and effort that the kernel allows for work of some severity that needs no decision.
func (d Decider) Spend(ctx context.Context, severity review.Severity) (review.Spend, error) {
	work := buddhi.Item{ID: "work", Stakes: severity.Stakes(), Confidence: sure}
	outcome, err := d.adapt([]buddhi.Item{work}, nil).run(ctx, buddhi.Grant{RoundsRemaining: plentyOfRounds})
	return decisionOf(outcome, review.Question{}).Spend, err
}

// Standing gives the day's spend and bar.
func (d Decider) Standing(ctx context.Context) (buddhi.Standing, error) {
	controller, err := d.controller(nil, nil)
	if err != nil {
		return buddhi.Standing{}, err
	}
	return controller.Standing(ctx, buddhi.Root)
}
