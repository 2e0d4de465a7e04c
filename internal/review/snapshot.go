package review

import "time"

// Snapshot is what the forge says about a pull request now. It is never modified.
type Snapshot struct {
	// Gaps says what could not be read. A snapshot with gaps supports no decision.
	Gaps []string
	// Viewer is the login that Buddhi posts as.
	Viewer    string
	Forge     Forge
	PR        PullRequest
	Rules     Rules
	Threads   []Thread
	Reviews   []Review
	Comments  []Comment  // top-level, oldest first
	Reactions []Reaction // on the description
	Requests  []ReviewRequest
	Checks    []Check // of PR.Head; only the newest run of each
	// Unsubmitted is true when the viewer has started a review, which a reply or a review would become part of.
	Unsubmitted bool
	// Queued names the workflow runs on PR.Head that are unfinished, whether or not they list jobs yet.
	Queued []string
	// Past is empty once the pull request has ended.
	Past PastChecks
}

// PastChecks is a sample of the checks that have reported before, which tells what to expect. It may be a day old.
type PastChecks struct {
	// Earlier is of the pull request's own commits.
	Earlier []Check
	// Merged has a list for each of the last pull requests into the same base, as it stood at the merge.
	Merged [][]Check
}

// Forge is what the service that hosts the pull request can do.
type Forge struct {
	// Name is for messages. No rule may depend on it.
	Name string
	// ResolvesThreads is false where only a person in a browser can resolve a thread.
	ResolvesThreads bool
	QueuesMerges    bool
	GivesLogs       bool
	RerunsChecks    bool
	// RepeatsMerges is true where a merge that is asked for while an earlier request still runs is made twice.
	RepeatsMerges bool
	// Local is true for a repository on this machine, which has no comments, description or checks, and merges nothing.
	Local bool
}

// PullRequest is the pull request's own state.
type PullRequest struct {
	Ref       Ref
	ID        string // GraphQL node
	URL       string
	Title     string
	Body      string
	Author    Actor
	CreatedAt time.Time
	State     PRState
	Draft     bool
	Labels    []string

	Head       SHA
	HeadBranch string
	// BranchTip is where HeadBranch is, if the forge says. It is ahead of Head while the forge has not taken in a push.
	BranchTip  SHA
	HeadURL    string // where to fetch and push HeadBranch; empty if that repository is gone
	Base       SHA
	BaseBranch string
	BaseURL    string
	Fork       bool
	CanPush    bool // the viewer may push to HeadBranch
	CanMerge   bool // the viewer may write to the base repository

	MergeState MergeState
	// LacksBase is true when the head lacks the base's tip, on a forge that does not say whether its rules mind.
	// Such a forge tells only by refusing the merge with ErrBehind.
	LacksBase   bool
	Decision    ReviewDecision
	AutoMerge   bool // GitHub's own auto-merge is armed
	InQueue     bool
	MergeCommit SHA
	// Below lists the open pull requests that this one is stacked on. One that goes the other way, into HeadBranch, is not among them.
	Below []int
	// Beside lists the other open pull requests from HeadBranch. A forge may leave it out while the branch needs no update.
	Beside []int
	// Lower is the last pull request from BaseBranch, if none is open. Former is the last that has ended from the base before this one.
	Lower, Former Lower
	// Above counts the open pull requests whose base is HeadBranch.
	Above int
	// Awaits lists what the description says that it depends on, unless that is done.
	Awaits []Prerequisite
	// BranchGone is true once HeadBranch has been deleted.
	BranchGone bool
	// Commits is Snapshot.CommitRules. The loop fills it in, for those who get only the pull request.
	Commits CommitRules
	// HouseRules are the repository's. The loop fills them in likewise.
	HouseRules []string
}

// IsFrom reports whether the head is this branch of the base's repository, and not a fork's of the same name.
func (pr PullRequest) IsFrom(branch string) bool { return !pr.Fork && pr.HeadBranch == branch }

// PRState says whether a pull request is open.
type PRState string

// The states, spelled as GitHub does.
const (
	PROpen   PRState = "OPEN"
	PRClosed PRState = "CLOSED"
	PRMerged PRState = "MERGED"
)

// MergeState is GitHub's mergeStateStatus.
type MergeState string

// The merge states. HAS_HOOKS counts as MergeClean, and any conflict as MergeDirty.
const (
	MergeClean    MergeState = "CLEAN"
	MergeUnstable MergeState = "UNSTABLE"
	MergeBlocked  MergeState = "BLOCKED"
	MergeBehind   MergeState = "BEHIND"
	MergeDirty    MergeState = "DIRTY"
	MergeUnknown  MergeState = "UNKNOWN"
)

// ReviewDecision is what the branch rules make of people's reviews. It is empty where none is required.
type ReviewDecision string

