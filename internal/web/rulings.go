package web

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strconv"

	"github.com/buddhi/buddhi/internal/store"
)

type rulingsPage struct {
	Rulings   []ruling
	Pager     pager
	FormToken string
}

type ruling struct {
	store.Ruling
	// Owner is who got its question, and is empty for the person's own.
	Owner string
}

// Label is the answer that was given.
func (r ruling) Label() string { return r.Question.Chosen(r.Answer).Label }

func (h *Handler) rulings(v *visit) error {
	all, err := h.o.Store.AllRulings(v.ctx())
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(all, func(r store.Ruling) bool { return !h.sees(v, r.Question.Ref.Repo) })
	slices.Reverse(all)
	page := rulingsPage{FormToken: v.formToken()}
	all, page.Pager = paginate(all, rowsPerPage, v.r.URL)
	for _, r := range all {
		q, err := h.o.Store.QuestionByNumber(v.ctx(), r.Number)
		if err != nil {
			return err
		}
		if q.Person == v.person {
			q.Person = ""
		}
		page.Rulings = append(page.Rulings, ruling{r, q.Person})
	}
	return h.show(v, http.StatusOK, view{Page: "rulings", Tab: "rulings", Title: "Rulings", Body: page})
}

// forget is for the person who got the ruling's question.
func (h *Handler) forget(v *visit) error {
	number, _ := strconv.ParseInt(v.r.PostForm.Get("forget"), 10, 64)
	q, err := h.o.Store.QuestionByNumber(v.ctx(), number)
	switch {
	case err != nil:
		return err
	case q.Ref.Number == 0 || !h.sees(v, q.Ref.Repo):
		return cmp.Or[error](v.doubt, errNotFound)
	case q.Person != v.person:
		return unchanged(http.StatusForbidden, "This ruling's question went to "+q.Person+", and only they can forget it here.")
	}
	// A second tap finds it gone, which is what was wanted.
	if err := h.o.Store.Forget(v.ctx(), number); err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	h.o.Log.Info("forgot", "ruling", number, "person", v.person)
	return v.redirect("/rulings")
}
