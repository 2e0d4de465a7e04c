package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store/internal/dbsql"
)

// SettledError refuses an answer to a question that is answered or closed.
type SettledError struct {
	// Question holds the answer that stands, or why it was closed.
	Question Question
}

func (e *SettledError) Error() string {
	const quoted = 200
	q := e.Question
	if q.State == WentAhead {
		return fmt.Sprintf("question %d went ahead unasked: `buddhi overrule %[1]d` overrules it", q.Number)
	}
	if q.State == Closed {
		return fmt.Sprintf("question %d is closed: %s", q.Number, text.Line(q.ClosedWhy, quoted))
	}
	return fmt.Sprintf("question %d is already answered: %s", q.Number, text.Line(q.Chosen(q.Answer).Label, quoted))
}

// Answer saves the first answer to a question, wakes its pull request, teaches the kernel, and keeps a ruling if the
// question is to be remembered. A later answer gets a *SettledError. Credentials in free text
// are masked, since it goes on to the journal and to a prompt.
func (s *Store) Answer(ctx context.Context, id review.QuestionID, answer review.Answer) error {
	return s.answer(ctx, id, answer, func(q Question) error {
		if !q.State.Open() {
			return &SettledError{q}
		}
		return nil
	})
}

// Overrule is Answer for what went ahead unasked. It refuses the option that was taken.
func (s *Store) Overrule(ctx context.Context, id review.QuestionID, answer review.Answer) error {
	return s.answer(ctx, id, answer, func(q Question) error {
		switch {
		case !q.Unasked:
			return fmt.Errorf("question %d did not go ahead unasked, so there is nothing to overrule", q.Number)
		case q.State != WentAhead && !q.State.Open():
			return &SettledError{q}
		case q.Agrees(answer):
			return fmt.Errorf("question %d went ahead with option %d: choose another, or use your own words", q.Number, answer.Option)
		}
		return nil
	})
}

func (s *Store) answer(ctx context.Context, id review.QuestionID, answer review.Answer, refuse func(Question) error) error {
	answer.Text = text.Clean(answer.Text)
	return s.transact(ctx, func(q *dbsql.Queries) error {
		question, err := wakeAndLock(ctx, q, id)
		if err != nil {
			return err
		}
		if err := refuse(question); err != nil {
			return err
		}
		if err := checkAnswer(question.Question, answer); err != nil {
			return fmt.Errorf("question %d %w", question.Number, err)
		}
		if err := saveAnswer(ctx, q, question, answer); err != nil {
			return err
		}
		return onBudget(ctx, q, question.Person, func(tx buddhi.Tx) error { return buddhi.Learn(ctx, tx, string(id), question.Agrees(answer)) })
	})
}

// wakeAndLock locks the pull request's row first, as every transaction does. A refusal rolls the wake back.
func wakeAndLock(ctx context.Context, q *dbsql.Queries, id review.QuestionID) (Question, error) {
	row, err := q.GetQuestion(ctx, string(id))
	if err != nil {
		return Question{}, about("question "+id, err)
	}
	if _, err := q.WakePR(ctx, row.PR); err != nil {
		return Question{}, err
	}
	if row, err = q.LockQuestion(ctx, row.ID); err != nil {
		return Question{}, err
	}
	return decodeQuestion(row)
}

func checkAnswer(q review.Question, a review.Answer) error {
	switch {
	case a.Option < 0 || a.Option > len(q.Options):
		return fmt.Errorf("has no option %d", a.Option)
	case len(a.Text) > review.MaxAnswer:
		return fmt.Errorf("takes an answer of at most %d bytes", review.MaxAnswer)
	case a.Option > 0:
		return nil
	case !q.FreeText:
		return errors.New("takes only an option's number")
	case strings.TrimSpace(a.Text) == "":
		return errors.New("needs an option's number or some words")
	}
	return nil
}

func writeAnswer(ctx context.Context, q *dbsql.Queries, id review.QuestionID, answer review.Answer, custody Custody) error {
	body, err := json.Marshal(struct {
		review.Answer
		Custody
	}{answer, custody})
	if err != nil {
		return err
	}
	return q.AnswerQuestion(ctx, dbsql.AnswerQuestionParams{ID: string(id), Answer: string(body), Now: nanos(answer.At)})
}

func saveAnswer(ctx context.Context, q *dbsql.Queries, question Question, answer review.Answer) error {
	err := writeAnswer(ctx, q, question.ID, answer, Custody{Was: question.State})
	if err != nil || !question.Rules(answer) || question.Ref.Repo == (review.Repo{}) {
		return err
	}
	ruling, err := json.Marshal(review.Ruling{Question: question.Question, Answer: answer})
	if err != nil {
		return err
	}
	return q.InsertRuling(ctx, dbsql.InsertRulingParams{
		Number: question.Number, Repo: question.Ref.Repo.Key(), Body: string(ruling), At: nanos(answer.At),
	})
}
