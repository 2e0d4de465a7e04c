package store

import (
	"context"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store/internal/dbsql"
)

// Reservations gives a person's reservations by key, expired ones included.
func (s *Store) Reservations(ctx context.Context, person string) (map[string]review.Reservation, error) {
	rows, err := s.q.ListHolds(ctx, person)
	if err != nil {
		return nil, about("listing reservations", err)
	}
	all := make(map[string]review.Reservation, len(rows))
	for _, row := range rows {
		all[row.Name] = review.Reservation{Owner: row.Holder, Until: instant(row.ExpiresAt)}
	}
	return all, nil
}

// ReserveForNobody keeps everyone from key, its owner included. It never shortens a reservation.
func (s *Store) ReserveForNobody(ctx context.Context, person, key string, until time.Time) error {
	return about("reserve "+key, s.q.BlockHold(ctx, dbsql.BlockHoldParams{Person: person, Name: key, Until: nanos(until)}))
}

// TakeReservation gives owner the reservation if there is none, it has expired, or owner has it already.
func (s *Store) TakeReservation(ctx context.Context, person, key, owner string, now, until time.Time) (bool, error) {
	rows, err := s.q.TakeHold(ctx, dbsql.TakeHoldParams{Person: person, Name: key, Holder: owner, Now: nanos(now), Until: nanos(until)})
	return rows > 0, about("reserve "+key, err)
}

// DropReservation removes the reservation if owner has it. An empty owner lifts a reservation for nobody.
func (s *Store) DropReservation(ctx context.Context, person, key, owner string) error {
	return about("reserve "+key, s.q.DropHold(ctx, dbsql.DropHoldParams{Person: person, Name: key, Holder: owner}))
}
