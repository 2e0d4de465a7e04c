package review

import (
	"slices"
	"time"
)

// PRFacts is what the forge last showed of the pull request itself.
type PRFacts struct {
	State PRState
	// Base is the branch against which the head is reviewed.
	Base       string
	Retargeted time.Time // when Base last changed
	Draft      bool
	// Local is true for work that is on no forge yet.
	Local bool
	// ReadySince is the last time that checks had a reason to start, other than a push.
	ReadySince time.Time
	// UnreadableSince is zero unless the last snapshot had gaps.
	UnreadableSince time.Time
	// Ignored lists, in order, the accounts whose text was not read.
	Ignored []string
}

// StateSeen is the pull request being merged, closed or reopened, as the forge shows it.
type StateSeen struct {
	State  PRState `json:"state"`
	Commit SHA     `json:"commit,omitempty"`
	// Forge is the forge's name. It is empty in journals of format 2, where it was always GitHub.
	Forge string `json:"forge,omitempty"`
}

func (StateSeen) kind() string { return "state_seen" }

func (e StateSeen) apply(st *State, _ time.Time) {
	st.PR.State, st.Merge.Commit = e.State, e.Commit
}

// BaseSeen is the pull request's base branch, at first and after each change.
type BaseSeen struct {
	Branch string `json:"branch"`
	Local  bool   `json:"local,omitempty"`
}

func (BaseSeen) kind() string { return "base_seen" }
func (e BaseSeen) apply(st *State, at time.Time) {
	// Against another base, the same head brings commits that its reviewers never saw.
	if st.PR.Base != "" {
		st.leaveBase()
		st.Panel.voidReviews(st.Branch.Head)
		st.Branch.ofOldBase = slices.DeleteFunc(slices.Clone(st.Branch.heads), st.Branch.Head.Names)
		st.Branch.Update, st.PR.Retargeted, st.PR.ReadySince = UpdateState{}, at, at
	}
	st.PR.Base, st.PR.Local = e.Branch, e.Local
}

// DraftSeen is the pull request becoming a draft, or ready for review.
type DraftSeen struct {
	Draft bool `json:"draft"`
}

func (DraftSeen) kind() string { return "draft_seen" }
func (e DraftSeen) apply(st *State, at time.Time) {
	if st.PR.Draft = e.Draft; e.Draft {
		return
	}
	// Reviewers and workflows that leave drafts alone start now.
	st.PR.ReadySince = at
	for _, m := range st.Panel.Members {
		if pass := m.Pass(st.Branch.Head); pass.Refusals[KindSkipped] > 0 && !pass.Finished() {
			m.Passes[st.Branch.Head] = &Pass{Stage: PassDue}
		}
	}
}

// Ignored lists accounts whose text is not read.
type Ignored struct {
	Logins []string `json:"logins"`
}

func (Ignored) kind() string { return "ignored" }
func (e Ignored) apply(st *State, _ time.Time) {
	st.PR.Ignored = slices.Concat(st.PR.Ignored, e.Logins)
	slices.Sort(st.PR.Ignored)
}

// Unreadable says that the forge has stopped showing the whole pull request or, with no Why, that it does again.
type Unreadable struct {
	Why string `json:"why,omitempty"`
}

func (Unreadable) kind() string { return "unreadable" }
func (e Unreadable) apply(st *State, at time.Time) {
	st.PR.UnreadableSince = at
	if e.Why == "" {
		st.PR.UnreadableSince = time.Time{}
	}
}
