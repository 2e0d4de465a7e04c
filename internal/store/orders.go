package store

import (
	"context"
	"crypto/rand"
	"encoding/json"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store/internal/dbsql"
)

// Order saves an order for a tracked pull request, and raises its Wanted. An order with the ID of an earlier one changes nothing.
func (s *Store) Order(ctx context.Context, ref review.Ref, order review.Order) error {
	if order.ID == "" {
		order.ID = rand.Text()
	}
	body, err := json.Marshal(order)
	if err != nil {
		return err
	}
	return about(ref, s.transact(ctx, func(q *dbsql.Queries) error {
		if _, err := q.LockPR(ctx, ref.Key()); err != nil {
			return err
		}
		added, err := q.InsertOrder(ctx, dbsql.InsertOrderParams{PR: ref.Key(), ID: order.ID, Body: string(body)})
		if err != nil || added == 0 {
			return err
		}
		return matched(q.WakePR(ctx, ref.Key()))
	}))
}

// Orders gives a pull request's orders, oldest first, without the first few that its loop has taken.
func (s *Store) Orders(ctx context.Context, ref review.Ref, taken int) ([]review.Order, error) {
	bodies, err := s.q.ListOrders(ctx, dbsql.ListOrdersParams{PR: ref.Key(), Taken: int64(taken)})
	if err != nil {
		return nil, about(ref, err)
	}
	return decodeAll(bodies, func(body string) (order review.Order, err error) {
		err = json.Unmarshal([]byte(body), &order)
		return order, about(ref, err)
	})
}
