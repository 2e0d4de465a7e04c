package web_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/store/dbtest"
	"github.com/buddhi/buddhi/internal/web"
)

const fixCommit = "bbbbbbb222"

// withFix has acme/shop#1 with one finding that is fixed, and one that was wrong.
func (s *site) withFix() *site {
	finding := func(id review.FindingID, words string) review.Finding {
		return review.Finding{ID: id, Author: "copilot", Origin: review.FromReviewer, Path: "cart.go", Line: 7, Text: words}
	}
	s.track(refOf("shop", 1), review.Status{Phase: review.PhaseReviewing, URL: "https://" + host + "/acme/shop/pull/1", Merges: new(false)},
		review.HeadSeen{Head: "aaaaaaa111"}, review.Seen{Findings: []review.Finding{finding("a", "The <b>error</b> is lost."), finding("b", "Unused.")}},
		review.Classified{Classification: review.Classification{Verdicts: []review.Verdict{
			{Findings: []review.FindingID{"a"}, Title: "Dropped error", Label: review.Substantive},
			{Findings: []review.FindingID{"b"}, Title: "False alarm", Label: review.Invalid},
		}}},
		review.Decided{Decisions: []review.Decision{
			{Point: "p1", Disposition: "MODEL_HANDLED", Action: review.ActionFix, Reason: "confidence 0.90 >= 0.60"},
			{Point: "p2", Disposition: "DISCARDED", Action: review.ActionSkip, Reason: "discarded by predicate[0]"},
		}},
		review.Fixed{Tip: fixCommit, Results: []review.FixResult{{Point: "p1", Outcome: review.FixApplied, Commit: fixCommit, Diff: "@@ -7 +7 @@\n-_ = err\n+return <err>\n"}}},
		review.Pushed{Result: review.PushLanded})
	return s
}

func (s *site) wantOrders(want ...review.OrderKind) {
	s.Helper()
	orders, err := s.db.Orders(s.Context(), refOf("shop", 1), 0)
	check(s, err)
	if !slices.EqualFunc(orders, want, func(o review.Order, kind review.OrderKind) bool { return o.Kind == kind && o.By == owner }) {
		s.Fatalf("the orders are %+v, want %v", orders, want)
	}
}

func TestAPullRequestShowsItsEvidenceInPlainWords(t *testing.T) {
	v := newSite(t, dbtest.Memory(t)).forOnePerson().withFix().signedIn(owner)
	v.get(shopPage).want(http.StatusOK, "Dropped error", "copilot wrote", "The <b>error</b> is lost.", "/acme/shop/commit/"+fixCommit,
		`"removed">-_ = err`, `"added">+return <err>`, "fix it unasked", "False alarm", "skip it",
	).without("<b>error", "<err>", "MODEL_HANDLED", "DISCARDED", "predicate[", "SUBSTANTIVE", "0.60")
	const list = "/reviewers/findings?of=copilot&figure="
	v.get("/reviewers").want(http.StatusOK, list+"valid", list+"judged", list+"alone", list+"all", list+"reviews")
	v.get(list+"valid").want(http.StatusOK, shopPage+"#finding1", "Dropped error").without("False alarm")
	v.get(list+"judged").want(http.StatusOK, "Dropped error", "False alarm", "not valid")
	v.get(list+"reviews").want(http.StatusOK, "None in")
	v.get("/reviewers/findings?of=nobody&figure=x").want(http.StatusOK, "None in")
}

func TestOrdersWorkWithNoScript(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *store.Store) {
		s := newSite(t, db).forOnePerson().withFix()
		v := s.signedIn(owner)
		shown := v.get(shopPage).want(http.StatusOK, "Merging is <b>off")
		v.post(shopPage, shown.form("order", "merge-on")).want(http.StatusOK, "Merging is <b>on", "owner turned merging on")
		v.post(shopPage, shown.form("order", "stop")).want(http.StatusOK, ">stopped<", "Resume the loop").without("Stop the loop")
		v.get("/board").want(http.StatusOK, "Stopped on request").without("With the reviewers")
		v.post(shopPage, shown.form("order", "explode")).want(http.StatusUnprocessableEntity, "no such order")
		v.post(shopPage, shown.form("order", "revert", "finding", "2")).want(http.StatusConflict)
		v.post(shopPage, shown.form("order", "revert", "commit", "ccccccc333")).want(http.StatusConflict)
		v.post(shopPage, shown.form("order", "revert")).want(http.StatusOK, "to be reverted, once the loop is resumed")
		s.wakeErr = errors.New("the folder is gone")
		v.post(shopPage, shown.form("order", "resume")).want(http.StatusBadGateway, "is saved", "the folder is gone")
		s.wantOrders(review.OrderMergeOn, review.OrderStop, review.OrderRevert, review.OrderResume)

		s.track(refOf("shop", 1), review.Status{Phase: review.PhaseMerged})
		v.get(shopPage).want(http.StatusOK).without(`name="order"`)
		v.post(shopPage, shown.form("order", "stop")).want(http.StatusConflict, "merged already")
	})
}

