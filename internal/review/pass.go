package review

import (
	"slices"
	"time"
)

// Pass is one reviewer's work on one head.
type Pass struct {
	Stage PassStage
	// AskedAt is when the wait for the review began. It is zero after a refusal.
	AskedAt    time.Time
	FinishedAt time.Time
	// Delay is the time from AskedAt to the end, where the loop saw both.
	Delay time.Duration
	// LastFinding and LastProse start the quiet window.
	LastFinding time.Time
	LastProse   time.Time
	Prose       []FindingID
	// Refusals counts how often the reviewer has turned this head down, by cause.
	// A failure counts twice if its last review, of any head, failed too.
	Refusals map[Kind]int
	base     passBase
}

// PassStage is how far a pass has come.
type PassStage int

// The stages.
const (
	// PassNew: nothing has happened, and the reviewer may yet start by itself.
	PassNew PassStage = iota
	// PassExpected: the loop waits for the reviewer to start by itself.
	PassExpected
	// PassVolunteered: it has started by itself.
	PassVolunteered
	// PassDue: only a summons will do.
	PassDue
	PassAsked
	PassWorking
	PassTimedOut
	PassFinished
)

type passInput int

const (
	expected passInput = iota
	summoned
	worked
	refused
	timedOut
	finished
)

// transitions lists every move. An input that a stage does not list leaves it as it is.
// Apart from these, a new base or the user's word starts a pass again at PassDue.
var transitions = [...]map[passInput]PassStage{
	PassNew:         {expected: PassExpected, summoned: PassAsked, worked: PassVolunteered, refused: PassDue, finished: PassFinished},
	PassExpected:    {summoned: PassAsked, worked: PassVolunteered, refused: PassDue, finished: PassFinished},
	PassVolunteered: {summoned: PassWorking, refused: PassDue, finished: PassFinished},
	PassDue:         {summoned: PassAsked, finished: PassFinished},
	PassAsked:       {worked: PassWorking, refused: PassDue, timedOut: PassTimedOut, finished: PassFinished},
	PassWorking:     {refused: PassDue, timedOut: PassTimedOut, finished: PassFinished},
	PassTimedOut:    {summoned: PassAsked, finished: PassFinished},
	PassFinished:    {},
}

// passBase says which base a review is against, once the pull request's base has changed.
type passBase int

// The zero value means that the base has not changed.
const (
	// oldBase: the review began before the change, so its verdict does not count.
	oldBase passBase = iota + 1
	// newBase: only a review that is summoned after the change counts.
	newBase
)

func (p *Pass) move(input passInput, at time.Time) {
	next, listed := transitions[p.Stage][input]
	switch {
	case !listed:
		return
	case input == finished:
		if p.FinishedAt = at; !p.AskedAt.IsZero() {
			p.Delay = at.Sub(p.AskedAt)
		}
	case input == summoned, p.Stage == PassNew:
		p.AskedAt = at
	}
	p.Stage = next
}

// Finished reports whether the reviewer has finished reviewing the head.
func (p Pass) Finished() bool { return p.Stage == PassFinished }

// Summoned reports whether the loop is waiting for the answer to a summons.
func (p Pass) Summoned() bool { return p.Stage == PassAsked || p.Stage == PassWorking }

// Unasked reports whether the loop is waiting for a review that nobody summoned.
func (p Pass) Unasked() bool { return p.Stage == PassExpected || p.Stage == PassVolunteered }

func (m *Member) finish(head, current SHA, at time.Time) {
	m.errored = false
	m.owed = slices.DeleteFunc(m.owed, func(r request) bool { return r.head == head || r.head == "" && head == current })
	if pass := m.pass(head); pass.base == oldBase || pass.base == newBase && pass.AskedAt.IsZero() {
		*pass = Pass{Stage: PassDue, base: newBase}
	} else {
		pass.move(finished, at)
	}
}

func (m *Member) refuse(pass *Pass, cause Kind, at time.Time) {
	// One refusal may show in several places, as a review and as a check, and counts once.
	// To skip a review that nobody asked for says nothing about a summons.
	if !pass.AskedAt.IsZero() && (cause != KindSkipped || !pass.Unasked()) {
		if pass.Refusals == nil {
			pass.Refusals = map[Kind]int{}
		}
		if pass.Refusals[cause]++; cause == KindError && m.errored {
			pass.Refusals[cause]++
		}
	}
	m.errored = m.errored || cause == KindError
	if pass.move(refused, at); pass.Finished() {
		return
	}
	// What the reviewer said before it failed must not end its next try.
	pass.AskedAt, pass.LastFinding, pass.LastProse, pass.Prose = time.Time{}, time.Time{}, time.Time{}, nil
	if pass.base == oldBase {
		pass.base = newBase
	}
}
