package hub_test

import (
	"crypto/rand"
	"crypto/rsa"
	"errors"
	"fmt"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/oauth2"

	"github.com/buddhi/buddhi/internal/fake/contract"
	"github.com/buddhi/buddhi/internal/fake/hub"
)

const shop = "/repos/acme/shop"

func TestBotsReviewTheHeadAtTheirSummons(t *testing.T) {
	bothBackends(t, func(t *testing.T, opts hub.Options) {
		hooks := map[string]bool{}
		opts.Webhook = func(event string, _ []byte) { hooks[event] = true }
		w := newWorld(t, opts, hub.RepoConfig{Bots: everyBot(), CI: []hub.Job{{Name: "outside", Status: true}}})
		first := w.pr.Head()
		w.summonAll()
		fixed := w.pr.Commit("author", "Fix", hub.Files{"src/cart.go": "one\ntwo\n"})
		w.clock.Advance(time.Minute)
		got := w.snapshot()
		want(t, "errors", got.at("errors"), "<nil>")
		want(t, "points", got.at("data.rateLimit.cost"), "2")
		want(t, "threads", got.at("PR.reviewThreads.nodes.#"), "5")
		want(t, "outdated", got.at("PR.reviewThreads.nodes.0.isOutdated"), "true")
		want(t, "Claude's end signal", strings.Contains(got.body, "buddhi-review: sha="+first+" findings=1"), true)
		w.summonAll()
		w.clock.Advance(time.Minute)
		finished := w.pr.Events(hub.ReviewFinished)
		want(t, "reviews", len(finished), 10)
		for i, e := range finished {
			want(t, "commit", e.SHA, []string{first, fixed}[i/5])
			want(t, "findings", len(e.Findings), 1-i/5)
		}
		want(t, "tasks", len(w.pr.Events(hub.TaskStarted)), 0)
		w.pr.Reply("author", w.pr.View().Threads[0].ID, "Thanks, @CodeRabbitAI and @codex.")
		want(t, "tasks after mentions", len(w.pr.Events(hub.TaskStarted)), 2)
		want(t, "acknowledged", len(w.pr.View().Threads[0].Comments), 3)
		want(t, "kinds of webhook", len(hooks), 7)
	})
}

func TestActs(t *testing.T) {
	for act, c := range map[hub.Act]struct {
		finished int
		phrase   string
	}{
		hub.Silent: {0, ""}, hub.Late: {0, ""}, hub.Quota: {0, "quota limit"}, hub.QuotaTimed: {0, "30 minutes"}, hub.TooLarge: {0, "Too many files"},
		hub.Error: {0, "went wrong"}, hub.Folded: {5, "Nitpick comments (1)"}, hub.InPlace: {5, "codex-review-state"},
	} {
		w := newWorld(t, hub.Options{}, hub.RepoConfig{Bots: everyBot(act)})
		w.summonAll()
		w.clock.Advance(time.Minute)
		want(t, string(act), len(w.pr.Events(hub.ReviewFinished)), c.finished)
		want(t, c.phrase, strings.Contains(w.snapshot().body, c.phrase), true)
	}
}

func TestPagingAndFaults(t *testing.T) {
	w := newWorld(t, hub.Options{}, hub.RepoConfig{})
	threads := w.pr.Review("author", hub.Comment, "", "", make([]hub.Finding, 130)...)
	second := object{"number": 1, "brief": true, "after": w.snapshot().at("PR.reviewThreads.pageInfo.endCursor")}
	page := w.graph(everything, second)
	want(t, "page two", page.at("PR.reviewThreads.nodes.29.id"), threads[129])
	want(t, "skipped", page.at("PR.reviews"), "<nil>")
	want(t, "too many", w.graph(strings.ReplaceAll(everything, "100", "101"), second).at("errors.0.type"), "EXCESSIVE_PAGINATION")
	want(t, "unknown field", w.graph("{viewer{bio}}", nil).at("data"), "<nil>")

	var fault hub.Fault
	w.hub.SetFaults(func(r hub.Request) hub.Fault {
		if r.Paged || r.Write {
			return fault
		}
		return hub.Fault{}
	})
	fault = hub.Fault{FailField: "reviewThreads"}
	want(t, "page one", w.snapshot().at("errors"), "<nil>")
	want(t, "partial page", w.graph(everything, second).at("errors.0.path"), "[repository pullRequest reviewThreads]")
	const both = `mutation($t: ID!) {
		a: addPullRequestReviewThreadReply(input: {pullRequestReviewThreadId: $t, body: "Done."}) { comment { id } }
		b: resolveReviewThread(input: {threadId: $t}) { thread { isResolved } } }`
	for i, c := range []struct {
		fault            hub.Fault
		status, comments int
		resolved         bool
	}{
		{hub.Fault{Status: 502}, 502, 1, false}, {hub.Fault{LoseReply: true}, 0, 2, true},
		{hub.Fault{FailMutation: 1}, 200, 1, true}, {hub.Fault{SecondaryLimit: time.Minute}, 403, 1, false},
	} {
		fault = c.fault
		want(t, "status", w.graph(both, object{"t": threads[i]}).status, c.status)
		want(t, "comments", len(w.pr.View().Threads[i].Comments), c.comments)
		want(t, "resolved", w.pr.View().Threads[i].Resolved, c.resolved)
	}
}

