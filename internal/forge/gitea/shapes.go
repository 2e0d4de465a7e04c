package gitea

import (
	"strconv"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// These types mirror the API's replies. A null decodes as the zero value, so a field is a pointer only where null means more.

type row struct{ ID int64 }

func (r row) id() int64   { return r.ID }
func (r row) key() string { return strconv.FormatInt(r.ID, 10) }

type user struct {
	row
	Login string
}

// actionsID is the account that workflows post as. Other ids below 1 are deleted accounts.
const actionsID = -2

// actor gives an account, without its permission. Accounts have no type, so all but the workflows' own are people.
func (u user) actor() review.Actor {
	if u.ID < 1 && u.ID != actionsID {
		return review.Actor{}
	}
	return review.Actor{Login: u.Login, Bot: u.ID == actionsID}
}

type repository struct {
	row
	Name                     string
	Owner                    user
	Private, Archived, Empty bool
	DefaultBranch            string `json:"default_branch"`
	Permissions              struct{ Admin, Push, Pull bool }
	// HasIssues is also true for an external tracker, in which the server can open none.
	HasIssues       bool      `json:"has_issues"`
	ExternalTracker *struct{} `json:"external_tracker"`

	Squash      bool `json:"allow_squash_merge"`
	MergeCommit bool `json:"allow_merge_commits"`
	Rebase      bool `json:"allow_rebase"`
	RebaseMerge bool `json:"allow_rebase_explicit"`
	FastForward bool `json:"allow_fast_forward_only_merge"`
}

func (r repository) repo(host string) review.Repo {
	return review.Repo{Host: host, Owner: r.Owner.Login, Name: r.Name}
}

func (r repository) permission() forge.Permission {
	switch {
	case r.Permissions.Admin:
		return forge.PermissionAdmin
	case r.Permissions.Push:
		return forge.PermissionWrite
	case r.Permissions.Pull:
		return forge.PermissionRead
	}
	return forge.PermissionNone
}

type pull struct {
	row
	Number                   int
	Title, Body, State       string
	User                     user
	Labels                   []struct{ Name string }
	Draft, Mergeable, Merged bool
	Head, Base               side
	Comments                 int
	ReviewComments           int        `json:"review_comments"`
	MergeBase                review.SHA `json:"merge_base"`
	MergeCommit              review.SHA `json:"merge_commit_sha"`
	MergedAt                 time.Time  `json:"merged_at"`
	ClosedAt                 time.Time  `json:"closed_at"`
	MaintainersEdit          bool       `json:"allow_maintainer_edit"`
	CreatedAt                time.Time  `json:"created_at"`
	UpdatedAt                time.Time  `json:"updated_at"`
}

type side struct {
	Branch string `json:"label"`
	Ref    string
	SHA    review.SHA
	Repo   repository // zero once a fork is deleted
}

func (p pull) fork() bool { return p.Head.Repo.ID != p.Base.Repo.ID }

// branchGone is also true of a pull request that was pushed to refs/for/, and never had a branch.
func (p pull) branchGone() bool { return strings.HasPrefix(p.Head.Ref, "refs/pull/") }

func (p pull) state() review.PRState {
	switch {
	case p.Merged:
		return review.PRMerged
	case p.State == "open":
		return review.PROpen
	}
	return review.PRClosed
}

func (p pull) labels() (names []string) {
	for _, label := range p.Labels {
		names = append(names, label.Name)
	}
	return names
}

// message is what a timeline's event and an inline comment share. Their ids come from one sequence.
type message struct {
	row
	User      user
	Body      string
	URL       string    `json:"html_url"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

type eventType string

const (
	eventComment  eventType = "comment"
	eventReview   eventType = "review"
	eventRequest  eventType = "review_request"
	eventDismiss  eventType = "dismiss_review"
	eventPush     eventType = "pull_push"
	eventRetarget eventType = "change_target_branch"
	eventArmed    eventType = "pull_scheduled_merge"
	eventDisarmed eventType = "pull_cancel_scheduled_merge"
)

type event struct {
	message
	Type     eventType
	ReviewID int64     `json:"review_id"`
	Reviewer user      `json:"assignee"`
	Team     *struct{} `json:"assignee_team"`
	Removed  bool      `json:"removed_assignee"`
	OldRef   string    `json:"old_ref"`
}

type inlineComment struct {
	message
	Path     string
	Line     int `json:"position"`
	OldLine  int `json:"original_position"`
	Resolver *user
}

type verdict string

const (
	verdictApproved verdict = "APPROVED"
	verdictChanges  verdict = "REQUEST_CHANGES"
	verdictComment  verdict = "COMMENT"
	verdictDraft    verdict = "PENDING"
	verdictAwaited  verdict = "REQUEST_REVIEW"
)

type pullReview struct {
	row
	User                       user
	State                      verdict
	Body                       string
	Official, Dismissed, Stale bool
	Commit                     string    `json:"commit_id"`
	Count                      int       `json:"comments_count"`
	URL                        string    `json:"html_url"`
	StartedAt                  time.Time `json:"submitted_at"` // when its draft was begun

	inline []inlineComment
}

func (r pullReview) decides() bool   { return r.State == verdictApproved || r.State == verdictChanges }
func (r pullReview) submitted() bool { return r.decides() || r.State == verdictComment }

type gitRef struct {
	Ref    string
	Object struct{ SHA review.SHA }
}
