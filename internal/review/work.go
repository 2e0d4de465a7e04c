package review

import "strings"

// PointID identifies a point within its pull request.
type PointID string

// Number is what people call the point.
func (id PointID) Number() string { return strings.TrimPrefix(string(id), "p") }

// Effort is the kernel's choice of how hard to think: low, medium or high.
type Effort string

// The efforts.
const (
	EffortLow    Effort = "low"
	EffortMedium Effort = "medium"
	EffortHigh   Effort = "high"
)

// Spend is the model and effort that the kernel chose.
type Spend struct {
	Model  string `json:"model,omitempty"`
	Effort Effort `json:"effort,omitempty"`
}

// Task is one point for the fixer.
type Task struct {
	Point PointID
	Title string
	Path  string
	Line  int
	// Since is the head on which the point was raised.
	Since SHA
	// Findings holds every author's text, so that a wrong grouping loses nothing.
	Findings []Finding
	// Thread is all that was said on the findings' threads by those who have a say, if that is more than the findings.
	Thread []Said
	// Evidence is what a look at the code has found.
	Evidence string
	// Follows lists our earlier fixes that were made for the same defect, or wrote the lines in question.
	Follows []SHA
	// Instruction is the user's decision, if there was one.
	Instruction string
	Spend       Spend
	// Approved is a held change that the user has cleared. It is applied as it is.
	Approved *PendingFix
	// Rethink lists earlier fixes that the user wants replaced; undoing them is no reversal.
	Rethink []SHA
}

// Said is one comment of a thread.
type Said struct {
	Author string
	Origin Origin
	Text   string
}

// FixRequest asks for a round's fixes.
type FixRequest struct {
	PR PullRequest
	// From is the commit to build on: the head, or a tip that is not pushed yet.
	From  SHA
	Tasks []Task
	// Earlier lists the loop's own fix commits on this pull request, oldest first.
	Earlier []SHA
	// Cleared lists the digests of held changes that the user approved in a local review of this work.
	Cleared []string
	Tests   TestConsent
	// Allowance bounds the work: no launch starts once USD or Time is used up. Zero fields bound nothing.
	Allowance Usage
	// Slot is asked before each launch that would run beside another. If it is nil, there is always room.
	Slot func() (release func(), ok bool)
}

// TestConsent says whether the pull request's own code may be run.
type TestConsent string

// The consents. With TestsAsk, work that would run a test fails with ErrNeedsConsent before it starts.
const (
	TestsRun  TestConsent = "run"
	TestsSkip TestConsent = "skip"
	TestsAsk  TestConsent = "ask"
)

// FixReport is the outcome of a FixRequest. A task without a result was not tried.
type FixReport struct {
	Tip     SHA         `json:"tip"` // From, plus a commit for each fix that passed
	Results []FixResult `json:"results,omitempty"`
	// Notes are things that the user should hear, such as a test that was failing already.
	Notes []string `json:"notes,omitempty"`
	Usage Usage    `json:"usage,omitzero"`
	// SameDiff is true if an update's Tip proposes just what its request's Reviewed did.
	SameDiff bool `json:"-"`
}

// FixResult is what became of one task.
type FixResult struct {
	Point   PointID     `json:"point"`
	Outcome FixOutcome  `json:"outcome"`
	Commit  SHA         `json:"commit,omitempty"` // for FixApplied and FixDissolved
	Detail  string      `json:"detail,omitempty"` // what changed, or why nothing did
	Pending *PendingFix `json:"held,omitempty"`   // for FixTripped and FixReverses
	// Reverses is the earlier commit that FixReverses would undo.
	Reverses SHA `json:"reverses,omitempty"`
	// Checked is for FixApplied.
	Checked Checked `json:"checked,omitzero"`
	// Diff is the change of FixApplied, for people: cut to a limit, secrets masked.
	Diff string `json:"diff,omitempty"`
}

