package reconcile

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/buddhi/buddhi/internal/loop/plan"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const (
	// maxPlans ends a step that would never rest. A round takes about twenty.
	maxPlans = 2000
	slotWait = 5 * time.Second
)

var errNoSlot = errors.New("no agent is free")

// Step plans and acts until there is nothing to do but wait, and gives the plan at which it rests.
// An error leaves everything as a crash would: the next step carries on.
func (s *Session) Step(ctx context.Context) (plan.Plan, error) {
	s.observedAt, s.onlySummoned = time.Time{}, false
	if err := s.reoffer(ctx); err != nil {
		return plan.Plan{}, err
	}
	for range maxPlans {
		next, err := s.plan(ctx)
		if err != nil {
			return plan.Plan{}, err
		}
		if next.Rests() {
			return s.rest(ctx, next)
		}
		if err := s.append(ctx, next.Record...); errors.Is(err, store.ErrUndone) {
			continue
		} else if err != nil {
			return plan.Plan{}, err
		}
		if err := s.do(ctx, next); errors.Is(err, errNoSlot) {
			next.Status.Phase, next.Status.Why = review.PhasePaused, "waiting for a free agent to "+next.Status.Why
			retry := s.now().Add(slotWait)
			return s.rest(ctx, plan.Plan{Status: next.Status, WakeAt: retry, Deadline: retry})
		} else if err != nil {
			return plan.Plan{}, err
		}
	}
	return plan.Plan{}, fmt.Errorf("%s did not come to rest in %d steps; this is a fault in Buddhi", s.lease.Ref, maxPlans)
}

// reoffer gives this pull request's deferred questions, and the person's others, another chance at the bar.
func (s *Session) reoffer(ctx context.Context) error {
	if len(s.state.Questions.ByID) == 0 {
		return nil
	}
	deferred, err := s.db.Questions(ctx, store.QuestionFilter{Ref: s.lease.Ref, State: store.Deferred})
	if err != nil || len(deferred) == 0 {
		return err
	}
	return s.loop.Decider.Reoffer(ctx)
}

func (s *Session) plan(ctx context.Context) (plan.Plan, error) {
	if s.onlySummoned {
		// Replies do not depend on a summons, so they need no new look.
		s.onlySummoned = false
		next, err := s.planAsSeen(ctx)
		if act, ok := next.Do.(plan.Act); err != nil || ok && act.Action == review.ActReply {
			return next, err
		}
	}
	if err := s.refresh(ctx); err != nil {
		return plan.Plan{}, err
	}
	return s.planAsSeen(ctx)
}

func (s *Session) planAsSeen(ctx context.Context) (plan.Plan, error) {
	in, err := s.loop.Inputs(ctx, s.lease.Ref, s.state)
	if err != nil {
		return plan.Plan{}, err
	}
	in.See(s.snapshot, s.observation, s.settled)
	s.snapshot = in.Snapshot // the acts need its house rules too
	return plan.Next(in), nil
}

func (s *Session) rest(ctx context.Context, next plan.Plan) (plan.Plan, error) {
	if s.readAfter.After(next.WakeAt) {
		next.WakeAt, next.Deadline, next.Idle = s.readAfter, s.readAfter, false
	}
	if next.Status.Stale && next.Status.URL == "" {
		if last, err := s.db.PR(ctx, s.lease.Ref); err == nil {
			next.Status.Title, next.Status.URL = last.Status.Title, last.Status.URL
		}
	}
	if next.Status.Questions > 0 {
		s.notify(ctx)
	}
	if next.Status.Phase.Ended() {
		_ = s.db.Recount(ctx, s.lease.Ref, report.Tally) // `buddhi stats` counts whatever is not counted here
	}
	return next, s.show(ctx, next.Status, next.WakeAt)
}

func (s *Session) show(ctx context.Context, status review.Status, wakeAt time.Time) error {
	if err := s.db.SetStatus(ctx, s.lease, status, wakeAt, s.now()); err != nil {
		return err
	}
	if s.loop.OnStatus != nil {
		s.loop.OnStatus(status)
	}
	return nil
}

func (s *Session) notify(ctx context.Context) {
	if s.loop.Notify != nil {
		s.loop.Notify(ctx)
	}
}
