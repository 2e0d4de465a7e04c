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
	status, err := s.run(ctx, patience)
	// A loop that waits for its person keeps the pull request, since the answer starts it again.
	if err != nil || status.Phase == review.PhaseBlocked {
		s.leave(ctx)
	}
	return status, err
}

// leaveWithin keeps an interrupted loop from lingering. Should the forge take longer, the claim runs out by itself.
const leaveWithin = 5 * time.Second

// leave lets other loops take over at once, even if ctx is done.
func (s *Session) leave(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaveWithin)
	defer cancel()
	act, due := plan.Leave(plan.Inputs{Snapshot: s.snapshot, Observation: s.observation, State: s.state, Policy: s.loop.Policy, Pack: s.loop.Decider.Pack, Now: s.now()})
	if due && s.begin(ctx, act.Began) == nil {
		_ = s.then(ctx, s.work(ctx, act.Work), review.Ended{Action: act.Action})
	}
}

func (s *Session) run(ctx context.Context, patience Patience) (review.Status, error) {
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
		s.place.freeAgent()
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
// In a crowd it may wait longer, and glances meanwhile.
func (s *Session) sleep(ctx context.Context, rest plan.Plan, wakes int64, tick time.Duration) error {
	if s.place.turnedAway {
		return s.place.awaitAgent(ctx)
	}
	began, crowd, changed := s.now(), s.place.crowd, false
	if crowd.Gap(false) > 0 && !rest.Status.Stale {
		s.glance(ctx) // so that the next does not take the loop's own writes for news
	}
	glanceAt := began.Add(glanceEvery)
	for {
		pr, err := s.db.PR(ctx, s.lease.Ref)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil || pr.Wanted != wakes {
			return err
		}
		now := s.now()
		due, overdue := !now.Before(rest.WakeAt), !rest.Deadline.IsZero() && !now.Before(rest.Deadline)
		mayLook := func() bool { return (due || changed) && max(now.Sub(began), 0) >= crowd.Gap(changed || overdue) }
		if !mayLook() && (rest.Idle || due) && !changed && !rest.Status.Stale && !now.Before(glanceAt) {
			glanceAt, changed = now.Add(glanceEvery), s.glance(ctx)
		}
		if mayLook() {
			return nil
		}
		wait := tick
		if !due {
			wait = min(tick, rest.WakeAt.Sub(s.now()))
		}
		if s.loop.Decider.Clock.Sleep(ctx, wait) != nil {
			return context.Cause(ctx)
		}
	}
}

// glance reports whether the pull request may have changed. If it fails, the next snapshot says why.
func (s *Session) glance(ctx context.Context) bool {
	changed, err := s.loop.source().Changed(ctx, s.lease.Ref)
	return err == nil && changed
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