// Checked says how a change was tested, or that it was not.
type Checked struct {
	How string `json:"how"` // whole sentences, fit for a public reply
	// Unjudged is true when there are tests, and they could give no verdict.
	Unjudged bool `json:"unjudged,omitempty"`
}

// FixOutcome is judged from the diff, never from the agent's word alone.
type FixOutcome string

// The outcomes of a task.
const (
	FixApplied FixOutcome = "applied"
	// FixAlready: an earlier fix, which changed the same file, left nothing to do.
	FixAlready FixOutcome = "dissolved"
	// FixDeclined: the agent says that no change is called for, and made none.
	FixDeclined FixOutcome = "declined"
	// FixMoot: the agent finds nothing to do, and someone else has changed the file since the point was read.
	FixMoot FixOutcome = "moot"
	// FixLeft: the agent takes the user's instruction to mean that nothing should change.
	FixLeft     FixOutcome = "left"
	FixFailed   FixOutcome = "failed"
	FixTripped  FixOutcome = "tripped"
	FixReverses FixOutcome = "reverses"
)

// PendingFix is a change that is kept out of the branch until the user approves it.
type PendingFix struct {
	Commit SHA    `json:"commit"` // in Buddhi's clone only
	Digest string `json:"digest"` // of the changed lines; an approval is for this alone
	Diff   string `json:"diff"`   // for people: cut to a limit, secrets masked
}

// UpdateRequest asks for the base to be merged into the head.
type UpdateRequest struct {
	PR       PullRequest
	Spend    Spend // for resolving a conflict
	Tests    TestConsent
	Approved *PendingFix
	// Instruction is the user's word on how to resolve a conflict.
	Instruction string
	// Lower is set if the update is to follow the merge of that pull request, and Reviewed if a review may then still hold.
	Lower    Lower
	Reviewed Proposal
}

// RevertRequest asks for a commit on the head that takes a fix back.
type RevertRequest struct {
	PR  PullRequest
	Fix Landed
	// Sharing lists the other fixes in the same commit.
	Sharing []Landed
}

// PushResult is what became of a push. Pushing again after a crash gives the same result.
type PushResult string

// The results of a push.
const (
	// PushLanded: the remote branch holds the new commit.
	PushLanded PushResult = "landed"
	// PushOvertaken: the remote branch has moved, or is gone. Nothing was pushed.
	PushOvertaken PushResult = "overtaken"
	// PushDropped: the planner no longer wants the work pushed.
	PushDropped PushResult = "dropped"
	// PushLost: the new commit is no longer in the clone, or was made under other rules and must be made again.
	PushLost PushResult = "lost"
)

// Landed is a fix that reached the branch.
type Landed struct {
	Point  PointID
	Commit SHA
	Path   string // where the point is; empty if it names no file
	// Theirs marks a head that had outdated the point. Nobody knows by which change, so it must stay in the history.
	Theirs bool
}

// Vanished is a fix whose change the head no longer has.
type Vanished struct {
	Point PointID `json:"point"`
	// Reverted is true when the fix's commit is still in the history, so that someone took the change out on purpose.
	Reverted bool `json:"reverted,omitempty"`
}

// Remark is a finding as a local reviewer or a message's rules give it.
type Remark struct {
	Path     string   `json:"path"`
	Line     int      `json:"line"`
	Severity Severity `json:"severity"`
	Text     string   `json:"text"`
}

// HasLine reports whether the remark could open a thread.
func (r Remark) HasLine() bool { return r.Path != "" && r.Line > 0 }

// ThreadWrite is a reply, a resolution or both.
type ThreadWrite struct {
	Thread  string
	Body    string // empty for no reply
	Resolve bool
	// Fixed tells the forge why the thread was resolved.
	Fixed bool
}

// ThreadWritten says which parts of a ThreadWrite are known to have happened.
type ThreadWritten struct {
	Replied  bool
	Resolved bool
	Err      error
}
