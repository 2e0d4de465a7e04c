package store_test

import (
	"errors"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/store/dbtest"
)

func refs(prs []store.PR, err error) []review.Ref {
	var all []review.Ref
	for _, pr := range must(prs, err) {
		all = append(all, pr.Ref)
	}
	return all
}

func TestAPullRequestKeepsWhatItIsTold(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		lease := leased(t, s, pr1)
		status := review.Status{Phase: review.PhaseWaiting, Why: "a question is open", Round: 2}
		launch := store.Launch{Args: []string{"review-pr", "1", "--auto-merge"}, Dir: "my work"}
		ok(t, s.SetStatus(ctx, lease, status, after(time.Hour), after(time.Second)))
		ok(t, s.SetLaunch(ctx, pr1, launch))
		ok(t, s.Wake(ctx, pr1))
		ok(t, s.RequestStop(ctx, pr1))
		otherCase := review.Ref{Repo: review.Repo{Host: "GitHub.com", Owner: "acme", Name: "SHOP"}, Number: 1}
		ok(t, s.Track(ctx, otherCase, "maintainer", after(time.Minute)))

		equal(t, must(s.PR(ctx, otherCase)), store.PR{
			Ref: pr1, Person: "maintainer", Status: status, Launch: launch,
			Owner: store.Owner{ID: "first", Host: "laptop", PID: 41, Log: "first.log"}, LeaseSince: start, LeaseUntil: after(ttl), Epoch: 1,
			Wanted: 1, WakeAt: after(time.Hour), StopRequested: true, UpdatedAt: after(time.Second),
		})
		must(s.Acquire(ctx, pr1, store.Owner{ID: "second"}, after(ttl), ttl))
		equal(t, must(s.PR(ctx, pr1)).StopRequested, false)

		for _, err := range []error{
			errOf(s.PR(ctx, pr2)), s.Wake(ctx, pr2), s.RequestStop(ctx, pr2), s.SetLaunch(ctx, pr2, launch),
			errOf(s.Acquire(ctx, pr2, store.Owner{ID: "first"}, start, ttl)),
		} {
			fails(t, err, store.ErrNotFound)
		}
	})
}

func TestPullRequestFilters(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		ok(t, s.SetStatus(ctx, leased(t, s, pr1), review.Status{Phase: review.PhaseMerged}, time.Time{}, after(3)))
		ok(t, s.Track(ctx, pr2, author, after(2)))
		ok(t, s.Track(ctx, pr3, "maintainer", after(1)))
		for filter, want := range map[store.PRFilter][]review.Ref{
			{}:                             {pr1, pr2, pr3},
			{Person: author}:               {pr1, pr2},
			{Repo: docs}:                   {pr3},
			{Unfinished: true}:             {pr2, pr3},
			{Unfinished: true, Limit: 1}:   {pr2},
			{Person: author, Repo: docs}:   nil,
			{Person: "stranger", Limit: 9}: nil,
		} {
			equal(t, refs(s.PRs(ctx, filter)), want)
		}
	})
}

func TestOneHolderAtATime(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		lease := leased(t, s, pr1)
		ok(t, s.Renew(ctx, lease, after(ttl/2), ttl))
		held, isHeld := errors.AsType[*store.LeasedError](errOf(s.Acquire(ctx, pr1, store.Owner{ID: "second"}, after(ttl), ttl)))
		equal(t, isHeld, true)
		equal(t, *held, store.LeasedError{
			Ref: pr1, Owner: store.Owner{ID: "first", Host: "laptop", PID: 41, Log: "first.log"}, Epoch: 1, Since: start, Until: after(ttl * 3 / 2),
		})

		ok(t, s.Release(ctx, lease))
		equal(t, race(func(int) bool { return errOf(s.Acquire(ctx, pr1, store.Owner{ID: "any"}, start, ttl)) == nil }), 1)

		ok(t, s.Evict(ctx, pr1, held.Epoch))
		equal(t, must(s.PR(ctx, pr1)).Leased(start), true)
	})
}

