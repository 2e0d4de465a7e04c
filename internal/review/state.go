package review

import (
	"slices"
	"time"
)

// State is the fold of a pull request's journal. Only Apply changes it.
type State struct {
	Seq     int64
	FirstAt time.Time
	LastAt  time.Time
	// UnreadableSince is zero unless the last snapshot had gaps.
	UnreadableSince time.Time

	PRState PRState
	Head    SHA
	// Base is the branch against which Head is reviewed.
	Base       string
	Retargeted time.Time // when Base last changed
	Draft      bool
	// ReadySince is the last time that checks had a reason to start, other than a push.
	ReadySince time.Time
	// Before is the head that came before Head.
	Before    SHA
	HeadSince time.Time
	OwnHead   bool // the loop pushed Head
	// AuditFrom is a head whose fixes have not yet been looked for in Head.
	AuditFrom SHA
	// Round is one more than the number of pushes of fixes.
	Round int
	// History says, for each change of head, whether it was cosmetic alone.
	History []bool
	// Commits are the loop's own fixes on the branch, oldest first.
	Commits []SHA
	heads   []SHA
	// ofOldBase lists earlier heads that were reviewed against another base. A force-push can bring one back.
	ofOldBase []SHA
	// landed gives, for each of Commits, the place in heads of the first head that had it.
	landed map[SHA]int
	// undone holds the commits that a person has agreed to take back, and who that was.
	undone map[SHA]string
	// TheirPush is the journal entry of the last head that the loop did not push.
	TheirPush int64

	Members map[string]*Member
	Signals map[string]bool
	Calls   map[string]SHA // each summons, and the head that it was for, if that is known
	Ignored []string

	Findings map[FindingID]*Tracked
	Tracked  []*Tracked // in the order seen
	Points   []*Point
	points   map[PointID]*Point

	Questions map[QuestionID]*AskedQuestion
	// Blocks holds the open questions that are about the pull request as a whole, by what stands in the way.
	Blocks map[string]*AskedQuestion
	// Accepted holds the blocks that the user has agreed to wait out.
	Accepted map[string]bool
	Stopped  bool

	Unpushed *Unpushed
	// Overtaken is when a push found that the branch had moved on from Head.
	Overtaken time.Time
	Update    UpdateState
	// Tests is the user's word on running the author's code. It lapses when someone else pushes.
	Tests         TestConsent
	ConsentNeeded bool

	Replies  map[string]bool
	Resolved map[string]bool // threads that the loop has resolved
	// Closed holds when each thread was settled by being resolved, by the loop or by anyone.
	Closed        map[string]time.Time
	SummaryDigest string
	Logs          map[string]*CheckLog // by check ID
	Disarmed      bool                 // for Head

	Merge         MergeProgress
	BranchSettled bool

	// Tries holds each kind of action that has begun and not yet ended well.
	Tries map[ActionKind]Try
	Usage Usage
	// Granted is the round and usage from which the limits count; an answer to go on moves it.
	Granted struct {
		Round int
		Usage Usage
	}
	// TrendFrom is the first round that a trend may look at.
	TrendFrom int
}

// Unpushed is work that exists only in Buddhi's clone.
type Unpushed struct {
	From, Tip SHA
	Update    bool // a merge of the base, not a round of fixes
}

// UpdateState is the progress of merging the base into the branch.
type UpdateState struct {
	Count int
	At    time.Time
	// Trouble is why the last attempt on Head came to nothing.
	Trouble     *FixResult
	Approved    *PendingFix
	Instruction string
}

// MergeProgress is what the loop has asked GitHub to merge.
type MergeProgress struct {
	Tried  SHA       // the head of the last merge that began
	At     time.Time // when GitHub accepted it; zero if it has not
	Commit SHA       // read back from GitHub
}

// CheckLog is a failed check whose log has been read.
type CheckLog struct {
	LogRead
	ReranAt time.Time
}

// Try counts the attempts at one kind of action since it last ended well. A crash counts as one.
type Try struct {
	Count   int
	Failure *Failed
	At      time.Time
}

// Refused reports whether trying again is of no use.
func (t Try) Refused() bool { return t.Failure != nil && t.Failure.Refused }

// Fold gives the state after a journal.
func Fold(entries []Entry) *State {
	st := &State{
		PRState: PROpen, Round: 1, TrendFrom: 1,
		Members: map[string]*Member{}, Signals: map[string]bool{}, Calls: map[string]SHA{},
		Findings: map[FindingID]*Tracked{}, points: map[PointID]*Point{},
		Questions: map[QuestionID]*AskedQuestion{}, Blocks: map[string]*AskedQuestion{}, Accepted: map[string]bool{},
		Replies: map[string]bool{}, Resolved: map[string]bool{}, Logs: map[string]*CheckLog{},
		Tries: map[ActionKind]Try{}, Closed: map[string]time.Time{},
		landed: map[SHA]int{}, undone: map[SHA]string{},
	}
	st.Granted.Round = 1
	for _, entry := range entries {
		st.Apply(entry)
	}
	return st
}

// Apply folds one more entry in.
func (st *State) Apply(entry Entry) {
	if st.Seq == 0 {
		st.FirstAt = entry.At
	}
	st.Seq++
	st.LastAt = entry.At
	entry.Event.apply(st, entry.At)
}

// Point finds a point, or gives nil.
func (st *State) Point(id PointID) *Point { return st.points[id] }

// At lists the points at one stage.
func (st *State) At(stage Stage) []*Point {
	var points []*Point
	for _, point := range st.Points {
		if point.Stage == stage {
			points = append(points, point)
		}
	}
	return points
}

// OpenFindings counts the findings that are not settled.
func (st *State) OpenFindings() int {
	open := 0
	for _, finding := range st.Tracked {
		if !finding.Settled() {
			open++
		}
	}
	return open
}

// ReviewedBy lists the reviewers that have finished the head.
func (st *State) ReviewedBy() []string {
	var names []string
	for name, member := range st.Members {
		if member.Pass(st.Head).Finished() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// moveHead forgets whatever was true of the old head alone.
func (st *State) moveHead(head SHA, own bool, at time.Time) {
	st.Before, st.Head, st.HeadSince, st.OwnHead = st.Head, head, at, own
	st.heads = append(st.heads, head)
	if slices.Contains(st.ofOldBase, head) {
		st.ofOldBase = slices.DeleteFunc(st.ofOldBase, head.Names)
		st.voidReviews()
	}
	st.Update = UpdateState{Count: st.Update.Count}
	st.Merge, st.Disarmed, st.Overtaken = MergeProgress{}, false, time.Time{}
	delete(st.Tries, ActMerge)
	delete(st.Tries, ActPush)
}

// fullName expands an abbreviation. The oldest match wins, so that a later commit
// made to share a prefix cannot inherit a review.
func (st *State) fullName(commit SHA) SHA {
	if i := slices.IndexFunc(st.heads, commit.Names); i >= 0 {
		return st.heads[i]
	}
	return commit
}
