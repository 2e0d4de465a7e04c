package triage

import (
	"context"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// An adapter is the kernel's view of the loop for one batch of work, from a pull request or from an agent.
type adapter struct {
	decider Decider
	item    buddhi.Item
	drafts  map[string]store.Offer
	settled map[string]bool
}

var _ buddhi.Adapter = (*adapter)(nil)

func (d Decider) adapt(item buddhi.Item, questions ...review.Question) *adapter {
	s := &adapter{decider: d, item: item, drafts: map[string]store.Offer{}, settled: map[string]bool{}}
	for _, q := range questions {
		s.drafts[string(q.ID)] = store.Offer{Question: q, Scope: string(scopeOf(q)), Subject: q.Topic(), Unasked: true}
	}
	return s
}

// Ingest implements buddhi.Adapter.
func (s *adapter) Ingest(context.Context) ([]buddhi.Item, error) { return []buddhi.Item{s.item}, nil }

// RunEmbedded implements buddhi.Adapter. A stream's asks are admitted together, so their order does not matter.
func (s *adapter) RunEmbedded(ctx context.Context, item buddhi.Item, grant buddhi.Grant) (buddhi.Outcome, error) {
	at, err := s.decider.desk(buddhi.OOBFunc(s.DetectResolved))
	if err != nil {
		return buddhi.Outcome{}, err
	}
	outcomes, err := at.File(ctx, []buddhi.Item{item}, grant, s.drafts)
	if err != nil {
		return buddhi.Outcome{}, err
	}
	return outcomes[0], nil
}

// EscalateAsync implements buddhi.Adapter.
func (s *adapter) EscalateAsync(ctx context.Context, ask buddhi.Ask) error {
	offer, d := s.drafts[ask.Key], s.decider
	offer.State, offer.Unasked = store.Asked, false
	return d.Store.SaveQuestions(ctx, d.Person, d.Clock.Now(), []store.Offer{offer})
}

// DetectResolved implements buddhi.Adapter.
func (s *adapter) DetectResolved(_ context.Context, item buddhi.Item) (bool, error) {
	return s.settled[item.ID], nil
}

func leavesQuestion(d buddhi.Disposition) bool {
	action := actionOf(d)
	return action == review.ActionEscalate || action == review.ActionDefer
}

// run takes the adapter's one stream through the kernel, under a grant.
func (s *adapter) run(ctx context.Context, grant buddhi.Grant) (buddhi.Outcome, error) {
	items, err := s.Ingest(ctx)
	if err != nil {
		return buddhi.Outcome{}, err
	}
	return s.RunEmbedded(ctx, items[0], grant)
}
