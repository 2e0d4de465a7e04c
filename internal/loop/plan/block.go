package plan

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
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
	if s := p.dropBlocks(next); s != nil {
		return s
	}
	if b := next.block; b != nil && p.st.Blocks[b.key] == nil && !p.st.Accepted[b.key] {
		q := b.Question
		q.ID, q.Ref, q.URL, q.Source = p.questionID(b.key), p.pr.Ref, p.pr.URL, "buddhi"
		return updateStore(Decide{p.decideRequest(review.Case{Severity: blockStakes, NeedsPerson: true, Question: q}), b.key})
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

// dropBlocks forgets the blocks that have gone. A reply or a classification comes too early in a step to tell.
func (p *planner) dropBlocks(next *step) *step {
	act, acts := next.do.(Act)
	if next.unsure || next.do != nil && (!acts || act.Action == review.ActReply || act.Action == review.ActClassify) {
		return nil
	}
	var events []review.Event
	for _, key := range slices.Sorted(maps.Keys(p.st.Accepted)) {
		if next.do == nil && !p.stands(key, next) {
			events = append(events, review.Cleared{Block: key})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(p.st.Blocks)) {
		if !p.stands(key, next) {
			events = append(events, review.Withdrawn{Questions: []review.QuestionID{p.st.Blocks[key].ID}, Why: "it no longer applies"})
		}
	}
	return record(events...)
}

// stands reports whether a block still applies. It goes by the block's own rule, which the work on a new head
// keeps the plan from reaching: to withdraw the question then would be to ask it again a moment later.
func (p *planner) stands(key string, next *step) bool {
	isIt := func(s *step) bool { return s != nil && s.block != nil && s.block.key == key }
	switch {
	case isIt(next), next.phase.Final():
		return isIt(next)
	case key == noCIKey:
		return p.lacksCI()
	case strings.HasPrefix(key, "ci-"):
		ci := p.ciGreen()
		return ci != nil && (ci.block == nil || isIt(ci))
	}
	rules := p.objections()
	if len(p.st.At(review.StageToFix)) > 0 {
		rules = append(rules, p.outOfRounds(), p.trend(), p.needConsent())
	}
	if p.st.OpenFindings() > 0 {
		rules = append(rules, p.overBudget())
	}
	return slices.ContainsFunc(rules, isIt)
}

// ruled reports whether the repository has a ruling with an effect, on a subject.
func (p *planner) ruled(effect review.Effect, subject string) bool {
	return slices.ContainsFunc(p.Rulings, func(r review.Ruling) bool {
		chosen := r.Question.Chosen(r.Answer)
		return chosen.Effect == effect && chosen.Text == subject
	})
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
	phase, label, why := review.PhaseNotReady, "Leave it for now", "Merging is off, so there is nothing more for Buddhi to do now."
	if p.Policy.AutoMerge {
		phase, label, why = review.PhaseBlocked, "Keep watching", "The loop goes on by itself once this is cleared."
	}
	return ask(phase, problem, &block{
		key: key,
		Question: review.Question{
			Kind: review.AskBlocked, Title: "Not ready: " + problem, Detail: text.Line(who, reasonLimit),
			Choices: choices(why, review.Option{Label: label, Effect: review.EffectWait}, stopOption),
		},
	})
}
