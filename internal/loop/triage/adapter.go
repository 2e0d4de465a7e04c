package triage

import (
	"context"
	"fmt"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// An adapter is the kernel's view of the loop for one batch of work, from a pull request or from an agent.
type adapter struct {
	decider   Decider
	items     []buddhi.Item
	questions map[string]review.Question
	settled   map[string]bool
}

var _ buddhi.Adapter = (*adapter)(nil)

func (d Decider) adapt(items []buddhi.Item, questions []review.Question) *adapter {
	s := &adapter{decider: d, items: items, questions: map[string]review.Question{}, settled: map[string]bool{}}
	for _, q := range questions {
		s.questions[string(q.ID)] = q
	}
	return s
}

// Ingest implements buddhi.Adapter.
func (s *adapter) Ingest(context.Context) ([]buddhi.Item, error) { return s.items, nil }

// RunEmbedded implements buddhi.Adapter. A stream's asks are admitted together, so their order does not matter.
func (s *adapter) RunEmbedded(ctx context.Context, item buddhi.Item, grant buddhi.Grant) (buddhi.Outcome, error) {
	outcomes, err := s.runTogether(ctx, []buddhi.Item{item}, grant)
	if err != nil {
		return buddhi.Outcome{}, err
	}
	return outcomes[0], nil
}

// EscalateAsync implements buddhi.Adapter.
func (s *adapter) EscalateAsync(ctx context.Context, ask buddhi.Ask) error {
	return s.decider.save(ctx, []store.Offer{{Question: s.questions[ask.Key], Scope: string(ask.Scope), State: store.Asked}})
}

// DetectResolved implements buddhi.Adapter.
func (s *adapter) DetectResolved(_ context.Context, item buddhi.Item) (bool, error) {
	return s.settled[item.ID], nil
}

func (s *adapter) runTogether(ctx context.Context, items []buddhi.Item, grant buddhi.Grant) ([]buddhi.Outcome, error) {
	// The transport only collects: the inbox saves admitted and deferred questions in one write,
	// with their bars, and the notifiers send from there.
	admitted := map[string]bool{}
	controller, err := s.decider.controller(buddhi.OOBFunc(s.DetectResolved), buddhi.TransportFunc(func(_ context.Context, asks []buddhi.Ask) error {
		for _, ask := range asks {
			admitted[ask.Key] = true
		}
		return nil
	}))
	if err != nil {
		return nil, err
	}
	conditioned := make([]buddhi.Item, len(items))
	for i, item := range items {
		conditioned[i] = s.decider.Pack.Condition(item)
	}
	outcomes, err := controller.EvaluateBatch(ctx, conditioned, grant)
	if err != nil {
		return nil, fmt.Errorf("ask the kernel: %w", err)
	}
	return outcomes, s.decider.save(ctx, s.offers(outcomes, admitted))
}

// offers lists every question that stays open. The budget rations pings, never the inbox.
func (s *adapter) offers(outcomes []buddhi.Outcome, admitted map[string]bool) []store.Offer {
	var offers []store.Offer
	for _, outcome := range outcomes {
		offers = append(offers, s.offers(outcome.Children, admitted)...)
		q, known := s.questions[outcome.ID]
		if !known || !leavesQuestion(outcome.Disposition) {
			continue
		}
		path := pathOf(q)
		offer := store.Offer{
			Question: q, Scope: string(buddhi.Root.Child(path[0]).Child(path[1])),
			State: store.Deferred, Bar: outcome.Bar, Reason: outcome.Reason.String(),
		}
		if admitted[outcome.ID] {
			offer.State = store.Asked
		} else if outcome.Disposition == buddhi.InvalidAsk {
			offer.State = store.Incomplete
		}
		offers = append(offers, offer)
	}
	return offers
}

func leavesQuestion(d buddhi.Disposition) bool {
	action := actionOf(d)
	return action == review.ActionEscalate || action == review.ActionDefer
}

// run takes the adapter's one stream through the kernel, below the given scope.
func (s *adapter) run(ctx context.Context, grant buddhi.Grant) (buddhi.Outcome, error) {
	items, err := s.Ingest(ctx)
	if err != nil {
		return buddhi.Outcome{}, err
	}
	return s.RunEmbedded(ctx, items[0], grant)
}
