package review

import "time"

// Reviewer is a member of the panel, as the planner needs to know it.
// How its messages are read is the business of package bots.
type Reviewer struct {
	Name    string  `json:"name"`
	Summons Summons `json:"summons"`
	// OnOpen and OnPush say when it reviews unasked.
	OnOpen  bool          `json:"on_open,omitempty"`
	OnPush  bool          `json:"on_push,omitempty"`
	Timeout time.Duration `json:"timeout"`
	// Quiet is how long to wait after its last finding when it gives no end signal.
	Quiet time.Duration `json:"quiet"`
	// Agent names the agent program of a local reviewer, which has no summons.
	Agent string `json:"agent,omitempty"`
	// Fallback keeps a local reviewer out unless no hosted one finishes.
	Fallback bool `json:"fallback,omitempty"`
}

// Local reports whether the reviewer runs on this machine.
func (r Reviewer) Local() bool { return r.Agent != "" }

// Summons is how a hosted reviewer is asked. Exactly one field is set.
type Summons struct {
	Comment string `json:"comment,omitempty"` // posted alone, word for word
	Request string `json:"request,omitempty"` // the login to request a review from, with its "[bot]"
}

// Observation is a snapshot as read by the reviewers' rules.
type Observation struct {
	Signals  []Signal  // oldest first
	Findings []Finding // by bots and by people with write access
	// Calls lists every summons on the pull request, whoever made it, oldest first.
	Calls []Call
	// Running lists the reviewers that show a review under way, and will show its end.
	Running []string
	// CI is the snapshot's checks without the reviewers' own, and Queued its unfinished workflow runs, likewise.
	CI     []Check
	Queued []string
	// Past is the snapshot's, likewise.
	Past PastChecks
	// BotUsers lists the accounts of review bots, which may be ordinary ones, among those that have reviewed or been asked to.
	BotUsers []string
	// Ignored lists the accounts whose text was not read.
	Ignored []string
}

// Call is one summons that the forge shows.
type Call struct {
	Reviewer string
	ID       string // of the comment or the review request
	At       time.Time
}

// Kind is what a reviewer's message amounts to.
type Kind string

// The kinds of message.
const (
	KindFindings      Kind = "findings"
	KindClean         Kind = "clean"
	KindSummary       Kind = "summary"
	KindWorking       Kind = "working"
	KindQuota         Kind = "quota"
	KindTooLarge      Kind = "too_large"
	KindError         Kind = "error"
	KindNotConfigured Kind = "not_configured"
	KindSkipped       Kind = "skipped"
	KindProse         Kind = "prose"
)

// Refusal reports whether the kind says that no review took place.
func (k Kind) Refusal() bool {
	return k == KindQuota || k == KindTooLarge || k == KindError || k == KindNotConfigured || k == KindSkipped
}

// Signal is something that a reviewer said about the progress of its review.
type Signal struct {
	// Key changes whenever the meaning does, as when a comment is edited in place, and at no other time.
	Key      string    `json:"key"`
	Reviewer string    `json:"reviewer"`
	Kind     Kind      `json:"kind"`
	At       time.Time `json:"at"`
	// Commit is what the signal is about, where the reviewer or the forge says so.
	Commit SHA `json:"commit,omitempty"`
	// Call is the summons that it answers, for a reaction on one.
	Call string `json:"call,omitempty"`
	// Final says that the review is over and the snapshot holds all its findings.
	// KindClean is always final. KindFindings that is not final starts the quiet window.
	Final bool `json:"final,omitempty"`
	// RetryAt is when a quota notice says to ask again.
	RetryAt time.Time `json:"retry_at,omitzero"`
	// Terse marks a quota notice in a check or a status, which has no room to say for how long.
	Terse bool `json:"terse,omitempty"`
	// Prose is the finding that holds the text of a KindProse signal.
	Prose FindingID `json:"prose,omitempty"`
}

// FindingID is stable across snapshots, and changes when the finding's text does.
type FindingID string

// Finding is one thing that one author raised.
type Finding struct {
	ID FindingID `json:"id"`
	// Author is a reviewer's name, an app's or a person's login, or a check's name.
	Author   string   `json:"author"`
	Origin   Origin   `json:"origin"`
	Thread   string   `json:"thread,omitempty"` // empty when there is none to reply on
	Comment  string   `json:"comment,omitempty"`
	URL      string   `json:"url,omitempty"`
	Path     string   `json:"path,omitempty"`
	Line     int      `json:"line,omitempty"`
	Reach    Reach    `json:"reach,omitzero"`
	Severity Severity `json:"severity,omitempty"` // the author's own mark
	Text     string   `json:"text"`               // without bulk, control sequences or secrets
	Commit   SHA      `json:"commit,omitempty"`
	// Reply marks a later comment of a thread. Its Commit places its line, and is not the code that its author saw.
	Reply bool `json:"reply,omitempty"`
	// Prose marks free text, which may hold any number of findings, or none.
	Prose bool      `json:"prose,omitempty"`
	At    time.Time `json:"at"`
}

// LocalPrefix begins the ID of each finding by a local reviewer.
const LocalPrefix = "local:"

// OpensThread reports whether the finding is the first comment of a thread.
func (f Finding) OpensThread() bool { return f.Thread != "" && !f.Reply }

// Origin is the sort of author that a finding has.
type Origin string

// The origins.
const (
	FromReviewer Origin = "reviewer"
	FromPerson   Origin = "person"
	FromCI       Origin = "ci"
	// FromApp is a bot that has no rules, whose words may be mere chatter.
	FromApp Origin = "app"
	// FromBuddhi is the loop's own reply, which is never a finding.
	FromBuddhi Origin = "buddhi"
)

// Bot reports whether the author is a program that comments.
func (o Origin) Bot() bool { return o == FromReviewer || o == FromApp }

// Severity is how much a finding matters.
type Severity string

// The severities.
const (
	Critical Severity = "critical"
	High     Severity = "high"
	Medium   Severity = "medium"
	Low      Severity = "low"
)

// Stakes gives the kernel's measure of a severity. An unknown one counts as Medium.
func (s Severity) Stakes() float64 {
	switch s {
	case Critical:
		return 0.9
	case High:
		return 0.7
	case Low:
		return 0.3
	default:
		return 0.5
	}
}
