package naive

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/buddhi/buddhi"
)

// Store is a [buddhi.Store] in memory. The zero value is ready, and safe for concurrent use.
type Store struct {
	mu sync.Mutex
	tx tx
}

// Update implements [buddhi.Store].
func (s *Store) Update(ctx context.Context, step func(buddhi.Tx) error) error {
	return s.run(ctx, step, true)
}

// View implements [buddhi.Store].
func (s *Store) View(ctx context.Context, step func(buddhi.Tx) error) error {
	return s.run(ctx, step, false)
}

func (s *Store) run(ctx context.Context, step func(buddhi.Tx) error, writable bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	keep := false
	// Deferred, so that a step that panics is rolled back too.
	defer func() { s.tx.end(keep) }()
	err := step(&s.tx)
	if err == nil && !writable && s.tx.wrote() {
		err = errors.New("a View step wrote to the store")
	}
	keep = err == nil
	return err
}

type dayScope struct {
	day   buddhi.Day
	scope buddhi.Scope
}

type tx struct {
	spent      table[dayScope, int]
	history    table[dayScope, []byte]
	asks       table[string, buddhi.AskState]
	exclusions table[string, buddhi.Exclusion]
	costs      table[dayScope, buddhi.Cost]
	records    table[string, []byte]
}

var _ buddhi.RecordTx = (*tx)(nil)

func (t *tx) wrote() bool {
	return len(t.spent.undo)+len(t.history.undo)+len(t.asks.undo)+len(t.exclusions.undo)+len(t.costs.undo)+len(t.records.undo) > 0
}

func (t *tx) end(keep bool) {
	if t.wrote() {
		t.spent.end(keep)
		t.history.end(keep)
		t.asks.end(keep)
		t.exclusions.end(keep)
		t.costs.end(keep)
		t.records.end(keep)
	}
}

func (t *tx) Spent(_ context.Context, day buddhi.Day, scope buddhi.Scope) (int, error) {
	return t.spent.rows[dayScope{day, scope}], nil
}

func (t *tx) SetSpent(_ context.Context, day buddhi.Day, scope buddhi.Scope, spent int) error {
	t.spent.set(dayScope{day, scope}, spent)
	return nil
}

func (t *tx) AskState(_ context.Context, key string) (buddhi.AskState, error) {
	return t.asks.rows[key], nil
}

func (t *tx) SetAskState(_ context.Context, key string, state buddhi.AskState) error {
	t.asks.set(key, state)
	return nil
}

func (t *tx) Exclusion(_ context.Context, source string) (buddhi.Exclusion, error) {
	return t.exclusions.rows[source], nil
}

func (t *tx) SetExclusion(_ context.Context, source string, tier buddhi.Exclusion) error {
	t.exclusions.set(source, tier)
	return nil
}

func (t *tx) History(_ context.Context, pool buddhi.Scope, first, last buddhi.Day) ([][]byte, error) {
	days := t.daysOf(pool, first, last)
	records := make([][]byte, 0, len(days))
	for _, day := range days {
		if record, ok := t.history.rows[dayScope{day, pool}]; ok {
			records = append(records, record)
		}
	}
	return records, nil
}

// daysOf gives, in order, the days of a range that may have a record. It walks the range or
// the table, whichever is shorter, since a range may be all of time.
func (t *tx) daysOf(pool buddhi.Scope, first, last buddhi.Day) []buddhi.Day {
	var days []buddhi.Day
	if first <= last && uint(last-first) < uint(len(t.history.rows)) {
		for offset := range last - first + 1 {
			days = append(days, first+offset)
		}
		return days
	}
	for key := range t.history.rows {
		if key.scope == pool && first <= key.day && key.day <= last {
			days = append(days, key.day)
		}
	}
	slices.Sort(days)
	return days
}

func (t *tx) SetHistory(_ context.Context, pool buddhi.Scope, day buddhi.Day, record []byte) error {
	t.history.set(dayScope{day, pool}, record)
	return nil
}

func (t *tx) Cost(_ context.Context, day buddhi.Day, scope buddhi.Scope) (buddhi.Cost, error) {
	return t.costs.rows[dayScope{day, scope}], nil
}

func (t *tx) SetCost(_ context.Context, day buddhi.Day, scope buddhi.Scope, cost buddhi.Cost) error {
	t.costs.set(dayScope{day, scope}, cost)
	return nil
}

func (t *tx) Record(_ context.Context, name string) ([]byte, error) { return t.records.rows[name], nil }

func (t *tx) SetRecord(_ context.Context, name string, record []byte) error {
	if t.records.set(name, record); len(record) == 0 {
		delete(t.records.rows, name)
	}
	return nil
}

func (t *tx) Forget(_ context.Context, before buddhi.Day) error {
	old := func(key dayScope) bool { return key.day < before }
	t.spent.remove(old)
	t.history.remove(old)
	t.costs.remove(old)
	return nil
}

// table is a map that can take back the writes of the current step.
type table[K comparable, V any] struct {
	rows map[K]V
	undo []previous[K, V]
}

type previous[K comparable, V any] struct {
	key     K
	value   V
	existed bool
}

func (t *table[K, V]) set(key K, value V) {
	if t.rows == nil {
		t.rows = map[K]V{}
	}
	old, existed := t.rows[key]
	t.undo = append(t.undo, previous[K, V]{key, old, existed})
	t.rows[key] = value
}

func (t *table[K, V]) remove(match func(K) bool) {
	maps.DeleteFunc(t.rows, func(key K, value V) bool {
		if !match(key) {
			return false
		}
		t.undo = append(t.undo, previous[K, V]{key, value, true})
		return true
	})
}

func (t *table[K, V]) end(keep bool) {
	for i := len(t.undo) - 1; i >= 0 && !keep; i-- {
		if p := t.undo[i]; p.existed {
			t.rows[p.key] = p.value
		} else {
			delete(t.rows, p.key)
		}
	}
	t.undo = t.undo[:0]
}
