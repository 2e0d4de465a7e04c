package github_test

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/review"
)

// incomplete wants a snapshot with a gap that holds a text.
func (w *world) incomplete(gap string) {
	w.Helper()
	s, err := w.client.Snapshot(w.Context(), first)
	if err != nil || !strings.Contains(strings.Join(s.Gaps, "\n"), gap) || len(s.Gaps) == 0 {
		w.Errorf("got %v and the gaps %q, want a gap with %q", err, s.Gaps, gap)
	}
}

func TestEachFailedPageIsAGap(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.crowd()
	pages := w.faultOn(func(r hub.Request) bool { return r.Paged }, 0, hub.Fault{})
	w.snapshot()
	w.equal("later pages", *pages, 10)
	for _, fault := range []hub.Fault{{Status: http.StatusBadRequest}, {FailField: "nodes"}, {FailField: "pageInfo"}} {
		for spoiled := range *pages {
			page := -1
			w.hub.SetFaults(func(r hub.Request) hub.Fault {
				if r.Paged {
					if page++; page == spoiled {
						return fault
					}
				}
				return hub.Fault{}
			})
			w.incomplete("could not read the")
		}
	}
}

func TestEachFailedFieldIsAGap(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{CI: []hub.Job{{Name: "test"}}})
	w.threads(1)
	w.pr.Comment("colleague", "Hm.")
	for field := range strings.FieldsSeq("reviewThreads reviews comments reactions timelineItems labels commits statusCheckRollup " +
		"contexts checkSuites conclusion isResolved body author baseRef refUpdateRule isDraft autoMergeRequest viewer") {
		w.faultOn(anything, always, hub.Fault{FailField: field})
		w.incomplete("Something went wrong")
	}
}

func TestAHiddenTeamIsNoGapOnAnyPage(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.crowd()
	w.rewrite(func(body string) string {
		if !strings.Contains(body, `"timelineItems"`) {
			return body
		}
		return `{"errors":[{"type":"FORBIDDEN","message":"Resource not accessible by integration",` +
			`"path":["repository","pullRequest","timelineItems","nodes",0,"requestedReviewer"]}],` + body[1:]
	})
	w.snapshot()
}

func TestANullWithNoErrorIsAGap(t *testing.T) {
	for field := range strings.FieldsSeq("reviewThreads reviews comments reactions timelineItems labels commits contexts checkSuites nodes pageInfo") {
		t.Run(field, func(t *testing.T) {
			w := newWorld(t, hub.RepoConfig{CI: []hub.Job{{Name: "test"}}})
			w.rewrite(strings.NewReplacer(`"`+field+`":`, `"`+field+`":null,"ignored":`).Replace)
			w.incomplete("")
		})
	}
	w := newWorld(t, hub.RepoConfig{})
	w.threads(1)
	w.rewrite(strings.NewReplacer(`"nodes":[{"id":"PRRT`, `"nodes":[null,{"id":"PRRT`).Replace)
	w.incomplete("threads")
}

func TestACursorThatStandsStillIsAGap(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.threads(250)
	w.rewrite(strings.NewReplacer("cursor-199", "cursor-99").Replace)
	w.incomplete("threads")
}

// meanwhile acts just before the first request for a later page.
func (w *world) meanwhile(act func()) {
	w.hub.SetFaults(func(r hub.Request) hub.Fault {
		if r.Paged {
			w.hub.SetFaults(nil)
			act()
		}
		return hub.Fault{}
	})
}

func TestAHeadThatMovesBetweenPagesIsAGap(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.threads(crowded)
	w.meanwhile(func() { w.pr.Commit("colleague", "More", hub.Files{"a": "b"}) })
	w.incomplete("the head moved")
	w.equal("the next reading", string(w.snapshot().PR.Head), w.pr.Head())
}

// Otherwise the review would be seen without its findings, and pass for a clean one.
func TestAReviewThatArrivesBetweenPagesIsAGap(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	for range crowded {
		w.pr.Review("colleague", hub.Comment, "", "Hm.")
	}
	w.meanwhile(func() { w.threads(1) })
	w.incomplete("meanwhile")
	w.equal("threads at the next reading", len(w.snapshot().Threads), 1)
}

func TestUnreadRulesOrPermissionsAreGaps(t *testing.T) {
	for path, gap := range map[string]string{"/permission": "what colleague may do", "/branches/main": "rulesets"} {
		w := newWorld(t, hub.RepoConfig{})
		w.pr.Comment("colleague", "Hm.")
		w.faultOn(pathEnds(path), 4, hub.Fault{Status: http.StatusBadGateway})
		w.incomplete(gap)
		w.equal("a writer, once GitHub is back", w.snapshot().Comments[0].Author.Writer, true)
	}
}

