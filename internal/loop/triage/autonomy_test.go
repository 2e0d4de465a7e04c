package triage_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/loop/triage"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// dismiss puts a middling finding that the model calls invalid before the kernel, with every draw falling on a spot check.
func (m *machine) dismiss(confidence float64) (review.Decision, store.Question) {
	m.Rand = func() float64 { return 0 }
	c := m.caseOf(pr("shop", 1), review.Invalid, review.Medium)
	c.Confidence = confidence
	d := m.decide(review.DecideRequest{Ref: pr("shop", 1), Cases: []review.Case{c}, RoundsLeft: 9})[0]
	q, err := m.Store.Question(m.Context(), c.Question.ID)
	m.check(err)
	return d, q
}

func TestOverrulingsMakeTheLoopMoreCareful(t *testing.T) {
	m := newMachine(t, app.Me, nil)
	for i, want := range []struct {
		action review.Action
		state  store.State
	}{{review.ActionSkip, store.WentAhead}, {review.ActionSkip, store.Asked}, {review.ActionSkip, store.Asked}, {review.ActionEscalate, store.Asked}} {
		d, q := m.dismiss(0.95)
		check := d.Action == review.ActionSkip && q.State == store.Asked
		if d.Action != want.action || q.State != want.state || m.spent() != i || check != strings.HasPrefix(q.Title, "Spot check") {
			t.Fatalf("after %d overrulings: %+v, saved as %+v, with %d spent", i, d, q, m.spent())
		}
		if q.Unasked {
			m.check(m.Store.Overrule(t.Context(), q.ID, review.Answer{Option: 2}))
		}
	}
}

func TestOnlyABolderLoopEarnsItsWayBelowTheThreshold(t *testing.T) {
	for mode, want := range map[config.Autonomy]bool{"fixed": false, "careful": false, "bolder": true} {
		m := newMachine(t, app.Me, func(s *config.Settings) { s.Autonomy, s.Budget = mode, 1000 })
		for range 20 {
			_, q := m.dismiss(0.5)
			m.check(m.Store.Answer(t.Context(), q.ID, review.Answer{Option: 1}))
		}
		if d, _ := m.dismiss(0.5); (d.Action == review.ActionSkip) != want {
			t.Errorf("%s, after 20 agreements: %+v", mode, d)
		}
	}
}

func TestLaunchesAreChargedUpTheTreeByDay(t *testing.T) {
	m := newMachine(t, app.Me, func(s *config.Settings) { s.DailyCost, s.DailyTokens = 10, 1000 })
	shop, blog := triage.OnAccountOf(t.Context(), pr("shop", 1)), triage.OnAccountOf(t.Context(), pr("blog", 2))
	m.check(errors.Join(m.Charge(shop, review.Usage{USD: 5}), m.Charge(t.Context(), review.Usage{USD: 99}), m.MayLaunch(blog), m.Charge(blog, review.Usage{Tokens: 500})))
	m.restart()
	if limit, ok := errors.AsType[*review.LimitError](m.MayLaunch(shop)); !ok || !limit.Until.Equal(time.Date(2026, 1, 6, 0, 0, 0, 0, time.UTC)) {
		t.Errorf("half the dollars and half the tokens gave %v", limit)
	}
	kernel, err := buddhi.New(buddhi.Config{Pack: m.Pack, Router: buddhi.RouterFunc(buddhi.ByStakes), Store: m.Store.Budget(m.Person), Now: m.now.Now})
	m.check(err)
	repo := buddhi.Root.Child(pr("shop", 1).Repo.Key())
	for scope, want := range map[buddhi.Scope]buddhi.Cost{buddhi.Root: {USD: 5, Tokens: 500}, repo: {USD: 5}, repo.Child("1"): {USD: 5}} {
		if got, err := kernel.Spending(t.Context(), scope); err != nil || got.Cost != want {
			t.Errorf("%s: %+v, %v", scope, got, err)
		}
	}
	m.now.Advance(24 * time.Hour)
	m.check(m.MayLaunch(shop))
	if sum, today, err := m.CostSince(t.Context(), 2); err != nil || sum != (buddhi.Cost{USD: 5, Tokens: 500}) || today.Used != 0 {
		t.Errorf("the next day: %v in two days, and %+v, %v", sum, today, err)
	}
}
