package github_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/forge/github"
	"github.com/buddhi/buddhi/internal/review"
)

// unsure wants an error that leaves open whether a write happened.
func (w *world) unsure(what string, err error) {
	w.Helper()
	_, refused := errors.AsType[*review.RefusedError](err)
	_, limited := errors.AsType[*review.LimitError](err)
	if err == nil || refused || limited || errors.Is(err, review.ErrHeadMoved) {
		w.Errorf("%s: got %v, want an unknown outcome", what, err)
	}
}

func TestReadsAreTriedFourTimes(t *testing.T) {
	for _, fault := range []hub.Fault{{Status: http.StatusBadGateway}, {Status: http.StatusRequestTimeout}, {LoseReply: true}} {
		w := newWorld(t, hub.RepoConfig{})
		for name, read := range map[string]func() error{
			"GraphQL": func() error { return errOf(w.client.Viewer(w.Context())) },
			"REST":    func() error { return errOf(w.client.Changed(w.Context(), first)) },
		} {
			before := w.elapsed()
			w.faultOn(anything, 3, fault)
			w.ok(read())
			if waited := (w.elapsed() - before).Seconds(); waited < 3.5 || waited > 5.25 {
				t.Errorf("%s waited %v s in all", name, waited)
			}
			sent := w.faultOn(anything, always, fault)
			w.unsure(name, read())
			w.equal(name+" attempts", *sent, 4)
		}
	}
}

func TestAWriteThatMayHaveLandedIsNotSentAgain(t *testing.T) {
	for _, fault := range []hub.Fault{{LoseReply: true}, {LoseReply: true, Status: http.StatusBadGateway}, {Status: http.StatusServiceUnavailable}} {
		w := newWorld(t, hub.RepoConfig{CI: []hub.Job{{Name: "test", FlakyOnce: true}}})
		ctx, s, thread := w.Context(), w.snapshot(), w.threads(1)[0]
		for name, write := range map[string]func() error{
			"comment":  func() error { return w.client.PostComment(ctx, s.PR, "", "Hello") },
			"summons":  func() error { return w.client.Summon(ctx, s.PR, review.Summons{Comment: "@codex review"}) },
			"request":  func() error { return w.client.Summon(ctx, s.PR, review.Summons{Request: string(hub.Copilot)}) },
			"describe": func() error { return w.client.SetDescription(ctx, s.PR, "Hello") },
			"re-run":   func() error { return w.client.Rerun(ctx, s.PR, s.Checks[0]) },
			"merge":    func() error { return w.client.Merge(ctx, s.PR, review.Squash) },
			"enqueue":  func() error { return w.client.Enqueue(ctx, s.PR) },
			"open":     func() error { return errOf(w.client.CreatePR(ctx, shop, forge.NewPR{Head: "a", Base: "main"})) },
			"reply": func() error {
				return w.client.WriteThreads(ctx, s.PR, []review.ThreadWrite{{Thread: thread, Body: "Fixed.", Resolve: true}})[0].Err
			},
		} {
			sent := w.faultOn(func(r hub.Request) bool { return r.Write }, always, fault)
			w.unsure(name, write())
			w.equal(name+" attempts", *sent, 1)
		}
	}
}

func TestRepliesThatAreNoAnswer(t *testing.T) {
	for _, body := range []string{"<html>Unicorn!</html>", "", "{}", `{"data":null}`, `{"data":{"addComment":null}}`, `{"errors":[{"message":"Timeout"}]}`} {
		w := newWorld(t, hub.RepoConfig{})
		pr := w.snapshot().PR
		w.answer("/", http.StatusOK, nil, body)
		w.unsure(body, w.client.PostComment(w.Context(), pr, "", "Hello"))
		w.unsure(body, errOf(w.client.Snapshot(w.Context(), first)))
		w.unsure(body, errOf(w.client.Viewer(w.Context())))
		w.unsure(body, errOf(w.client.Repository(w.Context(), shop)))
		w.unsure(body, errOf(w.client.Recent(w.Context(), shop)))
		w.unsure(body, errOf(w.client.OpenPRs(w.Context(), shop)))
		w.unsure(body, errOf(w.client.Rules(w.Context(), shop, "main")))
		w.unsure(body, errOf(w.client.Permission(w.Context(), shop, "colleague")))
		w.unsure(body, errOf(w.client.CreatePR(w.Context(), shop, forge.NewPR{})))
	}
}

