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
	// Owner is who got its question, and is empty for the person's own, and for a house rule.
	Owner string
}

func (h *Handler) rulings(v *visit) error {
	all, err := h.o.Store.AllRulings(v.ctx())
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(all, func(r store.Ruling) bool { return !h.sees(v, r.Repo()) })
	slices.Reverse(all)
	page := rulingsPage{FormToken: v.formToken()}
	all, page.Pager = paginate(all, rowsPerPage, v.r.URL)
	for _, r := range all {
		owner, err := h.otherOwner(v, r)
		if err != nil {
			return err
		}
		page.Rulings = append(page.Rulings, ruling{r, owner})
	}
	return h.show(v, http.StatusOK, view{Page: "rulings", Tab: "rulings", Title: "Rulings", Body: page})
}

// otherOwner gives who got a ruling's question, unless that is the person who looks.
func (h *Handler) otherOwner(v *visit, r store.Ruling) (string, error) {
	if r.House() {
		return "", nil
	}
	q, err := h.o.Store.QuestionByNumber(v.ctx(), r.Number)
	if q.Person == v.person {
		return "", err
	}
	return q.Person, err
}

// forget is for the person who got the ruling's question. A house rule is any writer's.
func (h *Handler) forget(v *visit) error {
	number, _ := strconv.ParseInt(v.r.PostForm.Get("forget"), 10, 64)
	all, err := h.o.Store.AllRulings(v.ctx())
	if err != nil {
		return err
	}
	i := slices.IndexFunc(all, func(r store.Ruling) bool { return r.Number == number })
	if i < 0 {
		return v.redirect("/rulings") // a second tap finds it gone, which is what was wanted
	}
	if !h.sees(v, all[i].Repo()) {
		return cmp.Or[error](v.doubt, errNotFound)
	}
	if owner, err := h.otherOwner(v, all[i]); err != nil {
		return err
	} else if owner != "" {
		return unchanged(http.StatusForbidden, "This ruling's question went to "+owner+", and only they can forget it here.")
	}
	if err := h.o.Store.Forget(v.ctx(), number); err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	h.o.Log.Info("forgot", "ruling", number, "person", v.person)
	return v.redirect("/rulings")
}