func (s *site) withRuling() *site {
	q := question(refOf("shop", 1), "Keep carts?", 0.5)
	q.Remember = true
	s.ask(q)
	check(s, s.db.Answer(s.Context(), q.ID, review.Answer{Option: 2, At: s.clock.Now()}))
	return s
}

func TestOnlyWhoCouldAnswerCanSteerOrForget(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forTeam().withFix().withRuling()
	for login, status := range map[string]int{colleague: http.StatusForbidden, reader: http.StatusNotFound, stranger: http.StatusNotFound} {
		v := s.signedIn(login)
		for _, order := range []string{"stop", "resume", "merge-on", "merge-off", "revert"} {
			v.post(shopPage, v.get("/").form("order", order, "finding", "1", "commit", fixCommit)).want(status)
		}
		v.post("/rulings", v.get("/").form("forget", "1")).want(status)
		v.get(shopPage).without(`name="order"`)
		listed, credits := v.get("/rulings").without("Forget"), v.get("/reviewers/findings?of=copilot")
		if sees := login == colleague; strings.Contains(listed.body, "Keep carts?") != sees || strings.Contains(credits.body, "Dropped error") != sees {
			t.Errorf("%s sees\n%s%s", login, listed.body, credits.body)
		}
	}
	s.visitor().post(shopPage, url.Values{"order": {"merge-on"}}).want(http.StatusUnauthorized)
	v := s.signedIn("Owner")
	v.post(shopPage, url.Values{"order": {"merge-on"}}).want(http.StatusForbidden)
	v.post(shopPage, v.get("/").form("order", "merge-on"), "Sec-Fetch-Site", "cross-site").want(http.StatusForbidden)
	s.wantOrders()
	v.post(shopPage, v.get("/").form("order", "merge-on")).want(http.StatusOK)
	s.wantOrders(review.OrderMergeOn)
	form := v.get("/rulings").want(http.StatusOK, "Keep carts?", "Leave it").form("forget", "1")
	for range 2 {
		v.post("/rulings", form).want(http.StatusOK, "No rulings")
	}
}

func TestALoopThatIsGoneSaysSo(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forOnePerson()
	v := s.signedIn(owner)
	for n, phase := range []review.Phase{review.PhaseReviewing, review.PhaseWaiting, review.PhaseWaiting, review.PhaseReady} {
		s.track(refOf("shop", n+1), review.Status{Phase: phase, Questions: 1})
		check(t, s.db.SetLaunch(t.Context(), refOf("shop", n+1), store.Launch{Args: []string{"review-pr"}}))
	}
	s.ask(question(refOf("shop", 3), "Which?", 0.5))
	for n, want := range []string{">not running<", "has not started again", ">needs an answer<", ">ready<"} {
		v.get(fmt.Sprint(strings.TrimSuffix(shopPage, "1"), n+1)).want(http.StatusOK, want)
	}
	v.get("/board").want(http.StatusOK, "Waiting for an answer <span>1", "Needs a hand <span>2")
}

// withTeamBoard has eight old pull requests of a colleague's, and then one of the owner's, all ready.
func (s *site) withTeamBoard() *site {
	for _, n := range []int{10, 11, 12, 13, 14, 15, 77, 100, 1} {
		s.clock.Advance(time.Second)
		s.track(refOf("shop", n), review.Status{Phase: review.PhaseReady, Title: fmt.Sprint("Change ", map[bool]string{true: "after acme/shop#1"}[n == 77])})
		if n != 1 {
			check(s, s.db.Track(s.Context(), refOf("shop", n), colleague, s.clock.Now()))
		}
	}
	return s
}

