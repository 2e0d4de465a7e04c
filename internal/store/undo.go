package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store/internal/dbsql"
)

// Custody is saved beside an answer, so that it can be taken back.
type Custody struct {
	// Was is the question's state before the answer. Answers that an earlier version saved have none.
	Was State `json:"was,omitempty"`
	// Collected says that the program which asked has been given the answer.
	Collected bool `json:"collected,omitempty"`
}

// Pending reports whether the question has an answer that nothing may act on yet.
func (q Question) Pending(now time.Time) bool { return q.State == Answered && q.Answer.Pending(now) }

// Behind reports whether a pull request's journal has yet to take the question's answer, or the undoing of one.
func (q Question) Behind(st *review.State) bool {
	if q.Unasked { // the journal hears of it only with its answer
		return q.State == Answered && (st.Questions.ByID[q.ID] == nil || st.Behind(q.ID, &q.Answer))
	}
	if q.State == Answered {
		return st.Behind(q.ID, &q.Answer)
	}
	return q.State.Open() && st.Behind(q.ID, nil)
}

// UndoneSince reports whether the answer that a journal has taken no longer stands.
func (q Question) UndoneSince(st *review.State) bool {
	return !q.Unasked && q.Behind(st) && st.Questions.ByID[q.ID].Answer != nil
}

// unanswered gives the question as it was before its answer.
func (q Question) unanswered() Question {
	was := Deferred
	if !q.AskedAt.IsZero() {
		was = Asked
	}
	q.State, q.Answer, q.EndedAt, q.Custody = cmp.Or(q.Custody.Was, was), review.Answer{}, time.Time{}, Custody{}
	if q.State == WentAhead {
		q.EndedAt = q.CreatedAt
	}
	return q
}

// UndoError refuses to take an answer back.
type UndoError struct {
	Number int64
	Why    string
}

func (e *UndoError) Error() string {
	return fmt.Sprintf("the answer to question %d cannot be taken back: %s", e.Number, e.Why)
}

// Undo takes back the answer that the caller saw. The question is as it was before, its ruling is forgotten, the kernel
// unlearns it, and its pull request is woken. A question that is open already is no error. Once it is too late, the error is an *UndoError.
func (s *Store) Undo(ctx context.Context, id review.QuestionID, seen review.Answer) error {
	return s.transact(ctx, func(q *dbsql.Queries) error {
		question, err := wakeAndLock(ctx, q, id)
		switch {
		case err != nil || question.State.Open():
			return err
		case question.State != Answered:
			return &SettledError{question}
		case !question.Answer.Is(seen):
			return &UndoError{question.Number, "it has been answered again since you looked"}
		}
		reasons, err := tooLate(ctx, q, []Question{question})
		if err != nil {
			return err
		}
		if why := reasons[id]; why != "" {
			return &UndoError{question.Number, why}
		}
		open := question.unanswered()
		err = q.ReopenQuestion(ctx, dbsql.ReopenQuestionParams{ID: string(id), State: string(open.State), Open: open.State.Open(), EndedAt: nanos(open.EndedAt)})
		if err != nil {
			return err
		}
		if _, err := q.DeleteRuling(ctx, question.Number); err != nil {
			return err
		}
		return onBudget(ctx, q, question.Person, func(tx buddhi.Tx) error { return buddhi.Unlearn(ctx, tx, string(id)) })
	})
}

// TooLate says, for each of the answered questions that [Store.Undo] would now refuse, why.
func (s *Store) TooLate(ctx context.Context, questions []Question) (map[review.QuestionID]string, error) {
	return tooLate(ctx, s.q, questions)
}

func tooLate(ctx context.Context, q *dbsql.Queries, questions []Question) (map[review.QuestionID]string, error) {
	reasons, byPR := map[review.QuestionID]string{}, map[review.Ref][]Question{}
	for _, question := range questions {
		switch {
		case question.State != Answered:
		case question.Ref != review.Ref{}:
			byPR[question.Ref] = append(byPR[question.Ref], question)
		case question.Custody.Collected || question.Custody.Was == "":
			reasons[question.ID] = cmp.Or(question.Source, "the agent") + " has been given it"
		case question.Retired:
			reasons[question.ID] = cmp.Or(question.Source, "the agent") + " is done with it"
		}
	}
	for ref, answered := range byPR {
		st, err := fold(ctx, q, ref)
		if err != nil {
			return nil, err
		}
		all, err := questionsOf(ctx, q, ref)
		if err != nil {
			return nil, err
		}
		for _, question := range answered {
			// Nothing rests on an answer that the journal has not taken, whatever it says of an earlier one.
			if asked := st.Questions.ByID[question.ID]; asked != nil && asked.Answer != nil && !question.Behind(st) {
				reasons[question.ID] = cmp.Or(st.TooLate(question.ID), builtOn(question, st, all))
			}
		}
	}
	return reasons, nil
}

// builtOn names the last answer that followed from a question's.
func builtOn(question Question, st *review.State, all []Question) string {
	var last int64
	sequels := st.Sequels(question.ID)
	for _, other := range all {
		if other.State == Answered && slices.ContainsFunc(sequels, func(a *review.AskedQuestion) bool { return a.ID == other.ID }) {
			last = max(last, other.Number)
		}
	}
	if last == 0 {
		return ""
	}
	return fmt.Sprintf("the answer to question %d builds on it, so take that back first", last)
}

func fold(ctx context.Context, q *dbsql.Queries, ref review.Ref) (*review.State, error) {
	records, err := journal(ctx, q, ref, 0)
	if err != nil {
		return nil, err
	}
	entries, err := review.Decode(records)
	return review.Fold(entries), err
}

func questionsOf(ctx context.Context, q *dbsql.Queries, ref review.Ref) ([]Question, error) {
	rows, err := q.ListQuestionsOfPR(ctx, ref.Key())
	if err != nil {
		return nil, about(ref, err)
	}
	return decodeAll(rows, decodeQuestion)
}

// Collect gives a question as the program that asked it may know it. A pending answer is left out.
// Any other can no longer be taken back, since nobody can tell what the program does with it.
func (s *Store) Collect(ctx context.Context, question Question, now time.Time) (Question, error) {
	if question.State != Answered || question.Custody.Collected {
		return question, nil
	}
	if question.Pending(now) {
		return question.unanswered(), nil
	}
	err := s.transact(ctx, func(q *dbsql.Queries) (err error) {
		if question, err = wakeAndLock(ctx, q, question.ID); err != nil || question.State != Answered {
			return err
		}
		if question.Pending(now) {
			question = question.unanswered()
			return nil
		}
		question.Custody.Collected = true
		return writeAnswer(ctx, q, question.ID, question.Answer, question.Custody)
	})
	return question, err
}
