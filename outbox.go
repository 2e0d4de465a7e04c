package buddhi

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

// Outbox is a transport in front of another. It holds asks through quiet hours and failed
// deliveries, and passes each key on once. It is safe for concurrent use.
//
// It holds them in memory and has no timer: call Flush when quiet hours end and after a
// failure. After a restart, evaluate the open items again: a controller's store knows which keys
// were passed on, so only the others ping. Keys that come from no controller are remembered for as
// long as the outbox lives. The next transport must not deliver through it.
type Outbox struct {
	next  EscalationTransport
	quiet QuietHours
	now   func() time.Time

	// sending lets one delivery run at a time. It is not mu, so that a wait for it can be cancelled.
	sending chan struct{}
	mu      sync.Mutex
	held    []Ask
	seen    map[string]bool
	// owners has the controller of each held key that came from one.
	owners map[string]*Controller
}

// NewOutbox puts an outbox in front of next. If now is nil, it is time.Now.
func NewOutbox(next EscalationTransport, quiet QuietHours, now func() time.Time) *Outbox {
	if now == nil {
		now = time.Now
	}
	return &Outbox{next: next, quiet: quiet, now: now, sending: make(chan struct{}, 1), seen: map[string]bool{}, owners: map[string]*Controller{}}
}

// Deliver queues the asks whose keys are new to it, and flushes. After an error they are still held.
func (o *Outbox) Deliver(ctx context.Context, asks []Ask) error {
	duty, _ := ctx.Value(custodyKey{}).(*custody)
	o.mu.Lock()
	for _, ask := range asks {
		if owner := duty.take(ask.Key); owner != nil {
			o.owners[ask.Key] = owner
		}
		if ask.Key == "" || !o.seen[ask.Key] {
			o.seen[ask.Key] = true
			o.held = append(o.held, ask)
		}
	}
	o.mu.Unlock()
	return o.Flush(ctx)
}

// Flush passes on all that is held, as one delivery, unless it is quiet hours.
func (o *Outbox) Flush(ctx context.Context) error {
	if o.quiet.Contains(o.now()) {
		return nil
	}
	select {
	case o.sending <- struct{}{}:
		defer func() { <-o.sending }()
	case <-ctx.Done():
		return ctx.Err()
	}
	o.mu.Lock()
	asks, owners := slices.Clone(o.held), maps.Clone(o.owners)
	o.mu.Unlock()
	// Quiet hours may have begun during the wait for an earlier delivery.
	if len(asks) == 0 || o.quiet.Contains(o.now()) {
		return nil
	}
	if err := handOver(ctx, o.next, slices.Clone(asks), owners); err != nil {
		return err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, ask := range asks {
		if o.owners[ask.Key] != nil {
			delete(o.owners, ask.Key)
			delete(o.seen, ask.Key)
		}
	}
	o.held = slices.Delete(o.held, 0, len(asks))
	return nil
}

// Held gives the asks that have not been passed on, oldest first.
func (o *Outbox) Held() []Ask {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.held)
}
