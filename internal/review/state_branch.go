package review

import (
	"slices"
	"time"
)

// Branch is the head branch: who pushed what, and the loop's own work on it.
type Branch struct {
	Head SHA
	// Before is the head that came before Head.
	Before    SHA
	HeadSince time.Time
	OwnHead   bool // the loop pushed Head
	// TheirPush is the journal entry of the last head that the loop did not push.
	TheirPush int64
	// Round is one more than the number of pushes of fixes.
	Round int
	// History says, for each change of head, whether it was cosmetic alone.
	History []bool
	// Commits are the loop's own fixes on the branch, oldest first.
	Commits []SHA
	// Diffs holds the change of each fix, for people to read.
	Diffs map[SHA]string
	// AuditFrom is a head whose fixes have not yet been looked for in Head.
	AuditFrom SHA
	// Warmed is the last head that was made ready for fixes ahead of need.
	Warmed SHA

	Unpushed *Unpushed
	// Overtaken is when a push found that the branch had moved on from Head.
	Overtaken time.Time
	Update    UpdateState
	Stack     Stack

	heads []SHA
	// ofOldBase lists earlier heads that were reviewed against another base. A force-push can bring one back.
	ofOldBase []SHA
	// landed gives, for each of Commits, the place in heads of the first head that had it.
	landed map[SHA]int
	// undone holds the commits that a person has agreed to take back, and who that was.
	undone map[SHA]string
}

// Unpushed is work that exists only in Buddhi's clone.
type Unpushed struct {
	From, Tip SHA
	Update    bool // a merge of the base, not a round of fixes
	restacked Restacked
	// Revert is set for a revert, which is no round of fixes either.
	Revert *Reverted
	// Unjudged says why the tests gave no verdict on some of it.
	Unjudged string
}

func (u *Unpushed) add(checked Checked) {
	if checked.Unjudged {
		u.Unjudged = checked.How
	}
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

// fullName expands an abbreviation. The oldest match wins, so that a later commit
// made to share a prefix cannot inherit a review.
func (b *Branch) fullName(commit SHA) SHA {
	if i := slices.IndexFunc(b.heads, commit.Names); i >= 0 {
		return b.heads[i]
	}
	return commit
}

// moveHead forgets whatever was true of the old head alone.
func (st *State) moveHead(head SHA, own bool, at time.Time) {
	b := &st.Branch
	b.Before, b.Head, b.HeadSince, b.OwnHead = b.Head, head, at, own
	b.heads = append(b.heads, head)
	if slices.Contains(b.ofOldBase, head) {
		b.ofOldBase = slices.DeleteFunc(b.ofOldBase, head.Names)
		st.Panel.voidReviews(head)
	}
	b.Update, b.Overtaken = UpdateState{Count: b.Update.Count}, time.Time{}
	b.Stack.Over, b.Stack.Restacked = "", Restacked{Done: own && b.Stack.Restacked.Done}
	st.Merge = MergeProgress{BranchSettled: st.Merge.BranchSettled}
	delete(st.Tries, ActPush)
}

// HeadSeen is a head that the loop did not push.
type HeadSeen struct {
	Head SHA `json:"head"`
}

func (HeadSeen) kind() string { return "head_seen" }
func (e HeadSeen) apply(st *State, at time.Time) {
	b := &st.Branch
	if b.AuditFrom == "" && len(st.Landed()) > 0 {
		b.AuditFrom = b.Head
	}
	if b.Head != "" {
		b.History = append(b.History, false)
	}
	if st.OpenFindings() == 0 && len(st.ReviewedBy()) > 0 {
		st.Limits.CleanRound = b.Round
	}
	b.TheirPush = st.Seq
	st.discardUnpushed()
	st.moveHead(e.Head, false, at)
}

// Updated is the result of merging the base into the head. Nothing is on the forge yet.
type Updated struct {
	Tip       SHA       `json:"tip"`
	Result    FixResult `json:"result"`
	Restacked Restacked `json:"restacked,omitzero"`
}

func (Updated) kind() string { return "updated" }
func (e Updated) apply(st *State, at time.Time) {
	if e.Restacked.Done && e.Result.Outcome == FixAlready {
		st.Branch.Stack.Restacked = e.Restacked
		return
	}
	st.Branch.Update.At = at
	switch e.Result.Outcome {
	case FixApplied:
		st.Branch.Unpushed = &Unpushed{From: st.Branch.Head, Tip: e.Tip, Update: true, restacked: e.Restacked}
		st.Branch.Unpushed.add(e.Result.Checked)
	case FixAlready:
		st.Branch.Update.Count++
	default:
		st.Branch.Update.Trouble = &e.Result
	}
}

// Pushed is what became of the unpushed work.
type Pushed struct {
	Result PushResult `json:"result"`
}

func (Pushed) kind() string { return "pushed" }
func (e Pushed) apply(st *State, at time.Time) {
	work := st.Branch.Unpushed
	if work == nil {
		return
	}
	if e.Result == PushOvertaken {
		st.Branch.Overtaken = at
	}
	if e.Result != PushLanded {
		st.discardUnpushed()
		return
	}
	for _, asking := range st.Questions.ByID {
		asking.landed = asking.landed || st.unpushedRestsOn(asking)
	}
	st.Branch.Unpushed = nil
	mayUndo := work.Update || slices.ContainsFunc(st.At(StageUnpushed), func(p *Point) bool { return p.Rethink != nil || p.Approved != nil })
	if mayUndo && st.Branch.AuditFrom == "" && len(st.Branch.Commits) > 0 {
		st.Branch.AuditFrom = st.Branch.Head
	}
	st.moveHead(work.Tip, true, at)
	if work.restacked.Done {
		st.Branch.Stack.Restacked = work.restacked
		return
	}
	if work.Update {
		st.Branch.Update.Count++
		return
	}
	if work.Revert != nil {
		work.Revert.land(st)
		return
	}
	cosmetic := true
	for _, point := range st.At(StageUnpushed) {
		point.Stage = StageFixed
		cosmetic = cosmetic && point.Label == Cosmetic
		if !slices.Contains(st.Branch.Commits, point.Commit) {
			st.Branch.Commits, st.Branch.landed[point.Commit] = append(st.Branch.Commits, point.Commit), len(st.Branch.heads)-1
		}
	}
	st.Branch.History = append(st.Branch.History, cosmetic)
	st.Branch.Round++
}

func (st *State) discardUnpushed() {
	st.Branch.Unpushed = nil
	for _, point := range st.At(StageUnpushed) {
		point.Stage, point.Commit, point.Outcome = StageToFix, "", ""
	}
}
