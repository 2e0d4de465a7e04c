package notify

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/store/dbtest"
)

var start = time.Date(2026, 3, 2, 6, 0, 0, 0, time.UTC)

// recorder notes each batch as its IDs run together, and then does what it is told.
type recorder struct {
	name    string
	then    func() (bool, error)
	batches []string
}

func (r *recorder) Name() string { return r.name }

func (r *recorder) Notify(_ context.Context, questions []store.Question) (bool, error) {
	var batch string
	for _, q := range questions {
		batch += string(q.ID)
	}
	r.batches = append(r.batches, batch)
	if r.then == nil {
		return false, nil
	}
	return r.then()
}

func (r *recorder) expect(t *testing.T, want ...string) {
	t.Helper()
	if !slices.Equal(r.batches, want) {
		t.Fatalf("%s got %q, want %q", r.name, r.batches, want)
	}
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func offer(t *testing.T, s *store.Store, state store.State, ids ...review.QuestionID) {
	t.Helper()
	var offers []store.Offer
	for _, id := range ids {
		offers = append(offers, store.Offer{Question: review.Question{ID: id, FreeText: true}, State: state})
	}
	ok(t, s.SaveQuestions(t.Context(), "author", start, offers))
}

func TestARoundIsOneNotificationHoweverManyCouriersRun(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		offer(t, s, store.Asked, "a", "b")
		offer(t, s, store.Deferred, "c")
		one, two, now := &recorder{name: "one"}, &recorder{name: "two"}, clock.NewVirtual(start)
		courier := Courier{Store: s, Notifiers: []Notifier{one, two}, Clock: now}
		var couriers sync.WaitGroup
		for range 4 {
			couriers.Go(func() {
				if err := courier.Deliver(t.Context(), "author"); err != nil {
					t.Error(err)
				}
			})
		}
		couriers.Wait()
		now.Advance(24 * time.Hour)
		ok(t, courier.Deliver(t.Context(), "author"))
		one.expect(t, "ab")
		two.expect(t, "ab")
	})
}

func TestAFailingChannelLosesNothingAndBlocksNoOther(t *testing.T) {
	s, now, down := dbtest.Memory(t), clock.NewVirtual(start), errors.New("down")
	offer(t, s, store.Asked, "a")
	sent := make(chan struct{})
	broken := &recorder{name: "broken", then: func() (bool, error) { <-sent; return true, down }}
	sound := &recorder{name: "sound", then: func() (bool, error) { close(sent); return false, nil }}
	courier := Courier{Store: s, Notifiers: []Notifier{broken, sound}, Clock: now}

	for _, wait := range []time.Duration{30 * time.Second, time.Minute} {
		if err := courier.Deliver(t.Context(), "author"); !errors.Is(err, down) {
			t.Fatalf("got error %v", err)
		}
		now.Advance(wait - 1)
		ok(t, courier.Deliver(t.Context(), "author"))
		now.Advance(1)
	}
	broken.then = nil
	ok(t, courier.Deliver(t.Context(), "author"))
	broken.expect(t, "a", "a", "a")
	sound.expect(t, "a")
}

func TestBackoffLevelsOffAtAnHour(t *testing.T) {
	got := []time.Duration{backoff(7, true), backoff(8, true), backoff(9999, true), backoff(1, false)}
	if !slices.Equal(got, []time.Duration{32 * time.Minute, time.Hour, time.Hour, time.Hour}) {
		t.Errorf("got %v", got)
	}
}

func TestQuietHoursHoldPingsAndLoseNone(t *testing.T) {
	s, now, channel := dbtest.Memory(t), clock.NewVirtual(start), &recorder{name: "desktop"}
	courier := Courier{Store: s, Notifiers: []Notifier{channel}, Clock: now, Quiet: func(t time.Time) bool { return t.Hour() < 7 }}
	for _, id := range []review.QuestionID{"a", "b", "c"} {
		offer(t, s, store.Asked, id)
		ok(t, courier.Deliver(t.Context(), "author"))
	}
	ok(t, s.Answer(t.Context(), "b", review.Answer{Text: "seen in the inbox"}))
	now.Advance(time.Hour)
	ok(t, courier.Deliver(t.Context(), "author"))
	channel.expect(t, "ac")
}

func TestAPingSentDuringShutdownIsNotRepeated(t *testing.T) {
	s, now := dbtest.Memory(t), clock.NewVirtual(start)
	offer(t, s, store.Asked, "a")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	channel := &recorder{name: "desktop", then: func() (bool, error) { stop(); return false, nil }}
	courier := Courier{Store: s, Notifiers: []Notifier{channel}, Clock: now}
	ok(t, courier.Deliver(ctx, "author"))
	now.Advance(time.Hour)
	ok(t, courier.Deliver(t.Context(), "author"))
	channel.expect(t, "a")
}
