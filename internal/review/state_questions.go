package review

import (
	"slices"
	"time"
)

// Questions is what the loop has asked, and what the answers about the pull request as a whole were.
type Questions struct {
	ByID map[QuestionID]*AskedQuestion
	// OnBlockers holds the open questions that are about a blocker.
	OnBlockers map[BlockerKey]*AskedQuestion
	// Accepted holds the blockers that the user has agreed to wait out.
	Accepted map[BlockerKey]bool
	// Waived holds those that the user has said to go past.
	Waived  map[BlockerKey]bool
	Stopped bool
	// Tests is the user's last word on running the author's code, and TestsAsked the journal entry that asked for it.
	Tests      TestConsent
	TestsAsked int64
	// ConsentNeeded is true once work has stopped for want of that word.
	ConsentNeeded bool
}

// AskedQuestion is a question as the journal knows it.
type AskedQuestion struct {
	Question
	Point     *Point // nil for a question about a blocker
	Blocker   BlockerKey
	Seq       int64
	Answer    *Answer
	Withdrawn bool
	// Unasked marks a verdict that went ahead, and that a person has since spoken on.
	Unasked bool

	// before is what the answer changed, and landed says that its effect is on the forge.
	before beforeAnswer
	landed bool
}

// Open reports whether the question still wants an answer.
func (a *AskedQuestion) Open() bool { return a.Answer == nil && !a.Withdrawn }

// Decided is the kernel's call on some cases.
type Decided struct {
	Decisions []Decision `json:"decisions"`
	// Approved is true when a person had approved the head.
	Approved bool `json:"approved,omitempty"`
	// Blocker is set when the one decision is about the whole pull request.
	Blocker BlockerKey `json:"block,omitempty"`
	// Unresolved lists the threads of settled cases that nobody has resolved, and that must not pass for reopened.
	Unresolved []string `json:"unresolved,omitempty"`
}

func (Decided) kind() string { return "decided" }
func (e Decided) apply(st *State, at time.Time) {
	for _, decision := range e.Decisions {
		point := st.Findings.points[decision.Point]
		var asking *AskedQuestion
		if decision.Question != nil {
			asking = &AskedQuestion{Question: *decision.Question, Point: point, Blocker: e.Blocker, Seq: st.Seq}
			st.Questions.ByID[asking.ID] = asking
		}
		if point == nil {
			if asking != nil {
				st.Questions.OnBlockers[e.Blocker] = asking
			}
			continue
		}
		if decision.Disposition == dispositionResolved && !point.FixedByHand {
			st.closeElsewhere(point, e.Unresolved, at)
		}
		if point.Asked != nil && point.Asked.Open() {
			point.Asked.Withdrawn = true
		}
		point.Decisions = append(point.Decisions, decision)
		switch {
		case asking != nil:
			point.Stage, point.Asked = StageAsking, asking
		case decision.Action == ActionFix:
			point.Stage = StageToFix
		default:
			point.Stage, point.Outcome = StageSkipped, point.whySkipped(decision, e.Approved)
		}
	}
}

// closeElsewhere notes a point's resolved threads. To resolve a question's thread, with no push,
// is to answer it, so a repeat is not asked again.
func (st *State) closeElsewhere(point *Point, unresolved []string, at time.Time) {
	for _, id := range point.Findings {
		if finding := st.Findings.ByID[id]; finding != nil && finding.Thread != "" && !slices.Contains(unresolved, finding.Thread) {
			st.Posts.Closed[finding.Thread] = at
			if point.Stage == StageAsking && point.Trouble == nil && st.Branch.TheirPush < point.Asked.Seq {
				point.Ruling, point.RuledBy = &Option{Label: "its thread was resolved.", Effect: EffectSkip}, "someone with write access"
			}
		}
	}
}

func (p *Point) whySkipped(decision Decision, approved bool) string {
	switch {
	case p.FixedByHand:
		return "A later push has settled it. " + p.told(p.Reason)
	case decision.Disposition == dispositionResolved:
		return "It was settled outside the loop."
	case decision.Disposition == dispositionConverged && approved:
		return "It is cosmetic, and a person has approved this head, so the approved head stands."
	case decision.Disposition == dispositionConverged:
		return "It is cosmetic, and a round of polish has been applied already, so the reviewed head stands."
	case p.Ruling != nil && p.Ruling.Effect == EffectSkip && p.RuledBy == byHouseRule:
		return "A house rule of this repository says: " + p.Ruling.Label
	case p.Ruling != nil && p.Ruling.Effect == EffectSkip:
		return "The same point was answered earlier by " + p.RuledBy + ": " + p.Ruling.Label
	case p.OutOfScope():
		return "It is real, but it was there before, so it is left as a follow-up. " + p.Reason
	case p.Label == Outdated:
		return "It is outdated. " + p.Reason
	default:
		return p.Reason
	}
}

// Withdrawn closes questions that no longer need an answer.
type Withdrawn struct {
	Questions []QuestionID `json:"questions"`
	Why       string       `json:"why"`
}

func (Withdrawn) kind() string { return "withdrawn" }
func (e Withdrawn) apply(st *State, _ time.Time) {
	for _, id := range e.Questions {
		asking := st.Questions.ByID[id]
		if asking == nil {
			// Saved just before a crash. Its ID must not be used again, since the inbox never reopens one.
			asking = &AskedQuestion{Question: Question{ID: id}}
			st.Questions.ByID[id] = asking
		}
		asking.Withdrawn = true
		if asking == st.Questions.OnBlockers[asking.Blocker] {
			delete(st.Questions.OnBlockers, asking.Blocker)
		}
		if asking.Point != nil && asking.Point.Asked == asking && asking.Point.Stage == StageAsking {
			asking.Point.Stage = StageUndecided
		}
	}
}

// Cleared says that a blocker which the user agreed to wait out has gone, so that its return is news.
type Cleared struct {
	Blocker BlockerKey `json:"block"`
}

func (Cleared) kind() string                   { return "cleared" }
func (e Cleared) apply(st *State, _ time.Time) { delete(st.Questions.Accepted, e.Blocker) }

// ConsentNeeded says that the author's tests would run next, and that the user has not allowed it.
type ConsentNeeded struct{}

func (ConsentNeeded) kind() string                 { return "consent_needed" }
func (ConsentNeeded) apply(st *State, _ time.Time) { st.Questions.ConsentNeeded = true }
