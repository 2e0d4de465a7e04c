// Package inbox takes the user's answers, wherever they are given, and gets their pull requests moving.
package inbox

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/ask/answerfile"
	"github.com/buddhi/buddhi/internal/ask/digest"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Inbox is the questions of app.Me. It is safe for concurrent use.
type Inbox struct {
	app *app.App
	db  *store.Store
	dir string // of the answer files
}

// Open works even when the settings are broken, so that an answer can always be saved.
func Open(ctx context.Context, a *app.App) (*Inbox, error) {
	folders, err := a.Folders()
	if err != nil {
		return nil, err
	}
	db, err := a.Store(ctx)
	return &Inbox{app: a, db: db, dir: folders.Answers}, err
}

// Questions lists the open ones, by falling stakes.
func (b *Inbox) Questions(ctx context.Context) ([]store.Question, error) {
	return b.db.Questions(ctx, store.QuestionFilter{Person: app.Me, Open: true})
}

// Find gives a question in any state, by its number as a person types it, or by its ID.
func (b *Inbox) Find(ctx context.Context, name string) (q store.Question, err error) {
	name = strings.TrimSpace(name)
	if number, notOne := strconv.ParseInt(strings.TrimPrefix(name, "#"), 10, 64); notOne == nil {
		q, err = b.db.QuestionByNumber(ctx, number)
	} else {
		q, err = b.db.Question(ctx, review.QuestionID(name))
	}
	if errors.Is(err, store.ErrNotFound) || err == nil && q.Person != app.Me {
		const quoted = 40
		return store.Question{}, fmt.Errorf("there is no question %q: `buddhi inbox` lists the open ones", text.Line(name, quoted))
	}
	return q, err
}

// File makes a question's answer file, unless it is there already, and gives its URL.
func (b *Inbox) File(q store.Question) (string, error) {
	path, err := answerfile.Write(b.dir, q)
	if err != nil {
		return "", err
	}
	return answerfile.URL(path), nil
}

// Receipt is a saved answer, and what follows from it.
type Receipt struct {
	Number int64             `json:"number"`
	ID     review.QuestionID `json:"id"`
	// Option is counted from 1, and is 0 for free text. Answer is its label, or the text.
	Option int    `json:"option,omitempty"`
	Answer string `json:"answer"`
	Progress
}

// Answer saves an answer and gets its pull request moving. After an error the question is as it was;
// a loop that will not start is no error, but the receipt's Problem.
// Giving the same answer again changes nothing, and tries such a loop again.
func (b *Inbox) Answer(ctx context.Context, q store.Question, answer review.Answer) (Receipt, error) {
	if err := b.Save(ctx, q, answer); err != nil {
		return Receipt{}, err
	}
	return b.follow(ctx, q, answer), nil
}

// Overrule is Answer for what went ahead unasked.
func (b *Inbox) Overrule(ctx context.Context, q store.Question, answer review.Answer) (Receipt, error) {
	answer.At = b.app.Clock.Now()
	if err := allowRepeat(b.db.Overrule(ctx, q.ID, answer), answer); err != nil {
		return Receipt{}, err
	}
	return b.follow(ctx, q, answer), nil
}

// Undo takes a question's answer back, and has its pull request drop what it made of it. The receipt names the answer that is gone.
func (b *Inbox) Undo(ctx context.Context, q store.Question) (Receipt, error) {
	if q.State.Open() {
		return Receipt{}, fmt.Errorf("question %d has no answer to take back: `buddhi answer %[1]d ANSWER` gives one", q.Number)
	}
	if err := b.db.Undo(ctx, q.ID, q.Answer); err != nil {
		return Receipt{}, err
	}
	receipt := b.follow(ctx, q, q.Answer)
	receipt.Next = fmt.Sprintf("The question is open again. `buddhi answer %d ANSWER` answers it.", q.Number)
	if q.Custody.Was == store.WentAhead {
		receipt.Next = "What went ahead stands again."
	}
	return receipt, nil
}

func (b *Inbox) follow(ctx context.Context, q store.Question, answer review.Answer) Receipt {
	receipt := Receipt{Number: q.Number, ID: q.ID, Option: answer.Option, Answer: text.Clean(q.Chosen(answer).Label)}
	if q.Ref == (review.Ref{}) {
		receipt.Next = q.Source + " will get the answer when it next looks."
	} else {
		receipt.Progress = b.Move(ctx, q.Ref)
	}
	if pr, err := b.db.PR(ctx, q.Ref); err == nil && q.Unasked && pr.Status.Phase.Final() && !q.Agrees(answer) {
		receipt.Next += " " + digest.TooLate
	}
	return receipt
}

// Save is the first half of Answer, for a caller that has more answers for the same pull request.
// If another answer came first, the error is a *store.SettledError.
func (b *Inbox) Save(ctx context.Context, q store.Question, answer review.Answer) error {
	answer.At = b.app.Clock.Now()
	return allowRepeat(b.db.Answer(ctx, q.ID, answer), answer)
}

// allowRepeat drops the refusal of an answer that is the one that stands.
func allowRepeat(err error, answer review.Answer) error {
	if settled, ok := errors.AsType[*store.SettledError](err); ok && settled.Question.State == store.Answered {
		if first := settled.Question.Answer; first.Option == answer.Option && first.Text == text.Clean(answer.Text) {
			return nil
		}
	}
	return err
}
