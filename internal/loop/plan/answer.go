package plan

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// journalAnswers takes the inbox's answers once they are due.
func (p *planner) journalAnswers() *step {
	if s := p.journalUndos(); s != nil {
		return s
	}
	var events []review.Event
	for _, id := range slices.Sorted(maps.Keys(p.Answers)) {
		if asking := p.st.Questions.ByID[id]; asking != nil && asking.Open() && !p.Answers[id].Pending(p.Now) {
			events = append(events, p.answered(asking, p.Answers[id])...)
		}
	}
	for _, word := range p.Reconsidered {
		// Once it is merged, an overruling is only a ruling for later pull requests.
		if p.pr.State == review.PROpen && !word.Answer.Pending(p.Now) {
			events = append(events, word)
		}
	}
	return record(events...)
}

// journalUndos gives back the answers that the inbox no longer has, the latest question first.
func (p *planner) journalUndos() *step {
	var undone []*review.AskedQuestion
	for id, asking := range p.st.Questions.ByID {
		_, reopened := p.Inbox[id]
		if answer, answered := p.Answers[id]; asking.Answer != nil && !asking.Unasked && (reopened || answered && !answer.Is(*asking.Answer)) {
			undone = append(undone, asking)
		}
	}
	slices.SortFunc(undone, func(a, b *review.AskedQuestion) int {
		return cmp.Or(cmp.Compare(b.Seq, a.Seq), cmp.Compare(a.ID, b.ID))
	})
	var events []review.Event
	for _, asking := range undone {
		events = append(events, review.Undone{Question: asking.ID})
	}
	return record(events...)
}

// awaitUndo holds the pull request still while an answer is pending, so that the loop neither exits nor words a rest that is about to end.
func (p *planner) awaitUndo() *step {
	var due []time.Time
	for _, answer := range p.Answers {
		due = append(due, answer.Due)
	}
	until := p.earliest(due...)
	if until.IsZero() {
		return nil
	}
	if len(p.Snapshot.Gaps) == 0 && p.pr.State == review.PROpen && !p.st.Questions.Stopped {
		if s := p.disarm(); s != nil && s.do != nil {
			return s
		}
	}
	return &step{phase: review.PhaseWorking, why: "waiting a few seconds, in which an answer can be undone", wake: until, unsure: true}
}

// readThreadAnswers sends an answer that was given on a thread through the inbox. An option is taken at once.
// Words may be talk, or another finding, so they count only once the classifier has read them as an order on this point.
func (p *planner) readThreadAnswers() *step {
	for _, point := range p.st.At(review.StageAsking) {
		if _, open := p.Inbox[point.Asked.ID]; !open {
			continue
		}
		for _, reply := range p.repliesTo(point.Asked) {
			unread := reply.Reading == review.Unread
			switch answer, err := answerIn(point.Asked, reply); {
			case err == nil && (unread && answer.Option > 0 || reply.Instructs() && slices.Contains(reply.Points, point)):
				return updateStore(TakeAnswer{point.Asked.ID, answer})
			case err != nil && unread && (errors.Is(err, review.ErrPartOfOption) || !strings.ContainsFunc(reply.Text, unicode.IsLetter)):
				return record(review.Dismissed{Finding: reply.ID, Why: "The question is still open: " + err.Error() + ".", Tell: true})
			}
		}
	}
	return nil
}

func (p *planner) answered(asking *review.AskedQuestion, answer review.Answer) []review.Event {
	events := []review.Event{review.Answered{Question: asking.ID, Answer: answer}}
	for _, reply := range p.repliesTo(asking) {
		// A reply that lost the race and says something else stays a finding.
		if given, err := answerIn(asking, reply); err == nil && reply.Reading == review.Unread && given.Option == answer.Option && given.Text == answer.Text {
			events = append(events, review.Dismissed{Finding: reply.ID, Why: "It answers a question."})
		}
	}
	return events
}

// repliesTo lists what people with write access have said on a question's threads since it was asked.
func (p *planner) repliesTo(asking *review.AskedQuestion) []*review.Tracked {
	if asking.Point == nil || asking.Point.Asks {
		return nil
	}
	var replies []*review.Tracked
	for _, finding := range p.findingsOf(asking.Point) {
		if finding.OpensThread() || p.st.Findings.ByID[finding.ID].Seq < asking.Seq {
			replies = append(replies, p.repliesOn(finding.Thread, asking)...)
		}
	}
	return replies
}

func (p *planner) repliesOn(thread string, asking *review.AskedQuestion) []*review.Tracked {
	return slices.DeleteFunc(slices.Clone(p.byThread()[thread]), func(f *review.Tracked) bool {
		return f.Origin != review.FromPerson || f.Seq <= asking.Seq || f.OpensThread() || p.askedBetween(thread, asking.Seq, f.Seq)
	})
}

// askedBetween reports whether a thread got a later question, which a reply under it is then about.
func (p *planner) askedBetween(thread string, after, before int64) bool {
	return slices.ContainsFunc(p.byThread()[thread], func(f *review.Tracked) bool {
		return slices.ContainsFunc(f.Points, func(pt *review.Point) bool {
			return pt.Asked != nil && after < pt.Asked.Seq && pt.Asked.Seq < before
		})
	})
}

func answerIn(asking *review.AskedQuestion, reply *review.Tracked) (review.Answer, error) {
	answer, err := asking.ParseAnswer(reply.Text)
	answer.By, answer.At = reply.Author, reply.At
	return answer, err
}

// closeQuestions makes the inbox follow the journal. The journal goes first, so that a crash in between hides nothing.
func (p *planner) closeQuestions() *step {
	var withdrawn []review.QuestionID
	for _, id := range slices.Sorted(maps.Keys(p.Inbox)) {
		if asking := p.st.Questions.ByID[id]; asking != nil && asking.Withdrawn {
			withdrawn = append(withdrawn, id)
		}
	}
	if len(withdrawn) == 0 {
		return nil
	}
	return updateStore(CloseQuestions{withdrawn})
}

func (p *planner) openFindings() *blocker {
	open := p.st.OpenFindings()
	if open == 0 {
		return nil
	}
	return found("", text.Count(open, "finding")+" not settled")
}

// awaitAnswers is reached once every open finding has its question.
func (p *planner) awaitAnswers(*blocker) *step {
	return wait(review.PhaseWaiting, "waiting for an answer to "+text.Count(len(p.st.At(review.StageAsking)), "question"), time.Time{})
}
