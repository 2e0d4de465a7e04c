package review

import (
	"slices"
	"strings"
	"time"
)

// Undone says that an answer which the journal had taken was taken back. Its question is open again.
type Undone struct {
	Question QuestionID `json:"question"`
}

func (Undone) kind() string { return "undone" }
func (e Undone) apply(st *State, _ time.Time) {
	asking := st.Questions.ByID[e.Question]
	if asking == nil || asking.Answer == nil {
		return
	}
	// Fixes are commits on top of each other, so all go, and those that are still wanted are made again.
	if st.unpushedRestsOn(asking) && st.Branch.Unpushed.Tip != asking.before.unpushed {
		st.discardUnpushed()
	}
	chosen := asking.Chosen(*asking.Answer)
	asking.Answer = nil
	if asking.Withdrawn {
		return
	}
	for _, later := range st.Sequels(asking.ID) {
		later.Withdrawn = true
	}
	if asking.Point == nil {
		st.Questions.OnBlockers[asking.Blocker] = asking
		st.reblock(asking, chosen)
		return
	}
	for _, heir := range st.heirs(asking) {
		heir.Ruling, heir.RuledBy, heir.Words = nil, "", ""
		if heir.Stage != StageAsking {
			heir.Stage, heir.Trouble, heir.Outcome, heir.Undos = StageUndecided, nil, "", heir.Undos+1
		}
	}
	point, restored := asking.Point, asking.before.point
	restored.Findings, restored.Decisions, restored.Undos = point.Findings, point.Decisions, point.Undos+1
	*point = restored
	if chosen.Effect == EffectApprove && point.Trouble != nil {
		delete(st.Branch.undone, point.Trouble.Reverses)
	}
	// What was said on its threads until now does not answer it again.
	asking.Seq = st.Seq
}

// beforeAnswer is the part of the state that an answer can change.
type beforeAnswer struct {
	point Point
	// toFix holds the points that an answer about a whole round gives guidance to.
	toFix      []Point
	limits     Limits
	tests      TestConsent
	testsAsked int64
	update     UpdateState
	head       SHA
	unpushed   SHA
}

func (st *State) remember(asking *AskedQuestion) beforeAnswer {
	if asking.Point != nil {
		return beforeAnswer{point: *asking.Point}
	}
	before := beforeAnswer{limits: st.Limits, tests: st.Questions.Tests, testsAsked: st.Questions.TestsAsked, update: st.Branch.Update, head: st.Branch.Head}
	if st.Branch.Unpushed != nil {
		before.unpushed = st.Branch.Unpushed.Tip
	}
	if asking.Blocker.Is(NoProgress) {
		for _, point := range st.At(StageToFix) {
			before.toFix = append(before.toFix, *point)
		}
	}
	return before
}

// reblock is the reverse of unblock.
func (st *State) reblock(asking *AskedQuestion, chosen Option) {
	key, before := asking.Blocker, asking.before
	switch {
	case chosen.Effect == EffectStop:
		st.Questions.Stopped = st.Orders.Stopped
	case chosen.Effect == EffectRunTests, chosen.Effect == EffectSkipTests:
		st.Questions.Tests, st.Questions.TestsAsked = before.tests, before.testsAsked
	case chosen.Effect == EffectWait:
		delete(st.Questions.Accepted, key)
	case chosen.Effect == EffectWaive:
		delete(st.Questions.Waived, key)
	case chosen.Effect == EffectGoWithout, chosen.Effect == EffectNotOnEveryPR, chosen.Effect == EffectNotOnEveryPush:
		for subject := range strings.SplitSeq(chosen.Text, "\n") {
			delete(st.Checks.Excused, subject)
		}
	case key.Is(RoundLimit):
		st.Limits.Renewed.Rounds = before.limits.Renewed.Rounds
	case key.Is(CostLimit):
		st.Limits.Renewed.USD = before.limits.Renewed.USD
	case key.Is(TimeLimit):
		st.Limits.Renewed.Time = before.limits.Renewed.Time
	case key.Is(NoProgress):
		st.Limits.TrendRound = before.limits.TrendRound
		for _, was := range before.toFix {
			point := st.Findings.points[was.ID]
			point.Guidance, point.guided, point.Rethink = was.Guidance, was.guided, was.Rethink
		}
	case (key.Is(BaseKeepsMoving) || key.Is(UpdateFailed)) && st.Branch.Head == before.head:
		st.Branch.Update = before.update
	}
}

