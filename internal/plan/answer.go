package plan

import (
	"maps"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

// takeAnswers journals the inbox's answers, and sends those given on a thread through the inbox first.
func (p *planner) takeAnswers() *step {
	var events []review.Event
	for _, id := range slices.Sorted(maps.Keys(p.Answers)) {
		if asking := p.st.Questions[id]; asking != nil && asking.Open() {
			events = append(events, p.answered(asking, p.Answers[id])...)
		}
	}
	if len(events) > 0 {
		return record(events...)
	}
	for _, point := range p.st.At(review.StageAsking) {
		if _, open := p.Inbox[point.Asking.ID]; !open {
			continue
		}
		for _, reply := range p.repliesTo(point.Asking) {
			answer, err := answerIn(point.Asking, reply)
			if err != nil {
				return record(review.Dismissed{Finding: reply.ID, Why: "The question is still open: " + err.Error() + ".", Tell: true})
			}
			return keepBooks(TakeAnswer{point.Asking.ID, answer})
		}
	}
	return nil
}

func (p *planner) answered(asking *review.Asking, answer review.Answer) []review.Event {
	events := []review.Event{review.Answered{Question: asking.ID, Answer: answer}}
	for _, reply := range p.repliesTo(asking) {
		// A reply that lost the race and says something else stays a finding.
		if given, err := answerIn(asking, reply); err == nil && given.Option == answer.Option && given.Text == answer.Text {
			events = append(events, review.Dismissed{Finding: reply.ID, Why: "It answers a question."})
		}
	}
	return events
}

// repliesTo lists what people with write access have said on a question's threads since it was asked.
func (p *planner) repliesTo(asking *review.Asking) []*review.Tracked {
	if asking.Point == nil {
		return nil
	}
	var replies []*review.Tracked
	for _, finding := range p.findingsOf(asking.Point) {
		for _, other := range p.byThread()[finding.Thread] {
			if other.Origin == review.FromPerson && other.Reading == review.Unread && other.Seq > asking.Seq && other.Comment != finding.Comment {
				replies = append(replies, other)
			}
		}
	}
	return replies
}

func answerIn(asking *review.Asking, reply *review.Tracked) (review.Answer, error) {
	answer, err := asking.ParseAnswer(reply.Text)
	answer.By, answer.At = reply.Author, reply.At
	return answer, err
}

// closeQuestions makes the inbox follow the journal. The journal goes first, so that a crash in between hides nothing.
func (p *planner) closeQuestions() *step {
	var withdrawn []review.QuestionID
	for _, id := range slices.Sorted(maps.Keys(p.Inbox)) {
		if asking := p.st.Questions[id]; asking != nil && asking.Withdrawn {
			withdrawn = append(withdrawn, id)
		}
	}
	if len(withdrawn) == 0 {
		return nil
	}
	return keepBooks(CloseQuestions{withdrawn})
}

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
	current := p.st.Block
	if current != nil && !next.unsure && (next.block == nil || next.block.key != current.Block) {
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

func (p *planner) stopped() *step {
	if !p.st.Stopped {
		return nil
	}
	if s := p.reply(); s != nil && s.block == nil {
		return s
	}
	return wait(review.PhaseNotReady, "stopped at your word; start the review again to go on", time.Time{})
}
