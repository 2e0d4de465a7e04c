package buddhi

import (
	"context"
	"fmt"
	"slices"
	"sync"
)

// deliver hands the transport the admitted asks that it has not had.
func (c *Controller) deliver(ctx context.Context, offers []offer) error {
	if c.cfg.Transport == nil {
		return nil
	}
	var asks []Ask
	var owners map[string]*Controller
	for i := range offers {
		o := &offers[i]
		if !o.owed() || o.duplicate {
			continue
		}
		if key := o.ask.Key; key != "" {
			if _, busy := c.sending.LoadOrStore(key, true); busy {
				continue
			}
			defer c.sending.Delete(key)
			if owners == nil {
				owners = map[string]*Controller{}
			}
			owners[key] = c
		}
		asks = append(asks, *o.ask)
	}
	if err := handOver(ctx, c.cfg.Transport, asks, owners); err != nil {
		return fmt.Errorf("%w: %w", ErrDelivery, err)
	}
	return nil
}

// custody lists the keys of one delivery that are to be recorded as delivered when it succeeds. An [Outbox], which may
// only be holding them, takes that duty over. It travels in the context, so that it gets through transports that wrap one.
type custody struct {
	mu     sync.Mutex
	owners map[string]*Controller
}

type custodyKey struct{}

// take gives the controller of a key, once.
func (c *custody) take(key string) *Controller {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	owner := c.owners[key]
	delete(c.owners, key)
	return owner
}

// handOver delivers asks, but for keys that were delivered or closed meanwhile, and records it with their owners.
func handOver(ctx context.Context, to EscalationTransport, asks []Ask, owners map[string]*Controller) error {
	for key, owner := range owners {
		var state AskState
		err := owner.cfg.Store.View(ctx, func(tx Tx) (err error) {
			state, err = tx.AskState(ctx, key)
			return err
		})
		if err != nil {
			return err
		}
		if state != Admitted {
			owners[key] = nil
		}
	}
	asks = slices.DeleteFunc(asks, func(ask Ask) bool {
		owner, known := owners[ask.Key]
		return known && owner == nil
	})
	if len(asks) == 0 {
		return nil
	}
	duty := &custody{owners: owners}
	// The transport gets a copy, since it may keep or change it.
	if err := to.Deliver(context.WithValue(ctx, custodyKey{}, duty), slices.Clone(asks)); err != nil {
		return err
	}
	// The person has been pinged, so this is recorded even during a shutdown.
	ctx = context.WithoutCancel(ctx)
	for _, ask := range asks {
		if owner := duty.take(ask.Key); owner != nil {
			if err := owner.markDelivered(ctx, ask.Key); err != nil {
				return fmt.Errorf("recording it: %w", err)
			}
		}
	}
	return nil
}

func (c *Controller) markDelivered(ctx context.Context, key string) error {
	return c.cfg.Store.Update(ctx, func(tx Tx) error {
		if state, err := tx.AskState(ctx, key); err != nil || state != Admitted {
			return err
		}
		return tx.SetAskState(ctx, key, Delivered)
	})
}

// Close ends a key's life. Its next item is a new ask: judged, charged and delivered afresh. Call [Controller.Learn] first.
func (c *Controller) Close(ctx context.Context, key string) error {
	return c.cfg.Store.Update(ctx, func(tx Tx) error {
		if records, ok := tx.(RecordTx); ok {
			for _, name := range [...]string{trialName(key), deferralName(key)} {
				if err := records.SetRecord(ctx, name, nil); err != nil {
					return err
				}
			}
		}
		return tx.SetAskState(ctx, key, Unseen)
	})
}
