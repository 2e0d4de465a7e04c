package storetest

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/buddhi/buddhi"
)

func needRecords(t *testing.T, store buddhi.Store) {
	t.Helper()
	var has bool
	must(t, store.View(t.Context(), func(tx buddhi.Tx) error {
		_, has = tx.(buddhi.RecordTx)
		return nil
	}))
	if !has {
		t.Skip("the store's Tx is no RecordTx")
	}
}

func keepsCostsAndRecords(t *testing.T, store buddhi.Store) {
	needRecords(t, store)
	ctx, cost := t.Context(), buddhi.Cost{USD: 0.1 + 1e-9, Tokens: 1 << 40}
	set := func(day buddhi.Day, cost buddhi.Cost, record string, failure error) error {
		return store.Update(ctx, func(tx buddhi.Tx) error {
			records := tx.(buddhi.RecordTx)
			return errors.Join(records.SetCost(ctx, day, "a", cost), records.SetRecord(ctx, "a", []byte(record)), failure)
		})
	}
	want := func(day buddhi.Day, name string, cost buddhi.Cost, record string) {
		t.Helper()
		must(t, store.View(ctx, func(tx buddhi.Tx) error {
			gotCost, err1 := tx.(buddhi.RecordTx).Cost(ctx, day, buddhi.Scope(name))
			gotRecord, err2 := tx.(buddhi.RecordTx).Record(ctx, name)
			if gotCost != cost || string(gotRecord) != record {
				return fmt.Errorf("%q on %v: got %#v and %q, want %#v and %q", name, day, gotCost, gotRecord, cost, record)
			}
			return errors.Join(err1, err2)
		}))
	}
	must(t, set(today-1, cost, "first", nil))
	must(t, set(today, cost, full.history, nil))
	if set(today, buddhi.Cost{USD: 9}, "", errors.New("the step failed")) == nil {
		t.Error("Update hid the step's error")
	}
	want(today-1, "a", cost, full.history)
	want(today, "A", buddhi.Cost{}, "")
	must(t, store.Update(ctx, func(tx buddhi.Tx) error { return tx.Forget(ctx, today) }))
	want(today-1, "a", buddhi.Cost{}, full.history)
	want(today, "a", cost, full.history)
	must(t, set(today, buddhi.Cost{Tokens: 1}, "", nil))
	want(today, "a", buddhi.Cost{Tokens: 1}, "")
}

func losesNoCharge(t *testing.T, store buddhi.Store) {
	needRecords(t, store)
	c := controller(t, store, 1, &noon)
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for range asksEach {
				if err := c.Charge(t.Context(), buddhi.Root.Child(fmt.Sprint(worker)), buddhi.Cost{USD: 0.25, Tokens: 1}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	got, err := c.Spending(t.Context(), buddhi.Root)
	must(t, err)
	if want := (buddhi.Cost{USD: workers * asksEach / 4, Tokens: workers * asksEach}); got.Cost != want {
		t.Errorf("charged %v, want %v", got.Cost, want)
	}
}
