package review

import "time"

// MergeProgress is how far the merge of the head has come.
type MergeProgress struct {
	Tried  SHA       // the head of the last merge that began
	At     time.Time // when the forge accepted it; zero if it has not
	Commit SHA       // read back from the forge
	// Unanswered is true while a request may have landed, or may yet. It was sent at SentAt, with the base at SentOnto.
	Unanswered bool
	SentAt     time.Time
	SentOnto   SHA
	// Landed is the commit in which git found such a request's changes.
	Landed SHA
	// Behind is true once the forge has refused the head for lacking the base's tip.
	Behind bool
	// Disarmed is true once the loop has turned the forge's own auto-merge off.
	Disarmed      bool
	BranchSettled bool
}

// Disarmed says that the forge will no longer merge the head by itself.
type Disarmed struct{}

func (Disarmed) kind() string                 { return "disarmed" }
func (Disarmed) apply(st *State, _ time.Time) { st.Merge = MergeProgress{Disarmed: true} }

// MergeAsked says that the forge accepted a merge or a place in the queue. It does not say merged.
type MergeAsked struct{}

func (MergeAsked) kind() string                  { return "merge_asked" }
func (MergeAsked) apply(st *State, at time.Time) { st.Merge.At, st.Merge.Unanswered = at, false }

// MergeSent is saved before the request. Until MergeAsked or MergeTraced follows, its outcome is unknown.
type MergeSent struct {
	Onto SHA `json:"onto"`
}

func (MergeSent) kind() string { return "merge_sent" }
func (e MergeSent) apply(st *State, at time.Time) {
	m := &st.Merge
	m.Unanswered, m.SentAt, m.SentOnto, m.Landed = true, at, e.Onto, ""
}

// MergeTraced says what became of a request that the forge did not say it accepted. Landed is empty if nothing did.
type MergeTraced struct {
	Landed SHA `json:"landed,omitempty"`
}

func (MergeTraced) kind() string { return "merge_traced" }
func (e MergeTraced) apply(st *State, _ time.Time) {
	st.Merge.Unanswered, st.Merge.Landed = false, e.Landed
}

// RefusedAsBehind says that the forge wants the head up to date with the base before it merges.
type RefusedAsBehind struct{}

func (RefusedAsBehind) kind() string                 { return "refused_as_behind" }
func (RefusedAsBehind) apply(st *State, _ time.Time) { st.Merge.Behind = true }

// BranchSettled says that the merged branch was deleted, or why it was kept.
type BranchSettled struct {
	Kept string `json:"kept,omitempty"`
	// Lower is true if it is the branch of the pull request that this one was stacked on.
	Lower bool `json:"lower,omitempty"`
}

func (BranchSettled) kind() string { return "branch_settled" }
func (e BranchSettled) apply(st *State, _ time.Time) {
	if e.Lower {
		st.Branch.Stack.LowerSettled = true
	} else {
		st.Merge.BranchSettled = true
	}
}
