package plan

import (
	"maps"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/text"
)

// A block is something that the loop cannot clear, with the one question that it raises.
type block struct {
	// key is the same for as long as the same thing stands in the way.
	key string
	review.Question
}

func ask(phase review.Phase, why string, b *block) *step {
	return &step{phase: phase, why: why, block: b}
}

// blockStakes puts a stalled pull request above a medium finding, and below a critical one.
const blockStakes = review.High

// syncBlock raises the question of the step's block, and withdraws those that no longer apply.
func (p *planner) syncBlock(next *step) *step {
	for _, key := range slices.Sorted(maps.Keys(p.st.Accepted)) {
		if key != noCIKey && next.do == nil && p.gone(key, next) {
			return record(review.Cleared{Block: key})
		}
	}
	current := p.st.Block
	if current != nil && (p.gone(current.Block, next) || p.displaces(next, current)) {
		if act, acts := next.do.(Act); next.do == nil || acts && act.Action != review.ActReply && act.Action != review.ActClassify {
			return record(review.Withdrawn{Questions: []review.QuestionID{current.ID}, Why: "it no longer applies"})
		}
	}
	if b := next.block; b != nil && current == nil && !p.st.Accepted[b.key] {
		q := b.Question
		q.ID, q.Ref, q.URL, q.Source = p.questionID(b.key), p.pr.Ref, p.pr.URL, "buddhi"
		return keepBooks(Decide{p.docket(review.Case{Severity: blockStakes, NeedsPerson: true, Question: q}), b.key})
	}
	if next.do != nil || next.unsure {
		return nil
	}
	var strays []review.QuestionID
	for _, id := range slices.Sorted(maps.Keys(p.Inbox)) {
		if p.st.Questions[id] == nil || next.phase.Final() {
			strays = append(strays, id)
		}
	}
	if len(strays) == 0 {
		return nil
	}
	return record(review.Withdrawn{Questions: strays, Why: "it no longer applies"})
}

// gone reports whether a block has stopped applying. An objection outlasts the work on a new head.
func (p *planner) gone(key string, next *step) bool {
	isIt := func(s *step) bool { return s.block != nil && s.block.key == key }
	return !next.unsure && !isIt(next) && (next.phase.Final() || !slices.ContainsFunc(p.objections(), isIt))
}

func (p *planner) displaces(next *step, current *review.Asking) bool {
	return !next.unsure && next.block != nil && next.block.key != current.Block && !p.st.Accepted[next.block.key]
}

const stoppedWhy = "stopped at your word; start the review again to go on"

func (p *planner) stopped() *step {
	if !p.st.Stopped {
		return nil
	}
	if s := p.reply(); s != nil && s.block == nil {
		return s
	}
	return wait(review.PhaseNotReady, stoppedWhy, time.Time{})
}

// blocked raises one question that names who can clear the way. With merging on, the loop waits for them.
func (p *planner) blocked(key, problem, who string) *step {
	problem = text.Line(problem, reasonLimit)
	phase := review.PhaseNotReady
	if p.Policy.AutoMerge {
		phase = review.PhaseBlocked
	}
	return ask(phase, problem, &block{
		key: key,
		Question: review.Question{
			Kind: review.AskBlocked, Title: "Not ready: " + problem, Detail: text.Line(who, reasonLimit),
			Choices: choices("The loop goes on by itself once this is cleared.", review.Option{Label: "Keep watching", Effect: review.EffectWait}, stopOption),
		},
	})
}
