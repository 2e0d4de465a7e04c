package buddhi

import (
	"context"
	"time"
)

// ledger is one step's copy of the state that its asks touch. Each value is read once,
// and written once if it changed.
type ledger struct {
	day   Day
	clock time.Duration

	spent  counters
	keys   map[string]*keyState
	pacers map[Scope]*pacer
	// yesterday is read only for overdue keys.
	yesterday map[Scope]int
	// changed is false while there is nothing to save.
	changed bool
}

type keyState struct {
	stored, state AskState
	escalated     bool
	// deferredOn is read only under Patience. It is nil before the first denial.
	deferredOn          *Day
	overdue, beginsWait bool
}

// loadOffer resets the offer and reads what deciding it takes.
func (l *ledger) loadOffer(ctx context.Context, tx Tx, b *budget, o *offer) error {
	ask := o.ask
	tier, err := tx.Exclusion(ctx, ask.Source)
	*o = offer{ask: ask, excluded: tier != NotExcluded}
	if err != nil || o.excluded {
		return err
	}
	if ask.Key != "" && l.keys[ask.Key] == nil {
		state, err := tx.AskState(ctx, ask.Key)
		if err != nil {
			return err
		}
		if l.keys == nil {
			l.keys = map[string]*keyState{}
		}
		l.keys[ask.Key] = &keyState{stored: state, state: state}
		if err := l.loadWait(ctx, tx, b.pack.Patience, ask); err != nil {
			return err
		}
	}
	return l.load(ctx, tx, b, ask.Scope)
}

// load reads what a scope's gate depends on.
func (l *ledger) load(ctx context.Context, tx Tx, b *budget, scope Scope) error {
	for s := range scope.lineage {
		if err := l.loadCounter(ctx, tx, s); err != nil {
			return err
		}
	}
	for _, s := range b.reserved {
		if err := l.loadCounter(ctx, tx, s); err != nil {
			return err
		}
	}
	if b.pack.Pacing != Adaptive || l.pacers[scope.pool()] != nil {
		return nil
	}
	records, err := tx.History(ctx, scope.pool(), l.day-RetainedDays, l.day)
	if err != nil {
		return err
	}
	if l.pacers == nil {
		l.pacers = map[Scope]*pacer{}
	}
	l.pacers[scope.pool()] = newPacer(records, l.day, l.clock, b.leastConfidence())
	return nil
}

func (l *ledger) loadCounter(ctx context.Context, tx Tx, scope Scope) error {
	if l.spent.find(scope) != nil {
		return nil
	}
	spent, err := tx.Spent(ctx, l.day, scope)
	l.spent.add(counter{scope: scope, stored: spent, spent: spent})
	return err
}

func (l *ledger) pacer(scope Scope) *pacer {
	if l.pacers == nil {
		return nil
	}
	return l.pacers[scope.pool()]
}

func (l *ledger) key(ask *Ask) *keyState {
	if ask.Key == "" {
		return nil
	}
	return l.keys[ask.Key]
}

// arrive puts an ask into the pacing history, unless its key is there already.
func (l *ledger) arrive(ask *Ask) {
	if key := l.key(ask); key != nil {
		if key.state != Unseen {
			return
		}
		key.state, l.changed = Offered, true
	}
	if pace := l.pacer(ask.Scope); pace != nil {
		pace.observe(ask.Confidence)
		l.changed = true
	}
}

func (l *ledger) save(ctx context.Context, tx Tx) error {
	if !l.changed {
		return nil
	}
	newDay := false
	for _, c := range l.spent.all {
		if c.spent == c.stored {
			continue
		}
		newDay = newDay || c.stored == 0 && c.scope == c.scope.pool()
		if err := tx.SetSpent(ctx, l.day, c.scope, c.spent); err != nil {
			return err
		}
	}
	for key, k := range l.keys {
		if err := l.saveWait(ctx, tx, key, k); err != nil {
			return err
		}
		if k.state == k.stored {
			continue
		}
		if err := tx.SetAskState(ctx, key, k.state); err != nil {
			return err
		}
	}
	for pool, p := range l.pacers {
		if !p.changed {
			continue
		}
		newDay = newDay || p.firstOfDay
		if err := tx.SetHistory(ctx, pool, l.day, p.today); err != nil {
			return err
		}
	}
	if newDay {
		return tx.Forget(ctx, l.day-RetainedDays)
	}
	return nil
}

type counter struct {
	scope         Scope
	stored, spent int
}

// counters holds today's spend by scope. Most steps touch a few scopes, which need neither
// an allocation nor an index; a batch over many streams gets both.
type counters struct {
	all   []counter
	few   [3]counter
	index map[Scope]int
}

func (c *counters) add(added counter) {
	if c.all == nil {
		c.all = c.few[:0]
	}
	c.all = append(c.all, added)
	if len(c.all) > len(c.few) {
		if c.index == nil {
			c.index = map[Scope]int{}
		}
		c.index[added.scope] = len(c.all) - 1
	}
}

func (c *counters) find(scope Scope) *counter {
	for i := range min(len(c.all), len(c.few)) {
		if c.all[i].scope == scope {
			return &c.all[i]
		}
	}
	if i, ok := c.index[scope]; ok {
		return &c.all[i]
	}
	return nil
}

// of gives 0 for a scope that was not loaded.
func (c *counters) of(scope Scope) int {
	if found := c.find(scope); found != nil {
		return found.spent
	}
	return 0
}

func (c *counters) charge(scope Scope) {
	for s := range scope.lineage {
		c.find(s).spent++
	}
}
