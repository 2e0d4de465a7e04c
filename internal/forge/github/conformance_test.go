package github_test

import (
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/forge/forgetest"
	"github.com/buddhi/buddhi/internal/review"
)

func TestConformance(t *testing.T) {
	forgetest.Run(t, func(t *testing.T) forgetest.World {
		w := &world{T: t, clock: clock.NewVirtual(start)}
		w.hub = hub.New(hub.Options{Clock: w.clock})
		w.wire = w.hub
		w.repo = must(w.hub.AddRepo(hub.RepoConfig{Name: shop.String(), Access: map[string]hub.Permission{"viewer": hub.Write, "colleague": hub.Write}}))
		return standIn{w}
	})
}

// standIn plays the suite's world on the stand-in GitHub. Each role is its own login.
type standIn struct{ w *world }

func (s standIn) Forge() forge.Forge               { return s.w.as(string(forgetest.Viewer)) }
func (s standIn) Repo() review.Repo                { return shop }
func (s standIn) Login(role forgetest.Role) string { return string(role) }

func (s standIn) Commit(branch, path, text string) review.SHA {
	return review.SHA(s.w.repo.Commit(string(forgetest.Colleague), branch, "Write "+path, hub.Files{path: text}))
}

func (s standIn) Comment(by forgetest.Role, pr review.Ref, body string) {
	s.w.repo.PR(pr.Number).Comment(string(by), body)
}

func (s standIn) Review(by forgetest.Role, pr review.Ref, state review.ReviewState, commit review.SHA, body string, remarks ...review.Remark) {
	var findings []hub.Finding
	for _, remark := range remarks {
		findings = append(findings, hub.Finding{Path: remark.Path, Line: remark.Line, Body: remark.Text})
	}
	s.w.repo.PR(pr.Number).Review(string(by), hub.ReviewState(state), string(commit), body, findings...)
}

func (s standIn) Check(pr review.Ref, commit review.SHA, name string, result review.CheckResult) {
	results := map[review.CheckResult]hub.Result{review.CheckPassed: hub.Success, review.CheckFailed: hub.Failure}
	s.w.repo.PR(pr.Number).SetCheck(string(commit), hub.Check{Name: name, Result: results[result], Log: name + " broke"})
}

func (s standIn) ArmAutoMerge(pr review.Ref) {
	s.w.repo.PR(pr.Number).ArmAutoMerge(string(forgetest.Viewer), hub.Squash)
}

func (s standIn) Require(r forgetest.Rules) {
	s.w.repo.Configure(func(config *hub.RepoConfig) {
		config.Rules = hub.Rules{Checks: r.Checks, Approvals: r.Approvals, UpToDate: r.UpToDate, MergeQueue: r.Queue, QueueDelay: time.Hour}
	})
	s.w.clock.Advance(forge.SettingsLife)
}

func (s standIn) OpenIssue(by forgetest.Role, title string) {
	s.w.repo.OpenIssue(string(by), title, "")
}
func (s standIn) CloseIssue(number int) { s.w.repo.CloseIssue(number) }

func (s standIn) TurnIssuesOff() {
	s.w.repo.Configure(func(config *hub.RepoConfig) { config.NoIssues = true })
}
