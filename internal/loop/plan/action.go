package plan

import (
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

// Action is one thing to do. The set is closed.
type Action interface{ action() }

// An Act is an action with an effect beyond the store. Its intent is journalled before it begins.
type Act struct {
	review.Began
	Work Work
}

// Work is what an Act does. The set is closed.
type Work interface{ kind() review.ActionKind }

// Summon asks reviewers to review the head. After a crash, a summons that was made shows in the next snapshot.
type Summon struct{ Reviewers []review.Reviewer }

// LocalReview has an agent on this machine review the head.
type LocalReview struct{ Reviewer review.Reviewer }

// PostReview posts a local reviewer's findings. The review hides their keys, by which it is found after a crash.
type PostReview struct {
	Body    string
	Remarks []review.Remark
	Keys    []string
}

// Classify reads findings, a launch for each batch. The first saved result stands.
type Classify struct {
	Findings []review.Finding
	Rulings  []review.Ruling
	// Questions stand for the findings that plainly ask something, should the classifier say that they ask for nothing.
	Questions []review.Verdict
}

// Look has an agent read the code for some points. The first saved result stands.
type Look struct{ review.LookRequest }

// Fix works on points in Buddhi's clone. After a crash the work is done again.
type Fix struct{ review.FixRequest }

// Update merges the base into the head, in Buddhi's clone.
type Update struct{ review.UpdateRequest }

// Revert takes a fix back, in Buddhi's clone. After a crash the work is done again.
type Revert struct{ review.RevertRequest }

// Push moves the branch from one commit to another. Doing it again tells whether it landed.
type Push struct{ From, To review.SHA }

// Warm starts to get the head ready for fixes, and does not wait for that.
type Warm struct{}

// Audit looks for the loop's fixes in a head that someone else pushed.
type Audit struct {
	Before review.SHA
	Fixes  []review.Landed
}

// Describe replaces the pull request's description.
type Describe struct {
	Point review.PointID
	Body  string
}

// Reply writes to threads. Each reply hides its keys, by which it is found after a crash.
type Reply struct {
	Writes []review.ThreadWrite
	Keys   [][]string // of each write
}

// Comment is a Reply to words that have no thread.
type Comment struct {
	Body string
	Keys []string
}

// Summarize writes the one summary comment.
type Summarize struct {
	Comment string // empty when there is none yet
	Body    string
	// Claim is what the body hides. With OnlyClaim, that is all that it is written for.
	Claim     review.Claim
	OnlyClaim bool
}

// ReadLogs fetches the logs of failed checks.
type ReadLogs struct{ Checks []review.Check }

// Rerun starts the failed jobs of one workflow run again.
type Rerun struct{ Checks []review.Check }

// Disarm turns the forge's own auto-merge off, and takes the pull request out of the merge queue.
type Disarm struct{}

// Merge merges the reviewed head, or puts it in the merge queue.
type Merge struct {
	Method review.MergeMethod
	Queue  bool
}

// DeleteBranch deletes the branch, if it is still at the merged head.
type DeleteBranch struct{}

// Decide puts cases before the kernel. An ask is charged once, however often this is repeated.
type Decide struct {
	review.DecideRequest
	Blocker review.BlockerKey // set when the one case is about a blocker
	// Unresolved is for review.Decided.
	Unresolved []string
}

// TakeAnswer saves an answer that was given on a thread.
type TakeAnswer struct {
	Question review.QuestionID
	Answer   review.Answer
}

// CloseQuestions takes withdrawn questions out of the inbox.
type CloseQuestions struct{ Questions []review.QuestionID }

// Reserve reserves something for this pull request or, with Everyone, keeps all of them from it.
type Reserve struct {
	Key      string
	Until    time.Time
	Everyone bool
}

// Release gives up a reservation.
type Release struct{ Key string }

func (Act) action()            {}
func (Decide) action()         {}
func (TakeAnswer) action()     {}
func (CloseQuestions) action() {}
func (Reserve) action()        {}
func (Release) action()        {}

func (Summon) kind() review.ActionKind       { return review.ActSummon }
func (LocalReview) kind() review.ActionKind  { return review.ActLocalReview }
func (PostReview) kind() review.ActionKind   { return review.ActPostReview }
func (Classify) kind() review.ActionKind     { return review.ActClassify }
func (Look) kind() review.ActionKind         { return review.ActLook }
func (Warm) kind() review.ActionKind         { return review.ActWarm }
func (Fix) kind() review.ActionKind          { return review.ActFix }
func (Update) kind() review.ActionKind       { return review.ActUpdate }
func (Revert) kind() review.ActionKind       { return review.ActRevert }
func (Push) kind() review.ActionKind         { return review.ActPush }
func (Audit) kind() review.ActionKind        { return review.ActAudit }
func (Describe) kind() review.ActionKind     { return review.ActDescribe }
func (Reply) kind() review.ActionKind        { return review.ActReply }
func (Comment) kind() review.ActionKind      { return review.ActReply }
func (ReadLogs) kind() review.ActionKind     { return review.ActReadLogs }
func (Rerun) kind() review.ActionKind        { return review.ActRerun }
func (Disarm) kind() review.ActionKind       { return review.ActDisarm }
func (Merge) kind() review.ActionKind        { return review.ActMerge }
func (DeleteBranch) kind() review.ActionKind { return review.ActDeleteBranch }

func (s Summarize) kind() review.ActionKind {
	if s.OnlyClaim {
		return review.ActClaim
	}
	return review.ActSummarize
}
