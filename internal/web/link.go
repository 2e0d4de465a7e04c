package web

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// LinkLife is how long a one-time link stays good.
const LinkLife = 15 * time.Minute

// OnePerson signs in whoever opens a [Handler.Link]. They see every pull request, and answer Person's questions.
type OnePerson struct{ Person string }

func (p OnePerson) check() error {
	if p.Person == "" {
		return errors.New("a one-time link needs a person to sign in")
	}
	return nil
}

func (p OnePerson) realm() string          { return "link/" + p.Person + "/" }
func (OnePerson) invite(string) signInPage { return signInPage{} }

func (OnePerson) admits(context.Context, string, review.Repo) (bool, error) { return true, nil }

func (p OnePerson) route(h *Handler) {
	h.mux.Handle("GET /signin", h.open(h.offerLink))
	h.mux.Handle("POST /signin", h.open(func(v *visit) error { return h.redeemLink(v, p.Person) }))
}

// Link makes an address that signs one browser in, once. It needs OnePerson.
func (h *Handler) Link(ctx context.Context) (string, error) {
	one, ok := h.o.SignIn.(OnePerson)
	if !ok {
		return "", errors.New("a team signs in with its forge, not with a link")
	}
	secret, err := h.o.Store.CreateToken(ctx, one.Person, h.o.SignInClock.Now().Add(LinkLife))
	if err != nil {
		return "", err
	}
	return h.base.String() + "/signin?token=" + secret, nil
}

// offerLink only shows a form, so that a chat program's preview does not use the link up.
func (h *Handler) offerLink(v *visit) error {
	return h.render(v, http.StatusOK, view{Page: "signin", Title: "Sign in", Body: signInPage{Token: v.r.URL.Query().Get("token")}})
}

func (h *Handler) redeemLink(v *visit, owner string) error {
	person, err := h.o.Store.RedeemToken(v.ctx(), v.r.PostFormValue("token"), h.o.SignInClock.Now())
	// Another server on this store may have made the link, for someone else.
	if err == nil && person == owner {
		return h.beginSession(v, person, h.takeNext(v))
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	if err := h.identify(v); err != nil {
		return err
	}
	if v.person != "" {
		return v.redirect("/")
	}
	return h.refuseEntry(v, "/", "This link has been used, or has expired.")
}

const nextCookie = "next"

// keepNext remembers the page that a signed-out person asked for, since a link comes from the terminal and cannot name it.
// An icon, or an open page's update of itself, is not what they asked for.
func (h *Handler) keepNext(v *visit) {
	if dest := v.r.Header.Get("Sec-Fetch-Dest"); v.r.Pattern != "/" && (dest == "" || dest == "document") {
		h.setCookie(v, nextCookie, url.QueryEscape(v.r.URL.RequestURI()), LinkLife)
	}
}

func (h *Handler) takeNext(v *visit) string {
	next, _ := url.QueryUnescape(h.cookie(v, nextCookie))
	if next != "" {
		h.setCookie(v, nextCookie, "", -time.Second)
	}
	return ownPath(next)
}
