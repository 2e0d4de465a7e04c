package web

import (
	"errors"
	"net/http"

	"github.com/buddhi/buddhi/internal/ask/digest"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

type digestPage struct {
	digest.Digest
	FormToken string
	// Files is true if follow-ups can be filed from here.
	Files bool
	// Shown is this page's part of Unasked.
	Shown []digest.Entry
	Pager pager
	// Notice says what became of an overruling.
	Notice notice
	// Undo is the question that was just overruled.
	Undo *card
}

func (h *Handler) digest(v *visit) error { return h.showDigest(v, http.StatusOK, notice{}, nil) }

func (h *Handler) showDigest(v *visit, status int, n notice, undo *card) error {
	decider, err := h.o.Decider(v.ctx(), v.person)
	if err != nil {
		return err
	}
	day, err := digest.Read(v.ctx(), decider, 1)
	if err != nil {
		return err
	}
	page := digestPage{Digest: day.Within(func(repo review.Repo) bool { return h.sees(v, repo) }), FormToken: v.formToken(), Notice: n, Undo: undo, Files: h.o.Issues != nil}
	address := *v.r.URL
	address.Path = "/digest"
	page.Shown, page.Pager = paginate(page.OtherUnasked(), rowsPerPage, &address)
	return h.show(v, status, view{Page: "digest", Tab: "digest", Title: "Digest", Body: page})
}

func (h *Handler) overrule(v *visit) error {
	c, err := h.addressed(v)
	if err != nil {
		return err
	}
	if !c.Mine || !c.Unasked {
		return errNotFound
	}
	refuse := func(status int, why error) error {
		said := "Not sent: " + why.Error() + "."
		if draft := v.r.PostForm.Get("text"); draft != "" {
			said += " You wrote: " + draft
		}
		return h.showDigest(v, status, notice{Message: said, Trouble: true}, nil)
	}
	answer, err := readAnswer(c.Question.Question, v.r.PostForm)
	if err == nil && c.Agrees(answer) {
		err = errors.New("that is the option that was taken")
	}
	if err != nil {
		return refuse(http.StatusUnprocessableEntity, err)
	}
	answer.By, answer.At = v.person, h.o.Clock.Now()
	answer.Due = answer.At.Add(UndoFor)
	if err = h.o.Store.Overrule(v.ctx(), c.ID, answer); errors.As(err, new(*store.SettledError)) {
		return refuse(http.StatusConflict, err)
	} else if err != nil {
		return err
	}
	h.o.Log.Info("overruled", "question", c.Number, "person", v.person)
	if c, err = h.addressed(v); err != nil {
		return err
	}
	return h.showDigest(v, http.StatusOK, h.afterOverruling(v, c.Ref), &c)
}

func (h *Handler) afterOverruling(v *visit, ref review.Ref) notice {
	if ref == (review.Ref{}) {
		return notice{Message: "Overruled. The agent gets your answer when it next looks."}
	}
	if pr, err := h.o.Store.PR(v.ctx(), ref); err == nil && pr.Status.Phase.Final() {
		return notice{Message: "Overruled, but " + ref.String() + " is " + string(pr.Status.Phase) + " already. " + digest.TooLate}
	}
	if err := h.wake(v.ctx(), ref); err != nil {
		const quoted = 300
		return notice{Message: "Your answer is saved, but the review did not resume: " + text.Line(err.Error(), quoted), Trouble: true}
	}
	return notice{Message: "Overruled. The review of " + ref.String() + " takes it up."}
}
