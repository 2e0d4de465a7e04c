package reconcile

import (
	"context"
	"errors"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Session is the work on one pull request, under its lease. It is not safe for concurrent use.
type Session struct {
	loop  Loop
	db    *store.Store
	lease store.Lease
	state *review.State
	place place

	snapshot    review.Snapshot
	observation review.Observation
	// observedAt is zero when the snapshot must be fetched again.
	observedAt time.Time
	// onlySummoned says that the snapshot lacks nothing but the session's own summonses.
	onlySummoned bool
	// readAfter is the end of a rate limit that kept the last snapshot from being read.
	readAfter time.Time
	// settled is what Loop.Settled gave.
	settled []review.Ruling
}

// State gives the fold of the journal so far. The caller must not change it.
func (s *Session) State() *review.State { return s.state }

// End gives the lease up, even if ctx is done. Should that fail, the lease runs out by itself.
func (s *Session) End(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), LeaseTTL)
	defer cancel()
	s.loop.Workspace.Cool(ctx)
	s.place.freeAgent()
	_ = s.db.Release(ctx, s.lease)
}

// Resume says that the user has started the loop by hand. It lifts a stop and forgives failures;
// resummon also brings back reviewers that are excluded or timed out.
func (s *Session) Resume(ctx context.Context, resummon bool) error {
	// A stop that ended the last loop before it was journalled must not end this one.
	orders, err := s.db.Orders(ctx, s.lease.Ref, s.state.Orders.Taken)
	if err == nil {
		err = s.append(ctx, review.Taking(orders)...)
	}
	if err != nil {
		return err
	}
	failed := false
	for _, try := range s.state.Tries {
		failed = failed || try.Failure != nil
	}
	if resummon {
		reservations, err := s.db.Reservations(ctx, s.loop.Decider.Person)
		if err != nil {
			return err
		}
		for key, reservation := range reservations {
			if reservation.Owner == "" {
				err = errors.Join(err, s.db.DropReservation(ctx, s.loop.Decider.Person, key, ""))
			}
		}
		if err != nil {
			return err
		}
	}
	if !failed && !s.state.Questions.Stopped && (!resummon || s.state.Seq == 0) {
		return nil
	}
	return s.append(ctx, review.Resumed{Resummon: resummon})
}

// KeepAlive renews the lease, in real time, until stop is called. The context ends, with the
// reason as its cause, if the lease is lost or a stop is requested.
func (s *Session) KeepAlive(ctx context.Context) (alive context.Context, stop func()) {
	return s.db.KeepAlive(ctx, s.lease, LeaseTTL, s.now, func(time.Time) {})
}

func (s *Session) now() time.Time { return s.loop.Decider.Clock.Now() }

// append saves events and only then folds them in, so that the state never runs ahead of the journal.
func (s *Session) append(ctx context.Context, events ...review.Event) error {
	if len(events) == 0 {
		return nil
	}
	return s.save(events, func(records []review.Record) error { return s.db.Record(ctx, s.lease, s.state.Seq, events, records) })
}

// begin is append for an intent. It fails with store.ErrUndone if an answer was taken back since the plan.
func (s *Session) begin(ctx context.Context, intent review.Began) error {
	return s.save([]review.Event{intent}, func(records []review.Record) error { return s.db.Begin(ctx, s.lease, s.state, records) })
}

func (s *Session) save(events []review.Event, write func([]review.Record) error) error {
	// The store keeps milliseconds, and a restart must fold to the same state.
	at := s.now().Truncate(time.Millisecond)
	records, err := review.Encode(events, s.state.Seq, at)
	if err != nil {
		return journalError{err}
	}
	if err := write(records); err != nil {
		return journalError{err}
	}
	for _, event := range events {
		entry := review.Entry{At: at, Event: event}
		s.state.Apply(entry)
		if s.loop.OnEntry != nil {
			s.loop.OnEntry(entry, s.state)
		}
	}
	return nil
}

// journalError ends the step, where an act's own failure is journalled and planned around.
type journalError struct{ error }

func (e journalError) Unwrap() error { return e.error }
