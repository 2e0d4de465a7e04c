package web_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/loop/triage"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/store/dbtest"
	"github.com/buddhi/buddhi/internal/web"
)

func TestEmptyPagesSayWhatWillFillThem(t *testing.T) {
	v := newSite(t, dbtest.Memory(t)).forOnePerson().signedIn(owner)
	v.get("/board").want(http.StatusOK, "No pull requests yet")
	v.get("/budget").want(http.StatusOK, "Nothing has asked")
	v.get("/reviewers").want(http.StatusOK, "No reviews yet")
	for _, path := range []string{"/missing", "/questions/x", "/questions/7", shopPage, "/pr/a/b/c/d", "/pr/a/%00/%ff/1"} {
		v.get(path).want(http.StatusNotFound, "Nothing here")
	}
}

func TestTheInboxListsEveryOpenQuestionByStakes(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *store.Store) {
		s := newSite(t, db).forOnePerson()
		s.track(refOf("shop", 1), review.Status{Phase: review.PhaseWorking})
		middling := s.ask(question(refOf("shop", 1), "Middling", 0.5))
		s.ask(question(refOf("shop", 1), "Grave", 0.9))
		agents := s.ask(question(review.Ref{}, "From an agent", 0.7))
		v := s.signedIn(owner)
		v.get("/").want(http.StatusOK, "(3) Inbox", "1 kept quiet", "Grave", "An agent", "From an agent", "sent no ping, because", "Middling").without("&lt; bar")

		v.post(agents, v.get(agents).form("text", "Wait\r\nfor me")).want(http.StatusOK, "Answered")
		v.post(middling, v.get(middling).form("text", " Option 2. ")).want(http.StatusOK, "Answered")
		if words, option := s.saved("From an agent").Answer, s.saved("Middling").Answer; words.Text != "Wait\nfor me" || option.Option != 2 {
			t.Errorf("the answers are %+v and %+v", words, option)
		}
		if !slices.Equal(s.woken, []review.Ref{refOf("shop", 1)}) {
			t.Errorf("%v was woken", s.woken)
		}
		v.get("/").want(http.StatusOK, "Grave", "Lately answered", "Middling", "Leave it", "working")
		s.clock.Advance(25 * time.Hour)
		v.get("/").want(http.StatusOK, "Grave").without("Lately answered")
		v.get("/pr/a/%00/%ff/1").want(http.StatusNotFound)
	})
}

func TestARefusedAnswerLosesNothing(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forOnePerson()
	q := question(refOf("shop", 1), "Which?", 0.5)
	path := s.ask(q)
	v := s.signedIn(owner)
	shown := v.get(path)
	v.post(path, shown.form("text", " ")).want(http.StatusUnprocessableEntity, "the answer is empty")
	v.post(path, shown.form("option", "3")).want(http.StatusUnprocessableEntity, "no such option")
	v.post(path, shown.form("option", "1", "text", "but gently")).want(http.StatusUnprocessableEntity, "would drop", "but gently</textarea>")
	v.post(path, shown.form("text", "2")).want(http.StatusUnprocessableEntity, "could be option 2", "2</textarea>")
	long := strings.Repeat("é", review.MaxAnswer/2+1)
	v.post(path, shown.form("text", long)).want(http.StatusUnprocessableEntity, "shorten it", long)
	v.post(path, shown.form("text", strings.Repeat("x", 5*review.MaxAnswer))).want(http.StatusBadRequest, "too long")

	slices.Reverse(q.Options)
	check(t, s.db.SaveQuestions(t.Context(), owner, s.clock.Now(), []store.Offer{{Question: q, State: store.Asked}}))
	v.post(path, shown.form("option", "1")).want(http.StatusConflict, "has changed")
	s.wantOpen(q.ID)

	shown = v.get(path)
	check(t, s.db.Answer(t.Context(), q.ID, review.Answer{Option: 1, At: s.clock.Now()}))
	v.post(path, shown.form("text", "too late")).want(http.StatusConflict, "already answered: Leave it", "You wrote: too late")
}

