package web

import (
	"context"
	"errors"
	"fmt"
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
	err = h.o.Store.Answer(v.ctx(), c.ID, answer)
	if settled, late := errors.AsType[*store.SettledError](err); late {
		c.Question = settled.Question
		return h.sendBack(v, http.StatusConflict, c, "Not sent: "+settled.Error())
	}
	if err != nil {
		return err
	}
	h.o.Log.Info("answered", "question", c.Number, "person", v.person)
	c.State, c.Answer, c.EndedAt, c.Draft = store.Answered, answer, answer.At, ""
	if err := h.wake(v.ctx(), c.Ref); err != nil {
		h.o.Log.Warn("cannot wake a pull request", "pr", c.Ref.String(), "error", err)
		return h.sendBack(v, http.StatusOK, c, "Your answer is saved, but the review did not resume: "+text.Line(text.Clean(err.Error()), 300))
	}
	if !v.wantsJSON() {
		return v.redirect(fmt.Sprint("/questions/", c.Number))
	}
	v.tell(http.StatusOK, notice{Message: "Answered: " + text.Line(text.Clean(c.Chosen(answer).Label), 120)})
	return nil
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
		return q.ParseAnswer(strings.ReplaceAll(form.Get("text"), "\r\n", "\n"))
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
