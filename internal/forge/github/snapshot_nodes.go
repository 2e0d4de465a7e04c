package github

import (
	"cmp"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// These types mirror the queries. A null decodes as the zero value, so a field is a pointer only where null means more.

type snapshotReply struct {
	Viewer     actorNode
	Repository struct {
		settingsNode
		URL              string
		ViewerPermission forge.Permission
		PullRequest      *pullNode
		MergedCount      struct{ TotalCount int }
	}
}

// counts tell whether the conversation is the same on each page.
type counts struct{ ThreadCount, ReviewCount, CommentCount struct{ TotalCount int } }

type pullNode struct {
	counts
	ID, URL, Title, Body     string
	CreatedAt                time.Time
	State                    review.PRState
	IsDraft                  bool
	Author                   actorNode
	HeadRefName, BaseRefName string
	HeadRefOid, BaseRefOid   review.SHA
	IsCrossRepository        bool
	MaintainerCanModify      bool
	Mergeable                string
	MergeStateStatus         review.MergeState
	ReviewDecision           review.ReviewDecision
	MergeCommit              oidNode
	IsMergeQueueEnabled      bool
	IsInMergeQueue           bool
	AutoMergeRequest         *struct{}
	HeadRef                  *struct {
		Target                 oidNode
		RefUpdateRule          struct{ RequiresSignatures bool }
		AssociatedPullRequests *page[pullNumberNode]
	}
	HeadRepository struct {
		URL              string
		ViewerPermission forge.Permission
		PullRequests     *page[struct{ BaseRefName string }]
	}
	BaseRef struct {
		protectionNode
		AssociatedPullRequests *page[pullNumberNode]
		Target                 struct{ Oid review.SHA }
		Ended                  *page[endedNode]
	}
	Retargets     *page[retargetNode]
	Labels        *page[nameNode]
	Reactions     *page[reactionNode]
	TimelineItems *page[requestNode]
	Reviews       *page[messageNode]
	Comments      *page[messageNode]
	ReviewThreads *page[threadNode]
	CommitCount   struct{ TotalCount int }
	Commits       struct{ Nodes []struct{ Commit commitNode } }
}

type (
	oidNode        struct{ Oid review.SHA }
	nameNode       struct{ Name string }
	pullNumberNode struct {
		Number            int
		IsCrossRepository bool
		BaseRefName       string
	}
)

type commitNode struct {
	Oid               review.SHA
	StatusCheckRollup *struct{ Contexts *page[checkNode] } // null until a check exists
	CheckSuites       *page[suiteNode]
}

type actorNode struct {
	Type  string `json:"__typename"`
	Login string
}

type reactionNode struct {
	Content   string
	CreatedAt time.Time
	User      actorNode
}

type requestNode struct {
	Type              string `json:"__typename"`
	ID                string
	CreatedAt         time.Time
	RequestedReviewer actorNode
}

// messageNode is a review, a top-level comment or an inline one.
type messageNode struct {
	ID, URL, Body, State                 string
	CreatedAt, LastEditedAt, SubmittedAt time.Time
	ViewerDidAuthor                      bool
	Author                               actorNode
	Editor                               *actorNode
	Commit, OriginalCommit               oidNode
	PullRequestReview                    struct{ ID string }
	Reactions                            *page[reactionNode]
}

// unsubmitted is the state of a review, and of its comments, that only its author can see.
const unsubmitted = "PENDING"

type threadNode struct {
	ID, Path, SubjectType                    string
	OriginalLine, OriginalStartLine          int
	DiffSide, StartDiffSide                  string
	IsResolved, IsOutdated, ViewerCanResolve bool
	ResolvedBy                               actorNode
	Comments                                 *page[messageNode]
}

// actor gives an account, without its permission. Where the schema allows only a User, a bot shows by its suffix.
func (n actorNode) actor() review.Actor {
	login, suffixed := strings.CutSuffix(n.Login, "[bot]")
	return review.Actor{Login: login, Bot: suffixed || n.Type == "Bot"}
}

// person is false for bots, deleted accounts, and the mannequins of an import, whose logins belong to others.
func (n actorNode) person() bool { return n.Type == "User" && n.Login != "" && !n.actor().Bot }

func (n *messageNode) comment(identify func(actorNode) review.Actor) review.Comment {
	comment := review.Comment{
		ID: n.ID, URL: n.URL, Body: n.Body, Author: identify(n.Author), Mine: n.ViewerDidAuthor,
		CreatedAt: cmp.Or(n.SubmittedAt, n.CreatedAt), EditedAt: n.LastEditedAt,
		Commit: cmp.Or(n.OriginalCommit.Oid, n.Commit.Oid), ReviewID: n.PullRequestReview.ID,
	}
	switch {
	case n.Editor != nil:
		comment.Editor = new(identify(*n.Editor))
	case !n.LastEditedAt.IsZero():
		comment.Editor = &review.Actor{} // the editor's account is deleted
	}
	return comment
}

// line is in the commit of the first comment. GitHub's own "line" moves with each push.
func (n *threadNode) line() int {
	if n.SubjectType == "FILE" {
		return 0
	}
	return n.OriginalLine
}

func (n *threadNode) reach() review.Reach {
	const oldSide = "LEFT"
	return review.Reach{OtherEnd: n.OriginalStartLine, Removed: n.DiffSide == oldSide || n.StartDiffSide == oldSide}
}

func (n *pullNode) lastCommit() commitNode {
	if len(n.Commits.Nodes) == 0 {
		return commitNode{}
	}
	return n.Commits.Nodes[0].Commit
}

func (n *pullNode) mergeState() review.MergeState {
	if n.Mergeable == "CONFLICTING" {
		return review.MergeDirty
	}
	switch n.MergeStateStatus {
	case review.MergeClean, review.MergeUnstable, review.MergeBlocked, review.MergeBehind, review.MergeDirty:
		return n.MergeStateStatus
	case "HAS_HOOKS":
		return review.MergeClean
	case "DRAFT":
		return review.MergeBlocked
	default:
		return review.MergeUnknown
	}
}

// above counts the pull requests stacked on this one, given the branch that the query filtered them by.
func (n *pullNode) above(filter string) (count int, known bool) {
	open := n.HeadRepository.PullRequests
	switch {
	case open == nil:
		return 0, n.HeadRepository.URL == ""
	case filter != "":
		return open.TotalCount, filter == n.HeadRefName
	}
	listed := open.present()
	for _, other := range listed {
		if other.BaseRefName == n.HeadRefName {
			count++
		}
	}
	return count, len(listed) == open.TotalCount
}

func reactions(nodes []*reactionNode) (all []review.Reaction) {
	for _, n := range nodes {
		all = append(all, review.Reaction{By: n.User.actor(), Content: n.Content, At: n.CreatedAt})
	}
	return all
}

func submittedReviews(nodes []*messageNode, identify func(actorNode) review.Actor) (all []review.Review) {
	for _, n := range nodes {
		if n.State != unsubmitted {
			all = append(all, review.Review{Comment: n.comment(identify), State: review.ReviewState(n.State)})
		}
	}
	return all
}

func reviewRequests(nodes []*requestNode) (all []review.ReviewRequest) {
	for _, n := range nodes {
		switch who, team := n.RequestedReviewer.actor(), n.RequestedReviewer.Type == "Team"; {
		case who.Login == "" && !team: // a deleted account
		case n.Type == "ReviewRequestRemovedEvent":
			review.Withdraw(all, who.Login)
		default:
			all = append(all, review.ReviewRequest{ID: n.ID, Reviewer: who, At: n.CreatedAt, Team: team})
		}
	}
	return all
}

func names(nodes []*nameNode) (all []string) {
	for _, n := range nodes {
		all = append(all, n.Name)
	}
	return all
}

func cloneURL(repositoryURL string) string {
	if repositoryURL == "" {
		return ""
	}
	return repositoryURL + ".git"
}