func TestLimits(t *testing.T) {
	w := newWorld(t, hub.Options{Limits: hub.Limits{PerHour: 4, WritesPerMinute: 1}}, hub.RepoConfig{})
	w.etag = w.call("GET", shop+"/pulls/1", nil).header.Get("ETag")
	again := w.call("GET", "/api/v3"+shop+"/pulls/1", nil)
	want(t, "unchanged", again.status, 304)
	want(t, "remaining", again.header.Get("X-Ratelimit-Remaining"), "3")
	want(t, "first write", w.call("POST", shop+"/issues/1/comments", object{"body": "a"}).status, 201)
	want(t, "second write", w.call("POST", shop+"/issues/1/comments", object{"body": "b"}).header.Get("Retry-After"), "60")
	w.snapshot()
	w.snapshot()
	want(t, "exhausted", w.snapshot().at("errors.0.type"), "RATE_LIMITED")
	w.clock.Advance(time.Hour)
	want(t, "after the reset", w.snapshot().at("errors"), "<nil>")
	w.token = "wrong"
	want(t, "wrong token", w.snapshot().status, 401)
}

func TestMergeRulesAndMethods(t *testing.T) {
	bothBackends(t, func(t *testing.T, opts hub.Options) {
		for _, method := range []hub.Method{hub.Squash, hub.MergeCommit, hub.Rebase} {
			if opts.Dir != "" {
				opts.Dir = t.TempDir()
			}
			w := newWorld(t, opts, hub.RepoConfig{DeleteOnMerge: true, Rules: hub.Rules{Checks: []string{"test"}}, CI: []hub.Job{{Name: "test", Delay: time.Minute}}})
			merge := func(head string) int {
				return w.call("PUT", shop+"/pulls/1/merge", object{"sha": head, "merge_method": method}).status
			}
			stale, head := w.pr.Head(), w.pr.Commit("author", "Top", hub.Files{"README.md": "A\nb\nc\nd\ne\n"})
			w.repo.Commit("acme", "main", "Clash", hub.Files{"README.md": "x\nb\nc\nd\ne\n"})
			want(t, "conflict", w.pr.View().MergeState, "DIRTY")
			w.repo.Commit("acme", "main", "Bottom", hub.Files{"README.md": "a\nb\nc\nd\nE\n"})
			want(t, "before CI", merge(head), 405)
			w.clock.Advance(time.Minute)
			want(t, "stale head", merge(stale), 409)
			want(t, "merge", merge(head), 200)
			want(t, "merged text", w.repo.Files("main")["README.md"], "A\nb\nc\nd\nE\n")
			want(t, "head in main", w.repo.IsAncestor(head, w.repo.Tip("main")), method == hub.MergeCommit)
			want(t, "branch", w.snapshot().at("PR.headRef"), "<nil>")
		}
	})
}

