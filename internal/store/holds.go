package store

import (
	"context"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store/internal/dbsql"
)

// Holds gives a person's holds by key, expired ones included.
func (s *Store) Holds(ctx context.Context, person string) (map[string]review.Hold, error) {
	rows, err := s.q.ListHolds(ctx, person)
	if err != nil {
		return nil, about("listing holds", err)
	}
	holds := make(map[string]review.Hold, len(rows))
	for _, row := range rows {
		holds[row.Name] = review.Hold{Holder: row.Holder, Until: instant(row.ExpiresAt)}
	}
	return holds, nil
}

// Block keeps everyone from key, its holder included. It never shortens a hold.
func (s *Store) Block(ctx context.Context, person, key string, until time.Time) error {
	return about("hold "+key, s.q.BlockHold(ctx, dbsql.BlockHoldParams{Person: person, Name: key, Until: nanos(until)}))
}

// Take gives holder the hold if there is none, it has expired, or holder has it already.
func (s *Store) Take(ctx context.Context, person, key, holder string, now, until time.Time) (bool, error) {
	rows, err := s.q.TakeHold(ctx, dbsql.TakeHoldParams{Person: person, Name: key, Holder: holder, Now: nanos(now), Until: nanos(until)})
	return rows > 0, about("hold "+key, err)
}

// Drop removes the hold if holder has it. An empty holder lifts a block.
func (s *Store) Drop(ctx context.Context, person, key, holder string) error {
	return about("hold "+key, s.q.DropHold(ctx, dbsql.DropHoldParams{Person: person, Name: key, Holder: holder}))
}
