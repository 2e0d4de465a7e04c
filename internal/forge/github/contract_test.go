package github_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/fake/contract"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/forge/github"
	"github.com/buddhi/buddhi/internal/review"
)

func TestEveryRequestKeepsGitHubsContract(t *testing.T) {
	tour := []struct {
		name   string
		config hub.RepoConfig
		visit  func(*world)
	}{
		{"long lists", hub.RepoConfig{}, readLongLists},
		{"many pull requests", hub.RepoConfig{}, listManyPRs},
		{"the viewer's pull requests", hub.RepoConfig{}, listOwnPRs},
		{"repositories", hub.RepoConfig{Files: hub.Files{"a b/c.txt": "text", ".github/workflows/ci.yml": "on: push", ".github/workflows/README": ""}}, visitRepositories},
		{"conversation", hub.RepoConfig{Bots: []hub.Bot{{Voice: hub.Codex}, {Voice: hub.Copilot}}}, converse},
		{"own review", hub.RepoConfig{Files: hub.Files{"long.go": "1\n2\n3\n4\n5\n6\n7\n8\n9\n"}}, postReviews},
		{"CI and a merge", hub.RepoConfig{CI: []hub.Job{{Name: "test", FlakyOnce: true}, {Name: "lint", Status: true}}, Rules: hub.Rules{Checks: []string{"test"}}}, rerunAndMerge},
		{"merge queue", hub.RepoConfig{Rules: hub.Rules{MergeQueue: true, QueueDelay: time.Hour}}, queueAndLeave},
		{"issues", hub.RepoConfig{}, openIssues},
		{"App", hub.RepoConfig{}, actAsAnApp},
	}
	all, visited := newCensus(nil), 0
	for _, stop := range tour {
		t.Run(stop.name, func(t *testing.T) {
			w := newWorld(t, stop.config)
			all.next, w.wire = contract.Transport(t, w.hub), all
			stop.visit(w)
			visited++
		})
	}
	if visited == len(tour) {
		all.check(t)
	}
}

// crowded is one more than a page holds.
const crowded = 101

// crowd gives every connection of the pull request a second page.
func (w *world) crowd() {
	thread, comment := w.threads(crowded)[0], w.pr.Comment("author", "React to this.")
	for i := range crowded {
		name := fmt.Sprint("name-", i)
		w.pr.SetLabel("author", name, true)
		w.pr.React(name, w.pr.ID(), "EYES")
		w.pr.React(name, comment, "EYES")
		w.pr.RequestReview("author", name)
		w.pr.Comment("colleague", name)
		w.pr.Reply("colleague", thread, name) // each is a review, too
		w.pr.SetCheck("", hub.Check{Name: name, App: name, Result: hub.Success})
	}
}

func lengths(s review.Snapshot) map[string]int {
	return map[string]int{
		"labels": len(s.PR.Labels), "reactions": len(s.Reactions), "requests": len(s.Requests), "checks": len(s.Checks),
		"threads": len(s.Threads), "comments": len(s.Comments) - 1, "reviews": len(s.Reviews) - 1,
		"replies": len(s.Threads[0].Comments) - 1, "reactions to a comment": len(s.Comments[0].Reactions),
	}
}

func readLongLists(w *world) {
	w.crowd()
	for list, length := range lengths(w.snapshot()) {
		w.equal(list, length, crowded)
	}
	w.equal("changed", must(w.client.Changed(w.Context(), first)), true)
	w.equal("changed again", must(w.client.Changed(w.Context(), first)), false)
}

func listManyPRs(w *world) {
	ctx := w.Context()
	for i := range crowded {
		w.repo.Open(hub.PRConfig{From: w.repo.Fork(fmt.Sprint("guest-", i)), Branch: "patch", Files: hub.Files{"a": "b"}})
	}
	w.repo.Open(hub.PRConfig{StackOn: w.pr, Labels: []string{"later"}, Files: hub.Files{"a": "b"}}).Comment("colleague", "/buddhi")
	w.equal("stacked on it", w.snapshot().PR.Above, 1)
	w.ok(w.client.SetDescription(ctx, w.snapshot().PR, "Depends on #2"))
	w.equal("awaited", w.snapshot().PR.Awaits[0].State, review.PROpen)

	open := must(w.client.OpenPRs(ctx, shop))
	last := open[len(open)-1]
	w.equal("open", len(open), crowded+2)
	w.equal("the last", []any{last.Ref.Number, last.Labels, last.Comments[0].Body, last.Fork, open[1].Fork}, []any{crowded + 2, []string{"later"}, "/buddhi", false, true})

	for head, number := range map[string]int{"fix/cart": 1, "guest-100:patch": crowded + 1, "patch": 0} {
		link, found, err := w.client.PRForBranch(ctx, shop, head)
		w.equal(head, []any{link.Ref.Number, found, err}, []any{number, number != 0, nil})
	}
	w.repo.Commit("author", "topic", "Start", hub.Files{"c": "d"})
	link := must(w.client.CreatePR(ctx, shop, forge.NewPR{Title: "Topic", Head: "topic", Base: "main", Draft: true}))
	created := w.repo.PR(link.Ref.Number)
	w.equal("created", []any{link.URL, created.View().Title, created.View().Draft}, []any{created.URL(), "Topic", true})

	upper := must(w.client.Snapshot(ctx, last.Ref)).PR
	w.equal("retargeted", []error{w.pr.Merge("author", hub.Squash), w.client.Retarget(ctx, upper, "main")}, []error{nil, nil})
	w.equal("the one that was below", must(w.client.Snapshot(ctx, last.Ref)).PR.Former.Number, 1)
}