func TestALoopThatWillNotStartIsReported(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forOnePerson().withSecrets()
	s.wakeErr = errors.New("the folder is gone")
	v := s.signedIn(owner)
	v.post("/questions/1", v.get("/questions/1").form("option", "1")).want(http.StatusOK, "is saved", "the folder is gone")
	if got := s.saved(secretQuestion).State; got != store.Answered {
		t.Errorf("the question is %s", got)
	}
}

func TestABrokenBudgetHidesNoQuestion(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).withSecrets()
	o := s.options(web.OnePerson{Person: owner})
	o.Decider = func(context.Context, string) (triage.Decider, error) {
		return triage.Decider{}, errors.New("line 3 of a private file")
	}
	v := s.serve(o).signedIn(owner)
	v.get("/").want(http.StatusOK, secretQuestion)
	v.get(shopPage).want(http.StatusOK, secretQuestion)
	v.get("/budget").want(http.StatusInternalServerError, "Something went wrong").without("private")
}

func TestAPageThatHasNotChangedIsNotSentAgain(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forOnePerson().withSecrets()
	v := s.signedIn(owner)
	tag := v.get("/").header.Get("ETag")
	s.clock.Advance(5 * time.Second)
	v.get("/", "If-None-Match", tag).want(http.StatusNotModified)
	s.ask(question(review.Ref{}, "Another", 0.5))
	v.get("/", "If-None-Match", tag).want(http.StatusOK, "Another")
}

func TestCodeAndProseAreMarked(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forOnePerson()
	excerpt, diff := question(refOf("shop", 1), "Excerpt", 0.9), question(refOf("shop", 1), "Diff", 0.5)
	excerpt.Code, excerpt.Line = "   9  before\n  10  -at\n", 10
	excerpt.Detail = "**Mind `x`**, `a**b**c`, 2**3**4 and **kwargs.\n\n" + strings.Repeat("Long. ", 100)
	diff.Code = "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-old\n+new\n   1  context\n"
	s.ask(excerpt)
	s.ask(diff)
	s.signedIn(owner).get("/").want(http.StatusOK,
		"<strong>Mind </strong><code>x</code>", "<code>a**b**c</code>, 2**3**4 and **kwargs.", "Read the rest", "Long.",
		"<span><i>9</i>before", `<span class="here"><i>10</i>-at`, `"removed">-old`, `"added">+new`, "<span>   1  context")
}

func TestTheBudgetPageDrawsTheDay(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forOnePerson()
	s.ask(question(refOf("shop", 1), "Yesterday's", 0.9))
	s.clock.Advance(24 * time.Hour)
	s.ask(question(refOf("shop", 1), "Admitted", 0.5))
	s.clock.Advance(time.Hour)
	s.ask(question(refOf("shop", 1), "Deferred", 0.3))
	// The axis runs from 08:00 to 12:00. One ping of two takes the bar from 0.5 halfway to 0.95.
	s.signedIn(owner).get("/budget").want(http.StatusOK,
		"1 <small>of 2", `x1="0.00%" y1="50.00%" x2="25.00%"`, `x1="25.00%" y1="27.50%" x2="50.00%"`,
		`class="unsent" cx="25.00%" cy="30.00%"`, `<circle cx="50.00%" cy="40.00%"`,
		"10:00", "Deferred", "kept quiet", "0.60", "09:00", "Admitted", "no notifier", "0.70", "0.50",
	).without("Yesterday")
}

var phases = []review.Phase{
	review.PhaseWaiting, review.PhaseBlocked, review.PhaseNotReady, review.PhaseReady, review.PhaseReviewing, review.PhaseWorking,
	"", review.PhaseChecking, review.PhaseMerging, review.PhasePaused, review.PhaseMerged, review.PhaseClosed,
}

