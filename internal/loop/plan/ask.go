package plan

import (
	"maps"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

// ask rests on a blocker, with the one question that it raises.
func ask(phase review.Phase, b *blocker, q review.Question) *step {
	return &step{phase: phase, why: b.Problem, wake: b.until, blocker: b, question: q}
}

// met makes a blocker that no rule finds, since the loop meets it only when it acts.
func met(kind review.BlockerKind, instance, problem string) *blocker {
	b := found("", problem)
	b.Kind, b.instance = kind, instance
	return b
}

func (s *step) offer(option review.Option) *step {
	s.question.Options = append(s.question.Options, option)
	return s
}

// blockerStakes puts a stalled pull request above a medium finding, and below a critical one.
const blockerStakes = review.High

// syncQuestions raises the step's question, and withdraws those that no longer apply.
func (p *planner) syncQuestions(next *step) *step {
	if s := p.dropCleared(next); s != nil {
		return s
	}
	asked := &p.st.Questions
	if b := next.blocker; b != nil && asked.OnBlockers[b.key()] == nil && !asked.Accepted[b.key()] {
		q := next.question
		q.ID, q.Ref, q.URL, q.Source = p.questionID(string(b.key())), p.pr.Ref, p.pr.URL, "buddhi"
		return updateStore(Decide{DecideRequest: p.decideRequest(review.Case{Severity: blockerStakes, NeedsPerson: true, Question: q}), Blocker: b.key()})
	}
	if next.do != nil || next.unsure {
		return nil
	}
	var strays []review.QuestionID
	for _, id := range slices.Sorted(maps.Keys(p.Inbox)) {
		if asked.ByID[id] == nil || next.phase.Final() {
			strays = append(strays, id)
		}
	}
	if len(strays) == 0 {
		return nil
	}
	return record(review.Withdrawn{Questions: strays, Why: "it no longer applies"})
}

// dropCleared forgets the blockers that have gone. A reply or a classification comes too early in a step to tell.
func (p *planner) dropCleared(next *step) *step {
	act, acts := next.do.(Act)
	if next.unsure || next.do != nil && (!acts || act.Action == review.ActReply || act.Action == review.ActClassify || act.Action == review.ActLook) {
		return nil
	}
	var events []review.Event
	asked := &p.st.Questions
	for _, key := range slices.Sorted(maps.Keys(asked.Accepted)) {
		if next.do == nil && !p.stands(key, next) {
			events = append(events, review.Cleared{Blocker: key})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(asked.OnBlockers)) {
		if !p.stands(key, next) {
			events = append(events, review.Withdrawn{Questions: []review.QuestionID{asked.OnBlockers[key].ID}, Why: "it no longer applies"})
		}
	}
	return record(events...)
}

// stands reports whether a blocker still applies. While the loop cannot yet tell, it does:
// to withdraw the question then would be to ask it again a moment later.
func (p *planner) stands(key review.BlockerKey, next *step) bool {
	if next.blocker != nil && next.blocker.key() == key {
		return true
	}
	if act, acts := next.do.(Act); acts && key == review.ActFailing.Key(string(act.Action)) {
		return p.try(act.Action, act.What).Count > 0
	}
	if key.Is(review.SharedUpdate) && p.pr.MergeState == review.MergeUnknown {
		return true
	}
	ofCI := slices.ContainsFunc(blockerRules, func(r blockerRule) bool { return r.group == ci && r.kind != review.NoCI && key.Is(r.kind) })
	return p.firstBlocker(func(b *blocker) bool {
		ciUndecided := b.rule.group == ci && (b.Kind == review.CIRunning || b.meanwhile != nil)
		return b.key() == key || ofCI && ciUndecided
	}) != nil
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
	if !p.st.Questions.Stopped {
		return nil
	}
	if s := p.reply(); s != nil && s.blocker == nil {
		return s
	}
	return wait(review.PhaseNotReady, stoppedWhy, time.Time{})
}

// raised reports whether the user has been asked about a blocker that has not gone since.
func (p *planner) raised(key review.BlockerKey) bool {
	return p.st.Questions.OnBlockers[key] != nil || p.st.Questions.Accepted[key]
}