func TestQueueAutoMergeAndStacks(t *testing.T) {
	w := newWorld(t, hub.Options{}, hub.RepoConfig{Rules: hub.Rules{MergeQueue: true, QueueDelay: time.Minute}})
	enqueue := func() {
		w.graph(`mutation($p: ID!) { enqueuePullRequest(input: {pullRequestId: $p}) { mergeQueueEntry { state } } }`, object{"p": w.pr.ID()})
		want(t, "queued", w.pr.View().InQueue, true)
	}
	enqueue()
	w.pr.Commit("author", "More", nil)
	w.clock.Advance(time.Minute)
	want(t, "dropped by a push", w.pr.View().State, hub.Open)
	enqueue()
	w.clock.Advance(time.Minute)
	want(t, "through the queue", w.pr.View().State, hub.StateMerged)

	w = newWorld(t, hub.Options{}, hub.RepoConfig{Rules: hub.Rules{Approvals: 1}})
	w.pr.ArmAutoMerge("author", hub.Squash)
	w.pr.Review("stranger", hub.Approve, "", "")
	want(t, "a stranger's approval", w.pr.View().State, hub.Open)
	w.pr.Review("acme", hub.Approve, "", "")
	want(t, "auto-merge", w.pr.View().State, hub.StateMerged)

	w = newWorld(t, hub.Options{}, hub.RepoConfig{})
	want(t, "stack merge", w.repo.Open(hub.PRConfig{StackOn: w.pr, Files: hub.Files{"b": "b"}}).Merge("author", hub.Squash), nil)
	want(t, "files of both", len(w.repo.Files("main")), 3)
}

func TestRealGitPushToAFork(t *testing.T) {
	w := newWorld(t, hub.Options{Dir: t.TempDir()}, hub.RepoConfig{CI: []hub.Job{{Name: "test"}}})
	fork, dir := w.repo.Fork("stranger"), t.TempDir()
	pr := w.repo.Open(hub.PRConfig{From: fork, Files: hub.Files{"a": "a\n"}})
	git := func(args ...string) string {
		out, err := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=colleague", "-c", "user.email=c@example.com"}, args...)...).CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %s", args, out)
		}
		return strings.TrimSpace(string(out))
	}
	git("clone", "-b", pr.Branch(), fork.CloneURL(), ".")
	want(t, "write", os.WriteFile(filepath.Join(dir, "a"), []byte("b\n"), 0o600), nil)
	git("commit", "-am", "Change")
	old := pr.Head()
	git("push")
	want(t, "head", pr.Head(), git("rev-parse", "HEAD"))
	want(t, "CI runs", len(pr.Events(hub.CheckFinished)), 2)
	want(t, "stale push", errors.Is(fork.Push("stranger", pr.Branch(), old, old), hub.ErrStale), true)
	want(t, "merge", pr.Merge("author", hub.Squash), nil)
	want(t, "delete", fork.ForcePush("stranger", pr.Branch(), ""), nil)
	want(t, "kept head", git("ls-remote", w.repo.CloneURL(), "refs/pull/2/head")[:40], pr.Head())
	want(t, "merged text", w.repo.Files("main")["a"], "b\n")
}

func TestFlakyJobAndItsLog(t *testing.T) {
	w := newWorld(t, hub.Options{}, hub.RepoConfig{CI: []hub.Job{{Name: "test", Queued: time.Minute, FlakyOnce: true}}})
	const commit = "PR.commits.nodes.0.commit."
	want(t, "no jobs yet", w.snapshot().at(commit+"checkSuites.nodes.0.status"), "QUEUED")
	w.clock.Advance(time.Minute)
	got := w.snapshot()
	link := w.call("GET", shop+"/actions/jobs/"+got.at(commit+"statusCheckRollup.contexts.nodes.0.databaseId")+"/logs", nil).header.Get("Location")
	want(t, "rerun", w.call("POST", shop+"/actions/runs/"+got.at(commit+"checkSuites.nodes.0.workflowRun.databaseId")+"/rerun-failed-jobs", nil).status, 201)
	want(t, "after the rerun", w.pr.View().MergeState, "CLEAN")
	want(t, "link with a token", w.call("GET", link, nil).status, 400)
	w.token = ""
	want(t, "log", strings.Contains(w.call("GET", link, nil).body, "timeout"), true)
}

