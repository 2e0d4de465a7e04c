// Package web serves the inbox, the board, each pull request, the digest, the budget, the reviewers' scores and the rulings.
// Every page needs sign-in. All state is in the store, so any number of copies can serve one browser.
package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html/template"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/loop/triage"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Options configures a Handler. URL, Store, Decider, Wake and SignIn are needed.
type Options struct {
	// URL is where browsers find the pages, with no path: http://127.0.0.1:7777, or a proxy's https address.
	URL   string
	Store *store.Store
	// Decider gives a person's budget.
	Decider func(ctx context.Context, person string) (triage.Decider, error)
	// Wake has a pull request looked at, once an answer or an order is saved and the store has raised its Wanted.
	// Its error is shown to the person who answered.
	Wake func(ctx context.Context, ref review.Ref) error
	// Issues signs in to a repository's forge, to file a follow-up. Without it the pages do not offer that.
	Issues func(ctx context.Context, repo review.Repo) (forge.Issues, error)
	// Pings is how the person is notified. The pages only describe it.
	Pings Pings
	// SignIn is a OnePerson or a Team.
	SignIn SignIn
	Clock  clock.Clock
	// SignInClock is the one by which links and sessions expire, where Clock is not the real time.
	SignInClock clock.Clock
	Log         *slog.Logger
}

// Handler serves the pages. Mount it at the root.
type Handler struct {
	o       Options
	base    *url.URL
	pages   map[string]*template.Template
	assets  assets
	origins *http.CrossOriginProtection
	mux     *http.ServeMux
	// everything has the most recently updated first.
	everything, recent fleet
}

// New checks the options and makes a handler. It starts nothing.
func New(o Options) (*Handler, error) {
	if o.Store == nil || o.Decider == nil || o.Wake == nil || o.SignIn == nil {
		return nil, errors.New("the web inbox needs a store, a decider, a wake function and a way of signing in")
	}
	base, err := url.Parse(strings.TrimRight(strings.TrimSpace(o.URL), "/"))
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" || *base != (url.URL{Scheme: base.Scheme, Host: base.Host}) {
		return nil, fmt.Errorf("the web inbox cannot be at %q: write its address with no path, such as https://buddhi.example.com", o.URL)
	}
	if err := o.SignIn.check(); err != nil {
		return nil, err
	}
	if o.Clock == nil {
		o.Clock = clock.System{}
	}
	o.SignInClock = cmp.Or(o.SignInClock, o.Clock)
	o.Log = cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	h := &Handler{o: o, base: base, origins: http.NewCrossOriginProtection(), mux: http.NewServeMux(), recent: fleet{mostDone: recentlyDone}}
	if h.assets, err = loadAssets(); err != nil {
		return nil, err
	}
	if h.pages, err = h.parsePages(); err != nil {
		return nil, err
	}
	h.route()
	// Behind a proxy, the Host header may not be the browser's.
	return h, h.origins.AddTrustedOrigin(base.String())
}

func (h *Handler) route() {
	h.o.SignIn.route(h)
	h.mux.Handle("GET /static/{name}", h.assets)
	for pattern, page := range map[string]func(*visit) error{
		"GET /{$}":                      h.inbox,
		"GET /questions/{number}":       h.question,
		"POST /questions/{number}":      h.answer,
		"POST /questions/{number}/undo": h.undo,
		// Without the script, a refused undo leaves the browser at this address.
		"GET /questions/{number}/undo":            h.question,
		"GET /board":                              h.board,
		"GET /pr/{host}/{owner}/{name}/{number}":  h.pullRequest,
		"POST /pr/{host}/{owner}/{name}/{number}": h.order,
		"GET /rulings":                            h.rulings,
		"POST /rulings":                           h.forget,
		"GET /reviewers/findings":                 h.reviewerFindings,
		"GET /digest":                             h.digest,
		"POST /digest/{number}":                   h.overrule,
		"POST /follow-ups/{number}":               h.file,
		"GET /budget":                             h.budget,
		"GET /reviewers":                          h.reviewers,
		"POST /signout":                           h.signOut,
		"/":                                       func(*visit) error { return errNotFound },
	} {
		h.mux.Handle(pattern, h.signedIn(page))
	}
}

const (
	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
	// A form may spell each byte of the longest answer in three.
	maxForm = 4 * review.MaxAnswer
)

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	if h.origins.Check(r) != nil {
		h.fail(&visit{w: w, r: r}, errForeignForm)
		return
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	h.mux.ServeHTTP(w, r)
}
