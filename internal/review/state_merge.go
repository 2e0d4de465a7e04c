package review

import "time"

// MergeProgress is how far the merge of the head has come.
type MergeProgress struct {
	Tried  SHA       // the head of the last merge that began
	At     time.Time // when the forge accepted it; zero if it has not
	Commit SHA       // read back from the forge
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
func (MergeAsked) apply(st *State, at time.Time) { st.Merge.At = at }

// RefusedAsBehind says that the forge wants the head up to date with the base before it merges.
type RefusedAsBehind struct{}

func (RefusedAsBehind) kind() string                 { return "refused_as_behind" }
func (RefusedAsBehind) apply(st *State, _ time.Time) { st.Merge.Behind = true }

// BranchSettled says that the merged branch was deleted, or why it was kept.
type BranchSettled struct {
	Kept string `json:"kept,omitempty"`
}

func (BranchSettled) kind() string                 { return "branch_settled" }
func (BranchSettled) apply(st *State, _ time.Time) { st.Merge.BranchSettled = true }
