// Package rehearse works out what a loop would do, and writes nothing to the forge or to the store.
package rehearse

import (
	"context"
	"errors"

	"github.com/buddhi/buddhi/internal/base/text"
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
	snapshot.PR.Ref = ref
	in.Snapshot, in.Observation = snapshot, loop.Reader.Observe(snapshot, loop.Policy.Panel)
	return in, err
}

// Triage classifies the unread findings, and puts them before a kernel with a budget of its own.
// It folds the outcome into in.State, and gives what the model cost.
func Triage(ctx context.Context, loop reconcile.Loop, in plan.Inputs) (spent review.Usage, err error) {
	if loop.Decider.Store, err = store.OpenMemory(ctx); err != nil {
		return spent, err
	}
	defer loop.Decider.Store.Close()
	r := rehearsal{loop: loop, in: in}
	// One pass classifies and one decides. A point that repeats another may need one more of each.
	const passes = 10
	for range passes {
		switch action := plan.Rehearse(in).(type) {
		case plan.Decide:
			err = r.decide(ctx, action)
		case plan.Act:
			err = r.classify(ctx, action.Work)
		default:
			return r.spent, nil
		}
		if err != nil {
			break
		}
	}
	return r.spent, err
}

type rehearsal struct {
	loop  reconcile.Loop
	in    plan.Inputs
	spent review.Usage
}

func (r *rehearsal) apply(event review.Event) {
	r.in.State.Apply(review.Entry{At: r.in.Now, Event: event})
}

func (r *rehearsal) decide(ctx context.Context, action plan.Decide) error {
	decisions, err := r.loop.Decider.Decide(ctx, action.DecideRequest)
	if err == nil {
		r.apply(review.Decided{Decisions: decisions})
	}
	return err
}

func (r *rehearsal) classify(ctx context.Context, planned plan.Work) error {
	work, ok := planned.(plan.Classify)
	if !ok {
		return errors.New("a dry run may only classify; this is a fault in Buddhi")
	}
	pr, st := r.in.Snapshot.PR, r.in.State
	spend, err := r.loop.Decider.Spend(ctx, review.Medium)
	if err != nil {
		return err
	}
	survey, err := r.loop.Workspace.Survey(ctx, pr, work.Findings, st.Branch.Commits)
	if err != nil {
		return err
	}
	for _, batch := range plan.Batches(work.Findings) {
		if plan.OverBudget(st, r.loop.Policy) {
			break
		}
		request := review.ClassifyRequest{
			Title: text.Clean(pr.Title), Body: text.Clean(pr.Body), Findings: batch, Survey: survey,
			Precedents: plan.Precedents(batch, st, work.Rulings),
		}
		result, usage, err := r.loop.Classifier.Classify(ctx, request, spend)
		r.spent.Launches, r.spent.USD = r.spent.Launches+usage.Launches, r.spent.USD+usage.USD
		if err != nil {
			return err
		}
		r.apply(review.Spent{Usage: usage})
		event := review.Classified{Classification: result, Excerpts: survey.Excerpts, Rulings: map[string]review.Ruling{}}
		for _, ruling := range work.Rulings {
			event.Rulings[string(ruling.Question.ID)] = ruling
		}
		r.apply(event)
	}
	return nil
}
