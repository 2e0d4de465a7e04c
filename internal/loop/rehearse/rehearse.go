// Package rehearse works out what a loop would do, and writes nothing to the forge or to the store.
package rehearse

import (
	"context"
	"errors"

	"github.com/buddhi/buddhi/internal/loop/plan"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Look gives a plan's inputs for a snapshot, with a state of their own. Of the loop it needs only Decider, Policy and Reader.
func Look(ctx context.Context, loop reconcile.Loop, ref review.Ref, snapshot review.Snapshot) (plan.Inputs, error) {
	st, err := reconcile.Load(ctx, loop.Decider.Store, ref)
	if err != nil {
		return plan.Inputs{}, err
	}
	in, err := loop.Inputs(ctx, ref, st)
	var settled []review.Ruling
	if snapshot.PR.Ref = ref; err == nil && loop.Settled != nil {
		settled, err = loop.Settled(ctx, snapshot)
	}
	in.See(snapshot, loop.Reader.Observe(snapshot, loop.Policy.Panel), settled)
	return in, err
}

// Triage classifies the unread findings, and puts them before a kernel with a budget of its own.
// It folds the outcome into in.State, and gives what the model cost.
func Triage(ctx context.Context, loop reconcile.Loop, in plan.Inputs) (spent review.Usage, err error) {
	if loop.Decider.Store, err = store.OpenMemory(ctx); err != nil {
		return spent, err
	}
	defer loop.Decider.Store.Close()
	fold := func(_ context.Context, events ...review.Event) error {
		for _, event := range events {
			if cost, ok := event.(review.Spent); ok {
				spent = spent.Plus(cost.Usage)
			}
			in.State.Apply(review.Entry{At: in.Now, Event: event})
		}
		return nil
	}
	// One pass classifies, one may look, and one decides. A point that repeats another may need one more of each.
	const passes = 10
	for pass := 0; pass < passes && err == nil; pass++ {
		switch action := plan.Rehearse(in).(type) {
		case plan.Decide:
			decided := review.Decided{Approved: action.Approved}
			decided.Decisions, err = loop.Decider.Decide(ctx, action.DecideRequest)
			err = errors.Join(err, fold(ctx, decided))
		case plan.Act:
			switch work := action.Work.(type) { // a rehearsal plans no other act
			case plan.Classify:
				err = loop.Classify(ctx, in.Snapshot.PR, in.State, work, fold)
			case plan.Look:
				err = loop.Look(ctx, work, fold)
			}
		default:
			return spent, nil
		}
	}
	return spent, err
}
