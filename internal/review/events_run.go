package review

import (
	"slices"
	"time"
)

// ActionKind names a kind of action.
type ActionKind string

// The kinds of action that are journalled before they begin.
const (
	ActSummon       ActionKind = "summon"
	ActLocalReview  ActionKind = "review"
	ActClassify     ActionKind = "classify"
	ActFix          ActionKind = "fix"
	ActUpdate       ActionKind = "update"
	ActPush         ActionKind = "push"
	ActAudit        ActionKind = "audit"
	ActDescribe     ActionKind = "describe"
	ActReply        ActionKind = "reply"
	ActSummarize    ActionKind = "summarize"
	ActReadLogs     ActionKind = "read-logs"
	ActRerun        ActionKind = "re-run"
	ActDisarm       ActionKind = "disarm"
	ActMerge        ActionKind = "merge"
	ActDeleteBranch ActionKind = "delete-branch"
)

// Resumed is the user starting the loop again, which lifts a stop and forgives failures.
type Resumed struct {
	// Resummon also brings back every reviewer that is excluded or timed out.
	Resummon bool `json:"resummon,omitempty"`
}

func (Resumed) kind() string { return "resumed" }
func (e Resumed) apply(st *State, _ time.Time) {
	st.Stopped = false
	st.forgiveFailures()
	if e.Resummon {
		st.reinstatePanel()
	}
}

func (st *State) forgiveFailures() {
	for kind := range st.Tries {
		// One try stays on record: a push that began may have landed.
		st.Tries[kind] = Try{Count: 1}
	}
}

// Began is the intent to act, saved before the act.
type Began struct {
	Action ActionKind `json:"action"`
	What   string     `json:"what"`
	Why    string     `json:"why"`
}

func (Began) kind() string { return "began" }
func (e Began) apply(st *State, at time.Time) {
	st.Tries[e.Action] = Try{Count: st.Tries[e.Action].Count + 1, At: at}
	if e.Action == ActMerge {
		st.Merge.Tried = st.Head
	}
}

// Ended closes an intent that went well.
type Ended struct {
	Action ActionKind `json:"action"`
}

func (Ended) kind() string                   { return "ended" }
func (e Ended) apply(st *State, _ time.Time) { delete(st.Tries, e.Action) }

// Failed closes an intent that did not go well. Unless Refused, the act may still have happened.
type Failed struct {
	Action  ActionKind `json:"action"`
	Error   string     `json:"error"`
	Refused bool       `json:"refused,omitempty"`
	// Until is the end of a usage or rate limit.
	Until time.Time `json:"until,omitzero"`
}

func (Failed) kind() string { return "failed" }
func (e Failed) apply(st *State, at time.Time) {
	try := Try{Count: st.Tries[e.Action].Count, Failure: &e, At: at}
	if !e.Until.IsZero() {
		try.Count = 1 // a limit is no fault of the action
	}
	st.Tries[e.Action] = try
}

// Spent is the cost of an action, whether or not it went well.
type Spent struct{ Usage }

func (Spent) kind() string                   { return "spent" }
func (e Spent) apply(st *State, _ time.Time) { st.Usage = st.Usage.Plus(e.Usage) }

// Noted is something that the user should hear, and that changes nothing.
type Noted struct {
	Text string `json:"text"`
}

func (Noted) kind() string            { return "noted" }
func (Noted) apply(*State, time.Time) {}

// Ignored lists accounts whose text is not read.
type Ignored struct {
	Logins []string `json:"logins"`
}

func (Ignored) kind() string { return "ignored" }
func (e Ignored) apply(st *State, _ time.Time) {
	st.Ignored = slices.Concat(st.Ignored, e.Logins)
	slices.Sort(st.Ignored)
}

// Unreadable says that GitHub has stopped showing the whole pull request or, with no Why, that it does again.
type Unreadable struct {
	Why string `json:"why,omitempty"`
}

func (Unreadable) kind() string { return "unreadable" }
func (e Unreadable) apply(st *State, at time.Time) {
	st.UnreadableSince = at
	if e.Why == "" {
		st.UnreadableSince = time.Time{}
	}
}
