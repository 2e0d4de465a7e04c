package triage_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/ask/notify"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

func TestPacingIsAdaptiveByDefaultAndItsHistorySurvivesARestart(t *testing.T) {
	m := newMachine(t, app.Me, budgetOf(3))
	if first := m.decide(m.doubts(pr("shop", 1), review.Medium))[0]; first.Action != review.ActionEscalate {
		t.Fatalf("with no past, a middling question in the morning is asked: %+v", first)
	}
	// Each afternoon brings more grave questions than the budget has room for.
	for day := range 3 {
		m.now.Advance(6 * time.Hour)
		m.decide(m.doubts(pr("shop", 2+day), times(6, review.High)...))
		m.now.Advance(18 * time.Hour)
	}

	m.restart()
	morning := m.decide(m.doubts(pr("shop", 9), review.Medium))[0]
	if morning.Action != review.ActionDefer || !strings.Contains(morning.Reason, "3 past day") {
		t.Errorf("the same question now waits for the afternoon's: %+v", morning)
	}
	m.now.Advance(6 * time.Hour)
	if n := escalated(m.decide(m.doubts(pr("shop", 10), times(6, review.High)...))); n != 3 {
		t.Errorf("%d of the afternoon's questions were asked, want the whole budget", n)
	}
}

func TestARoundIsAdmittedAsOneBatchInAnyOrder(t *testing.T) {
	for seed := range uint64(6) {
		m := newMachine(t, app.Me, budgetOf(3))
		request := m.doubts(pr("shop", 1), review.Medium, review.Medium, review.Medium, review.High, review.High)
		if seed > 0 {
			rand.New(rand.NewPCG(seed, 0)).Shuffle(len(request.Cases), func(i, j int) { request.Cases[i], request.Cases[j] = request.Cases[j], request.Cases[i] })
		}
		for i, d := range m.decide(request) {
			if c := request.Cases[i]; d.Point != c.Point || (d.Action == review.ActionEscalate) != (c.Severity == review.High) {
				t.Errorf("order %d: a %s question got %+v", seed, c.Severity, d)
			}
		}
	}
}

func TestOneNoisyRepositoryCannotTakeATeamMembersDay(t *testing.T) {
	for name, test := range map[string]struct {
		person  string
		noise   review.Severity
		hardCap bool
		heard   bool
	}{
		"a team member":                       {"ada", review.High, false, true},
		"critical noise, under a hard cap":    {"ada", review.Critical, true, true},
		"one user alone, who shares out none": {app.Me, review.High, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t, test.person, func(s *config.Settings) { s.HardCap = test.hardCap })
			for day := range 3 {
				for number := range 10 {
					m.decide(m.doubts(pr("noisy", 1+number), times(4, test.noise)...))
				}
				m.now.Advance(time.Hour)
				if quiet := m.decide(m.doubts(pr("quiet", 1), review.Medium)); (escalated(quiet) == 1) != test.heard {
					t.Errorf("day %d, with %d spent: the quiet repository got %+v", day, m.spent(), quiet[0])
				}
				if m.spent() > m.settings.Budget {
					t.Errorf("day %d: %d spent", day, m.spent())
				}
				m.now.Advance(23 * time.Hour)
			}
		})
	}
}

func TestADeferredQuestionIsOfferedAgain(t *testing.T) {
	m := newMachine(t, app.Me, budgetOf(2))
	m.decide(m.doubts(pr("shop", 1), review.High, review.High))
	m.decide(m.doubts(pr("blog", 1), review.Medium, review.High))
	m.check(m.Reoffer(t.Context()))
	if deferred := m.inState(store.Deferred); len(deferred) != 2 || m.spent() != 2 {
		t.Fatalf("while the bar is high: %v deferred, %d spent", deferred, m.spent())
	}
	m.check(m.Store.Answer(t.Context(), "q003", review.Answer{Option: 1}))

	m.now.Advance(30 * time.Hour)
	m.restart()
	for range 2 {
		m.check(m.Reoffer(t.Context()))
	}
	if asked := m.inState(store.Asked); !slices.Equal(asked, []review.QuestionID{"q001", "q002", "q004"}) || m.spent() != 1 {
		t.Errorf("the next day: %v asked, %d spent", asked, m.spent())
	}
}