func (s *site) withFleet(size int) *site {
	for n := range size {
		s.track(refOf(fmt.Sprint("repo", n%40), n+1), review.Status{
			Phase: phases[n%len(phases)], Title: fmt.Sprintf("Change %d.", n+1), Why: "waiting for copilot and codex to review 0123abc",
			Reviewers: []review.ReviewerStatus{{Name: "copilot", Standing: review.Asked}, {Name: "codex", Standing: review.Asked}},
		})
	}
	return s
}

func TestTheBoardKeepsALargeFleetInReach(t *testing.T) {
	const size = 600
	s := newSite(t, dbtest.Memory(t)).forOnePerson().withFleet(size)
	v := s.signedIn(owner)
	tiles := func(p page) int { return strings.Count(p.body, `class="tile"`) }
	if got := tiles(v.get("/board").want(http.StatusOK, "600 pull requests", "Show all 50").without("not running")); got != 7*6 {
		t.Errorf("the board has %d tiles", got)
	}
	reached := 0
	for _, lane := range []string{"answer", "person", "ready", "reviewers", "working", "checks", "paused", "done"} {
		for n, more := 1, true; more; n++ {
			p := v.get(fmt.Sprintf("/board?lane=%s&page=%d", lane, n))
			reached, more = reached+tiles(p), strings.Contains(p.body, `rel="next"`)
		}
	}
	if reached != size {
		t.Errorf("the lanes' pages hold %d of %d", reached, size)
	}
	v.get("/board?lane=done&page=99").want(http.StatusOK, "61–100 of 100")
	v.get("/board?lane=nonsense&page=-1&q=+REPO4%23++change+125.").want(http.StatusOK, "1 of 600", "Change 125.")

	s.track(refOf("new", 1), review.Status{Phase: review.PhaseWaiting})
	s.clock.Advance(time.Hour)
	v.get("/board").want(http.StatusOK, "601 pull requests", "not running")
}

func (s *site) withDone(size int) *site {
	for n := range size {
		s.clock.Advance(time.Minute)
		s.track(refOf("old", n+1), review.Status{Phase: review.PhaseMerged, Title: fmt.Sprintf("Merged %d.", n+1)})
	}
	return s
}

func TestTheBoardLeavesOldPullRequestsToASearch(t *testing.T) {
	v := newSite(t, dbtest.Memory(t)).forOnePerson().withDone(230).withFleet(10).signedIn(owner)
	v.get("/board").want(http.StatusOK, "210 pull requests", "Older ones", "Done <b>200+</b>", "Change 1.", "Merged 230.")
	v.get("/board?q=old%231").want(http.StatusOK, "1 of 240", "Merged 1.")
	v.get("/board?lane=done&page=4").want(http.StatusOK, "Merged 1.", "181–230 of 230").without("Older ones")
}

// BenchmarkBoardOverDone times one look at ten live pull requests, as the finished ones pile up.
func BenchmarkBoardOverDone(b *testing.B) {
	for _, size := range []int{300, 3000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			s := newSite(b, dbtest.SQLite(b)).forOnePerson().withDone(size).withFleet(10)
			v := s.signedIn(owner)
			for b.Loop() {
				s.clock.Advance(10 * time.Second)
				v.get("/board").want(http.StatusOK)
			}
		})
	}
}

// BenchmarkBoard times one look at 5,000 pull requests: when the list must be read, and when another look has just read it.
func BenchmarkBoard(b *testing.B) {
	s := newSite(b, dbtest.SQLite(b)).forOnePerson().withFleet(5000)
	v := s.signedIn(owner)
	for _, c := range []struct {
		name  string
		pause time.Duration
	}{{"read", 10 * time.Second}, {"shared", 0}} {
		b.Run(c.name, func(b *testing.B) {
			var p page
			for b.Loop() {
				s.clock.Advance(c.pause)
				p = v.get("/board").want(http.StatusOK)
			}
			b.ReportMetric(float64(len(p.body)), "B/page")
		})
	}
}
