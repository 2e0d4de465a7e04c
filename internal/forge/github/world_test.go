package github_test

import (
	"cmp"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/forge/github"
	"github.com/buddhi/buddhi/internal/review"
)

var (
	start = time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)
	shop  = review.Repo{Host: "github.com", Owner: "acme", Name: "shop"}
	first = review.Ref{Repo: shop, Number: 1}
)

// world is a stand-in GitHub with one pull request, and a client that acts as its author.
type world struct {
	*testing.T
	clock  *clock.Virtual
	hub    *hub.Hub
	repo   *hub.Repo
	pr     *hub.PR
	client *github.Client
	// wire carries the requests of every client. A test may wrap it.
	wire http.RoundTripper
}

func newWorld(t *testing.T, config hub.RepoConfig) *world {
	w := &world{T: t, clock: clock.NewVirtual(start)}
	w.hub = hub.New(hub.Options{Clock: w.clock})
	config.Name, config.Access = "acme/shop", map[string]hub.Permission{"author": hub.Write, "colleague": hub.Write}
	w.repo = must(w.hub.AddRepo(config))
	w.pr = w.repo.Open(hub.PRConfig{Author: "author", Branch: "fix/cart", Files: hub.Files{"cart.go": "one\nBUG\n"}})
	w.wire = w.hub
	w.client = w.as("author")
	return w
}

func (w *world) connect(o github.Options) *github.Client {
	o.Clock, o.Transport = w.clock, transport(func(r *http.Request) (*http.Response, error) { return w.wire.RoundTrip(r) })
	return must(github.New(o))
}

func (w *world) as(login string) *github.Client {
	return w.connect(github.Options{Token: w.hub.Token(login)})
}

var appKey = sync.OnceValue(func() *rsa.PrivateKey { return must(rsa.GenerateKey(rand.Reader, 2048)) })

// install gives an App that is installed for acme.
func (w *world) install() *github.App {
	w.hub.Install(hub.App{ID: 7, Slug: "lander", Key: &appKey().PublicKey}, "acme")
	return &github.App{ID: "7", PrivateKey: pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(appKey())})}
}

// snapshot reads the pull request, which must be whole.
func (w *world) snapshot() review.Snapshot {
	w.Helper()
	s, err := w.client.Snapshot(w.Context(), first)
	if err != nil || len(s.Gaps) > 0 {
		w.Fatalf("the snapshot fails with %v and has the gaps %q", err, s.Gaps)
	}
	return s
}

func (w *world) threads(n int) []string {
	findings := make([]hub.Finding, n)
	for i := range findings {
		findings[i] = hub.Finding{Path: "cart.go", Line: 2, Body: "This is wrong."}
	}
	return w.pr.Review(string(hub.Codex), hub.Comment, "", "Findings", findings...)
}

// faultOn spoils the requests that match, at most so many times, and counts all that match.
func (w *world) faultOn(match func(hub.Request) bool, times int, fault hub.Fault) *int {
	seen := new(int)
	w.hub.SetFaults(func(r hub.Request) hub.Fault {
		if match(r) {
			if *seen++; *seen <= times {
				return fault
			}
		}
		return hub.Fault{}
	})
	return seen
}

const always = 1 << 30

func anything(hub.Request) bool { return true }

func operation(name string) func(hub.Request) bool {
	return func(r hub.Request) bool { return r.Operation == name }
}

func pathEnds(suffix string) func(hub.Request) bool {
	return func(r hub.Request) bool { return strings.HasSuffix(r.Path, suffix) }
}

// answer gives a canned reply, which the stand-in would not, to each request whose path holds a text.
func (w *world) answer(path string, status int, header http.Header, body string) {
	next := w.wire
	w.wire = transport(func(r *http.Request) (*http.Response, error) {
		if !strings.Contains(r.URL.Path, path) {
			return next.RoundTrip(r)
		}
		return &http.Response{StatusCode: status, Header: header, Request: r, Body: io.NopCloser(strings.NewReader(body))}, nil
	})
}

// rewrite edits the body of each reply.
func (w *world) rewrite(edit func(string) string) {
	next := w.wire
	w.wire = transport(func(r *http.Request) (*http.Response, error) {
		res, err := next.RoundTrip(r)
		if err == nil {
			res.Body, res.ContentLength = io.NopCloser(strings.NewReader(edit(string(must(io.ReadAll(res.Body)))))), -1
		}
		return res, err
	})
}

func (w *world) elapsed() time.Duration { return w.clock.Now().Sub(start) }

func (w *world) ok(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) equal(what string, got, want any) { w.Helper(); equal(w.T, what, got, want) }

// refused wants a refusal whose cure holds a text.
func (w *world) refused(err error, cure string) {
	w.Helper()
	if refusal, ok := errors.AsType[*review.RefusedError](err); !ok || !strings.Contains(refusal.Cure, cure) {
		w.Errorf("got %v, want a refusal whose cure has %q", cmp.Or(err, errors.New("success")), cure)
	}
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errOf[T any](_ T, err error) error { return err }
