// Package storetest is the conformance suite for a [buddhi.Store].
package storetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/naive"
)

// Run checks a store. Each subtest calls open once, for a store that is empty. Those of
// [buddhi.RecordTx] are skipped for a store that gives none.
//
//	func TestStore(t *testing.T) {
//		storetest.Run(t, func(*testing.T) buddhi.Store { return new(naive.Store) })
//	}
func Run(t *testing.T, open func(t *testing.T) buddhi.Store) {
	t.Helper()
	for _, test := range []struct {
		name string
		run  func(*testing.T, buddhi.Store)
	}{
		{"StartsEmpty", startsEmpty},
		{"KeepsTheLastWrite", keepsTheLastWrite},
		{"ComparesNamesExactly", comparesNamesExactly},
		{"RollsBackAFailedStep", rollsBack},
		{"GivesHistoryInOrder", historyInOrder},
		{"ForgetsOnlyOldDays", forgetsOldDays},
		{"RefusesACancelledContext", refusesCancelled},
		{"WaitsForACancelledStep", waitsForCancelled},
		{"NeverOverspendsUnderContention", neverOverspends},
		{"ChargesARacedKeyOnce", chargesOnce},
		{"DecidesAsMemoryDoes", decidesAsMemory},
		{"KeepsCostsAndRecords", keepsCostsAndRecords},
		{"LosesNoRacedCharge", losesNoCharge},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, open(t)) })
	}
}

const today buddhi.Day = 20_000

// row is one value of each kind, all stored under one day and name.
type row struct {
	spent   int
	state   buddhi.AskState
	tier    buddhi.Exclusion
	history string
}

var full = row{3, buddhi.Admitted, buddhi.Permanent, "\x00\xff\x80record"}

func write(ctx context.Context, tx buddhi.Tx, day buddhi.Day, name string, r row) error {
	return errors.Join(
		tx.SetSpent(ctx, day, buddhi.Scope(name), r.spent), tx.SetAskState(ctx, name, r.state),
		tx.SetExclusion(ctx, name, r.tier), tx.SetHistory(ctx, buddhi.Scope(name), day, []byte(r.history)),
	)
}

func read(ctx context.Context, tx buddhi.Tx, day buddhi.Day, name string) (row, error) {
	spent, err1 := tx.Spent(ctx, day, buddhi.Scope(name))
	state, err2 := tx.AskState(ctx, name)
	tier, err3 := tx.Exclusion(ctx, name)
	records, err4 := tx.History(ctx, buddhi.Scope(name), day, day)
	return row{spent, state, tier, string(bytes.Join(records, []byte("|")))}, errors.Join(err1, err2, err3, err4)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(t *testing.T, store buddhi.Store, day buddhi.Day, name string, r row) {
	t.Helper()
	must(t, store.Update(t.Context(), func(tx buddhi.Tx) error { return write(t.Context(), tx, day, name, r) }))
}

func expect(t *testing.T, store buddhi.Store, day buddhi.Day, name string, want row) {
	t.Helper()
	var got row
	must(t, store.View(t.Context(), func(tx buddhi.Tx) (err error) {
		got, err = read(t.Context(), tx, day, name)
		return err
	}))
	if got != want {
		t.Errorf("%q on %v: got %#v, want %#v", name, day, got, want)
	}
}

func startsEmpty(t *testing.T, store buddhi.Store) {
	expect(t, store, today, string(buddhi.Root), row{})
	expect(t, store, today, "", row{})
}

func keepsTheLastWrite(t *testing.T, store buddhi.Store) {
	for _, want := range []row{{1, buddhi.Offered, buddhi.Transient, "first"}, full, {2, buddhi.Offered, buddhi.NotExcluded, "x"}, {2, buddhi.Delivered, buddhi.NotExcluded, "x"}, {2, buddhi.Unseen, buddhi.NotExcluded, "x"}} {
		var got row
		must(t, store.Update(t.Context(), func(tx buddhi.Tx) (err error) {
			if err = write(t.Context(), tx, today, "a", want); err == nil {
				got, err = read(t.Context(), tx, today, "a")
			}
			return err
		}))
		if got != want {
			t.Errorf("a step read %#v after writing %#v", got, want)
		}
		expect(t, store, today, "a", want)
		expect(t, store, today+1, "a", row{state: want.state, tier: want.tier})
	}
}

func comparesNamesExactly(t *testing.T, store buddhi.Store) {
	names := []string{"a/b", "a", "A", "a ", "a%", "a_", "a%2Fb", "it's", "é", "e"}
	for i, name := range names {
		expect(t, store, today, name, row{})
		put(t, store, today, name, row{i + 1, buddhi.Offered, buddhi.Transient, name})
	}
	for i, name := range names {
		expect(t, store, today, name, row{i + 1, buddhi.Offered, buddhi.Transient, name})
	}
}

func rollsBack(t *testing.T, store buddhi.Store) {
	ctx, failure := t.Context(), errors.New("the step failed")
	before := row{1, buddhi.Offered, buddhi.Transient, "before"}
	put(t, store, today, "old", before)
	err := store.Update(ctx, func(tx buddhi.Tx) error {
		return errors.Join(write(ctx, tx, today, "old", full), write(ctx, tx, today, "new", full), tx.Forget(ctx, today+1), failure)
	})
	if !errors.Is(err, failure) {
		t.Errorf("Update returned %v, want the step's error", err)
	}
	if err := store.View(ctx, func(buddhi.Tx) error { return failure }); !errors.Is(err, failure) {
		t.Errorf("View returned %v, want the step's error", err)
	}
	expect(t, store, today, "old", before)
	expect(t, store, today, "new", row{})
}

func historyInOrder(t *testing.T, store buddhi.Store) {
	record := func(offset buddhi.Day) []byte { return bytes.Repeat([]byte{byte(offset)}, 4096) }
	for _, offset := range []buddhi.Day{4, 0, 5, 1, 2} {
		put(t, store, today+offset, "pool", row{history: string(record(offset))})
	}
	put(t, store, today+3, "another", full)
	var got [][]byte
	must(t, store.View(t.Context(), func(tx buddhi.Tx) (err error) {
		got, err = tx.History(t.Context(), "pool", today+1, today+4)
		return err
	}))
	if !slices.EqualFunc(got, [][]byte{record(1), record(2), record(4)}, bytes.Equal) {
		t.Errorf("got %d records, want those of days 1, 2 and 4, whole and in that order", len(got))
	}
}

func forgetsOldDays(t *testing.T, store buddhi.Store) {
	put(t, store, today-1, "old", full)
	put(t, store, today, "new", full)
	must(t, store.Update(t.Context(), func(tx buddhi.Tx) error { return tx.Forget(t.Context(), today) }))
	expect(t, store, today-1, "old", row{state: full.state, tier: full.tier})
	expect(t, store, today, "new", full)
}

func refusesCancelled(t *testing.T, store buddhi.Store) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := store.Update(ctx, func(tx buddhi.Tx) error { return write(ctx, tx, today, "a", full) }); err == nil {
		t.Error("Update succeeded on a cancelled context")
	}
	expect(t, store, today, "a", row{})
}

