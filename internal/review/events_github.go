package review

import "time"

// StateSeen is the pull request being merged, closed or reopened, as read from GitHub.
type StateSeen struct {
	State  PRState `json:"state"`
	Commit SHA     `json:"commit,omitempty"`
}

func (StateSeen) kind() string { return "state_seen" }
func (e StateSeen) apply(st *State, _ time.Time) {
	st.PRState, st.Merge.Commit = e.State, e.Commit
}

// LogRead is the end of a failed check's log.
type LogRead struct {
	Check string `json:"check"`
	Name  string `json:"name"`
	Head  SHA    `json:"head"`
	Log   string `json:"log"`
}

func (LogRead) kind() string                   { return "log_read" }
func (e LogRead) apply(st *State, _ time.Time) { st.Logs[e.Check] = &CheckLog{LogRead: e} }

// Reran says that failed checks were started again, or that GitHub would not start them.
type Reran struct {
	Checks []string `json:"checks"`
}

func (Reran) kind() string { return "reran" }
func (e Reran) apply(st *State, at time.Time) {
	for _, id := range e.Checks {
		if log := st.Logs[id]; log != nil {
			log.ReranAt = at
		}
	}
}

// Disarmed says that GitHub will no longer merge the head by itself.
type Disarmed struct{}

func (Disarmed) kind() string { return "disarmed" }
func (Disarmed) apply(st *State, _ time.Time) {
	st.Disarmed, st.Merge = true, MergeProgress{}
}

// MergeAsked says that GitHub accepted a merge or a place in the queue. It does not say merged.
type MergeAsked struct{}

func (MergeAsked) kind() string                  { return "merge_asked" }
func (MergeAsked) apply(st *State, at time.Time) { st.Merge.At = at }

// BranchSettled says that the merged branch was deleted, or why it was kept.
type BranchSettled struct {
	Kept string `json:"kept,omitempty"`
}

func (BranchSettled) kind() string                 { return "branch_settled" }
func (BranchSettled) apply(st *State, _ time.Time) { st.BranchSettled = true }

// Replied lists the replies and resolutions that GitHub confirmed.
type Replied struct {
	Keys     []string `json:"keys,omitempty"`
	Resolved []string `json:"resolved,omitempty"`
}

func (Replied) kind() string { return "replied" }
func (e Replied) apply(st *State, at time.Time) {
	for _, key := range e.Keys {
		st.Replies[key] = true
	}
	for _, thread := range e.Resolved {
		st.Resolved[thread], st.Closed[thread] = true, at
	}
}

// Summarized says that the summary comment has the text with this digest.
type Summarized struct {
	Digest string `json:"digest"`
}

func (Summarized) kind() string                   { return "summarized" }
func (e Summarized) apply(st *State, _ time.Time) { st.SummaryDigest = e.Digest }