func TestTheBoardLeadsWithYoursAndFindsWhatWasMeant(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forOnePerson().withTeamBoard()
	v := s.signedIn(owner)
	v.get("/board").want(http.StatusOK, "Needs you <span>1", "acme/shop#1<", "Ready <span>9", "acme/shop#10<", "Show all 9")
	numbers := regexp.MustCompile(`<span>acme/shop#(\d+)</span>`)
	for typed, want := range map[string]string{
		"acme/shop#1": "1", " ACME/Shop#1 ": "1", "shop#10": "10", "#1": "1", "77": "77", "@Owner": "1", "@me": "1", "@colleague after": "77", "@own": "",
		"https://github.example/acme/shop/pull/1/files#diff-2": "1", "github.example/acme/shop/pulls/10": "10", s.URL + shopPage: "1",
		"https://github.example/acme/shop/ #12": "12", "other/shop#1": "",
	} {
		var got []string
		for _, found := range numbers.FindAllStringSubmatch(v.get("/board?q="+url.QueryEscape(typed)).body, -1) {
			got = append(got, found[1])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q finds %v, want %s", typed, got, want)
		}
	}
	v.get("/board?lane=paused").want(http.StatusOK, "Nothing is in this lane")
}

func TestTheBudgetSaysWhatBecameOfEachPing(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, db *store.Store) {
		s := newSite(t, db).forOnePerson()
		s.ask(question(refOf("shop", 1), "Grave", 0.9))
		v := s.signedIn(owner)
		v.get("/budget").want(http.StatusOK, "setup --desktop", "no notifier is set up").without("Pinged you", "__global__")
		o := s.options(web.OnePerson{Person: owner})
		o.Pings = web.Pings{Notifier: true, Quiet: func(at time.Time) bool { return at.Hour() < 10 }}
		s.serve(o)
		v.get("/budget").want(http.StatusOK, "end of quiet hours").without("Pinged you", "setup --desktop")
		s.clock.Advance(time.Hour)
		claim, err := db.ClaimUndelivered(t.Context(), owner, "slack", s.clock.Now(), time.Minute)
		check(t, err)
		v.get("/budget").want(http.StatusOK, "No ping yet").without("failed")
		check(t, db.MarkFailed(t.Context(), claim, s.clock.Now()))
		v.get("/budget").want(http.StatusOK, "The ping by slack failed").without("Pinged you")
		check(t, db.MarkDelivered(t.Context(), claim))
		v.get("/budget").want(http.StatusOK, "Pings sent</dt><dd>1", "Pinged you by slack").without("failed")
	})
}

func TestALinkOpensThePageThatWasAskedFor(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forOnePerson()
	v := s.visitor()
	v.get("/board?q=a+b").want(http.StatusUnauthorized, "demo --web")
	v.get("/favicon.ico")
	v.get("/budget", "Sec-Fetch-Dest", "empty")
	if at := v.follow(s.link()).address.RequestURI(); at != "/board?q=a+b" {
		t.Errorf("it opened %s", at)
	}
	site, err := url.Parse(s.URL)
	check(t, err)
	for _, planted := range []string{"", "//127.0.0.1:" + site.Port() + "/board", s.URL + "/board", "%2F%5Cboard"} {
		if planted != "" {
			v.client.Jar.SetCookies(site, []*http.Cookie{{Name: "buddhi-next" + site.Port(), Value: planted}})
		}
		if at := v.follow(s.link()).address.RequestURI(); at != "/" {
			t.Errorf("%q opened %s", planted, at)
		}
	}
}

func TestALinkExpiresThoughThePagesClockStandsStill(t *testing.T) {
	s := newSite(t, dbtest.Memory(t))
	o, wall := s.options(web.OnePerson{Person: owner}), clock.NewVirtual(s.clock.Now())
	o.SignInClock = wall
	link := s.serve(o).link()
	wall.Advance(web.LinkLife + time.Second)
	s.visitor().follow(link).want(http.StatusUnauthorized, "has expired")
}

func TestLocalWorkHasAPageAndIsNeverMerged(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forOnePerson()
	ref := review.Ref{Repo: review.Repo{Host: review.NoHost, Owner: "0123", Name: "my shop"}, Number: -7, Work: review.Work{Checkout: "0123", Branch: "feat/cart"}}
	const address = "/pr/local.invalid/0123/my%20shop/-7"
	s.track(ref, review.Status{Phase: review.PhaseReady, Merges: new(false)})
	v := s.visitor()
	v.follow(s.link())
	v.get(s.ask(question(ref, "Keep carts?", 0.5))).want(http.StatusOK, address, "@feat/cart").without("#-7", "An agent")
	v.get("/board").want(http.StatusOK, address, "my shop@feat/cart").without("to merge")
	shown := v.get(address).want(http.StatusOK, "This is local work").without("merge-on", "Open on")
	v.post(address, shown.form("order", "merge-on")).want(http.StatusConflict, "never merged")
}
