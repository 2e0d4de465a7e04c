package buddhi

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// offer is an ask that has reached the seventh decision, and what became of it.
type offer struct {
	ask      *Ask
	excluded bool

	disposition Disposition
	reason      Reason
	bar         float64
	// duplicate marks a key that an earlier offer of the same step escalated.
	duplicate bool
}

func (o *offer) report(out *Outcome) {
	out.Disposition, out.Reason, out.Bar = o.disposition, o.reason, o.bar
	out.Ask.Repeat = o.reason.rule == ruleRepeat
}

// sortBestFirst orders asks by their content alone, so that arrival order cannot matter.
func (c *Controller) sortBestFirst(waiting []*Outcome) {
	worth := func(a *Ask) float64 {
		if a.Stakes >= c.cfg.Pack.HighStakes {
			return a.Confidence + 2 // Above every ask that must reach a bar.
		}
		return a.Confidence
	}
	slices.SortFunc(waiting, func(x, y *Outcome) int {
		a, b := x.Ask, y.Ask
		return cmp.Or(
			cmp.Compare(worth(b), worth(a)), cmp.Compare(b.Stakes, a.Stakes),
			cmp.Compare(a.ItemID, b.ItemID), cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.Key, b.Key),
			cmp.Compare(a.Source, b.Source), cmp.Compare(a.Question, b.Question), cmp.Compare(a.Payload, b.Payload),
			slices.Compare(a.Options, b.Options), cmp.Compare(a.Recommended, b.Recommended),
		)
	})
}

// admission is one atomic step of the store: read a ledger, decide, write what changed.
type admission struct {
	c      *Controller
	offers []offer
	ledger ledger
	// single spares the commonest step an allocation.
	single [1]offer
}

func newAdmission(c *Controller, size int) *admission {
	a := &admission{c: c}
	a.offers = slices.Grow(a.single[:0], size)
	return a
}

func (a *admission) commit(ctx context.Context) error {
	day, clock := wallClock(a.c.cfg.Now(), a.c.cfg.Pack.Zone)
	err := a.c.cfg.Store.Update(ctx, func(tx Tx) error {
		// The store may run this again, so each run starts from nothing.
		a.ledger = ledger{day: day, clock: clock}
		for i := range a.offers {
			if err := a.ledger.loadOffer(ctx, tx, &a.c.budget, &a.offers[i]); err != nil {
				return err
			}
		}
		admit(&a.c.budget, &a.ledger, a.offers)
		return a.ledger.save(ctx, tx)
	})
	if err != nil {
		return fmt.Errorf("admitting asks: %w", err)
	}
	return nil
}

// admit is the seventh decision. It is pure: it reads and changes only the ledger and the offers.
func admit(b *budget, l *ledger, offers []offer) {
	// The whole batch has arrived before any of it is priced.
	for i := range offers {
		if o := &offers[i]; !o.excluded {
			l.arrive(o.ask)
		}
	}
	for i := range offers {
		o := &offers[i]
		if o.excluded {
			o.disposition, o.reason = Denied, Reason{rule: ruleExcluded, note: o.ask.Source}
			continue
		}
		g := b.gate(o.ask.Scope, &l.spent, l.pacers[o.ask.Scope.pool()])
		key := l.keys[o.ask.Key]
		o.bar, o.reason = g.bar, Reason{value: o.ask.Confidence, limit: g.bar, note: g.why}
		switch {
		case key != nil && key.state == Admitted:
			o.disposition, o.reason.rule = Escalated, ruleRepeat
		case g.capped:
			o.disposition, o.reason.rule = Denied, ruleCapped
		case o.ask.Stakes >= b.pack.HighStakes:
			o.disposition, o.reason.rule = Escalated, ruleBypass
		case o.ask.Confidence >= g.bar:
			o.disposition, o.reason.rule = Escalated, ruleAboveBar
		default:
			o.disposition, o.reason.rule = Denied, ruleBelowBar
		}
		if o.disposition != Escalated {
			continue
		}
		if o.reason.rule != ruleRepeat {
			l.spent.charge(o.ask.Scope)
		}
		if key != nil {
			o.duplicate = key.escalated
			key.state, key.escalated = Admitted, true
		}
	}
}
