package store

import (
	"context"
	"time"

	"github.com/buddhi/buddhi/internal/store/internal/dbsql"
)

// Reserve takes one use of a limit that every process shares, and says when it may go.
// Uses are spaced by step, and may run ahead of that pace by burst (the generic cell rate algorithm).
func (s *Store) Reserve(ctx context.Context, key string, now time.Time, step, burst time.Duration) (time.Time, error) {
	tat, err := s.q.ReserveSlot(ctx, dbsql.ReserveSlotParams{Name: key, Now: nanos(now), Step: int64(step)})
	if err != nil {
		return time.Time{}, about("reserving a request", err)
	}
	return now.Add(max(0, time.Duration(tat-nanos(now))-step-burst)), nil
}

// Pause records that a limit is used up until the given time. It never shortens a pause.
func (s *Store) Pause(ctx context.Context, key string, until time.Time) error {
	return about("pausing requests", s.q.PauseLimit(ctx, dbsql.PauseLimitParams{Name: key, Until: nanos(until)}))
}

// PausedUntil gives the end of the latest pause, or zero if there has been none.
func (s *Store) PausedUntil(ctx context.Context, key string) (time.Time, error) {
	until, err := s.q.GetPause(ctx, key)
	return instant(until), about("reading a pause", allowMissing(err))
}