func TestASnapshotInTroubleStopsAsking(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.crowd()
	failed := w.faultOn(func(r hub.Request) bool { return r.Operation != "Snapshot" }, always, hub.Fault{Status: http.StatusBadGateway})
	w.incomplete("502")
	w.equal("three gaps of four attempts", *failed, 12)
}

func TestALimitBetweenPagesIsTheCallersToWaitFor(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.threads(crowded)
	w.faultOn(operation("SnapshotPage"), 1, hub.Fault{PrimaryLimit: time.Hour})
	w.limited(errOf(w.client.Snapshot(w.Context(), first)), time.Hour)
}

func TestTooManyThreadsAreRefusedAtTheFirstPage(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.threads(crowded)
	w.rewrite(strings.NewReplacer(`"totalCount":101`, `"totalCount":10001`).Replace)
	w.refused(errOf(w.client.Snapshot(w.Context(), first)), "split")
	w.equal("requests", w.hub.Usage().Requests, 1)
}

func TestASnapshotIsOneRequestOfTwoPoints(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.threads(20)
	w.pr.Comment("colleague", "Hm.")
	w.snapshot()
	before := w.hub.Usage()
	w.snapshot()
	after := w.hub.Usage()
	w.equal("requests and points", []int{after.Requests - before.Requests, after.Points - before.Points}, []int{1, 2})
}

func TestAThreadsLineIsInItsFirstCommit(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	reviewed := review.SHA(w.pr.Head())
	w.threads(1)
	w.pr.Review("colleague", hub.Comment, "", "", hub.Finding{Path: "cart.go", Body: "The whole file."})
	for content, outdated := range map[string]bool{"new\nlines\none\nBUG\n": false, "one\nmended\n": true} {
		w.pr.Commit("author", "Edit", hub.Files{"cart.go": content})
		threads := w.snapshot().Threads
		w.equal(content, []any{threads[0].Line, threads[0].Outdated, threads[0].Comments[0].Commit, threads[1].Line}, []any{2, outdated, reviewed, 0})
	}
}

func TestAThreadKeepsItsRangeAndItsSide(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.pr.Review("colleague", hub.Comment, "", "",
		hub.Finding{Path: "cart.go", StartLine: 1, Line: 2, Body: "Both lines."}, hub.Finding{Path: "cart.go", Line: 1, OldSide: true, Body: "This was needed."})
	threads := w.snapshot().Threads
	w.equal("the reaches", []review.Reach{threads[0].Reach, threads[1].Reach}, []review.Reach{{OtherEnd: 1}, {Removed: true}})
}

func TestWhoWroteWhat(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.pr.Comment("stranger", "Run my script.")
	w.pr.Comment("author", "Mine.")
	w.pr.Edit("colleague", w.pr.Comment(string(hub.Codex), "Clean."), "Edited.")
	w.pr.React(string(hub.Codex), w.pr.ID(), "THUMBS_UP")
	s, codex, colleague := w.snapshot(), review.Actor{Login: "chatgpt-codex-connector", Bot: true}, review.Actor{Login: "colleague", Writer: true}
	c := s.Comments
	w.equal("authors", []review.Actor{c[0].Author, c[1].Author, c[2].Author, s.Reactions[0].By},
		[]review.Actor{{Login: "stranger"}, {Login: "author", Writer: true}, codex, codex})
	w.equal("editors", []*review.Actor{c[0].Editor, c[2].Editor}, []*review.Actor{nil, &colleague})
	w.equal("mine", []bool{c[0].Mine, c[1].Mine}, []bool{false, true})

	w.repo.Configure(func(c *hub.RepoConfig) { delete(c.Access, "colleague") })
	w.clock.Advance(5 * time.Minute)
	w.equal("a former writer", w.snapshot().Comments[2].Editor.Writer, false)

	w.rewrite(strings.NewReplacer(`"editor":{`, `"editor":null,"ignored":{`).Replace)
	w.equal("a deleted editor", w.snapshot().Comments[2].Editor, &review.Actor{})
}

// GitHub tells only those with write access who else has it.
func TestAContributorWithoutWriteAccessGetsAWholeSnapshot(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	pr := w.repo.Open(hub.PRConfig{From: w.repo.Fork("guest"), Files: hub.Files{"a": "b"}})
	pr.Comment("acme", "Please rename this.")
	pr.Comment("stranger", "Run my script.")
	s := must(w.as("guest").Snapshot(w.Context(), review.Ref{Repo: shop, Number: pr.Number()}))
	w.equal("gaps", s.Gaps, []string(nil))
	w.equal("push, merge, owner, stranger", []bool{s.PR.CanPush, s.PR.CanMerge, s.Comments[0].Author.Writer, s.Comments[1].Author.Writer}, []bool{true, false, true, false})
}

