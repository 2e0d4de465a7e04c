package store_test

import (
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/store/dbtest"
)

func TestATallyFollowsItsJournal(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		ctx, counted := t.Context(), 0
		// Each entry is a round, and the last is also a delay, which the next count must take out again.
		tally := func(st *review.State) review.Tally {
			return review.Tally{PRs: 1, Rounds: int(st.Seq), Reviewers: map[string]review.ReviewerTally{"codex": {Delays: map[int]int{int(st.Seq): 1}}}}
		}
		count := func(st *review.State) review.Tally { counted++; return tally(st) }
		note := func(lease store.Lease, after int64) {
			ok(t, s.Append(ctx, lease, after, must(review.Encode([]review.Event{review.Noted{}}, after, start))))
		}
		want := func(prs, rounds int, delays map[int]int) {
			t.Helper()
			equal(t, must(s.Tally(ctx, shop)), review.Tally{PRs: prs, Rounds: rounds, Reviewers: map[string]review.ReviewerTally{"codex": {Delays: delays}}})
		}
		first, second := leased(t, s, review.Ref{Repo: shop, Number: 1}), leased(t, s, review.Ref{Repo: shop, Number: 2})
		note(first, 0)
		note(leased(t, s, review.Ref{Repo: docs, Number: 1}), 0)
		ok(t, s.RecountAll(ctx, count))
		ok(t, s.RecountAll(ctx, count))
		ok(t, s.Recount(ctx, first.Ref, count))
		equal(t, counted, 3)
		want(2, 1, map[int]int{0: 1, 1: 1})

		note(first, 1)
		note(second, 0)
		race(func(int) bool { ok(t, s.RecountAll(ctx, tally)); return true })
		want(2, 3, map[int]int{1: 1, 2: 1})
		equal(t, must(s.PR(ctx, first.Ref)).Tally.Rounds, 2)
		equal(t, must(s.Repos(ctx)), []review.Repo{docs, shop})
	})
}

func TestPRsAreFoundByStateAndAge(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		for i, phase := range []review.Phase{review.PhaseMerged, review.PhaseReady, review.PhaseClosed, review.PhaseWaiting} {
			lease := leased(t, s, review.Ref{Repo: []review.Repo{shop, shop, shop, docs}[i], Number: i + 1})
			ok(t, s.SetStatus(t.Context(), lease, review.Status{Phase: phase}, time.Time{}, after(time.Duration(i)*time.Hour)))
		}
		for _, c := range []struct {
			filter store.PRFilter
			want   []int
		}{
			{store.PRFilter{}, []int{4, 3, 2, 1}},
			{store.PRFilter{Limit: 2}, []int{4, 3}},
			{store.PRFilter{Finished: true}, []int{3, 1}},
			{store.PRFilter{Finished: true, Since: after(time.Hour)}, []int{3}},
			{store.PRFilter{Unfinished: true, Repo: shop}, []int{2}},
			{store.PRFilter{Repo: shop, Since: after(time.Hour)}, []int{3, 2}},
		} {
			var got []int
			for _, pr := range must(s.PRs(t.Context(), c.filter)) {
				got = append(got, pr.Ref.Number)
			}
			equal(t, got, c.want)
		}
	})
}
