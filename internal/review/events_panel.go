package review

import (
	"slices"
	"time"
)

// Called is a summons that GitHub shows, whoever made it. It is how a summons is found again after a crash.
type Called struct {
	Reviewer string    `json:"reviewer"`
	ID       string    `json:"id"`
	At       time.Time `json:"at"`
	// Head is empty for a summons from before the loop first looked.
	Head SHA `json:"head,omitempty"`
}

func (Called) kind() string { return "called" }
func (e Called) apply(st *State, at time.Time) {
	st.Calls[e.ID] = e.Head
	m := st.member(e.Reviewer)
	if e.Head != "" {
		if pass := m.pass(e.Head); !pass.Finished() {
			m.summon(pass, at)
		}
	} else if at.Sub(e.At) <= recent {
		pass := m.pass(st.Head)
		pass.expect(at)
		pass.Working = true
	}
	m.owed = append(m.owed, request{e.Head, e.At})
}

func (m *Member) summon(pass *Pass, at time.Time) {
	if pass.Unasked && !pass.Working {
		// The unasked review never began, so no verdict will come from it.
		m.owed = slices.DeleteFunc(m.owed, func(r request) bool { return r.head == "" })
	}
	pass.ask(at)
}

// Summoned says that a reviewer was asked to review the head.
type Summoned struct {
	Reviewer string `json:"reviewer"`
	// Refusal is GitHub's reason, if it would not pass the request on.
	Refusal string `json:"refusal,omitempty"`
}

func (Summoned) kind() string { return "summoned" }
func (e Summoned) apply(st *State, at time.Time) {
	m := st.member(e.Reviewer)
	if e.Refusal != "" {
		m.Exclusion = &Exclusion{Cause: KindNotConfigured}
		return
	}
	m.Exclusion = nil
	m.summon(m.pass(st.Head), at)
}

// Awaited says that the loop expects a reviewer to review the head unasked.
type Awaited struct {
	Reviewer string `json:"reviewer"`
}

func (Awaited) kind() string { return "awaited" }
func (e Awaited) apply(st *State, at time.Time) {
	m := st.member(e.Reviewer)
	m.pass(st.Head).expect(at)
	m.owed = append(m.owed, request{at: at.Add(-recent)})
}

// Heard is a reviewer's signal, the first time that it is seen.
type Heard struct{ Signal }

func (Heard) kind() string { return "heard" }
func (e Heard) apply(st *State, at time.Time) {
	st.Signals[e.Key] = true
	st.hear(e.Signal, at)
}

// Concluded says that a reviewer with no end signal is taken to have finished the head.
type Concluded struct {
	Reviewer string `json:"reviewer"`
	Why      string `json:"why"`
}

func (Concluded) kind() string                    { return "concluded" }
func (e Concluded) apply(st *State, at time.Time) { st.member(e.Reviewer).finish(st.Head, st.Head, at) }

// GaveUp says that a reviewer's time for the head ran out.
type GaveUp struct {
	Reviewer string        `json:"reviewer"`
	After    time.Duration `json:"after"`
}

func (GaveUp) kind() string                   { return "gave_up" }
func (e GaveUp) apply(st *State, _ time.Time) { st.member(e.Reviewer).pass(st.Head).TimedOut = true }
