package buddhi

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"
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
	// delivered marks a key that the transport has had.
	delivered bool
}

func (o *offer) owed() bool { return o.disposition == Escalated && !o.delivered }

func (o *offer) report(out *Outcome) {
	out.Bar, out.Ask.Repeat = o.bar, o.reason.rule == ruleRepeat
	if out.Ask.Check == CheckAfter {
		out.Disposition, out.Check = out.alone(), o.disposition
		return
	}
	out.Disposition, out.Reason = o.disposition, o.reason
}

// place is where an outcome stands in a batch's tree.
type place struct {
	out    *Outcome
	stream *place
}

// compare orders places by their own IDs, and then by their streams'.
func (p *place) compare(q *place) int {
	for ; p != q; p, q = p.stream, q.stream {
		switch {
		case p == nil:
			return -1
		case q == nil:
			return 1
		case p.out.ID != q.out.ID:
			return cmp.Compare(p.out.ID, q.out.ID)
		}
	}
	return 0
}

// sortBestFirst orders asks by their content and their streams, so that arrival order cannot matter.
func (c *Controller) sortBestFirst(waiting []*place) {
	worth := func(a *Ask) float64 {
		if a.Stakes >= c.cfg.Pack.HighStakes {
			return a.Confidence + 2 // Above every ask that must reach a bar.
		}
		return a.Confidence
	}
	slices.SortStableFunc(waiting, func(x, y *place) int {
		a, b := x.out.Ask, y.out.Ask
		if order := cmp.Or(cmp.Compare(worth(b), worth(a)), cmp.Compare(b.Stakes, a.Stakes), cmp.Compare(a.ItemID, b.ItemID)); order != 0 {
			return order
		}
		return cmp.Or(
			cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.Key, b.Key),
			cmp.Compare(a.Source, b.Source), cmp.Compare(a.Question, b.Question), cmp.Compare(a.Payload, b.Payload),
			slices.Compare(a.Options, b.Options), cmp.Compare(a.Recommended, b.Recommended), x.compare(y),
		)
	})
}

// admission is one atomic step of the store: read a ledger, decide, write what changed.
type admission struct {
	offers []offer
	ledger ledger
	// single and step spare a lone ask two allocations.
	single [1]offer
	step   func(Tx) error

	ctx    context.Context
	budget *budget
	day    Day
	clock  time.Duration
}

var admissions sync.Pool

func newAdmission(size int) *admission {
	a, ok := admissions.Get().(*admission)
	if !ok {
		a = new(admission)
		a.step = a.run
	}
	a.offers = slices.Grow(a.single[:0], size)
	return a
}

func (a *admission) release() {
	// The ledger holds only the kernel's own values, and the next step starts it afresh.
	a.offers, a.single[0].ask, a.ctx, a.budget = nil, nil, nil, nil
	admissions.Put(a)
}

func (a *admission) commit(ctx context.Context, c *Controller) error {
	a.ctx, a.budget = ctx, &c.budget
	a.day, a.clock = wallClock(c.cfg.Now(), c.cfg.Pack.Zone)
	if err := c.cfg.Store.Update(ctx, a.step); err != nil {
		return fmt.Errorf("admitting asks: %w", err)
	}
	return nil
}

// run starts from nothing, since the store may call it again.
func (a *admission) run(tx Tx) error {
	a.ledger = ledger{day: a.day, clock: a.clock}
	for i := range a.offers {
		if err := a.ledger.loadOffer(a.ctx, tx, a.budget, &a.offers[i]); err != nil {
			return err
		}
	}
	admit(a.budget, &a.ledger, a.offers)
	return a.ledger.save(a.ctx, tx)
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
		key := l.key(o.ask)
		o.price(b, l, key)
		if o.disposition != Escalated {
			if key != nil && b.pack.Patience > 0 && key.deferredOn == nil {
				key.beginsWait, l.changed = true, true
			}
			continue
		}
		if o.reason.rule != ruleRepeat {
			l.spent.charge(o.ask.Scope)
			l.changed = true
		}
		if key != nil {
			o.duplicate, o.delivered = key.escalated, key.state == Delivered
			key.state, key.escalated = max(key.state, Admitted), true
		}
	}
}

// price holds an offer against its scope's gate.
func (o *offer) price(b *budget, l *ledger, key *keyState) {
	g := b.gate(o.ask.Scope, &l.spent, l.pacer(o.ask.Scope))
	o.bar, o.reason = g.bar, Reason{value: o.ask.Confidence, limit: g.bar, note: g.why}
	switch {
	case key != nil && key.state >= Admitted:
		o.disposition, o.reason.rule = Escalated, ruleRepeat
	case g.capped:
		o.disposition, o.reason.rule = Denied, ruleCapped
	case o.ask.Stakes >= b.pack.HighStakes:
		o.disposition, o.reason.rule = Escalated, ruleBypass
	case o.ask.Confidence >= g.bar:
		o.disposition, o.reason.rule = Escalated, ruleAboveBar
	case key != nil && key.overdue && b.idle(o.ask.Scope, l):
		o.disposition, o.reason.rule = Escalated, ruleOverdue
	default:
		o.disposition, o.reason.rule = Denied, ruleBelowBar
	}
}
