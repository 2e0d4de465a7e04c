package review

import (
	"slices"
	"strings"
	"time"
)

// Answered is a person's answer, taken from the inbox.
type Answered struct {
	Question QuestionID `json:"question"`
	Answer   Answer     `json:"answer"`
}

func (Answered) kind() string { return "answered" }
func (e Answered) apply(st *State, _ time.Time) {
	asking := st.Questions.ByID[e.Question]
	if asking == nil || !asking.Open() {
		return
	}
	asking.Answer, asking.before = &e.Answer, st.remember(asking)
	chosen := asking.Chosen(e.Answer)
	if point := asking.Point; point != nil {
		if chosen.Effect == EffectApprove && point.Trouble != nil && point.Trouble.Reverses != "" {
			st.Branch.undone[point.Trouble.Reverses] = answeredBy(e.Answer)
		}
		point.obey(chosen, answeredBy(e.Answer))
		if point.Ruling != asking.before.point.Ruling {
			point.ruledIn = asking.ID
		}
		st.passOn(asking)
		return
	}
	delete(st.Questions.OnBlockers, asking.Blocker)
	st.unblock(asking, chosen)
}

func answeredBy(a Answer) string {
	if a.By == "" {
		return "the user"
	}
	return a.By
}

func (p *Point) obey(chosen Option, by string) {
	trouble := p.Trouble
	p.Trouble, p.Reverted, p.Reactivated, p.Stage = nil, false, true, StageToFix
	p.Words, p.FixedByHand, p.Reply = chosen.words(), false, ""
	switch chosen.Effect {
	case EffectSkip, EffectIgnoreCheck:
		p.Stage, p.Outcome = StageSkipped, "Decided by "+by+": "+chosen.Label
	case EffectReply:
		p.Stage, p.Outcome, p.Reply = StageSkipped, "Answered by "+by+".", chosen.Text
	case EffectDescribe:
		p.Stage = StageToDescribe
	case EffectApprove:
		if trouble != nil {
			p.Approved = trouble.Pending
		}
		return
	case EffectRetry:
		return
	default:
		p.Approved = nil
		if p.Ruling != nil && p.Ruling.Effect == EffectFix {
			// This says how to get past the trouble. What is wanted was decided before.
			p.guide(chosen.Instruction(), chosen)
			return
		}
	}
	p.Ruling, p.RuledBy, p.Inherited = &chosen, by, false
}

func (p *Point) guide(instruction string, chosen Option) {
	p.Guidance, p.guided = strings.TrimSpace(p.Guidance+"\n\n"+instruction), append(slices.Clip(p.guided), chosen.words())
}

func (st *State) unblock(asking *AskedQuestion, chosen Option) {
	switch chosen.Effect {
	case EffectStop:
		st.Questions.Stopped = true
	case EffectRunTests:
		st.Questions.Tests, st.Questions.TestsAsked = TestsRun, asking.Seq
	case EffectSkipTests:
		st.Questions.Tests, st.Questions.TestsAsked = TestsSkip, asking.Seq
	case EffectWait:
		st.Questions.Accepted[asking.Blocker] = true
	case EffectWaive:
		st.Questions.Waived[asking.Blocker] = true
	case EffectGoWithout, EffectNotOnEveryPR, EffectNotOnEveryPush:
		for subject := range strings.SplitSeq(chosen.Text, "\n") {
			st.Checks.Excused[subject] = true
		}
	case EffectResummon:
		st.Panel.reinstate(st.Branch.Head)
	case EffectNoCI, EffectPushUntested, EffectRunUnconfined, EffectNeverUnconfined, EffectLongLived, EffectIgnoreCheck:
		// The answer is a ruling, which the planner reads from the store.
	default:
		st.goOn(asking.Blocker, chosen)
	}
}

// goOn lifts the one blocker that the question was about, and touches no other concern.
func (st *State) goOn(key BlockerKey, chosen Option) {
	switch update := &st.Branch.Update; {
	case key.Is(RoundLimit):
		st.Limits.Renewed.Rounds = st.Branch.Round - 1
	case key.Is(CostLimit):
		st.Limits.Renewed.USD = st.Limits.Usage.USD
	case key.Is(TimeLimit):
		st.Limits.Renewed.Time = st.Limits.Usage.Time
	case key.Is(NoProgress):
		st.Limits.TrendRound = st.Branch.Round
		for _, point := range st.At(StageToFix) {
			point.guide(chosen.Text, chosen)
			if chosen.Effect == EffectRethink {
				point.Rethink = slices.Clone(st.Branch.Commits)
			}
		}
	case key == ActFailing.Key(string(ActRevert)) && chosen.Effect == EffectSkip:
		delete(st.Tries, ActRevert)
		if point := st.ToRevert(); point != nil {
			point.RevertFor = ""
		}
	case key.Is(ActFailing):
		st.Tries.forgive()
	case key.Is(Untested):
		st.discardUnpushed()
	case key.Is(MergeDropped):
		st.Merge.At = time.Time{}
	case key.Is(BaseKeepsMoving):
		*update = UpdateState{}
	case key.Is(UpdateFailed):
		next := UpdateState{Count: update.Count, Instruction: chosen.Text}
		if chosen.Effect == EffectApprove && update.Trouble != nil {
			next.Approved = update.Trouble.Pending
		}
		*update = next
	}
}

// Resumed is the user starting the loop again, which lifts a stop and forgives failures.
type Resumed struct {
	// Resummon also brings back every reviewer that is excluded or timed out.
	Resummon bool `json:"resummon,omitempty"`
}

func (Resumed) kind() string { return "resumed" }
func (e Resumed) apply(st *State, _ time.Time) {
	st.Questions.Stopped, st.Orders.Stopped = false, false
	st.Tries.forgive()
	if e.Resummon {
		st.Panel.reinstate(st.Branch.Head)
	}
}
