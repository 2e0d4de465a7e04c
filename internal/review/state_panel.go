package review

import (
	"slices"
	"time"
)

// Panel is what the reviewers were asked, and what they said.
type Panel struct {
	Members map[string]*Member
	// Signals holds the key of each signal that was heard.
	Signals map[string]bool
	// Calls holds each summons, and the head that it was for, if that is known.
	Calls map[string]SHA
}

// Member is what the journal knows of one reviewer.
type Member struct {
	Passes map[SHA]*Pass
	// Exclusion is for the whole pull request.
	Exclusion *Exclusion
	// errored is true from a failed review until the next finished one.
	errored bool
	// owed lists the reviews that may be under way, oldest first. A verdict that names no commit
	// answers the oldest, which keeps a late all-clear from passing a newer head.
	owed      []request
	lastClean Signal
}

type request struct {
	head SHA // empty when nobody knows which commit is being read
	at   time.Time
}

// Exclusion is a reviewer's refusal to review this pull request.
type Exclusion struct {
	Cause Kind
	Until time.Time // zero for good
}

// InForce reports whether the exclusion, if there is one, is in force.
func (e *Exclusion) InForce(now time.Time) bool {
	return e != nil && (e.Until.IsZero() || e.Until.After(now))
}

// Pass gives a copy of the member's pass over head. A nil member has done nothing yet.
func (m *Member) Pass(head SHA) Pass {
	if m == nil || m.Passes[head] == nil {
		return Pass{}
	}
	return *m.Passes[head]
}

func (m *Member) pass(head SHA) *Pass {
	if m.Passes[head] == nil {
		m.Passes[head] = &Pass{}
	}
	return m.Passes[head]
}

func (p *Panel) member(name string) *Member {
	if p.Members[name] == nil {
		p.Members[name] = &Member{Passes: map[SHA]*Pass{}}
	}
	return p.Members[name]
}

// ReviewedBy lists the reviewers that have finished the head.
func (st *State) ReviewedBy() []string {
	var names []string
	for name, member := range st.Panel.Members {
		if member.Pass(st.Branch.Head).Finished() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// reinstate makes every reviewer due again that has neither finished the head nor been summoned to it.
func (p *Panel) reinstate(head SHA) {
	for _, m := range p.Members {
		m.Exclusion, m.errored = nil, false
		pass := m.pass(head)
		if pass.Refusals = nil; !pass.Finished() && !pass.Summoned() {
			*pass = Pass{Stage: PassDue}
		}
	}
}

// voidReviews has the head reviewed again, also by those who are reviewing it now.
func (p *Panel) voidReviews(head SHA) {
	for _, m := range p.Members {
		if pass := m.pass(head); pass.Summoned() || pass.Unasked() {
			pass.base = oldBase
		} else {
			*pass = Pass{Stage: PassDue, base: newBase}
		}
	}
}

// Called is a summons that the forge shows, whoever made it. It is how a summons is found again after a crash.
type Called struct {
	Reviewer string    `json:"reviewer"`
	ID       string    `json:"id"`
	At       time.Time `json:"at"`
	// Head is empty for a summons from before the loop first looked.
	Head SHA `json:"head,omitempty"`
}

func (Called) kind() string { return "called" }
func (e Called) apply(st *State, at time.Time) {
	st.Panel.Calls[e.ID] = e.Head
	m := st.Panel.member(e.Reviewer)
	if e.Head != "" {
		m.summon(e.Head, at)
	} else if at.Sub(e.At) <= recent {
		m.pass(st.Branch.Head).move(worked, at)
	}
	m.owed = append(m.owed, request{e.Head, e.At})
}

func (m *Member) summon(head SHA, at time.Time) {
	pass := m.pass(head)
	if pass.Stage == PassExpected {
		// The unasked review never began, so no verdict will come from it.
		m.owed = slices.DeleteFunc(m.owed, func(r request) bool { return r.head == "" })
	}
	pass.move(summoned, at)
}

// Summoned says that a reviewer was asked to review the head.
type Summoned struct {
	Reviewer string `json:"reviewer"`
	// Refusal is the forge's reason, if it would not pass the request on.
	Refusal string `json:"refusal,omitempty"`
}

func (Summoned) kind() string { return "summoned" }
func (e Summoned) apply(st *State, at time.Time) {
	m := st.Panel.member(e.Reviewer)
	if e.Refusal != "" {
		m.Exclusion = &Exclusion{Cause: KindNotConfigured}
		return
	}
	m.Exclusion = nil
	m.summon(st.Branch.Head, at)
}

// Awaited says that the loop expects a reviewer to review the head unasked.
type Awaited struct {
	Reviewer string `json:"reviewer"`
}

func (Awaited) kind() string { return "awaited" }
func (e Awaited) apply(st *State, at time.Time) {
	m := st.Panel.member(e.Reviewer)
	m.pass(st.Branch.Head).move(expected, at)
	m.owed = append(m.owed, request{at: at.Add(-recent)})
}

// Heard is a reviewer's signal, the first time that it is seen.
type Heard struct{ Signal }

func (Heard) kind() string { return "heard" }
func (e Heard) apply(st *State, at time.Time) {
	st.Panel.Signals[e.Key] = true
	st.hear(e.Signal, at)
}

// Concluded says that a reviewer with no end signal is taken to have finished the head.
type Concluded struct {
	Reviewer string `json:"reviewer"`
	Why      string `json:"why"`
}

func (Concluded) kind() string { return "concluded" }
func (e Concluded) apply(st *State, at time.Time) {
	st.Panel.member(e.Reviewer).finish(st.Branch.Head, st.Branch.Head, at)
}

// GaveUp says that a reviewer's time for the head ran out.
type GaveUp struct {
	Reviewer string        `json:"reviewer"`
	After    time.Duration `json:"after"`
}

func (GaveUp) kind() string { return "gave_up" }
func (e GaveUp) apply(st *State, at time.Time) {
	st.Panel.member(e.Reviewer).pass(st.Branch.Head).move(timedOut, at)
}

// BusySince gives when a reviewer began on another head than this one, if that review is still awaited.
func (m *Member) BusySince(head SHA) (since time.Time) {
	if m == nil {
		return since
	}
	for other, pass := range m.Passes {
		awaited := slices.ContainsFunc(m.owed, func(r request) bool {
			return r.head == other && pass.Summoned() || r.head == "" && pass.Stage == PassVolunteered
		})
		if other != head && awaited && pass.AskedAt.After(since) {
			since = pass.AskedAt
		}
	}
	return since
}