func TestACancelledReadIsNotTriedAgain(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	ctx, cancel := context.WithCancel(w.Context())
	w.hub.SetFaults(func(hub.Request) hub.Fault { cancel(); return hub.Fault{Status: http.StatusBadGateway} })
	w.equal("cancelled", errors.Is(errOf(w.client.Snapshot(ctx, first)), context.Canceled), true)
	w.equal("requests", w.hub.Usage().Requests, 1)
}

func TestEachRefusalNamesItsCure(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{Files: hub.Files{"docs/a": "b"}, Rules: hub.Rules{Approvals: 1}, CI: []hub.Job{{Name: "test"}, {Name: "lint", Status: true}}})
	ctx, s, stranger := w.Context(), w.snapshot(), w.as("stranger")
	elsewhere := review.Repo{Host: "git.example", Owner: "acme", Name: "shop"}
	for _, c := range []struct {
		err  error
		cure string
	}{
		{errOf(github.New(github.Options{})), "gh auth login"},
		{errOf(github.New(github.Options{Host: "git.example"})), "GH_ENTERPRISE_TOKEN"},
		{errOf(github.New(github.Options{Token: "two\nlines"})), "GH_TOKEN"},
		{errOf(github.New(github.Options{Token: "t", Host: "https://github.com"})), "no scheme"},
		{errOf(github.New(github.Options{Token: "t", APIURL: "https://me:secret@git.example"})), "https://HOST/api/v3"},
		{errOf(github.New(github.Options{App: &github.App{}})), "settings page"},
		{errOf(github.New(github.Options{App: &github.App{ID: "7", PrivateKey: []byte("no key")}})), "generate one"},
		{errOf(w.connect(github.Options{Token: "revoked"}).Snapshot(ctx, first)), "gh auth login"},
		{errOf(w.client.Snapshot(ctx, review.Ref{Repo: shop, Number: 9})), "check the name"},
		{errOf(w.client.Changed(ctx, review.Ref{Repo: shop, Number: 9})), "check the name"},
		{errOf(w.client.Repository(ctx, review.Repo{Owner: "acme", Name: "gone"})), "check the name"},
		{errOf(w.client.Repository(ctx, elsewhere)), "GH_HOST"},
		{errOf(w.client.Token(ctx, elsewhere)), "GH_HOST"},
		{stranger.Merge(ctx, s.PR, review.Squash), "use a token that may write"},
		{stranger.SetDescription(ctx, s.PR, "Mine"), "use a token that may write"},
		{stranger.Rerun(ctx, s.PR, s.Checks[0]), "write actions"},
		{w.client.Rerun(ctx, s.PR, s.Checks[1]), "its own page"},
		{w.client.Merge(ctx, s.PR, review.Squash), "what the base branch's rules still need"},
		{w.client.Enqueue(ctx, s.PR), "what the base branch's rules still need"},
		{w.client.Summon(ctx, s.PR, review.Summons{Request: "nobody"}), "has access to the repository"},
		{w.client.PostComment(ctx, s.PR, "", strings.Repeat("x", 70_000)), "put that right"},
		{errOf(w.client.CreatePR(ctx, shop, forge.NewPR{Head: "unpushed", Base: "main"})), "both branches"},
		{errOf(w.client.CreateRepo(ctx, shop, true)), "another name"},
		{func() error { _, _, err := w.client.FileAt(ctx, shop, "", "docs"); return err }(), "plain file"},
	} {
		w.refused(c.err, c.cure)
	}
	w.answer("/graphql", http.StatusOK, nil, `{"errors":[{"message":"Field 'x' doesn't exist","extensions":{"code":"undefinedField"}}]}`)
	w.refused(errOf(w.client.Snapshot(ctx, first)), "update the older")
}