// The review decisions.
const (
	DecisionApproved ReviewDecision = "APPROVED"
	DecisionChanges  ReviewDecision = "CHANGES_REQUESTED"
	DecisionRequired ReviewDecision = "REVIEW_REQUIRED"
)

// MergeMethod is how a pull request joins its base.
type MergeMethod string

// The merge methods.
const (
	Squash      MergeMethod = "squash"
	MergeCommit MergeMethod = "merge"
	Rebase      MergeMethod = "rebase"
)

// Rules is what the repository's settings, rulesets and branch protection say about the base branch.
type Rules struct {
	DefaultBranch    string
	Methods          []MergeMethod // those allowed
	DeletesBranch    bool          // GitHub deletes a merged branch by itself
	RequiredChecks   []string
	ThreadResolution bool
	MergeQueue       bool
	Commits          CommitRules
	// AutoReviews holds the reviewers that a rule has review unasked, by their summons.
	AutoReviews map[Summons]AutoReview
}

// AutoReview says when a reviewer starts by itself.
type AutoReview struct{ OnOpen, OnPush bool }

// Actor is an account. A bot's login has no "[bot]" suffix. A deleted account has an empty login.
type Actor struct {
	Login string
	Bot   bool
	// Writer is true for a person with write access to the base repository.
	Writer bool
	// MayWrite is true for someone who is no stranger, where the forge will not say whether they can write.
	MayWrite bool
}

// Comment is an inline or top-level comment.
type Comment struct {
	ID        string
	URL       string
	Author    Actor
	Editor    *Actor // who edited it last, if anyone did
	Mine      bool   // the viewer wrote it
	Body      string
	CreatedAt time.Time
	EditedAt  time.Time
	Commit    SHA    // inline only: the commit it was first written on
	ReviewID  string // inline only
	Reactions []Reaction
}

// Thread is a conversation on a line or file. Its first comment opened it.
type Thread struct {
	ID         string
	Path       string
	Line       int // in the commit of the first comment; 0 for a whole file
	Reach      Reach
	Outdated   bool
	Resolved   bool
	ResolvedBy Actor
	CanResolve bool
	Comments   []Comment
}

// Review is a submitted review. The embedded comment is its body, its time and its commit.
type Review struct {
	Comment
	State ReviewState
}

// ReviewState is a review's verdict.
type ReviewState string

// The review states.
const (
	ReviewCommented ReviewState = "COMMENTED"
	ReviewApproved  ReviewState = "APPROVED"
	ReviewChanges   ReviewState = "CHANGES_REQUESTED"
	ReviewDismissed ReviewState = "DISMISSED"
)

// Reaction is an emoji on the description or on a comment.
type Reaction struct {
	By      Actor
	Content string // GitHub's name for it, such as THUMBS_UP
	At      time.Time
}

// ReviewRequest is a review-requested event from the timeline.
type ReviewRequest struct {
	ID       string
	Reviewer Actor
	At       time.Time
	// Team is true of a request to a team, which has no Reviewer.
	Team bool
	// Withdrawn is true once the request has been taken back.
	Withdrawn bool
}

// Withdraw takes back the requests to one reviewer. Teams count as one, since not every token may read their names.
func Withdraw(requests []ReviewRequest, login string) {
	for i := range requests {
		requests[i].Withdrawn = requests[i].Withdrawn || requests[i].Reviewer.Login == login
	}
}

// Check is a check run or a commit status.
type Check struct {
	ID       string // changes with each re-run
	Name     string
	App      string // the slug of the app that runs it, or the login that set the status
	Result   CheckResult
	Required bool
	Title    string
	Summary  string // a status's description
	Text     string // a check run's details
	URL      string
	At       time.Time // when it ended, or else began
	JobID    int64     // GitHub Actions only
	RunID    int64     // the same for the jobs of one workflow run; 0 outside the forge's own workflows
	// AnnotationsID is the number under which the forge keeps the check's annotations, if it can have any.
	AnnotationsID int64
	// Cancelled marks a failure that is no verdict: the check was stopped.
	Cancelled bool
	// Jobless marks a workflow run that started no job, and so has the workflow's name.
	Jobless bool
	// Unrelated marks a run that is on the commit for another reason than the pull request, such as a manual deployment.
	Unrelated bool
}

// CheckOutput is what a failed check left behind.
type CheckOutput struct {
	// Text has up to 16 KB, without control sequences or secrets.
	Text string
	// NeverRan is true for a job that shows no sign of having begun.
	NeverRan bool
}

// CheckResult is where a check stands.
type CheckResult string

// The check results. Skipped counts as CheckNeutral; cancelled, timed out and stale as CheckFailed.
const (
	CheckPending     CheckResult = "pending"
	CheckPassed      CheckResult = "passed"
	CheckNeutral     CheckResult = "neutral"
	CheckFailed      CheckResult = "failed"
	CheckNeedsAction CheckResult = "needs_action"
)