func TestAgentsAndPullRequestsShareOneBudget(t *testing.T) {
	m := newMachine(t, app.Me, budgetOf(2))
	offer := func(confidence float64) review.Action {
		q := m.caseOf(review.Ref{}, "", "").Question
		q.Kind, q.Source, q.Stakes, q.Confidence = review.AskAgent, "migrator", 0.6, confidence
		d, err := m.Offer(t.Context(), q)
		m.check(err)
		return d.Action
	}
	if sure, unsure := offer(0.95), offer(0.1); sure != review.ActionFix || unsure != review.ActionEscalate {
		t.Errorf("a sure agent: %s; an unsure one: %s", sure, unsure)
	}
	m.decide(m.doubts(pr("shop", 1), review.High))
	if late := offer(0.1); late != review.ActionDefer || m.spent() != 2 {
		t.Errorf("once the day is spent: %s, with %d spent", late, m.spent())
	}
}

func TestACrashBetweenTheChargeAndTheInboxLosesNothing(t *testing.T) {
	m := newMachine(t, app.Me, budgetOf(1))
	request := m.doubts(pr("shop", 1), review.High)
	_, err := m.Store.DB().ExecContext(t.Context(), `CREATE TRIGGER full BEFORE INSERT ON questions BEGIN SELECT RAISE(FAIL, 'disk full'); END`)
	m.check(err)
	if _, err := m.Decide(t.Context(), request); err == nil || m.spent() != 1 {
		t.Fatalf("with a full disk: %v, %d spent", err, m.spent())
	}
	_, err = m.Store.DB().ExecContext(t.Context(), `DROP TRIGGER full`)
	m.check(err)

	m.restart()
	if again := m.decide(request); escalated(again) != 1 || len(m.inState(store.Asked)) != 1 || m.spent() != 1 {
		t.Errorf("%+v; %v asked, %d spent", again, m.inState(store.Asked), m.spent())
	}
}

type pager struct {
	down  bool
	pings [][]store.Question
}

func (*pager) Name() string { return "pager" }

func (p *pager) Notify(_ context.Context, questions []store.Question) (bool, error) {
	if p.down {
		return true, errors.New("no signal")
	}
	p.pings = append(p.pings, questions)
	return false, nil
}

func (m *machine) deliver(to *pager) error {
	courier, err := m.app.Courier(m.Context(), m.settings)
	m.check(err)
	courier.Notifiers = []notify.Notifier{to}
	return courier.Deliver(m.Context(), m.Person)
}

func TestAFailedDeliveryNeitherLosesNorRecharges(t *testing.T) {
	m, to := newMachine(t, app.Me, nil), &pager{down: true}
	request := m.doubts(pr("shop", 1), review.High, review.Medium)
	m.decide(request)
	if m.deliver(to) == nil {
		t.Fatal("the failure was not reported")
	}
	m.restart()
	m.decide(request)
	to.down = false
	for range 2 {
		m.now.Advance(time.Hour)
		m.check(m.deliver(to))
	}
	if len(to.pings) != 1 || len(to.pings[0]) != 2 || m.spent() != 2 {
		t.Errorf("pings: %v; %d spent", to.pings, m.spent())
	}
}

func TestQuietHoursHoldPingsAndLoseNone(t *testing.T) {
	m, to := newMachine(t, app.Me, nil), &pager{}
	variables := map[string]string{"HOME": m.home, "BUDDHI_QUIET_HOURS": "22:00-07:00", "BUDDHI_TIMEZONE": "Asia/Tokyo"}
	var err error
	m.settings, err = app.New(func(name string) string { return variables[name] }).Settings(config.Layer{})
	m.check(err)
	m.restart()

	m.now.Advance(5 * time.Hour) // 23:00 in Tokyo
	for number := range 2 {
		m.decide(m.doubts(pr("shop", 1+number), review.Critical))
		m.check(m.deliver(to))
		m.now.Advance(4 * time.Hour)
	}
	if len(to.pings) != 0 || len(m.inState(store.Asked)) != 2 {
		t.Fatalf("at night: %d pings, and %v in the inbox", len(to.pings), m.inState(store.Asked))
	}
	m.check(m.deliver(to))
	if len(to.pings) != 1 || len(to.pings[0]) != 2 {
		t.Errorf("at seven: %v", to.pings)
	}
}