// waitsForCancelled catches a store that gives up on a step which is still running: the kernel
// reuses a step's memory once Update returns, and takes an error to mean that nothing was charged.
func waitsForCancelled(t *testing.T, store buddhi.Store) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	returned := make(chan struct{})
	var running atomic.Bool
	err := store.Update(ctx, func(tx buddhi.Tx) error {
		running.Store(true)
		defer running.Store(false)
		err := write(ctx, tx, today, "a", full)
		cancel()
		// A sound store passes however long this is. It only gives an unsound one time to return.
		select {
		case <-returned:
		case <-time.After(20 * time.Millisecond):
		}
		return err
	})
	outlasted := running.Load()
	close(returned)
	switch {
	case outlasted:
		t.Error("Update returned while its step was still running")
	case err != nil:
		expect(t, store, today, "a", row{})
	default:
		expect(t, store, today, "a", full)
	}
}

var noon = time.Date(2027, time.January, 4, 12, 0, 0, 0, time.UTC)

func controller(t *testing.T, store buddhi.Store, budget int, now *time.Time) *buddhi.Controller {
	t.Helper()
	cfg := naive.Config()
	cfg.Store, cfg.Now = store, func() time.Time { return *now }
	cfg.Pack.Budget, cfg.Pack.HardCap, cfg.Pack.Pacing = budget, true, buddhi.Adaptive
	c, err := buddhi.New(cfg)
	must(t, err)
	return c
}

const workers, asksEach = 6, 8

// race has every worker offer urgent asks at once, and gives the charges that they were told of.
func race(t *testing.T, c *buddhi.Controller, key func(worker, n int) string) (charged int) {
	var group sync.WaitGroup
	var mu sync.Mutex
	for worker := range workers {
		group.Go(func() {
			for n := range asksEach {
				item := buddhi.Item{ID: "ask", Key: key(worker, n), Payload: "urgent", Stakes: 1}
				out, err := c.Evaluate(t.Context(), item, buddhi.Grant{Scope: buddhi.Root.Child(fmt.Sprint(worker))})
				if err != nil {
					t.Error(err)
				} else if out.Disposition == buddhi.Escalated && !out.Ask.Repeat {
					mu.Lock()
					charged++
					mu.Unlock()
				}
			}
		})
	}
	group.Wait()
	return charged
}

func expectCharges(t *testing.T, c *buddhi.Controller, told, want int) {
	t.Helper()
	standing, err := c.Standing(t.Context(), buddhi.Root)
	must(t, err)
	if told != want || standing.Spent != want {
		t.Errorf("%d asks were admitted and %d charged, want %d of each", told, standing.Spent, want)
	}
}

func neverOverspends(t *testing.T, store buddhi.Store) {
	const budget = workers * asksEach / 2
	c := controller(t, store, budget, &noon)
	expectCharges(t, c, race(t, c, func(worker, n int) string { return fmt.Sprint(worker, "/", n) }), budget)
}

func chargesOnce(t *testing.T, store buddhi.Store) {
	c := controller(t, store, workers*asksEach, &noon)
	expectCharges(t, c, race(t, c, func(_, n int) string { return fmt.Sprint(n) }), asksEach)
}

// decidesAsMemory plays several days, with a new controller for each ask as after a restart.
func decidesAsMemory(t *testing.T, store buddhi.Store) {
	memory := new(naive.Store)
	for n := range 40 {
		now := noon.Add(time.Duration(n) * 3 * time.Hour)
		item := buddhi.Item{ID: "ask", Key: fmt.Sprint(n % 31), Payload: "a question", Stakes: float64(n*7%10) / 10, Confidence: 0.3}
		got, err := controller(t, store, 3, &now).Evaluate(t.Context(), item, buddhi.Grant{})
		must(t, err)
		want, err := controller(t, memory, 3, &now).Evaluate(t.Context(), item, buddhi.Grant{})
		must(t, err)
		if got.Disposition != want.Disposition || got.Reason != want.Reason {
			t.Fatalf("ask %d: got %v, %v; want %v, %v", n, got.Disposition, got.Reason, want.Disposition, want.Reason)
		}
	}
}
