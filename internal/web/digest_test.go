package web_test

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store/dbtest"
)

func TestTheDigestShowsSkipsAndOverrulesThem(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forOnePerson()
	v := s.signedIn(owner)
	v.get("/digest").want(http.StatusOK, "Nothing has gone ahead")
	skip := func(ref review.Ref, phase review.Phase, title string, confidence float64) {
		s.track(ref, review.Status{Phase: phase, Title: "Change of " + string(phase), Since: s.clock.Now()})
		c := review.Case{Point: "p1", Label: review.Invalid, Severity: review.Medium, Confidence: confidence, Question: question(ref, title, 0)}
		c.Question.Options, c.Question.Point = nil, c.Point
		_, err := s.decider(owner).Decide(t.Context(), review.DecideRequest{Ref: ref, Cases: []review.Case{c}, RoundsLeft: 9})
		check(t, err)
	}
	skip(refOf("shop", 1), review.PhaseMerged, "Surely wrong", 0.95)
	skip(refOf("shop", 2), review.PhaseReady, "Perhaps wrong", 0.65)
	shown := v.get("/digest").want(http.StatusOK, "65% sure", "Perhaps wrong", "Leave it as it is", "95% sure", "Surely wrong", "Change of merged")
	form := func(more ...string) url.Values { return shown.form(more...) }

	v.post("/digest/1002", form("option", "2")).want(http.StatusUnprocessableEntity, "the option that was taken")
	slip := v.post("/digest/1002", form("option", "1")).want(http.StatusOK, "takes it up", "Undo", "You overruled it: Fix it")
	saved, err := s.db.QuestionByNumber(t.Context(), 1002)
	if check(t, err); !saved.Pending(s.clock.Now()) {
		t.Errorf("the loop may act at once on %+v", saved.Answer)
	}
	edition := regexp.MustCompile(`name="answer" value="(\w+)"`).FindStringSubmatch(slip.body)[1]
	v.post("/questions/1002/undo", form("answer", edition))
	v.post("/digest/1002", form("option", "1")).want(http.StatusOK, "You overruled it: Fix it")
	v.post("/digest/1002", form("text", "Rename it")).want(http.StatusConflict, "already answered", "You wrote: Rename it")
	v.post("/digest/1001", form("text", "Close the file")).want(http.StatusOK, "merged already", "a new pull request")
	v.post("/digest/1003", form("option", "1")).want(http.StatusNotFound)
	if !slices.Equal(slices.Compact(s.woken), []review.Ref{refOf("shop", 2)}) {
		t.Errorf("%v was woken", s.woken)
	}
}
