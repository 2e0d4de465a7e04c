package github_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/fake/contract"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/review"
)

var queued = hub.RepoConfig{Rules: hub.Rules{MergeQueue: true, QueueDelay: time.Hour}}

func TestClassicProtectionAndRulesetsReadAlike(t *testing.T) {
	want := review.Rules{
		DefaultBranch: "main", Methods: []review.MergeMethod{review.Squash, review.Rebase}, DeletesBranch: true,
		RequiredChecks: []string{"lint", "test"}, ThreadResolution: true, MergeQueue: true,
		AutoReviews: map[review.Summons]review.AutoReview{{Request: "copilot-pull-request-reviewer[bot]"}: {OnOpen: true, OnPush: true}},
	}
	for _, classic := range []bool{true, false} {
		w := newWorld(t, hub.RepoConfig{
			Methods: []hub.Method{hub.Rebase, hub.Squash}, DeleteOnMerge: true, Bots: []hub.Bot{{Voice: hub.Copilot, OnPush: true}},
			Rules: hub.Rules{Classic: classic, Checks: []string{"test", "lint"}, ThreadResolution: true, MergeQueue: true},
		})
		w.wire = contract.Transport(t, w.hub)
		for _, login := range []string{"author", "acme"} {
			w.client = w.as(login)
			w.equal("the snapshot's rules", w.snapshot().Rules, want)
			w.equal("the branch's rules", must(w.client.Rules(w.Context(), shop, "main")), want)
		}
	}
}

func TestRulesNarrowTheMergeMethods(t *testing.T) {
	for rules, want := range map[string][]review.MergeMethod{
		`[{"type":"required_linear_history"},{"type":"unheard_of","parameters":{"x":1}}]`:     {review.Squash, review.Rebase},
		`[{"type":"pull_request","parameters":{"allowed_merge_methods":["merge","rebase"]}}]`: {review.MergeCommit, review.Rebase},
	} {
		w := newWorld(t, hub.RepoConfig{})
		w.answer("/rules/", http.StatusOK, nil, rules)
		w.equal(rules, w.snapshot().Rules.Methods, want)
	}
	w := newWorld(t, hub.RepoConfig{Rules: hub.Rules{Classic: true}})
	w.rewrite(strings.NewReplacer(`"requiresLinearHistory":false`, `"requiresLinearHistory":true`).Replace)
	w.equal("classic linear history", w.snapshot().Rules.Methods, []review.MergeMethod{review.Squash, review.Rebase})
}

func TestRulesThatTheViewerMayNotSeeAreNoGap(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{Rules: hub.Rules{Classic: true, Checks: []string{"test"}}})
	w.faultOn(anything, always, hub.Fault{FailField: "branchProtectionRule"})
	w.rewrite(strings.NewReplacer(`"errors":[{`, `"errors":[{"type":"FORBIDDEN",`).Replace)
	w.answer("/rules/", http.StatusForbidden, nil, `{"message":"Upgrade to GitHub Pro to enable this feature."}`)
	w.equal("in a snapshot", w.snapshot().Rules.RequiredChecks, []string{"test"})
	w.equal("for the branch", must(w.client.Rules(w.Context(), shop, "main")).RequiredChecks, []string{"test"})
}

func TestMergeStates(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{UnknownFor: time.Minute, Rules: hub.Rules{UpToDate: true, Checks: []string{"test"}}})
	state := func(want review.MergeState) { t.Helper(); w.equal("state", w.snapshot().PR.MergeState, want) }
	state(review.MergeUnknown)
	w.clock.Advance(time.Minute)
	state(review.MergeBlocked)
	w.pr.SetCheck("", hub.Check{Name: "test", Result: hub.Success})
	state(review.MergeClean)
	w.pr.SetCheck("", hub.Check{Name: "optional", Result: hub.Failure})
	state(review.MergeUnstable)
	w.repo.Commit("colleague", "main", "Move on", hub.Files{"a": "b"})
	state(review.MergeUnknown)
	w.clock.Advance(time.Minute)
	state(review.MergeBehind)
	w.refused(w.client.Merge(w.Context(), w.snapshot().PR, review.Squash), "rules still need")
	w.repo.Commit("colleague", "main", "Clash", hub.Files{"cart.go": "other\n"})
	w.clock.Advance(time.Minute)
	state(review.MergeDirty)
}

func TestMergeUsesTheMethodAndOnlyTheHeadThatWasRead(t *testing.T) {
	for _, method := range []review.MergeMethod{review.Squash, review.MergeCommit, review.Rebase} {
		w := newWorld(t, hub.RepoConfig{Methods: []hub.Method{hub.Method(method)}})
		stale := w.snapshot().PR
		head := w.pr.Commit("colleague", "More", hub.Files{"a": "b"})
		w.equal("a moved head", errors.Is(w.client.Merge(w.Context(), stale, method), review.ErrHeadMoved), true)
		w.unsure("no head", w.client.Merge(w.Context(), review.PullRequest{Ref: first}, method))
		w.ok(w.client.Merge(w.Context(), w.snapshot().PR, method))
		merges := w.pr.Events(hub.Merged)
		w.equal("merged", []any{len(merges), merges[0].SHA, merges[0].Body}, []any{1, head, string(method)})
	}
}

