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
	asking := st.Questions[e.Question]
	if asking == nil || !asking.Open() {
		return
	}
	asking.Answer = &e.Answer
	chosen := asking.Chosen(e.Answer)
	if point := asking.Point; point != nil {
		if chosen.Effect == EffectApprove && point.Trouble != nil && point.Trouble.Reverses != "" {
			st.undone[point.Trouble.Reverses] = answeredBy(e.Answer)
		}
		point.obey(chosen, answeredBy(e.Answer))
		return
	}
	delete(st.Blocks, asking.Block)
	st.unblock(asking, chosen)
}

func (p *Point) obey(chosen Option, by string) {
	trouble := p.Trouble
	p.Trouble, p.Reverted, p.Reactivated, p.Stage = nil, false, true, StageToFix
	p.Words = chosen.words()
	switch chosen.Effect {
	case EffectSkip, EffectIgnoreCheck:
		p.Stage, p.Outcome = StageSkipped, "Decided by "+by+": "+chosen.Label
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
			p.Guidance = strings.TrimSpace(p.Guidance + "\n\n" + chosen.Instruction())
			return
		}
	}
	p.Ruling, p.RuledBy = &chosen, by
}

func (st *State) unblock(asking *AskedQuestion, chosen Option) {
	switch chosen.Effect {
	case EffectStop:
		st.Stopped = true
	case EffectRunTests:
		if asking.Seq > st.TheirPush { // or it was asked about other code
			st.Tests, st.ConsentNeeded = TestsRun, false
		}
	case EffectSkipTests:
		st.Tests, st.ConsentNeeded = TestsSkip, false
	case EffectWait:
		st.Accepted[asking.Block] = true
	case EffectResummon:
		st.reinstatePanel()
	case EffectNoCI, EffectLongLived, EffectIgnoreCheck:
		// The answer is a ruling, which the planner reads from the store.
	default:
		st.goOn(asking.Kind, chosen)
	}
}

// goOn lifts whichever limit the question was about.
func (st *State) goOn(kind QuestionKind, chosen Option) {
	switch kind {
	case AskLimit:
		st.Granted.Round, st.Granted.Usage = st.Round, st.Usage
	case AskTrend:
		st.TrendFrom = st.Round + 1
		for _, point := range st.At(StageToFix) {
			point.Guidance = strings.TrimSpace(point.Guidance + "\n\n" + chosen.Text)
			if chosen.Effect == EffectRethink {
				point.Rethink = slices.Clone(st.Commits)
			}
		}
	default:
		st.forgiveFailures()
		st.Merge = MergeProgress{}
		update := UpdateState{Instruction: chosen.Text}
		if chosen.Effect == EffectApprove && st.Update.Trouble != nil {
			update.Approved = st.Update.Trouble.Pending
		}
		st.Update = update
	}
}

// Cleared says that a block which the user agreed to wait out has gone, so that its return is news.
type Cleared struct {
	Block string `json:"block"`
}

func (Cleared) kind() string                   { return "cleared" }
func (e Cleared) apply(st *State, _ time.Time) { delete(st.Accepted, e.Block) }

// Withdrawn closes questions that no longer need an answer.
type Withdrawn struct {
	Questions []QuestionID `json:"questions"`
	Why       string       `json:"why"`
}

func (Withdrawn) kind() string { return "withdrawn" }
func (e Withdrawn) apply(st *State, _ time.Time) {
	for _, id := range e.Questions {
		asking := st.Questions[id]
		if asking == nil {
			// Saved just before a crash. Its ID must not be used again, since the inbox never reopens one.
			asking = &AskedQuestion{Question: Question{ID: id}}
			st.Questions[id] = asking
		}
		asking.Withdrawn = true
		if asking == st.Blocks[asking.Block] {
			delete(st.Blocks, asking.Block)
		}
		if asking.Point != nil && asking.Point.Asked == asking && asking.Point.Stage == StageAsking {
			asking.Point.Stage = StageUndecided
		}
	}
}