func TestAHolderThatLostItsLeaseCannotWrite(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		for ref, lose := range map[review.Ref]func(store.Lease) error{
			pr1: func(l store.Lease) error {
				return errOf(s.Acquire(ctx, l.Ref, store.Owner{ID: "first"}, after(ttl), ttl))
			},
			pr2: func(l store.Lease) error { return s.Evict(ctx, l.Ref, l.Epoch) },
			pr3: func(l store.Lease) error { return s.Release(ctx, l) },
		} {
			lease := leased(t, s, ref)
			ok(t, lose(lease))
			before := must(s.PR(ctx, ref))

			fails(t, s.Append(ctx, lease, 0, []review.Record{record("late")}), store.ErrLeaseLost)
			fails(t, s.SetStatus(ctx, lease, review.Status{Phase: review.PhaseMerged}, start, start), store.ErrLeaseLost)
			fails(t, s.Renew(ctx, lease, after(time.Hour), ttl), store.ErrLeaseLost)
			fails(t, s.Release(ctx, lease), store.ErrLeaseLost)

			equal(t, must(s.PR(ctx, ref)), before)
			equal(t, len(must(s.Journal(ctx, ref, 0))), 0)
		}
	})
}

func TestAnExpiredLeaseThatNobodyTookCanBeRenewed(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		ok(t, s.Renew(t.Context(), leased(t, s, pr1), after(time.Hour), ttl))
		equal(t, must(s.PR(t.Context(), pr1)).Leased(after(time.Hour)), true)
	})
}

func TestTheJournalHasNoGapsOrForks(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		lease := leased(t, s, pr1)
		ok(t, s.Append(ctx, leased(t, s, pr2), 0, []review.Record{record("elsewhere")}))
		ok(t, s.Append(ctx, lease, 0, []review.Record{record("a"), record("b")}))
		fails(t, s.Append(ctx, lease, 1, []review.Record{record("fork")}), store.ErrLeaseLost)
		fails(t, s.Append(ctx, lease, 3, []review.Record{record("gap")}), store.ErrLeaseLost)
		if s.Append(ctx, lease, 2, []review.Record{record("half"), {Kind: "bad", Body: []byte("\"\xff\"")}}) == nil {
			t.Fatal("a body that is not UTF-8 was kept")
		}
		equal(t, race(func(int) bool { return s.Append(ctx, lease, 2, []review.Record{record("c")}) == nil }), 1)

		want := []review.Record{record("b"), record("c")}
		want[0].Seq, want[1].Seq = 2, 3
		equal(t, must(s.Journal(ctx, pr1, 1)), want)
	})
}

func finish(t *testing.T, s *store.Store, lease store.Lease, seen int64, wakeAt time.Time) (bool, error) {
	t.Helper()
	tx := must(s.DB().BeginTx(t.Context(), nil))
	woken, err := s.InTx(tx).Finish(t.Context(), lease, seen, wakeAt)
	ok(t, tx.Commit())
	return woken, err
}

func TestAWakeDuringARunIsNotLost(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		lease := leased(t, s, pr1)
		ok(t, s.Wake(ctx, pr1))
		ok(t, s.Release(ctx, lease))
		equal(t, must(finish(t, s, lease, 0, after(time.Hour))), true)
		equal(t, refs(s.Due(ctx, start, 0)), []review.Ref{pr1})

		next := leased(t, s, pr1)
		fails(t, errOf(finish(t, s, lease, 1, start)), store.ErrLeaseLost)
		ok(t, s.Release(ctx, next))
		equal(t, must(finish(t, s, next, 1, after(time.Hour))), false)

		tx := must(s.DB().BeginTx(ctx, nil))
		ok(t, s.InTx(tx).Wake(ctx, pr1))
		ok(t, tx.Rollback())
		equal(t, refs(s.Due(ctx, start, 0)), nil)
	})
}

func TestWhatIsDue(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		due := func(d time.Duration, want ...review.Ref) {
			t.Helper()
			equal(t, refs(s.Due(ctx, after(d), 10)), want)
		}
		ok(t, s.Track(ctx, pr1, author, start))
		due(0, pr1)

		lease := leased(t, s, pr1)
		due(0)
		ok(t, s.SetStatus(ctx, lease, review.Status{}, after(time.Hour), start))
		due(ttl, pr1) // its owner died
		ok(t, s.Release(ctx, lease))
		due(ttl)
		due(time.Hour, pr1)

		ok(t, s.RequestStop(ctx, pr1))
		due(time.Hour)
		ok(t, s.Wake(ctx, pr1))
		due(0, pr1)

		ok(t, s.SetStatus(ctx, leased(t, s, pr1), review.Status{Phase: review.PhaseClosed}, start, start))
		due(time.Hour)
	})
}
