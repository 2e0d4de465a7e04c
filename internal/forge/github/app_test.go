package github_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/forge/github"
	"github.com/buddhi/buddhi/internal/review"
)

func TestAnAppsTokenIsRenewedWithTimeToSpare(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.client = w.connect(github.Options{App: w.install()})
	minted := w.faultOn(pathEnds("/access_tokens"), 0, hub.Fault{})
	var crowd sync.WaitGroup
	for range 8 {
		crowd.Go(func() { must(w.client.Token(w.Context(), shop)) })
	}
	crowd.Wait()
	w.equal("tokens for a crowd", *minted, 1)
	for range 12 {
		pusher := w.connect(github.Options{Token: must(w.client.Token(w.Context(), shop))})
		w.clock.Advance(14 * time.Minute)
		w.ok(errOf(pusher.Viewer(w.Context())))
	}
	w.equal("tokens in 168 minutes", *minted, 3)
}

func TestAnAppReplacesARevokedTokenOnce(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.client = w.connect(github.Options{App: w.install()})
	pr := w.snapshot().PR
	w.hub.Revoke(must(w.client.Token(w.Context(), shop)))
	w.ok(w.client.PostComment(w.Context(), pr, "", "Hello"))
	w.equal("comments", len(w.pr.Events(hub.Commented)), 1)

	sent := w.faultOn(operation("Snapshot"), always, hub.Fault{Status: http.StatusUnauthorized})
	w.refused(errOf(w.client.Snapshot(w.Context(), first)), "App's id and key")
	w.equal("attempts", *sent, 2)
}

func TestAnAppsRefusals(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	app := w.install()
	must(w.hub.AddRepo(hub.RepoConfig{Name: "other/shop"}))
	client := w.connect(github.Options{App: app})
	must(client.Token(w.Context(), shop))
	w.refused(errOf(client.Token(w.Context(), review.Repo{Owner: "other", Name: "shop"})), "install it")
	w.refused(errOf(client.Token(w.Context(), review.Repo{})), "user's token")
	w.refused(errOf(w.connect(github.Options{App: &github.App{ID: "8", PrivateKey: app.PrivateKey}}).Token(w.Context(), shop)), "App's id and key")
}

func TestAReadOnlyInstallationCannotPushOrMerge(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.client = w.connect(github.Options{App: w.install()})
	w.rewrite(strings.NewReplacer(`"token":`, `"permissions":{"contents":"read"},"token":`).Replace)
	pr := w.snapshot().PR
	w.equal("rights", []any{pr.CanPush, pr.CanMerge, must(w.client.Repository(w.Context(), shop)).Permission}, []any{false, false, forge.PermissionRead})
}

func TestOnlySummonsUseTheTokenForSummons(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{Bots: []hub.Bot{{Voice: hub.Copilot, Delay: time.Hour}}})
	w.client = w.connect(github.Options{App: w.install(), SummonsToken: w.hub.Token("colleague")})
	ctx, pr := w.Context(), w.snapshot().PR
	w.ok(w.client.Summon(ctx, pr, review.Summons{Request: string(hub.Copilot)}))
	w.ok(w.client.Summon(ctx, pr, review.Summons{Comment: "@codex review"}))
	w.ok(w.client.PostComment(ctx, pr, "", "Summary"))
	var actors []string
	for _, e := range w.pr.Events(hub.ReviewRequested, hub.Commented) {
		actors = append(actors, e.Actor)
	}
	w.equal("actors", actors, []string{"colleague", "colleague", "lander[bot]"})
	w.equal("Copilot heard", len(w.pr.Events(hub.Summoned)), 1)
}
