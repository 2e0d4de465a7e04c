package reconcile

import (
	"context"
	"time"

	"github.com/buddhi/buddhi/internal/loop/plan"
	"github.com/buddhi/buddhi/internal/review"
)

// glanceEvery is how often an idle pull request is checked for changes. The check is free while there are none.
const glanceEvery = time.Minute

// Patience says how a foreground loop waits.
type Patience struct {
	// ForPeople is how long to wait, with nothing happening, for an answer or for someone to clear a block.
	ForPeople time.Duration
	// Tick is how often the store is read for an answer while resting; a second by default.
	Tick time.Duration
}

// Run steps until the pull request has an ending, or people have kept it waiting too long. It gives the last status.
func (s *Session) Run(ctx context.Context, patience Patience) (review.Status, error) {
	if patience.Tick == 0 {
		patience.Tick = time.Second
	}
	began := s.now()
	var status review.Status
	for {
		// Read first: a wake that comes during the step must not be missed.
		before, err := s.db.PR(ctx, s.lease.Ref)
		if err != nil {
			return status, err
		}
		rest, err := s.Step(ctx)
		if err != nil {
			return status, err
		}
		// Whoever answers or undoes at the last moment finds this loop running, and starts no other.
		if status = rest.Status; status.Phase.Final() || status.Phase.Ended() && !s.hasNewAnswer(ctx) {
			return status, nil
		}
		if status.Phase == review.PhaseWaiting || status.Phase == review.PhaseBlocked {
			giveUp := later(began, status.Since).Add(patience.ForPeople)
			if !s.now().Before(giveUp) && !s.hasNewAnswer(ctx) {
				return status, nil
			}
			if giveUp.Before(rest.WakeAt) {
				rest.WakeAt = giveUp
			}
		}
		if err := s.sleep(ctx, rest, before.Wanted, patience.Tick); err != nil {
			return status, err
		}
	}
}

// sleep waits until the plan's time, a wake through the store, or a change on the forge.
func (s *Session) sleep(ctx context.Context, rest plan.Plan, wakes int64, tick time.Duration) error {
	glanceAt := s.now().Add(glanceEvery)
	for {
		pr, err := s.db.PR(ctx, s.lease.Ref)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil || pr.Wanted != wakes || !s.now().Before(rest.WakeAt) {
			return err
		}
		if rest.Idle && !rest.Status.Stale && !s.now().Before(glanceAt) {
			glanceAt = s.now().Add(glanceEvery)
			// If the glance fails, the next snapshot says why.
			if changed, err := s.loop.source().Changed(ctx, s.lease.Ref); err == nil && changed {
				return nil
			}
		}
		if s.loop.Decider.Clock.Sleep(ctx, min(tick, rest.WakeAt.Sub(s.now()))) != nil {
			return context.Cause(ctx)
		}
	}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
