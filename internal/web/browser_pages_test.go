package web_test

import (
	"context"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/demo/showcase"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/store/dbtest"
	"github.com/buddhi/buddhi/internal/web/browser"
)

func (b tab) visit(address string) { b.do(chromedp.Navigate(address)) }

// choose clicks each thing in turn, and waits for what should follow.
func (b tab) choose(then string, selectors ...string) {
	b.Helper()
	for _, selector := range selectors {
		b.do(chromedp.Click(chromedp.CSS(selector)))
	}
	b.await(then)
}

// One browser serves all of these, since starting it is the dearest part.
func TestChromiumOnThePages(t *testing.T) {
	shared := newTab(t)
	for name, test := range map[string]func(tab){"steering": steerARealLoop, "no script": steerWithNoScript, "phone": useTheBoardOnAPhone} {
		t.Run(name, func(t *testing.T) {
			check(t, browser.Screens()[0].Use(shared.ctx))
			defer shared.visit("about:blank")
			test(tab{t, shared.ctx})
		})
	}
}

func steerARealLoop(b tab) {
	testenv.Program(b, "git")
	day, err := showcase.Play(b.Context(), b.TempDir())
	check(b, err)
	ctx, end := context.WithCancel(b.Context())
	ended := make(chan error)
	go func() { ended <- day.Run(ctx, time.Millisecond) }()
	defer func() {
		end()
		check(b, <-ended)
		check(b, day.Close())
	}()
	o := day.Pages()
	s := newSite(b.T, o.Store)
	o.URL = s.URL
	s.serve(o)

	b.visit(s.URL + "/pr/" + host + "/acme/shop/3")
	b.visit(s.link())
	b.await(shows("#phase", "needs an answer"))
	b.want(has(".finding blockquote") + " && " + has(".finding .added") + " && " + has(`.finding figcaption a[href*="/commit/"]`))
	b.choose(has("#merge-on"), "#merge-off")
	b.choose(shows("#phase", "stopped"), "#stop")
	b.choose(has("[id^=reverting]"), ".finding .confirm summary", ".finding .confirm button")
	open, err := o.Store.Questions(b.Context(), store.QuestionFilter{Ref: refOf("shop", 3), Open: true})
	check(b, err)
	check(b, o.Store.Answer(b.Context(), open[0].ID, review.Answer{Option: 1, At: o.Clock.Now()}))
	b.choose(has("#phase.ready"), "#resume")
	b.want(shows("#findings", "reverted in"))
	b.choose(shows("#phase", "merged"), "#merge-on summary", "#merge-on button")
	if code := day.Hub.Repo("acme/shop").Files("main")["refund/partial.go"]; !strings.Contains(code, "_ = order") || !strings.Contains(code, "ShippingFor") {
		b.Errorf("main has\n%s", code)
	}

	b.visit(s.URL + "/reviewers")
	b.choose(has("#credits .tile"), ".score .valid a")
	b.choose(has(".finding:target"), "#credits .tile a")
	b.visit(s.URL + "/budget")
	b.want(shows("#today", "no notifier is set up") + " && " + has("#no-notifier"))
}

func steerWithNoScript(b tab) {
	s := newSite(b.T, dbtest.Memory(b)).forOnePerson().withFix().withRuling()
	b.signIn(s.link())
	script := func(on bool) {
		_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !on})
		check(b, err)
	}
	script(false)
	defer script(true)
	b.visit(s.URL + shopPage)
	b.choose(has("#merge-off"), "#merge-on summary", "#merge-on button")
	b.choose(has("#merge-on"), "#merge-off")
	s.wantOrders(review.OrderMergeOn, review.OrderMergeOff)
	b.visit(s.URL + "/rulings")
	b.choose(shows("#empty", "No rulings"), "#ruling1 summary", "#ruling1 button")
}

func useTheBoardOnAPhone(b tab) {
	s := newSite(b.T, dbtest.Memory(b)).forOnePerson().withFleet(12).withTeamBoard()
	long := refOf(strings.Repeat("long", 25), 1)
	s.track(long, review.Status{Phase: review.PhaseReady, Title: strings.Repeat("Wide", 50), URL: "https://" + strings.Repeat("host", 15) + ".example/a/b/pull/1"})
	b.signIn(s.link())
	for _, screen := range []browser.Screen{browser.Screens()[0], {Width: 720, Height: 900}, browser.Screens()[2]} {
		check(b, screen.Use(b.ctx))
		for _, path := range []string{"/pr/" + host + "/acme/" + long.Name + "/1", "/rulings", "/board"} {
			b.visit(s.URL + path)
			b.want(`[...document.querySelectorAll("body *")].every((e) => e.getBoundingClientRect().right <= ` + strconv.FormatInt(screen.Width, 10) + ")")
		}
		b.want(has("#top nav") + ".offsetHeight < 70")
		b.want(`[...document.querySelectorAll(".tile > div")].every((e) => e.offsetWidth > 250)`)
	}
	b.want(shows(".lane h2", "Needs you"))
	b.do(chromedp.SendKeys(chromedp.CSS("#q"), "acme/shop#1\r"))
	b.await(`location.search && document.querySelectorAll(".tile").length == 1`)
	eval[bool](b, "setTimeout(() => history.back()), true")
	b.await(`!location.search && document.querySelector("#q").value == ""`)
}