func TestLosingARaceForTheBaseIsNoRefusal(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.answer("/merge", http.StatusMethodNotAllowed, nil, `{"message":"Base branch was modified. Review and try the merge again."}`)
	w.unsure("merge", w.client.Merge(w.Context(), w.snapshot().PR, review.Squash))
}

func TestOnlyASnapshotProvesAMerge(t *testing.T) {
	direct, queue := newWorld(t, hub.RepoConfig{}), newWorld(t, queued)
	direct.faultOn(anything, always, hub.Fault{PretendMerge: true})
	queue.faultOn(anything, always, hub.Fault{PretendMerge: true})
	direct.ok(direct.client.Merge(t.Context(), direct.snapshot().PR, review.Squash))
	queue.ok(queue.client.Enqueue(t.Context(), queue.snapshot().PR))
	for _, w := range []*world{direct, queue} {
		w.clock.Advance(2 * time.Hour)
		pr := w.snapshot().PR
		w.equal("afterwards", []any{pr.State, pr.InQueue, pr.MergeCommit}, []any{review.PROpen, false, review.SHA("")})
	}
}

func TestTheQueueMergesLaterAndIsJoinedOnce(t *testing.T) {
	w := newWorld(t, queued)
	pr := w.snapshot().PR
	w.refused(w.client.Merge(w.Context(), pr, review.Squash), "rules still need")
	w.faultOn(operation("Enqueue"), 1, hub.Fault{LoseReply: true})
	w.ok(w.client.Enqueue(w.Context(), pr))
	w.ok(w.client.Enqueue(w.Context(), pr))
	w.equal("queued", []any{len(w.pr.Events(hub.Enqueued)), w.snapshot().PR.State}, []any{1, review.PROpen})
	w.clock.Advance(time.Hour)
	w.equal("an hour later", w.snapshot().PR.State, review.PRMerged)
}

func TestDisarming(t *testing.T) {
	config := queued
	config.Rules.Checks = []string{"test"}
	w := newWorld(t, config)
	disarmed := func(what string, pr review.PullRequest) {
		t.Helper()
		w.ok(w.client.DisarmAutoMerge(w.Context(), pr))
		w.equal(what, []bool{w.pr.View().AutoMerge, w.pr.View().InQueue}, []bool{false, false})
	}
	w.pr.ArmAutoMerge("colleague", hub.Squash)
	armed := w.snapshot().PR
	w.refused(w.as("stranger").DisarmAutoMerge(w.Context(), armed), "use a token")
	disarmed("armed", armed)
	disarmed("off already", armed)

	w.pr.ArmAutoMerge("colleague", hub.Squash)
	w.pr.SetCheck("", hub.Check{Name: "test", Result: hub.Success})
	w.equal("auto-merge joined the queue", w.pr.View().InQueue, true)
	disarmed("queued since it was read", armed)

	w.ok(w.client.Enqueue(w.Context(), armed))
	pr := w.snapshot().PR
	w.faultOn(operation("Dequeue"), 1, hub.Fault{Status: http.StatusBadGateway})
	w.unsure("a failed dequeue", w.client.DisarmAutoMerge(w.Context(), pr))
	disarmed("only queued", pr)
}

func TestABranchThatMovedIsKept(t *testing.T) {
	for _, before := range []string{"Branch", "DeleteBranch"} {
		w := newWorld(t, hub.RepoConfig{})
		pr, tip := w.snapshot().PR, ""
		w.ok(w.client.Merge(w.Context(), pr, review.Squash))
		w.hub.SetFaults(func(r hub.Request) hub.Fault {
			if r.Operation == before && tip == "" {
				tip = w.pr.Commit("colleague", "More", hub.Files{"a": "b"})
			}
			return hub.Fault{}
		})
		w.equal("a push before "+before, errors.Is(w.client.DeleteBranch(w.Context(), pr), review.ErrHeadMoved), true)
		w.equal("the branch", w.repo.Tip("fix/cart"), tip)
	}
}

func TestADeletedBranchIsDoneAndADefaultOneIsKept(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{DeleteOnMerge: true})
	pr := w.snapshot().PR
	w.ok(w.client.Merge(w.Context(), pr, review.Squash))
	w.ok(w.client.DeleteBranch(w.Context(), pr))

	fork := w.repo.Fork("author")
	ref := review.Ref{Repo: shop, Number: w.repo.Open(hub.PRConfig{From: fork, Branch: "main", Files: hub.Files{"a": "b"}}).Number()}
	pr = must(w.client.Snapshot(w.Context(), ref)).PR
	w.equal("a default branch is long-lived", errors.Is(w.client.DeleteBranch(w.Context(), pr), review.ErrLongLived), true)
	w.equal("the fork's default branch", fork.Tip("main"), string(pr.Head))
}
