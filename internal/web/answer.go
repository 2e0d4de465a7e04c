package web

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const wakeTimeout = 30 * time.Second

// UndoFor is how long nothing acts on an answer from a page.
const UndoFor = 10 * time.Second

func (h *Handler) answer(v *visit) error {
	c, err := h.addressed(v)
	if err != nil {
		return err
	}
	c.Draft = v.r.PostForm.Get("text")
	if !c.Mine {
		return h.sendBack(v, http.StatusForbidden, c, "This question went to "+c.Person+", and only they can answer it.")
	}
	if v.r.PostForm.Get("edition") != c.Edition() {
		return h.sendBack(v, http.StatusConflict, c, "This question has changed since you read it. Look again, then answer.")
	}
	answer, err := readAnswer(c.Question.Question, v.r.PostForm)
	if err != nil {
		return h.sendBack(v, http.StatusUnprocessableEntity, c, "Not sent: "+err.Error()+".")
	}
	answer.By, answer.At = v.person, h.o.Clock.Now()
	answer.Due = answer.At.Add(UndoFor)
	err = h.o.Store.Answer(v.ctx(), c.ID, answer)
	if settled, late := errors.AsType[*store.SettledError](err); late {
		c.Question = settled.Question
		// The same answer again is a double click, or a retry after a lost reply.
		if c.State != store.Answered || c.Answer.Option != answer.Option || c.Answer.Text != text.Clean(answer.Text) {
			return h.sendBack(v, http.StatusConflict, c, "Not sent: "+settled.Error())
		}
	} else if err != nil {
		return err
	}
	h.o.Log.Info("answered", "question", c.Number, "person", v.person)
	return h.confirm(v, c.Ref, "", "Your answer is saved", "Answered: "+text.Line(text.Clean(c.Chosen(answer).Label), 120))
}

func (h *Handler) undo(v *visit) error {
	c, err := h.addressed(v)
	if err != nil {
		return err
	}
	if !c.Mine {
		return h.sendBack(v, http.StatusForbidden, c, "This question went to "+c.Person+", and only they can change its answer.")
	}
	if c.State == store.Answered && v.r.PostForm.Get("answer") != c.AnswerEdition() {
		return h.sendBack(v, http.StatusConflict, c, "This question has been answered again since you read it. Look again first.")
	}
	err = h.o.Store.Undo(v.ctx(), c.ID, c.Answer)
	if refusal, refused := errors.AsType[*store.UndoError](err); refused {
		return h.sendBack(v, http.StatusConflict, c, "The answer stands: "+text.Clean(refusal.Why)+".")
	}
	if errors.As(err, new(*store.SettledError)) {
		return h.sendBack(v, http.StatusConflict, c, "There is no answer to take back.")
	}
	if err != nil {
		return err
	}
	h.o.Log.Info("took an answer back", "question", c.Number, "person", v.person)
	return h.confirm(v, c.Ref, c.Answer.Text, "Your answer is taken back", "Your answer is taken back.")
}

// confirm wakes the pull request, and shows the question as it now is. Words that were taken back return to its box.
func (h *Handler) confirm(v *visit, ref review.Ref, words, done, message string) error {
	woken := h.wake(v.ctx(), ref)
	if woken == nil && v.wantsJSON() {
		v.tell(http.StatusOK, notice{Message: message})
		return nil
	}
	if woken == nil && words == "" {
		return v.redirect("/questions/" + v.r.PathValue("number"))
	}
	c, err := h.addressed(v)
	if err != nil {
		return err
	}
	if c.Draft = words; woken == nil {
		return h.showQuestion(v, http.StatusOK, c)
	}
	h.o.Log.Warn("cannot wake a pull request", "pr", ref.String(), "error", woken)
	return h.sendBack(v, http.StatusOK, c, done+", but the review did not resume: "+text.Line(text.Clean(woken.Error()), 300))
}

// wake goes on if the browser leaves, since the answer is saved.
func (h *Handler) wake(ctx context.Context, ref review.Ref) error {
	if ref == (review.Ref{}) {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), wakeTimeout)
	defer cancel()
	return h.o.Wake(ctx, ref)
}

func readAnswer(q review.Question, form url.Values) (review.Answer, error) {
	if !form.Has("option") {
		return q.ParseWords(strings.ReplaceAll(form.Get("text"), "\r\n", "\n"))
	}
	if strings.TrimSpace(form.Get("text")) != "" {
		return review.Answer{}, errors.New("an option would drop what you wrote; send your words, or clear them first")
	}
	n, err := strconv.Atoi(form.Get("option"))
	if err != nil || n < 1 || n > len(q.Options) {
		return review.Answer{}, errors.New("there is no such option")
	}
	return review.Answer{Option: n}, nil
}

// sendBack says what went wrong, and loses nothing that was typed.
func (h *Handler) sendBack(v *visit, status int, c card, why string) error {
	if v.wantsJSON() {
		v.tell(status, notice{Message: why, Trouble: true})
		return nil
	}
	c.Problem = why
	return h.showQuestion(v, status, c)
}
