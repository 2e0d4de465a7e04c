// Package forge is the seam between Buddhi and the service that hosts a repository.
// Its subpackages github and gitea fill the seam, and forgetest holds both to it.
//
// From any method, a *review.RefusedError is a definite no, and a *review.LimitError says when to come back.
// After any other error, a write may or may not have happened.
package forge

import (
	"context"

	"github.com/buddhi/buddhi/internal/review"
)

// Forge is one host, signed in to as one account. It is safe for concurrent use.
type Forge interface {
	Account
	Repos
	Pulls
	Issues
}

// Account says who Buddhi is on the host.
type Account interface {
	// Name is the product's name, for messages. No rule may depend on it.
	Name() string
	Host() string
	// Viewer gives the account that Buddhi acts as.
	Viewer(ctx context.Context) (review.Actor, error)
	// Token gives a token with which git can fetch and push repo. It may expire, so callers ask before each use.
	// A repository on another host is refused.
	Token(ctx context.Context, repo review.Repo) (string, error)
}

// Repos reads and makes repositories, and finds and opens their pull requests.
type Repos interface {
	Repository(ctx context.Context, repo review.Repo) (Repository, error)
	// Repositories lists an owner's repositories that are not archived.
	Repositories(ctx context.Context, owner string) ([]review.Repo, error)
	// CreateRepo makes an empty repository for the viewer, or for the organisation that repo.Owner names.
	CreateRepo(ctx context.Context, repo review.Repo, private bool) (Repository, error)
	// Permission gives a person's access, as it was at most five minutes ago.
	Permission(ctx context.Context, repo review.Repo, login string) (Permission, error)
	// FileAt reads a file of up to 1 MB at a branch or commit. An empty ref is the default branch.
	FileAt(ctx context.Context, repo review.Repo, ref, path string) (content []byte, found bool, err error)
	Rules(ctx context.Context, repo review.Repo, branch string) (review.Rules, error)
	// PushRules gives the rules by which a push to a branch would be refused. It is cheap enough to ask before each commit.
	PushRules(ctx context.Context, repo review.Repo, branch string) (review.CommitRules, error)
	// Recent surveys the last pull requests and the workflow files.
	Recent(ctx context.Context, repo review.Repo) (Survey, error)
	OpenPRs(ctx context.Context, repo review.Repo) ([]OpenPR, error)
	// OwnPRs lists the viewer's open pull requests in every repository that the token can see.
	OwnPRs(ctx context.Context) ([]OwnPR, error)
	// PRForBranch finds the open pull request whose head is BRANCH, or a fork's OWNER:BRANCH.
	PRForBranch(ctx context.Context, repo review.Repo, head string) (link Link, found bool, err error)
	CreatePR(ctx context.Context, repo review.Repo, pr NewPR) (Link, error)
}

// Source is the part of Pulls that no loop can do without. A local repository offers no more, and its snapshots say so.
type Source interface {
	// Snapshot reads all of a pull request. What it could not read is named in its Gaps.
	Snapshot(ctx context.Context, ref review.Ref) (review.Snapshot, error)
	// Changed cheaply reports whether a pull request may have changed since the last call.
	// It may miss reactions, checks and edits, so it cannot replace Snapshot altogether.
	Changed(ctx context.Context, ref review.Ref) (bool, error)
}

// Pulls is all that the review loop does on a pull request.
// The loop leaves out whatever the snapshot's review.Forge says is not on offer; a forge refuses such a call.
type Pulls interface {
	Source
	// Summon posts each comment on its own, in as few requests as it can. After an error, some of the summonses may have been made.
	Summon(ctx context.Context, pr review.PullRequest, summonses ...review.Summons) error
	// PostReview submits a review of one commit, which neither approves nor objects. Each remark opens a thread,
	// or joins the body where the forge cannot place it. The body's last line stays last.
	PostReview(ctx context.Context, pr review.PullRequest, commit review.SHA, body string, remarks []review.Remark) error
	// WriteThreads replies on threads and resolves them, and says in the same order what became of each.
	// It resolves a thread only once its reply is known to be there.
	WriteThreads(ctx context.Context, pr review.PullRequest, writes []review.ThreadWrite) []review.ThreadWritten
	// PostComment replaces the body of a top-level comment, or adds one if commentID is empty.
	PostComment(ctx context.Context, pr review.PullRequest, commentID, body string) error
	SetDescription(ctx context.Context, pr review.PullRequest, body string) error
	// Retarget changes the base branch.
	Retarget(ctx context.Context, pr review.PullRequest, base string) error
	// DisarmAutoMerge turns off the forge's own auto-merge, and leaves its merge queue. What is off already counts as done.
	DisarmAutoMerge(ctx context.Context, pr review.PullRequest) error
	// Merge merges pr.Head, or gives review.ErrHeadMoved or review.ErrBehind. Only a snapshot proves that it has happened.
	Merge(ctx context.Context, pr review.PullRequest, method review.MergeMethod) error
	// Enqueue puts pr.Head in the merge queue, or gives review.ErrHeadMoved.
	Enqueue(ctx context.Context, pr review.PullRequest) error
	// DeleteBranch deletes the head branch if it is still at pr.Head, or gives review.ErrHeadMoved or review.ErrLongLived.
	// A branch that is gone already counts as deleted.
	DeleteBranch(ctx context.Context, pr review.PullRequest) error
	// CheckLog gives what says why a check failed.
	CheckLog(ctx context.Context, pr review.PullRequest, c review.Check) (review.CheckOutput, error)
	// Rerun starts the failed jobs of a check's run again.
	Rerun(ctx context.Context, pr review.PullRequest, c review.Check) error
}
