package review

import "time"

// Lower is a pull request that has ended, and whose branch is or was another's base.
type Lower struct {
	Number int
	// Head is its last head, on Branch, and Into the branch that it was for.
	Head         SHA
	Branch, Into string
	// Commit is what its merge made. It is empty if it was closed without one.
	Commit  SHA
	EndedAt time.Time
	// Moved is true if its branch is still the other's base, and has been pushed to since.
	Moved bool
	// Deleted is true if the forge may have chosen the other's new base by itself, when this one's branch was deleted.
	Deleted bool
}

// Merged reports whether there is such a pull request, and it was merged.
func (l Lower) Merged() bool { return l.Commit != "" }

// Proposal is a diff as a pull request shows it: what Head adds to Base.
type Proposal struct{ Base, Head SHA }

// Stack is the way of a pull request from the top of another to that one's base.
type Stack struct {
	// Over is the base's tip when the head was first seen on top of another pull request.
	Over SHA
	// RetargetedAt is when the forge last accepted a new base from the loop.
	RetargetedAt time.Time
	// ByLoop is true if the last change of base was the loop's.
	ByLoop bool
	// Reviewed is what Reviewers had finished when the base changed.
	Reviewed  Proposal
	Reviewers []string
	Restacked Restacked
	// LowerSettled is true once the old base has been deleted, or kept for good.
	LowerSettled bool
}

// Restacked is the outcome of an update that follows the merge of the pull request below.
type Restacked struct {
	Done bool `json:"done"`
	// SameDiff is true if the head proposes just what Stack.Reviewed did.
	SameDiff bool `json:"same_diff,omitempty"`
}

// StackSeen pins the diff that the head's reviewers are shown, which a force push below would change.
type StackSeen struct {
	Over SHA `json:"over"`
}

func (StackSeen) kind() string                   { return "stack_seen" }
func (e StackSeen) apply(st *State, _ time.Time) { st.Branch.Stack.Over = e.Over }

// Retargeted says that the forge accepted a new base. Only BaseSeen says that it has one.
type Retargeted struct{}

func (Retargeted) kind() string                  { return "retargeted" }
func (Retargeted) apply(st *State, at time.Time) { st.Branch.Stack.RetargetedAt = at }

// Carried says that a review made on the old base holds for the head, whose diff is the same.
type Carried struct {
	Reviewer string `json:"reviewer"`
}

func (Carried) kind() string { return "carried" }
func (e Carried) apply(st *State, at time.Time) {
	*st.Panel.member(e.Reviewer).pass(st.Branch.Head) = Pass{Stage: PassFinished, FinishedAt: at}
}

// leaveBase keeps what was reviewed on a stack, before a new base voids the reviews.
func (st *State) leaveBase() {
	next := Stack{ByLoop: !st.Branch.Stack.RetargetedAt.IsZero() || st.Tries[ActRetarget].Count > 0}
	delete(st.Tries, ActRetarget)
	if over, by := st.Branch.Stack.Over, st.ReviewedBy(); over != "" && len(by) > 0 {
		next.Reviewed, next.Reviewers = Proposal{over, st.Branch.Head}, by
	}
	st.Branch.Stack = next
}
