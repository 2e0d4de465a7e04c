package web

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// CallbackPath is the callback to register with the forge, below Options.URL.
const CallbackPath = "/oauth/callback"

const (
	flowCookie      = "oauth"
	flowLife        = 10 * time.Minute
	exchangeTimeout = 30 * time.Second
)

// Team signs people in with their forge. A person is their login in lower case, which is how the store must name them.
// They see only the repositories that they can write to: on a public one, everybody can read.
type Team struct {
	// ClientID and ClientSecret are a GitHub App's or an OAuth app's.
	ClientID, ClientSecret string
	// Forge is the server's own client. It gives the host, and each person's permission.
	Forge Permissions
	OAuth forge.OAuth
}

// Permissions is the part of a forge.Forge that a Team needs.
type Permissions interface {
	Name() string
	Host() string
	Permission(ctx context.Context, repo review.Repo, login string) (forge.Permission, error)
}

func (t Team) check() error {
	if t.ClientID == "" || t.ClientSecret == "" || t.Forge == nil || t.OAuth.Login == nil {
		return errors.New("signing a team in needs a client ID, a client secret and a forge")
	}
	return nil
}

func (t Team) realm() string { return t.OAuth.Realm + "/" }

func (t Team) invite(next string) signInPage {
	return signInPage{Start: "/oauth/start?" + url.Values{"next": {next}}.Encode(), Forge: t.Forge.Name()}
}

func (t Team) admits(ctx context.Context, person string, repo review.Repo) (bool, error) {
	// The same login on another host is another person.
	if !strings.EqualFold(repo.Host, t.Forge.Host()) {
		return false, nil
	}
	permission, err := t.Forge.Permission(ctx, repo, person)
	return permission.Writes(), err
}

func (t Team) route(h *Handler) {
	f := flow{h, t, oauth2.Config{
		ClientID: t.ClientID, ClientSecret: t.ClientSecret, RedirectURL: h.base.String() + CallbackPath, Scopes: t.OAuth.Scopes,
		Endpoint: oauth2.Endpoint{
			AuthURL: t.OAuth.AuthURL, TokenURL: t.OAuth.TokenURL, AuthStyle: oauth2.AuthStyleInParams,
		},
	}}
	h.mux.Handle("GET /oauth/start", h.open(f.start))
	h.mux.Handle("GET "+CallbackPath, h.open(f.finish))
}

// flow is OAuth's web flow. What it must remember is in a cookie, so any copy of the server can finish it.
type flow struct {
	*Handler
	team   Team
	config oauth2.Config
}

func (f flow) start(v *visit) error {
	state, verifier := rand.Text(), oauth2.GenerateVerifier()
	kept := url.Values{"state": {state}, "verifier": {verifier}, "next": {ownPath(v.r.URL.Query().Get("next"))}}
	f.setCookie(v, flowCookie, kept.Encode(), flowLife)
	return v.redirect(f.config.AuthCodeURL(state, oauth2.S256ChallengeOption(verifier)))
}

func (f flow) finish(v *visit) error {
	kept, _ := url.ParseQuery(f.cookie(v, flowCookie)) // A broken cookie is refused for its missing state.
	got, next := v.r.URL.Query(), ownPath(kept.Get("next"))
	f.setCookie(v, flowCookie, "", -time.Second)
	switch {
	case kept.Get("state") == "" || !same(kept.Get("state"), got.Get("state")):
		return f.refuseEntry(v, next, "That sign-in did not begin in this browser, or took too long.")
	case got.Get("code") == "":
		return f.refuseEntry(v, next, f.team.Forge.Name()+" did not approve the sign-in.")
	}
	login, err := f.login(v.ctx(), got.Get("code"), kept.Get("verifier"))
	if err != nil {
		f.o.Log.Warn("cannot sign someone in", "error", text.Line(text.Clean(err.Error()), 300))
		return f.refuseEntry(v, next, f.team.Forge.Name()+" did not confirm who you are. If it happens again, the server's log says why.")
	}
	return f.beginSession(v, strings.ToLower(login), next)
}

// login uses the person's token, which can change nothing, for one question and then drops it.
func (f flow) login(ctx context.Context, code, verifier string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, exchangeTimeout)
	defer cancel()
	through := context.WithValue(ctx, oauth2.HTTPClient, &http.Client{Transport: f.team.OAuth.Transport})
	token, err := f.config.Exchange(through, code, oauth2.VerifierOption(verifier))
	if err != nil {
		return "", err
	}
	return f.team.OAuth.Login(ctx, token.AccessToken)
}

// ownPath gives an address on this site, whatever it is given. Browsers read a backslash as a slash.
func ownPath(next string) string {
	if _, err := url.ParseRequestURI(next); err != nil || next[0] != '/' || strings.HasPrefix(next, "//") || strings.Contains(next, `\`) {
		return "/"
	}
	return next
}