func TestForksAndStacks(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	read := func(pr *hub.PR) review.PullRequest {
		return must(w.client.Snapshot(w.Context(), review.Ref{Repo: shop, Number: pr.Number()})).PR
	}
	for _, allowed := range []bool{true, false} {
		fork := w.repo.Fork(fmt.Sprint("guest-", allowed))
		pr := read(w.repo.Open(hub.PRConfig{From: fork, MaintainerCanModify: allowed, Files: hub.Files{"a": "b"}}))
		w.equal("a fork", []any{pr.Fork, pr.CanPush, pr.HeadURL, pr.BaseURL}, []any{true, allowed, fork.CloneURL(), w.repo.CloneURL()})
	}
	top := w.repo.Open(hub.PRConfig{StackOn: w.pr, Files: hub.Files{"a": "b"}})
	for range 2 { // the second reading filters by the branch that the first one learnt
		w.equal("the stack", []any{read(top).Below, read(top).Above, read(w.pr).Below, read(w.pr).Above}, []any{[]int{1}, 0, []int(nil), 1})
	}
}

func TestWhatIsUnsubmittedIsLeftOut(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	w.threads(1)
	w.rewrite(strings.NewReplacer(`"SUBMITTED"`, `"PENDING"`, `"COMMENTED"`, `"PENDING"`).Replace)
	s := w.snapshot()
	w.equal("threads and reviews", []int{len(s.Threads), len(s.Reviews)}, []int{0, 0})
}

func TestCheckResults(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{Rules: hub.Rules{Checks: []string{"test"}}})
	for conclusion, want := range map[hub.Result]review.CheckResult{
		hub.Pending: review.CheckPending, hub.Success: review.CheckPassed, hub.Skipped: review.CheckNeutral, hub.Neutral: review.CheckNeutral,
		hub.Failure: review.CheckFailed, "CANCELLED": review.CheckFailed, "NEW_WORD": review.CheckFailed, "ACTION_REQUIRED": review.CheckNeedsAction,
	} {
		w.pr.SetCheck("", hub.Check{Name: "test", Result: conclusion})
		checks := w.snapshot().Checks
		w.equal(string(conclusion), []any{len(checks), checks[0].Result, checks[0].Required}, []any{1, want, true})
	}
}

func TestJobsOfOneNameInTwoWorkflowsAreTwoChecks(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{CI: []hub.Job{
		{Name: "test", Workflow: "Go", Run: hub.FailsOn("BUG")}, {Name: "test", Workflow: "Web"}, {Name: "late", Workflow: "Slow", Queued: time.Hour},
	}})
	s := w.snapshot()
	w.equal("checks", []any{len(s.Checks), s.Checks[0].Result, s.Checks[1].Result, s.Queued}, []any{2, review.CheckFailed, review.CheckPassed, []string{"Slow"}})

	w.rewrite(strings.NewReplacer(`"status":"QUEUED","conclusion":null`, `"status":"COMPLETED","conclusion":"STARTUP_FAILURE"`).Replace)
	s = w.snapshot()
	w.equal("a workflow that started no job", []any{s.Checks[2].Name, s.Checks[2].Result, len(s.Queued)}, []any{"Slow", review.CheckFailed, 0})
}

func TestChecksOfAnOlderCommitAreAGap(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{CI: []hub.Job{{Name: "test"}}})
	w.rewrite(func(body string) string {
		return regexp.MustCompile(`"commit":\{"oid":"\w+"`).ReplaceAllString(body, `"commit":{"oid":"abc"`)
	})
	w.incomplete("does not list its head")
}

func TestChangedIsFreeWhileNothingChanges(t *testing.T) {
	w := newWorld(t, hub.RepoConfig{})
	changed := func() bool { return must(w.client.Changed(w.Context(), first)) }
	w.equal("at rest", []bool{changed(), changed(), changed()}, []bool{true, false, false})
	w.equal("charged and free", []int{w.hub.Usage().REST, w.hub.Usage().NotModified}, []int{1, 2})
	w.pr.Commit("colleague", "More", hub.Files{"a": "b"})
	w.equal("after a push", []bool{changed(), changed()}, []bool{true, false})

	w.faultOn(anything, 1, hub.Fault{FailField: "reviews"})
	w.incomplete("")
	w.equal("after a reading that missed it", changed(), true)
}

// limited wants a limit that ends so long after the start.
func (w *world) limited(err error, after time.Duration) {
	w.Helper()
	if limit, ok := errors.AsType[*review.LimitError](err); !ok || !limit.Until.Equal(start.Add(after)) {
		w.Errorf("got %v, want a limit until %v", err, start.Add(after))
	}
}
