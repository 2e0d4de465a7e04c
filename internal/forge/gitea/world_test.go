package gitea_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/forge/forgetest"
	"github.com/buddhi/buddhi/internal/forge/gitea"
	"github.com/buddhi/buddhi/internal/forge/gitea/giteatest"
	"github.com/buddhi/buddhi/internal/review"
)

func TestMain(m *testing.M) { defer giteatest.Stop(); m.Run() }

func TestConformance(t *testing.T) {
	forgetest.Run(t, func(t *testing.T) forgetest.World { return newWorld(t) })
}

type body = giteatest.Body

// world is a repository on the real server, with an account for each role.
type world struct {
	t      *testing.T
	server *giteatest.Server
	repo   *giteatest.Repo
	people map[forgetest.Role]*giteatest.Account
	clock  *clock.Virtual
	// wire carries the requests of every client. A test may wrap it.
	wire http.RoundTripper
	// gitAsked counts the questions about conflicts.
	gitAsked int
}

func newWorld(t *testing.T) *world {
	w := &world{t: t, server: giteatest.Start(t), clock: clock.NewVirtual(time.Now()), wire: http.DefaultTransport}
	w.repo = w.server.Account(t, "acme", "all").NewRepo("shop")
	w.people = map[forgetest.Role]*giteatest.Account{
		forgetest.Viewer: w.repo.Member("viewer", "write"), forgetest.Colleague: w.repo.Member("colleague", "write"), forgetest.Stranger: w.repo.Member("stranger", "read"),
	}
	return w
}

func (w *world) as(a *giteatest.Account) *gitea.Client {
	return w.connect(gitea.Options{Token: a.Token})
}

func (w *world) connect(o gitea.Options) *gitea.Client {
	o.URL, o.Clock, o.Conflicts = w.server.URL, w.clock, w.conflicts
	o.Transport = transport(func(r *http.Request) (*http.Response, error) { return w.wire.RoundTrip(r) })
	return must(gitea.New(o))
}

// conflicts stands for git. Every head here adds cart.go, so a base that has it too is a conflict.
func (w *world) conflicts(_ context.Context, pr review.PullRequest) (bool, error) {
	w.gitAsked++
	return w.repo.Admin.Try("GET", w.repo.Path+"/contents/cart.go?ref="+string(pr.Base), nil, nil) == nil, nil
}

func (w *world) Forge() forge.Forge {
	return w.as(w.people[forgetest.Viewer].WithScopes("write:repository", "write:issue", "write:user"))
}

func (w *world) Repo() review.Repo                { return w.repo.Repo }
func (w *world) Login(role forgetest.Role) string { return w.people[role].Login }

func (w *world) Commit(branch, path, text string) review.SHA {
	colleague := w.people[forgetest.Colleague]
	if colleague.Try("GET", w.repo.Path+"/branches/"+branch, nil, nil) != nil {
		colleague.Branch(w.repo, branch, "main")
	}
	return colleague.Commit(w.repo, branch, giteatest.Files{path: text})
}

func (w *world) Comment(by forgetest.Role, pr review.Ref, text string) {
	w.people[by].Comment(w.repo.PR(pr.Number), text)
}

func (w *world) Review(by forgetest.Role, pr review.Ref, state review.ReviewState, commit review.SHA, text string, remarks ...review.Remark) {
	events := map[review.ReviewState]string{review.ReviewCommented: "COMMENT", review.ReviewApproved: "APPROVED", review.ReviewChanges: "REQUEST_CHANGES"}
	w.people[by].Review(w.repo.PR(pr.Number), events[state], commit, text, remarks...)
}

func (w *world) Check(_ review.Ref, commit review.SHA, name string, result review.CheckResult) {
	states := map[review.CheckResult]string{review.CheckPassed: "success", review.CheckFailed: "failure"}
	w.people[forgetest.Colleague].Status(w.repo, commit, name, states[result])
}

func (w *world) ArmAutoMerge(pr review.Ref) {
	giteatest.Until(w.t, "auto-merge to be armed", func() bool {
		return w.people[forgetest.Viewer].Try("POST", w.repo.PR(pr.Number).Path+"/merge", body{"Do": "squash", "merge_when_checks_succeed": true}, nil) == nil
	})
}

func (w *world) Require(r forgetest.Rules) {
	w.protect("main", body{
		"enable_status_check": len(r.Checks) > 0, "status_check_contexts": r.Checks, "required_approvals": r.Approvals, "block_on_outdated_branch": r.UpToDate,
	})
}

func (w *world) OpenIssue(by forgetest.Role, title string) {
	w.people[by].Call("POST", w.repo.Path+"/issues", body{"title": title}, nil)
}

func (w *world) CloseIssue(number int) {
	w.repo.Admin.Call("PATCH", fmt.Sprint(w.repo.Path, "/issues/", number), body{"state": "closed"}, nil)
}

func (w *world) TurnIssuesOff() {
	w.repo.Admin.Call("PATCH", w.repo.Path, body{"has_issues": false}, nil)
}

func (w *world) protect(branch string, rule body) {
	rule["rule_name"] = branch
	w.repo.Admin.Call("POST", w.repo.Path+"/branch_protections", rule, nil)
}

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func reply(r *http.Request, status int, header http.Header, text string) (*http.Response, error) {
	return &http.Response{StatusCode: status, Header: header, Request: r, Body: io.NopCloser(strings.NewReader(text))}, nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
