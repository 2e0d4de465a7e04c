package naive

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/buddhi/buddhi"
)

// Transport collects the asks that it is given. The zero value is ready, and safe for concurrent use.
type Transport struct {
	mu   sync.Mutex
	asks []buddhi.Ask
}

// Deliver implements [buddhi.EscalationTransport].
func (t *Transport) Deliver(_ context.Context, asks []buddhi.Ask) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.asks = append(t.asks, asks...)
	return nil
}

// Asks gives all that were delivered, oldest first.
func (t *Transport) Asks() []buddhi.Ask {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.asks)
}

// Adapter is a [buddhi.Adapter] whose substrate is a fixed list of items.
type Adapter struct {
	cfg        buddhi.Config
	controller *buddhi.Controller
	items      []buddhi.Item
}

var _ buddhi.Adapter = (*Adapter)(nil)

// NewAdapter joins items to a controller built from cfg.
func NewAdapter(cfg buddhi.Config, items []buddhi.Item) (*Adapter, error) {
	controller, err := buddhi.New(cfg)
	if err != nil {
		return nil, err
	}
	return &Adapter{cfg: cfg, controller: controller, items: items}, nil
}

// Ingest implements [buddhi.Adapter].
func (a *Adapter) Ingest(context.Context) ([]buddhi.Item, error) { return slices.Clone(a.items), nil }

// RunEmbedded implements [buddhi.Adapter].
func (a *Adapter) RunEmbedded(ctx context.Context, item buddhi.Item, grant buddhi.Grant) (buddhi.Outcome, error) {
	return a.controller.Evaluate(ctx, a.cfg.Pack.Condition(item), grant)
}

// EscalateAsync implements [buddhi.Adapter]. It fails if there is no transport.
func (a *Adapter) EscalateAsync(ctx context.Context, ask buddhi.Ask) error {
	if a.cfg.Transport == nil {
		return errors.New("the adapter's Config has no Transport")
	}
	return a.cfg.Transport.Deliver(ctx, []buddhi.Ask{ask})
}

// DetectResolved implements [buddhi.Adapter]. With no OOB source, nothing is resolved.
func (a *Adapter) DetectResolved(ctx context.Context, item buddhi.Item) (bool, error) {
	if a.cfg.OOB == nil {
		return false, nil
	}
	return a.cfg.OOB.Resolved(ctx, item)
}

// Items gives the eight reference items. With the source "flaky-source" excluded, they meet
// every disposition that needs no OOB source.
func Items() []buddhi.Item {
	edited := []buddhi.Change{buddhi.Substantive}
	return []buddhi.Item{
		{ID: "i1-discard", Payload: "typo in a generated file", Confidence: 1, Meta: map[string]any{OutOfScope: true}},
		{ID: "i2-converged", Payload: "polish wording", Confidence: 0.95, Changes: []buddhi.Change{buddhi.Substantive, buddhi.Cosmetic}},
		{ID: "i3-model", Payload: "rename a local variable", Confidence: 0.9, Changes: edited},
		{ID: "i4-escalate-bypass", Payload: "change the data-retention default", Source: "reviewer-a", Stakes: 0.95, Confidence: 0.2, Changes: edited},
		{ID: "i5-escalate-conf", Payload: "should we drop this column?", Source: "reviewer-b", Stakes: 0.5, Confidence: 0.1, Changes: edited},
		{ID: "i6-deny-marginal", Payload: "bikeshed: tabs vs spaces", Source: "reviewer-c", Stakes: 0.3, Confidence: 0.55, Changes: edited},
		{ID: "i7-invalid", Payload: "   ", Source: "reviewer-d", Stakes: 0.4, Confidence: 0.1, Changes: edited},
		{ID: "i8-deny-excluded", Payload: "flaky reviewer pinged again", Source: "flaky-source", Stakes: 0.4, Confidence: 0.1, Changes: edited},
	}
}
