package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/store"
)

// addCrowd tracks copies of the day's pull requests under other names, some of them very long, until there are size in all.
func addCrowd(ctx context.Context, db *store.Store, size int, now time.Time) error {
	day, err := db.PRs(ctx, store.PRFilter{})
	if err != nil {
		return err
	}
	people := []string{"teammate", "maintainer", "contributor-with-a-remarkably-long-name", store.Me}
	for n := range size - len(day) {
		pr := day[n%len(day)]
		journal, err := db.Journal(ctx, pr.Ref, 0)
		if err != nil {
			return err
		}
		pr.Ref.Number = 100 + n
		if n%7 == 0 {
			pr.Ref.Name += strings.Repeat("-payments-gateway", 5)
			pr.Status.Title = fmt.Sprint(pr.Status.Title, " in ", strings.Repeat("VeryLongIdentifier", 6))
		}
		if err := db.Track(ctx, pr.Ref, people[n/len(day)%len(people)], now); err != nil {
			return err
		}
		lease, err := db.Acquire(ctx, pr.Ref, store.Owner{}, now, time.Minute)
		if err != nil {
			return err
		}
		if err := errors.Join(db.Append(ctx, lease, 0, journal), db.SetStatus(ctx, lease, pr.Status, now, now), db.Release(ctx, lease)); err != nil {
			return err
		}
	}
	return nil
}
