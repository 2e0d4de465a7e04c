package web

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const (
	sessionLife   = 14 * 24 * time.Hour
	sessionCookie = "session"
)

// SignIn is a way of telling who is at the browser, and what they may see.
type SignIn interface {
	check() error
	route(*Handler)
	// realm goes before a session's name in the store, so that a session of one way is worthless under another.
	realm() string
	// invite gives the page for a browser that is not signed in and wants to go to next.
	invite(next string) signInPage
	// admits reports whether a person may see and answer what belongs to a repository, or to none.
	admits(ctx context.Context, person string, repo review.Repo) (bool, error)
}

type signInPage struct {
	// Token is a one-time link's secret, and Start is where signing in with Forge begins.
	Token, Start, Forge string
	Problem             string
}

// visit is one request.
type visit struct {
	w http.ResponseWriter
	r *http.Request
	// person and session are empty before sign-in.
	person, session string
	admitted        map[string]bool
	// doubt is set once something was left out because its permission could not be read.
	doubt error
}

func (v *visit) ctx() context.Context { return v.r.Context() }

// formToken ties a form to its session, with no key for the copies of a server to share.
func (v *visit) formToken() string {
	sum := sha256.Sum256([]byte("form\x00" + v.session))
	return hex.EncodeToString(sum[:])
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// open serves a step of signing in.
func (h *Handler) open(page func(*visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := &visit{w: w, r: r, admitted: map[string]bool{}}
		if err := page(v); err != nil {
			h.fail(v, err)
		}
	}
}

// signedIn serves a page to a person, and takes their posts only from a form that was served to them.
func (h *Handler) signedIn(page func(*visit) error) http.HandlerFunc {
	return h.open(func(v *visit) error {
		posted := v.r.Method == http.MethodPost
		switch err := h.identify(v); {
		case err != nil:
			return err
		case v.person == "" && v.wantsJSON():
			return errSignedOut
		case v.person == "" && v.r.URL.Path == "/signout":
			return v.redirect("/")
		case v.person == "":
			if _, byLink := h.o.SignIn.(OnePerson); byLink {
				h.keepNext(v)
			}
			return h.refuseEntry(v, v.r.URL.RequestURI(), "")
		case posted && v.r.ParseForm() != nil:
			return errUnreadableForm
		case posted && !same(v.r.PostForm.Get("form"), v.formToken()):
			return errForeignForm
		}
		return page(v)
	})
}

func (h *Handler) refuseEntry(v *visit, next, why string) error {
	page := h.o.SignIn.invite(next)
	page.Problem = why
	return h.render(v, http.StatusUnauthorized, view{Page: "signin", Title: "Sign in", Body: page})
}

// identify fills in the person, if the browser has a live session.
func (h *Handler) identify(v *visit) error {
	secret := h.cookie(v, sessionCookie)
	if secret == "" {
		return nil
	}
	name, err := h.o.Store.Session(v.ctx(), secret, h.o.SignInClock.Now())
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	if person, ours := strings.CutPrefix(name, h.o.SignIn.realm()); ours {
		v.person, v.session = person, secret
	}
	return err
}

func (h *Handler) beginSession(v *visit, person, next string) error {
	secret, err := h.o.Store.CreateSession(v.ctx(), h.o.SignIn.realm()+person, h.o.SignInClock.Now().Add(sessionLife))
	if err != nil {
		return err
	}
	h.setCookie(v, sessionCookie, secret, sessionLife)
	h.o.Log.Info("signed in", "person", person)
	return v.redirect(next)
}

func (h *Handler) signOut(v *visit) error {
	if err := h.o.Store.DeleteSession(v.ctx(), v.session); err != nil {
		return err
	}
	h.setCookie(v, sessionCookie, "", -time.Second)
	return v.redirect("/")
}

// cookieName has the port, since browsers keep one set of cookies for all of a host's ports.
// Over HTTPS, its prefix keeps a sibling subdomain from planting one.
func (h *Handler) cookieName(kind string) string {
	name := "buddhi-" + kind + h.base.Port()
	if h.base.Scheme == "https" {
		return "__Host-" + name
	}
	return name
}

func (h *Handler) cookie(v *visit, kind string) string {
	c, err := v.r.Cookie(h.cookieName(kind))
	if err != nil {
		return ""
	}
	return c.Value
}

func (h *Handler) setCookie(v *visit, kind, value string, life time.Duration) {
	http.SetCookie(v.w, &http.Cookie{
		Name: h.cookieName(kind), Value: value, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: h.base.Scheme == "https", SameSite: http.SameSiteLaxMode,
	})
}
