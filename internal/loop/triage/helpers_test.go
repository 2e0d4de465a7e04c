package triage_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/loop/triage"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// A machine has the decider that the commands would build: from the default settings, on a database in a file.
type machine struct {
	*testing.T
	triage.Decider
	app      *app.App
	now      *clock.Virtual
	home     string
	settings config.Settings
	made     int
}

func newMachine(t *testing.T, person string, change func(*config.Settings)) *machine {
	m := &machine{T: t, home: t.TempDir(), now: clock.NewVirtual(time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)), settings: config.Defaults()}
	m.Person, m.settings.Timezone.Location = person, time.UTC
	if change != nil {
		change(&m.settings)
	}
	m.restart()
	t.Cleanup(func() { m.check(m.app.Close()) })
	return m
}

func budgetOf(n int) func(*config.Settings) { return func(s *config.Settings) { s.Budget = n } }

func (m *machine) restart() {
	if m.app != nil {
		m.check(m.app.Close())
	}
	m.app = app.New(func(name string) string { return map[string]string{"HOME": m.home}[name] })
	m.app.Clock = m.now
	var err error
	m.Decider, err = m.app.Decider(m.Context(), m.Person, m.settings)
	m.check(err)
	m.Rand = func() float64 { return 0.99 }
}

func (m *machine) check(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func pr(repo string, number int) review.Ref {
	return review.Ref{Repo: review.Repo{Host: "github.com", Owner: "acme", Name: repo}, Number: number}
}

func (m *machine) caseOf(ref review.Ref, label review.Label, severity review.Severity) review.Case {
	m.made++
	id := fmt.Sprintf("q%03d", m.made)
	return review.Case{Point: review.PointID(id), Label: label, Severity: severity, Confidence: 0.9, Question: review.Question{
		ID: review.QuestionID(id), Kind: review.AskFinding, Ref: ref, Source: "copilot", Title: "Is " + id + " intended?",
		Choices: review.Choices{Options: []review.Option{{Label: "Yes", Effect: review.EffectSkip}, {Label: "No", Effect: review.EffectFix}}},
	}}
}

// doubts makes a round with one question for each severity.
func (m *machine) doubts(ref review.Ref, severities ...review.Severity) review.DecideRequest {
	request := review.DecideRequest{Ref: ref, RoundsLeft: 9}
	for _, severity := range severities {
		request.Cases = append(request.Cases, m.caseOf(ref, review.BusinessQuestion, severity))
	}
	return request
}

func times(n int, severity review.Severity) []review.Severity {
	return slices.Repeat([]review.Severity{severity}, n)
}

func (m *machine) decide(request review.DecideRequest) []review.Decision {
	m.Helper()
	decisions, err := m.Decide(m.Context(), request)
	m.check(err)
	return decisions
}

func (m *machine) spent() int {
	m.Helper()
	standing, err := m.Standing(m.Context())
	m.check(err)
	return standing.Spent
}

func (m *machine) inState(state store.State) (ids []review.QuestionID) {
	m.Helper()
	questions, err := m.Store.Questions(m.Context(), store.QuestionFilter{State: state})
	m.check(err)
	for _, q := range questions {
		ids = append(ids, q.ID)
	}
	slices.Sort(ids)
	return ids
}

func escalated(decisions []review.Decision) (n int) {
	for _, d := range decisions {
		if d.Action == review.ActionEscalate {
			n++
		}
	}
	return n
}
