package review

import "slices"

// Tracked is a finding that the loop has seen.
type Tracked struct {
	Finding
	// Seq is the journal entry in which it was first seen.
	Seq int64
	// head is the place in State.Branch.heads of the commit that it is about, or -1 for an older one.
	head    int
	Reading Reading
	// Resolved is true when it was dismissed because its thread was resolved.
	Resolved bool
	// Reactivated is true once the change that had settled it is lost. Its thread's resolution then no longer counts.
	Reactivated bool
	// Repeats is its label, if it joined a point that was open.
	Repeats Label
	Points  []*Point
	// Note is why it was dismissed, and Tell whether its thread should hear that.
	Note string
	Tell bool
}

// Reading is what a finding turned out to hold.
type Reading string

// The readings.
const (
	Unread        Reading = ""
	ReadPoints    Reading = "points"
	ReadClean     Reading = "clean"
	ReadNothing   Reading = "nothing"
	ReadDismissed Reading = "dismissed"
)

// Instructs reports whether the classifier has read it as an order on an open point.
func (t *Tracked) Instructs() bool { return t.Repeats.Defect() }

// Settled reports whether nothing more is to be done about the finding.
func (t *Tracked) Settled() bool {
	return t.Reading != Unread && !slices.ContainsFunc(t.Points, func(p *Point) bool { return !p.Stage.Settled() })
}

// Point is one defect or one matter to decide, with every finding that raised it.
type Point struct {
	ID PointID
	Verdict
	Excerpt Excerpt
	Round   int
	// Head is the one on which it was read or, once it is moot, the one that made it so.
	Head SHA
	moot bool
	// Description is the digest of the pull request's description when the point was read.
	Description string
	Stage       Stage

	// ReadAt is the journal entry in which the code was last read for it.
	ReadAt int64
	// LookedInto is true once a doubt about it has gone to an agent that reads the code, and Evidence is what that found.
	LookedInto bool
	Evidence   string
	// Draft is the reply that a look has proposed to a question, and Reply the one that the user has chosen to send.
	Draft, Reply string
	// FixedByHand is true when a look has found that someone's push settled it.
	FixedByHand bool

	// Trouble is why the point is back before the kernel after a decision to fix it.
	Trouble *FixResult
	// Reverted is true when someone took its fix out again.
	Reverted bool
	// RevertFor names who wants its fix reverted, until that is done. Undone is then the fix, and UndoneIn the revert.
	RevertFor        string
	Undone, UndoneIn SHA
	// Reactivated is true once a person has asked for its fix, or a fix of it has been lost.
	// The resolution of its threads then no longer settles it.
	Reactivated bool
	// Ruling is the user's word on it, given here or on the same point before.
	Ruling *Option
	// Words is the last answer, if it was free text. Only such an answer can turn out to mean "leave it". It is never posted.
	Words string
	// Inherited is true when the ruling was given on another point.
	Inherited bool
	// RuledBy says where the ruling came from, in words.
	RuledBy string
	// ruledIn is the question whose answer the ruling is.
	ruledIn QuestionID
	// Undos counts the answers on it that were taken back.
	Undos     int
	Decisions []Decision
	Asked     *AskedQuestion
	Approved  *PendingFix
	Rethink   []SHA
	// Guidance is the user's later word: on the whole round, or on how to get past a failed fix.
	Guidance string
	// guided holds those parts of Guidance that the user typed.
	guided []string

	Commit SHA
	// Outcome says what changed, or why nothing did.
	Outcome string
	// Checked says how Commit was tested.
	Checked string
}

// Stage is how far a point has come.
type Stage string

// The stages.
const (
	StageUndecided  Stage = "undecided"
	StageAsking     Stage = "asking"
	StageToFix      Stage = "to_fix"
	StageToDescribe Stage = "to_describe"
	StageUnpushed   Stage = "unpushed"
	StageFixed      Stage = "fixed"
	StageSkipped    Stage = "skipped"
)

// Settled reports whether the stage is an ending.
func (s Stage) Settled() bool { return s == StageFixed || s == StageSkipped }

// Decision gives the kernel's latest decision on the point, or the zero value.
func (p *Point) Decision() Decision {
	if len(p.Decisions) == 0 {
		return Decision{}
	}
	return p.Decisions[len(p.Decisions)-1]
}
