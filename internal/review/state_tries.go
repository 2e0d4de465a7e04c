package review

import "time"

// ActionKind names a kind of action.
type ActionKind string

// The kinds of action that are journalled before they begin.
const (
	ActSummon       ActionKind = "summon"
	ActLocalReview  ActionKind = "review"
	ActPostReview   ActionKind = "post-review"
	ActClassify     ActionKind = "classify"
	ActLook         ActionKind = "look"
	ActWarm         ActionKind = "warm"
	ActFix          ActionKind = "fix"
	ActUpdate       ActionKind = "update"
	ActRetarget     ActionKind = "retarget"
	ActRevert       ActionKind = "revert"
	ActPush         ActionKind = "push"
	ActAudit        ActionKind = "audit"
	ActDescribe     ActionKind = "describe"
	ActReply        ActionKind = "reply"
	ActSummarize    ActionKind = "summarize"
	ActClaim        ActionKind = "claim"
	ActReadLogs     ActionKind = "read-logs"
	ActRerun        ActionKind = "re-run"
	ActDisarm       ActionKind = "disarm"
	ActMerge        ActionKind = "merge"
	ActTraceMerge   ActionKind = "trace-merge"
	ActDeleteBranch ActionKind = "delete-branch"
)

// Tries holds each kind of action that has begun and not yet ended well.
type Tries map[ActionKind]Try

// Try counts the attempts at one act since it last ended well. A crash counts as one.
type Try struct {
	// Head and What tell the act from others of its kind.
	Head    SHA
	What    string
	Count   int
	Failure *Failed
	At      time.Time
}

// Refused reports whether trying again is of no use.
func (t Try) Refused() bool { return t.Failure != nil && t.Failure.Refused }

func (t Tries) forgive() {
	for kind, try := range t {
		// One try stays on record: a push that began may have landed.
		t[kind] = Try{Head: try.Head, What: try.What, Count: 1}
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
	try := Try{Head: st.Branch.Head, What: e.What, Count: 1, At: at}
	if last := st.Tries[e.Action]; last.Head == try.Head && last.What == try.What {
		try.Count += last.Count
	}
	st.Tries[e.Action] = try
	if e.Action == ActWarm {
		st.Branch.Warmed = st.Branch.Head
	}
	if e.Action == ActMerge {
		st.Merge.Tried = st.Branch.Head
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
	try := st.Tries[e.Action]
	if try.Failure, try.At = &e, at; !e.Until.IsZero() {
		try.Count = 1 // a limit is no fault of the action
	}
	st.Tries[e.Action] = try
}
