package web

import (
	"errors"
	"net/http"

	"github.com/buddhi/buddhi/internal/store"
)

// problem is an error that is fit to be shown.
type problem struct {
	status        int
	Title, Advice string
}

func (p *problem) Error() string { return p.Title + ". " + p.Advice }

var (
	// errNotFound also stands for what a person may not see, so that they cannot tell the two apart.
	errNotFound       = &problem{http.StatusNotFound, "Nothing here", "This page does not exist, or is not yours to see."}
	errSignedOut      = &problem{http.StatusUnauthorized, "You are signed out", "Reload the page to sign in. What you typed is kept."}
	errForeignForm    = &problem{http.StatusForbidden, "Nothing was changed", "That form did not come from this session. Reload the page and try again."}
	errUnreadableForm = &problem{http.StatusBadRequest, "Nothing was changed", "That form is too long or cannot be read. Shorten the answer and try again."}
	errNoPermissions  = &problem{http.StatusServiceUnavailable, "Your access cannot be confirmed", "Try again in a moment."}
	errInternal       = &problem{http.StatusInternalServerError, "Something went wrong", "Try again in a moment. The server's log has the details."}
)

func (h *Handler) fail(v *visit, err error) {
	p, known := errors.AsType[*problem](err)
	switch {
	case known:
	case errors.Is(err, store.ErrNotFound):
		p = errNotFound
	case v.ctx().Err() != nil:
		return
	default:
		// The query is left out, as it can hold a sign-in secret.
		h.o.Log.Error("cannot serve a page", "path", v.r.URL.Path, "error", err)
		p = errInternal
	}
	if v.wantsJSON() {
		v.tell(p.status, notice{Message: p.Error(), Trouble: true})
	} else if h.render(v, p.status, view{Page: "problem", Title: p.Title, Body: p}) != nil {
		http.Error(v.w, p.Error(), p.status)
	}
}
