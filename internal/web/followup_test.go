package web_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store/dbtest"
)

// withFollowUp has a pull request on which the kernel has left a defect as follow-up 1001.
func (s *site) withFollowUp(phase review.Phase) *site {
	o := s.options(s.team)
	o.Issues = func(context.Context, review.Repo) (forge.Issues, error) { return s.team.Forge.(forge.Issues), nil }
	ref, verdict := refOf("shop", 1), review.Verdict{
		Findings: []review.FindingID{"f"}, Label: review.Substantive, Title: "Tax <b>rounds</b> down", Outside: true, Untouched: true, SameFollowUp: "key",
	}
	c := review.Case{Point: "p1", Label: verdict.Label, OutOfScope: true, Confidence: 0.9, Question: question(ref, verdict.Title, 0)}
	c.Question.Point, c.Question.FollowUp = c.Point, review.FollowUp{Key: "key", Title: verdict.Title}
	c.Question.Options = []review.Option{review.LeaveAsFollowUp, review.FixHere}
	decisions, err := s.decider(owner).Decide(s.Context(), review.DecideRequest{Ref: ref, Cases: []review.Case{c}, RoundsLeft: 9})
	check(s, err)
	s.track(ref, review.Status{Phase: phase}, review.Seen{Findings: []review.Finding{{ID: "f", Author: "copilot", Origin: review.FromReviewer}}},
		review.Classified{Classification: review.Classification{Verdicts: []review.Verdict{verdict}}}, review.Decided{Decisions: decisions})
	return s.serve(o)
}

func TestAFollowUpIsFiledWithOneTap(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forTeam().withFollowUp(review.PhaseMerged)
	for login, status := range map[string]int{colleague: http.StatusForbidden, reader: http.StatusNotFound} {
		v := s.signedIn(login)
		v.post("/follow-ups/1001", v.get("/").form()).want(status)
		v.get(shopPage).without("File an issue")
	}
	v := s.signedIn("Owner")
	v.get("/reviewers").want(http.StatusOK, "copilot", "100%", "Follow-ups")
	v.get("/reviewers/findings?of=copilot&figure=follow-ups").want(http.StatusOK, "Tax <b>rounds", ">follow-up<")
	v.get(shopPage).want(http.StatusOK, ">follow-up<", `action="/follow-ups/1001"`, "File an issue")
	form := v.get("/digest").want(http.StatusOK, "Follow-ups", "Tax <b>rounds", "File an issue", "Fix it in this change", "Nothing else").form()

	// To overrule it after the merge fixes nothing, so it stays a follow-up.
	v.post("/digest/1001", v.get("/digest").form("option", "2")).want(http.StatusOK, "merged already", "File an issue")
	s.shop.Configure(func(c *hub.RepoConfig) { c.NoIssues = true })
	v.post("/follow-ups/1001", form).want(http.StatusBadGateway, "issues turned off")
	s.shop.Configure(func(c *hub.RepoConfig) { c.NoIssues = false })
	for range 2 {
		v.post("/follow-ups/1001", form).want(http.StatusOK, "/acme/shop/issues/1", "Open its issue").without("File an issue")
	}
	v.get(shopPage).want(http.StatusOK, "Open its issue")
	if opened := s.hub.Events(hub.IssueOpened); len(opened) != 1 {
		t.Errorf("the issues are %v", opened)
	}
}

func TestAFollowUpIsTakenUpWithOneTap(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forTeam().withFollowUp(review.PhaseReady)
	v := s.signedIn("Owner")
	form := v.get("/digest").form("option", "2")
	v.post("/digest/1001", form).want(http.StatusOK, "takes it up", "You overruled it: Fix it in this change").without("File an issue")
	v.post("/follow-ups/1001", form).want(http.StatusConflict, "not left as a follow-up")
}

func TestAHouseRuleIsAnyWritersToForget(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forTeam()
	_, err := s.db.AddHouseRule(t.Context(), review.HouseRule{Repo: refOf("shop", 1).Repo, Text: "Never ask for <i>"}, s.clock.Now())
	check(t, err)
	outsider, v := s.signedIn(reader), s.signedIn(colleague)
	outsider.get("/rulings").want(http.StatusOK, "No rulings")
	outsider.post("/rulings", outsider.get("/").form("forget", "1")).want(http.StatusNotFound)
	form := v.get("/rulings").want(http.StatusOK, "acme/shop", "house rule", "Never ask for <i>").without("#0", "/questions/1").form("forget", "1")
	v.post("/rulings", form).want(http.StatusOK, "No rulings")
}