func (w *world) addRepos(n int) {
	for i := range n {
		must(w.hub.AddRepo(hub.RepoConfig{Name: fmt.Sprint("acme/part-", i)}))
	}
}

func visitRepositories(w *world) {
	ctx := w.Context()
	w.equal("viewer", must(w.client.Viewer(ctx)), review.Actor{Login: "author"})
	w.equal("repository", must(w.client.Repository(ctx, shop)),
		forge.Repository{Repo: shop, URL: "https://github.example/acme/shop", DefaultBranch: "main", Permission: forge.PermissionWrite})
	w.equal("permission", must(w.client.Permission(ctx, shop, "stranger")), forge.PermissionRead)
	w.equal("methods", must(w.client.Rules(ctx, shop, "fix/cart")).Methods, []review.MergeMethod{review.Squash, review.MergeCommit, review.Rebase})
	for _, file := range [][3]string{{"", "a b/c.txt", "text"}, {"fix/cart", "cart.go", "one\nBUG\n"}, {"main", "cart.go", ""}} {
		content, found, err := w.client.FileAt(ctx, shop, file[0], file[1])
		w.equal(file[1], []any{string(content), found, err}, []any{file[2], file[2] != "", nil})
	}
	w.equal("workflows", must(w.client.Recent(ctx, shop)).Workflows, []forge.Workflow{{Name: "ci.yml", Text: "on: push"}})
	w.addRepos(crowded)
	w.equal("repositories", len(must(w.client.Repositories(ctx, "acme"))), crowded+1)
	w.refused(errOf(w.client.Repositories(ctx, "nobody")), "check the name")
	for _, owner := range []string{"author", "acme"} {
		made := must(w.client.CreateRepo(ctx, review.Repo{Owner: owner, Name: "new"}, true))
		w.equal("made", []any{made.URL, made.Private}, []any{"https://github.example/" + owner + "/new", true})
	}
}

func converse(w *world) {
	ctx, pr, threads := w.Context(), w.snapshot().PR, w.threads(2)
	w.clock.Advance(time.Minute)
	codex := review.Summons{Comment: "@codex review"}
	w.ok(w.client.Summon(ctx, pr, codex))
	w.ok(w.client.Summon(ctx, pr, review.Summons{Request: string(hub.Copilot)}))
	w.equal("summoned", len(w.pr.Events(hub.Summoned)), 2)

	w.ok(w.client.PostComment(ctx, pr, "", "Round 1"))
	comments := w.snapshot().Comments
	w.ok(w.client.PostComment(ctx, pr, comments[len(comments)-1].ID, "Round 2"))
	w.ok(w.client.SetDescription(ctx, pr, "Described"))
	written := w.client.WriteThreads(ctx, pr, []review.ThreadWrite{{Thread: threads[0], Body: "Fixed.", Resolve: true, Fixed: true}, {Thread: threads[1], Resolve: true}})
	w.equal("written", written, []review.ThreadWritten{{Replied: true, Resolved: true}, {Resolved: true}})

	s, resolved := w.snapshot(), w.pr.Events(hub.Resolved)
	summary := s.Comments[len(s.Comments)-1]
	w.equal("summary", []any{len(s.Comments), summary.Body, summary.Mine, s.PR.Body}, []any{len(comments), "Round 2", true, "Described"})
	w.equal("reasons", []string{resolved[0].Body, resolved[1].Body}, []string{"ADDRESSED", "WONT_FIX"})

	recent := must(w.client.Recent(ctx, shop)).PRs[0]
	w.equal("Copilot's messages", len(recent.Messages("copilot-pull-request-reviewer")), 1)
	w.equal("Copilot unasked", recent.Unasked("copilot-pull-request-reviewer", review.Summons{}), false)
	w.equal("Codex unasked", recent.Unasked("chatgpt-codex-connector", codex), true)
}

