package forge

import (
	"fmt"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

// Repository is what the commands need to know of a repository.
type Repository struct {
	Repo          review.Repo
	URL           string // of its page; with ".git", of its remote
	DefaultBranch string // empty until it has a commit
	Private       bool
	Permission    Permission // the viewer's
}

// Permission is an account's access to a repository.
type Permission string

// The permissions, from least to most.
const (
	PermissionNone     Permission = "NONE"
	PermissionRead     Permission = "READ"
	PermissionTriage   Permission = "TRIAGE"
	PermissionWrite    Permission = "WRITE"
	PermissionMaintain Permission = "MAINTAIN"
	PermissionAdmin    Permission = "ADMIN"
)

// Writes reports whether the account may push and merge.
func (p Permission) Writes() bool {
	return p == PermissionWrite || p == PermissionMaintain || p == PermissionAdmin
}

// Link names a pull request and its page.
type Link struct {
	Ref review.Ref
	URL string
}

// NewPR describes a pull request to open.
type NewPR struct {
	Title string `json:"title"`
	Body  string `json:"body"`
	Head  string `json:"head"` // BRANCH, or OWNER:BRANCH for a fork
	Base  string `json:"base"`
	Draft bool   `json:"draft"`
}

// OpenPR is an open pull request in brief. No Actor in it has Writer set: ask Permission about those who matter.
type OpenPR struct {
	Ref       review.Ref
	Author    review.Actor
	Labels    []string
	Draft     bool
	Fork      bool
	Head      review.SHA
	UpdatedAt time.Time
	Comments  []review.Comment // the last ten, oldest first
}

// BranchUse is what a repository does with a branch, beyond one pull request.
type BranchUse struct {
	Default, Protected, WasBase bool
	// OtherHead is true if another open pull request is from the branch, which its deletion would close.
	OtherHead bool
}

// Keep gives review.ErrLongLived, with its reason, for a branch that must not be deleted.
func (u BranchUse) Keep() error {
	switch {
	case u.Default:
		return fmt.Errorf("%w, as the default branch", review.ErrLongLived)
	case u.Protected:
		return fmt.Errorf("%w, as a protected branch", review.ErrLongLived)
	case u.WasBase:
		return fmt.Errorf("%w, as the base of other pull requests", review.ErrLongLived)
	case u.OtherHead:
		return fmt.Errorf("%w, as the branch of another open pull request", review.ErrLongLived)
	}
	return nil
}

// OwnPR is an open pull request of the viewer's.
type OwnPR struct {
	Ref   review.Ref
	Draft bool
	// Archived is true of one whose repository takes no more changes.
	Archived bool
	// UpdatedAt moves with a push, a comment, a review or an edit, but not with a check or a reaction.
	UpdatedAt time.Time
}
