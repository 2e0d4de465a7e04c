package store

import (
	"context"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store/internal/dbsql"
)

// Claim is the right to send some questions over one channel.
type Claim struct {
	// Questions are in order of stakes. There are none if nothing is due.
	Questions []Question

	channel string
	tries   []int64 // for each question; also what tells this claim from a later one
}

// Tries says how often the most tried of the questions has been claimed, this time included.
func (c Claim) Tries() int {
	return int(slices.Max(append([]int64{0}, c.tries...)))
}

// ClaimUndelivered claims a person's asked questions that a channel has yet to deliver.
// Nobody else gets them for ttl; after that, unless they are marked, they are due again.
func (s *Store) ClaimUndelivered(ctx context.Context, person, channel string, now time.Time, ttl time.Duration) (Claim, error) {
	due := dbsql.ListUndeliveredParams{Person: person, Channel: channel, Now: nanos(now)}
	// Most polls find nothing, and need not take the write lock.
	if rows, err := s.q.ListUndelivered(ctx, due); err != nil || len(rows) == 0 {
		return Claim{}, about("claiming deliveries", err)
	}
	claim := Claim{channel: channel}
	err := s.transact(ctx, func(q *dbsql.Queries) error {
		if err := lock(ctx, q, "deliveries/"+channel); err != nil {
			return err
		}
		rows, err := q.ListUndelivered(ctx, due)
		if err != nil {
			return err
		}
		if claim.Questions, err = byStakes(rows); err != nil {
			return err
		}
		for _, question := range claim.Questions {
			tries, err := q.ClaimDelivery(ctx, dbsql.ClaimDeliveryParams{Question: string(question.ID), Channel: channel, Until: nanos(now.Add(ttl))})
			if err != nil {
				return err
			}
			claim.tries = append(claim.tries, tries)
		}
		return nil
	})
	if err != nil {
		return Claim{}, about("claiming deliveries", err)
	}
	return claim, nil
}

// MarkDelivered records that the claim's channel has sent its questions.
func (s *Store) MarkDelivered(ctx context.Context, claim Claim) error {
	return s.mark(ctx, claim, func(q *dbsql.Queries, id string, _ int64) error {
		return q.MarkDelivered(ctx, dbsql.MarkDeliveredParams{Question: id, Channel: claim.channel})
	})
}

// MarkFailed makes the claim's questions due again at nextTry, unless they have been claimed since.
func (s *Store) MarkFailed(ctx context.Context, claim Claim, nextTry time.Time) error {
	return s.mark(ctx, claim, func(q *dbsql.Queries, id string, tries int64) error {
		return q.MarkFailed(ctx, dbsql.MarkFailedParams{Question: id, Channel: claim.channel, Tries: tries, NextAt: nanos(nextTry)})
	})
}

func (s *Store) mark(ctx context.Context, claim Claim, each func(q *dbsql.Queries, id string, tries int64) error) error {
	return about("recording a delivery", s.transact(ctx, func(q *dbsql.Queries) error {
		if err := lock(ctx, q, "deliveries/"+claim.channel); err != nil {
			return err
		}
		for i, question := range claim.Questions {
			if err := each(q, string(question.ID), claim.tries[i]); err != nil {
				return err
			}
		}
		return nil
	}))
}

// Delivery is what one channel has made of a ping. It is on its way until it is Delivered or has Failed.
type Delivery struct {
	Channel           string
	Delivered, Failed bool
}

// Deliveries gives the deliveries of a person's questions that were admitted since a time.
func (s *Store) Deliveries(ctx context.Context, person string, since time.Time) (map[review.QuestionID][]Delivery, error) {
	rows, err := s.q.ListDeliveries(ctx, dbsql.ListDeliveriesParams{Person: person, Since: nanos(since)})
	all := map[review.QuestionID][]Delivery{}
	for _, row := range rows {
		id := review.QuestionID(row.Question)
		all[id] = append(all[id], Delivery{row.Channel, row.Delivered, row.Failed && !row.Delivered})
	}
	return all, about("listing deliveries", err)
}
