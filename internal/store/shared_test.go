package store_test

import (
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/store/dbtest"
)

func TestHolds(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		take := func(owner string, d time.Duration) bool {
			return must(s.TakeReservation(ctx, author, "main", owner, after(d), after(d+time.Minute)))
		}
		stands := func(owner string, d time.Duration) {
			t.Helper()
			equal(t, must(s.Reservations(ctx, author)), map[string]review.Reservation{"main": {Owner: owner, Until: after(d)}})
		}
		equal(t, race(func(i int) bool { return take(string(rune('1'+i)), -time.Minute) }), 1)
		equal(t, []bool{take("one", 0), take("two", 0), take("one", time.Second), take("two", time.Minute)}, []bool{true, false, true, false})
		equal(t, must(s.TakeReservation(ctx, "maintainer", "main", "two", start, after(time.Hour))), true)
		ok(t, s.DropReservation(ctx, author, "main", "two"))
		stands("one", time.Minute+time.Second)
		ok(t, s.DropReservation(ctx, author, "main", "one"))
		equal(t, take("two", 0), true)

		ok(t, s.ReserveForNobody(ctx, author, "main", after(time.Hour)))
		ok(t, s.ReserveForNobody(ctx, author, "main", after(time.Second)))
		stands("", time.Hour)
		equal(t, []bool{take("two", 0), take("", 0), take("one", time.Hour)}, []bool{false, false, true})

		ok(t, s.ReserveForNobody(ctx, author, "main", time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)))
		equal(t, take("one", 100*365*24*time.Hour), false)
	})
}

func TestReserveSpacesUsesAfterABurst(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		wait := func(key string, at time.Duration) float64 {
			return must(s.Reserve(t.Context(), key, after(at), time.Second, 2*time.Second)).Sub(after(at)).Seconds()
		}
		equal(t, []float64{wait("a", 0), wait("a", 0), wait("a", 0), wait("a", 0), wait("a", 0), wait("a", time.Second)}, []float64{0, 0, 0, 1, 2, 2})
		// An idle hour earns one burst, no more.
		equal(t, []float64{wait("a", time.Hour), wait("a", time.Hour), wait("a", time.Hour), wait("a", time.Hour)}, []float64{0, 0, 0, 1})
		equal(t, race(func(int) bool { return wait("b", 0) == 0 }), 3)
	})
}

func TestAPauseIsNeverShortened(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		equal(t, must(s.PausedUntil(ctx, "core")), time.Time{})
		for _, d := range []time.Duration{time.Minute, time.Hour, time.Second} {
			ok(t, s.Pause(ctx, "core", after(d)))
		}
		must(s.Reserve(ctx, "core", start, time.Second, 0))
		equal(t, must(s.PausedUntil(ctx, "core")), after(time.Hour))
	})
}

func TestSignIn(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		token, session := must(s.CreateToken(ctx, author, after(time.Minute))), must(s.CreateSession(ctx, author, after(time.Hour)))
		var stored string
		ok(t, s.DB().QueryRowContext(ctx, "SELECT hash FROM credentials WHERE kind = 'session'").Scan(&stored))
		for _, err := range []error{
			errOf(s.Session(ctx, token, start)), errOf(s.RedeemToken(ctx, session, start)), errOf(s.Session(ctx, stored, start)),
			errOf(s.RedeemToken(ctx, token, after(time.Minute))), errOf(s.Session(ctx, session, after(time.Hour))), errOf(s.Session(ctx, "\x00\xff", start)),
		} {
			fails(t, err, store.ErrNotFound)
		}
		equal(t, race(func(int) bool {
			login, _ := s.RedeemToken(ctx, token, start)
			return login == author
		}), 1)
		equal(t, must(s.Session(ctx, session, start)), author)
		ok(t, s.DeleteSession(ctx, session))
		fails(t, errOf(s.Session(ctx, session, start)), store.ErrNotFound)
	})
}

func count(t *testing.T, s *store.Store, table string) (rows int) {
	t.Helper()
	ok(t, s.DB().QueryRowContext(t.Context(), "SELECT COUNT(*) FROM "+table).Scan(&rows))
	return rows
}

func TestPruneKeepsWhatMatters(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		ok(t, s.Append(ctx, leased(t, s, pr1), 0, []review.Record{record("a")}))
		ruled := offer("b", store.Asked, 0.5)
		ruled.Question.Remember = true
		save(t, s, offer("a", store.Asked, 0.5), ruled)
		ok(t, s.MarkDelivered(ctx, must(s.ClaimUndelivered(ctx, author, "slack", start, ttl))))
		ok(t, s.Answer(ctx, "b", review.Answer{Option: 1, At: start}))
		for _, until := range []time.Time{start, after(2 * time.Hour)} {
			must(s.CreateSession(ctx, author, until))
			ok(t, s.Pause(ctx, until.String(), until))
		}

		ok(t, s.Prune(ctx, after(time.Hour)))

		for table, want := range map[string]int{"journal": 1, "questions": 2, "rulings": 1, "deliveries": 1, "credentials": 1, "rate_limits": 1} {
			if got := count(t, s, table); got != want {
				t.Errorf("%s has %d rows, want %d", table, got, want)
			}
		}
		equal(t, ids(must(s.ClaimUndelivered(ctx, author, "slack", after(time.Hour), ttl)).Questions), "")
	})
}
