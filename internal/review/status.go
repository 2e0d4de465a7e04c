package review

import (
	"slices"
	"strings"
	"time"
)

// Status is where a pull request stands, as the planner last saw it.
type Status struct {
	Phase Phase `json:"phase"`
	// Why says, in a sentence, what the loop is doing or waiting for.
	Why       string           `json:"why"`
	Title     string           `json:"title,omitempty"`
	URL       string           `json:"url,omitempty"`
	Head      SHA              `json:"head,omitempty"`
	Round     int              `json:"round"`
	Reviewers []ReviewerStatus `json:"reviewers,omitempty"`
	// Blockers is everything that stands in the way of a merge.
	Blockers []Blocker `json:"blockers,omitempty"`
	// Open counts the findings that are not settled, and Questions the open questions.
	Open      int `json:"open_findings"`
	Questions int `json:"open_questions"`
	// Since is when the last thing happened.
	Since time.Time `json:"since,omitzero"`
	// Stopped is true while a person's stop holds.
	Stopped bool `json:"stopped,omitempty"`
	// Merges says whether the loop will merge once it is ready. The first release did not save it.
	Merges *bool `json:"merges,omitempty"`
	// Stale is true when the forge cannot be read, so that the rest may be out of date.
	Stale bool `json:"stale,omitempty"`
}

// OtherBlockers lists the blockers that Why does not name.
func (s Status) OtherBlockers() []Blocker {
	return slices.DeleteFunc(slices.Clone(s.Blockers), func(b Blocker) bool { return strings.Contains(s.Why, b.Problem) })
}

// Phase is what a pull request waits for.
type Phase string

// The phases.
const (
	PhaseReviewing Phase = "reviewing"
	PhaseWorking   Phase = "working" // classifying, fixing, pushing or replying
	PhaseChecking  Phase = "checking"
	PhaseMerging   Phase = "merging"
	// PhasePaused: a limit, a reservation or a failure will pass by itself.
	PhasePaused Phase = "paused"
	// PhaseWaiting: a question about the work is open.
	PhaseWaiting Phase = "waiting"
	// PhaseBlocked: someone else can clear the way, and the loop will then merge.
	PhaseBlocked Phase = "blocked"
	// PhaseNotReady: the loop has done what it can.
	PhaseNotReady Phase = "not_ready"
	PhaseReady    Phase = "ready"
	PhaseMerged   Phase = "merged"
	PhaseClosed   Phase = "closed"
)

// Ended reports whether a loop in the foreground has nothing left to wait for.
func (p Phase) Ended() bool { return p == PhaseNotReady || p == PhaseReady || p.Final() }

// Final reports whether the pull request is no longer open.
func (p Phase) Final() bool { return p == PhaseMerged || p == PhaseClosed }

// ReviewerStatus is where one reviewer stands on the head.
type ReviewerStatus struct {
	Name     string    `json:"name"`
	Standing Standing  `json:"standing"`
	Detail   string    `json:"detail,omitempty"`
	Since    time.Time `json:"since,omitzero"`
}

// Standing is a reviewer's progress on one head.
type Standing string

// The standings.
const (
	NotAsked  Standing = "not_asked"
	Asked     Standing = "asked"
	Reviewing Standing = "reviewing"
	Finished  Standing = "finished"
	TimedOut  Standing = "timed_out"
	Excluded  Standing = "excluded"
)