func TestRESTKeepsTheContract(t *testing.T) {
	w := newWorld(t, hub.Options{}, hub.RepoConfig{
		Rules: hub.Rules{Checks: []string{"test"}, Approvals: 1, MergeQueue: true}, Bots: []hub.Bot{{Voice: hub.Copilot, OnPush: true}},
	})
	w.pr.Comment("author", "Hello.")
	w.pr.ArmAutoMerge("author", hub.Squash)
	for _, path := range []string{
		"/user", "/user/repos", "/orgs/acme/repos", shop, shop + "/pulls", shop + "/issues/1/comments", shop + "/rules/branches/main",
		shop + "/collaborators/stranger/permission", shop + "/contents/src/cart.go?ref=fix/cart", shop + "/contents/src?ref=fix/cart",
	} {
		want(t, path, w.call("GET", path, nil).status, 200)
	}
	want(t, "new repository", w.call("POST", "/user/repos", object{"name": "fresh", "auto_init": true}).status, 201)
	w.repo.Commit("author", "next", "Next", nil)
	for _, status := range []int{201, 422} {
		want(t, "new pull request", w.call("POST", shop+"/pulls", object{"head": "next", "base": "main", "title": "Next"}).status, status)
	}
	for login, status := range map[string]int{"Copilot": 201, "copilot-pull-request-reviewer": 422} {
		want(t, login, w.call("POST", shop+"/pulls/1/requested_reviewers", object{"reviewers": []string{login}}).status, status)
	}
	want(t, "summons", len(w.pr.Events(hub.Summoned)), 0)

	key, _ := rsa.GenerateKey(rand.Reader, 1024)
	id := w.hub.Install(hub.App{ID: 7, Slug: "helper", Key: &key.PublicKey}, "acme")
	want(t, "without a JWT", w.call("GET", shop+"/installation", nil).status, 401)
	w.token, _ = jwt.NewWithClaims(jwt.SigningMethodRS256, jwt.MapClaims{"iss": "7", "exp": w.clock.Now().Unix() + 300}).SignedString(key)
	want(t, "installation", w.call("GET", shop+"/installation", nil).at("id"), fmt.Sprint(id))
	w.token = w.call("POST", fmt.Sprintf("/app/installations/%d/access_tokens", id), nil).at("token")
	want(t, "installed in", w.call("GET", "/installation/repositories", nil).at("total_count"), "1")
	w.clock.Advance(time.Hour)
	want(t, "expired", w.call("GET", shop, nil).status, 401)
}

func BenchmarkSnapshot(b *testing.B) {
	w := newWorld(b, hub.Options{}, hub.RepoConfig{})
	w.pr.Review("author", hub.Comment, "", "", make([]hub.Finding, 20)...)
	for range 5000 {
		w.repo.Open(hub.PRConfig{})
	}
	w.transport = w.hub
	for b.Loop() {
		w.snapshot()
	}
}

func TestOAuthAndBranchDeletionOverHTTP(t *testing.T) {
	w := newWorld(t, hub.Options{}, hub.RepoConfig{})
	w.hub.SetOAuthClient("inbox", "secret")
	w.hub.SignIn("author")
	server := httptest.NewServer(contract.Handler(t, w.hub))
	defer server.Close()
	flow := oauth2.Config{ClientID: "inbox", ClientSecret: "secret", RedirectURL: server.URL + "/back", Endpoint: oauth2.Endpoint{
		AuthURL: "/login/oauth/authorize", TokenURL: server.URL + "/login/oauth/access_token",
	}}
	back, _ := url.Parse(w.call("GET", flow.AuthCodeURL("state"), nil).header.Get("Location"))
	token, err := flow.Exchange(t.Context(), back.Query().Get("code"))
	if err != nil {
		t.Fatal(err)
	}
	_, err = flow.Exchange(t.Context(), back.Query().Get("code"))
	want(t, "a code works once", err != nil, true)
	w.token = token.AccessToken
	want(t, "signed in as", w.call("GET", "/user", nil).at("login"), "author")

	const remove = `mutation($r: ID!, $was: GitObjectID!) { updateRefs(input: {repositoryId: $r, refUpdates: [
		{name: "refs/heads/fix/cart", beforeOid: $was, afterOid: "0000000000000000000000000000000000000000"}]}) { clientMutationId } }`
	id, head := w.snapshot().at("data.repository.id"), w.pr.Head()
	w.graph(remove, object{"r": id, "was": w.repo.Tip("main")})
	want(t, "a branch that has moved", w.repo.Tip("fix/cart"), head)
	w.graph(remove, object{"r": id, "was": head})
	want(t, "without its branch", w.pr.View().State, hub.StateClosed)
}

func TestConcurrentClientsLoseNothing(t *testing.T) {
	w := newWorld(t, hub.Options{}, hub.RepoConfig{Bots: everyBot()})
	var clients sync.WaitGroup
	for range 8 {
		clients.Go(func() {
			w.summonAll()
			w.pr.Commit("author", "More", nil)
			w.clock.Advance(time.Minute)
			w.snapshot()
		})
	}
	clients.Wait()
	want(t, "reviews", len(w.pr.Events(hub.ReviewFinished)), 40)
}