func TestEachHostsAddresses(t *testing.T) {
	for host, want := range map[string][]string{
		"":             {"https://api.github.com/graphql", "https://api.github.com/repos/acme/shop/pulls/1"},
		"Acme.ghe.com": {"https://api.acme.ghe.com/graphql", "https://api.acme.ghe.com/repos/acme/shop/pulls/1"},
		"git.example":  {"https://git.example/api/graphql", "https://git.example/api/v3/repos/acme/shop/pulls/1"},
	} {
		w := newWorld(t, hub.RepoConfig{})
		var got []string
		w.wire = transport(func(r *http.Request) (*http.Response, error) {
			got = append(got, r.URL.String())
			return w.hub.RoundTrip(r)
		})
		client := w.connect(github.Options{Host: host, Token: w.hub.Token("author")})
		must(client.Viewer(w.Context()))
		must(client.Changed(w.Context(), review.Ref{Repo: review.Repo{Host: host, Owner: "acme", Name: "shop"}, Number: 1}))
		w.equal(host, got, want)
	}
}

func TestTheTokenFollowsNoRedirectToAnotherAddress(t *testing.T) {
	for _, status := range []int{http.StatusMovedPermanently, http.StatusFound, http.StatusTemporaryRedirect} {
		for _, target := range []string{"https://other.example/x", "https://sub.api.github.com/x", "http://api.github.com/x", "https://api.github.com:8443/x"} {
			w := newWorld(t, hub.RepoConfig{})
			w.answer("/repos", status, http.Header{"Location": {target}}, "")
			w.answer("/graphql", status, http.Header{"Location": {target}}, "")
			w.refused(errOf(w.client.Changed(w.Context(), first)), "present name")
			w.refused(errOf(w.client.Viewer(w.Context())), "present name")
			w.equal(fmt.Sprint("requests after a ", status, " to ", target), w.hub.Usage().Requests, 0)
		}
	}
}

func TestARenamedRepositoryIsFollowedButAWriteNeverBecomesARead(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	pr := w.snapshot().PR
	pr.Ref.Name = "store"
	w.answer("/acme/store/", http.StatusMovedPermanently, http.Header{"Location": {"https://api.github.com/repos/acme/shop/pulls/1"}}, "")
	w.ok(errOf(w.client.Changed(w.Context(), pr.Ref)))
	w.refused(w.client.Merge(w.Context(), pr, review.Squash), "present name")
}

func TestNoErrorShowsTheTokenOrAControlSequence(t *testing.T) {
	// Older servers' tokens have no prefix by which a pattern could know them.
	const token = "0123456789abcdef0123456789abcdef01234567"
	said := `Bearer ` + token + ` \u001b[2J` + strings.Repeat("long ", 1000)
	for status, body := range map[int]string{
		http.StatusUnauthorized: `{"message":"` + said + `"}`,
		http.StatusBadGateway:   `{"errors":[{"message":"` + said + `"}]}`,
		http.StatusOK:           `{"errors":[{"message":"` + said + `"}]}`,
	} {
		w := newWorld(t, hub.RepoConfig{})
		w.answer("/", status, nil, body)
		message := errOf(w.connect(github.Options{Token: token}).Viewer(w.Context())).Error()
		if !strings.Contains(message, "Bearer") || strings.Contains(message, token) || strings.Contains(message, "\x1b") || len(message) > 600 {
			t.Errorf("a %d gives %q", status, message)
		}
	}
}

func TestAPathStaysInsideItsRepository(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{Files: hub.Files{"what?#.md": "text"}})
	content, _, err := w.client.FileAt(w.Context(), shop, "", "what?#.md")
	w.equal("odd characters", []any{string(content), err}, []any{"text", nil})
	_, _, err = w.client.FileAt(w.Context(), shop, "", "../../other/contents/a")
	w.equal("climbing out", err != nil, true)
	w.equal("no login", must(w.client.Permission(w.Context(), shop, "..")), forge.PermissionNone)
	w.equal("requests", w.hub.Usage().Requests, 1)
}