func postReviews(w *world) {
	w.pr.Commit("author", "Change the first line", hub.Files{"long.go": "one\n2\n3\n4\n5\n6\n7\n8\n9\n"})
	ctx, pr, body := w.Context(), w.snapshot().PR, review.Marked("Reviewed.", "key")
	near, far := review.Remark{Path: "long.go", Line: 4, Text: "Near."}, review.Remark{Path: "long.go", Line: 5, Text: "Far."}
	w.ok(w.client.PostReview(ctx, pr, pr.Head, body, []review.Remark{near}))
	w.ok(w.client.PostReview(ctx, pr, pr.Head, body, []review.Remark{near, far}))

	s := w.snapshot()
	w.equal("counts", []int{len(s.Reviews), len(s.Threads)}, []int{2, 1})
	opener := s.Threads[0].Comments[0]
	w.equal("thread", []any{s.Threads[0].Line, opener.Body, opener.Mine, opener.ReviewID}, []any{4, "Near.", true, s.Reviews[0].ID})
	w.equal("the review with a line outside the diff", s.Reviews[1].Body,
		review.Marked("Reviewed.\n\n**long.go:4**\n\nNear.\n\n**long.go:5**\n\nFar.", "key"))
}

func rerunAndMerge(w *world) {
	ctx, s := w.Context(), w.snapshot()
	if log := must(w.client.CheckLog(ctx, s.PR, s.Checks[0])).Text; !strings.HasPrefix(log, "dial tcp") {
		w.Errorf("the log is %q", log)
	}
	w.ok(w.client.Rerun(ctx, s.PR, s.Checks[0]))
	w.equal("surveyed checks", len(must(w.client.Recent(ctx, shop)).PRs[0].Checks), 2)
	w.ok(w.client.Merge(ctx, s.PR, review.Squash))
	w.faultOn(operation("DeleteBranch"), 1, hub.Fault{LoseReply: true})
	w.ok(w.client.DeleteBranch(ctx, s.PR))
	after := w.snapshot().PR
	w.equal("merged", []any{after.State, string(after.MergeCommit), after.BranchGone}, []any{review.PRMerged, w.repo.Tip("main"), true})
}

func queueAndLeave(w *world) {
	ctx, stale := w.Context(), w.snapshot().PR
	w.pr.Commit("colleague", "More", hub.Files{"a": "b"})
	w.equal("a moved head", errors.Is(w.client.Enqueue(ctx, stale), review.ErrHeadMoved), true)
	w.ok(w.client.Enqueue(ctx, w.snapshot().PR))
	w.pr.ArmAutoMerge("colleague", hub.Squash)
	pr := w.snapshot().PR
	w.equal("armed and queued", []bool{pr.AutoMerge, pr.InQueue}, []bool{true, true})
	w.ok(w.client.DisarmAutoMerge(ctx, pr))
	pr = w.snapshot().PR
	w.equal("afterwards", []any{pr.AutoMerge, pr.InQueue, pr.State}, []any{false, false, review.PROpen})
}

func openIssues(w *world) {
	ctx := w.Context()
	for range crowded {
		w.repo.OpenIssue("author", "Earlier", "")
	}
	made := must(w.client.CreateIssue(ctx, shop, "Totals are wrong", "It rounds down."))
	own := must(w.client.OwnIssues(ctx, shop, start))
	w.equal("own issues", []any{len(own), own[0]}, []any{crowded + 1, made})

	w.client = w.connect(github.Options{App: w.install()})
	made = must(w.client.CreateIssue(ctx, shop, "By an App", ""))
	w.equal("an App's", must(w.client.OwnIssues(ctx, shop, start)), []forge.Issue{made})
	w.repo.Configure(func(config *hub.RepoConfig) { config.NoIssues = true })
	w.refused(errOf(w.client.CreateIssue(ctx, shop, "Another", "")), "turn them on")
}

func actAsAnApp(w *world) {
	ctx := w.Context()
	w.addRepos(crowded)
	options := github.Options{App: w.install()}
	w.equal("repositories", len(must(w.connect(options).Repositories(ctx, "acme"))), crowded+1)
	w.client = w.connect(options)
	w.equal("viewer", must(w.client.Viewer(ctx)), review.Actor{Login: "lander", Bot: true})
	w.equal("permission", must(w.client.Repository(ctx, shop)).Permission, forge.PermissionWrite)
	w.equal("token", strings.HasPrefix(must(w.client.Token(ctx, shop)), "ghs_"), true)
	s := w.snapshot()
	w.equal("rights", []any{s.Viewer, s.PR.CanPush, s.PR.CanMerge}, []any{"lander", true, true})
}