// heirs lists the other points that took an answer over, as repeats of its own.
func (st *State) heirs(asking *AskedQuestion) (heirs []*Point) {
	for _, point := range st.Findings.Points {
		if point.ruledIn == asking.ID && point != asking.Point {
			heirs = append(heirs, point)
		}
	}
	return heirs
}

// AwaitsItsOriginal reports whether a repeat had an answer that was taken back. It waits for the next, and raises no question of its own.
func (st *State) AwaitsItsOriginal(repeat *Point) bool {
	asking := st.Questions.ByID[repeat.ruledIn]
	return repeat.Stage == StageUndecided && repeat.Ruling == nil && asking != nil && asking.Open() && asking.Point != repeat
}

// passOn gives a changed answer to the repeats that had the earlier one, unless they are asked about by now.
func (st *State) passOn(asking *AskedQuestion) {
	for _, heir := range st.heirs(asking) {
		if point := asking.Point; heir.Stage == StageUndecided && point.Ruling != nil {
			heir.inherit(*point.Ruling, point.Severity.Stakes(), point.RuledBy, asking.ID)
		}
	}
}

// Sequels lists the questions that were asked later about the same point or blocker.
func (st *State) Sequels(id QuestionID) (later []*AskedQuestion) {
	first := st.Questions.ByID[id]
	for _, other := range st.Questions.ByID {
		if first != nil && other.Seq > first.Seq && other.Point == first.Point && other.Blocker == first.Blocker && !other.Withdrawn {
			later = append(later, other)
		}
	}
	return later
}

// unpushedRestsOn reports whether a push would now carry an answer's effect to the forge.
func (st *State) unpushedRestsOn(asking *AskedQuestion) bool {
	if asking.Answer == nil || asking.landed || st.Branch.Unpushed == nil {
		return false
	}
	if asking.Point != nil {
		return slices.ContainsFunc(append(st.heirs(asking), asking.Point), func(p *Point) bool { return p.Stage == StageUnpushed })
	}
	switch asking.Chosen(*asking.Answer).Effect {
	case EffectStop, EffectWait, EffectWaive, EffectGoWithout, EffectNotOnEveryPR, EffectNotOnEveryPush, EffectNoCI, EffectIgnoreCheck:
		return false // these bear on the merge alone
	default:
		return true
	}
}

// TooLate says why an answer can no longer be taken back, or nothing if it can.
// An act that has begun counts as done, since a crash or a lost reply leaves that open.
func (st *State) TooLate(id QuestionID) string {
	asking := st.Questions.ByID[id]
	if asking == nil || asking.Answer == nil {
		return ""
	}
	begun := func(kind ActionKind) bool {
		try := st.Tries[kind]
		return try.Count > 1 || try.Count == 1 && !try.Refused()
	}
	key, effect := asking.Blocker, asking.Chosen(*asking.Answer).Effect
	switch {
	case st.PR.State != PROpen:
		return "the pull request is " + strings.ToLower(string(st.PR.State))
	case asking.Unasked:
		return "the loop has taken it up"
	case effect == EffectStop && st.Questions.Stopped:
		return ""
	case effect == EffectStop:
		return "the review has been started again"
	case effect == EffectDescribe && (asking.landed || begun(ActDescribe)):
		return "the description is rewritten"
	case asking.landed, asking.Point != nil && slices.ContainsFunc(append(st.heirs(asking), asking.Point), func(p *Point) bool { return p.Stage == StageFixed }):
		return "its effect is pushed"
	case st.unpushedRestsOn(asking) && begun(ActPush):
		return "its effect is being pushed"
	case st.Merge.Tried == st.Branch.Head && (begun(ActMerge) || !st.Merge.At.IsZero()):
		return "the pull request is being merged"
	case key == ActFailing.Key(string(ActRevert)) && effect == EffectSkip:
		return "the revert is called off, and `buddhi revert` asks for it again"
	case effect == EffectResummon, effect == EffectRetry && (key.Is(ActFailing) || key.Is(Untested) || key.Is(MergeDropped)):
		return "Buddhi has tried again already"
	}
	return ""
}

// Behind reports whether the inbox's word on a question is not yet the journal's. A nil answer stands for an open question.
func (st *State) Behind(id QuestionID, answer *Answer) bool {
	asking := st.Questions.ByID[id]
	if asking == nil {
		return false
	}
	if asking.Answer == nil {
		return answer != nil && asking.Open()
	}
	return answer == nil || !answer.Is(*asking.Answer)
}
