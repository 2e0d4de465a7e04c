package web_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/demo/showcase"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store/dbtest"
	"github.com/buddhi/buddhi/internal/web/browser"
)

// tab is a real Chromium.
type tab struct {
	*testing.T
	ctx context.Context
}

func newTab(t *testing.T) tab {
	t.Helper()
	// The limit only ends a test that would hang.
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	t.Cleanup(cancel)
	ctx, stop, err := browser.Start(ctx, testenv.Program(t, "chromium"), t.TempDir())
	check(t, err)
	t.Cleanup(stop)
	check(t, browser.Screens()[0].Use(ctx))
	return tab{t, ctx}
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	check(b, chromedp.Do(b.ctx, steps...))
}

// press sends each key with its text, as a keyboard does. chromedp.KeyEvent would type it even if the page had taken the key.
func (b tab) press(keys ...string) {
	b.Helper()
	for _, key := range keys {
		typed := strings.NewReplacer("Enter", "\r", "Escape", "").Replace(key)
		_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: key, Text: typed})
		check(b, err)
	}
}

func eval[T any](b tab, script string) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	check(b, err)
	return value
}

func (b tab) want(condition string) {
	b.Helper()
	if !eval[bool](b, "Boolean("+condition+")") {
		b.Fatalf("not true: %s\n%s", condition, eval[string](b, "document.body.innerText.replace(/\\s+/g, ' ')"))
	}
}

// await waits, through any navigation, for a condition on the page.
func (b tab) await(condition string) {
	b.Helper()
	limit := time.After(3 * time.Minute)
	for {
		if met, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`document.readyState == "complete" && Boolean(`+condition+")")); met {
			return
		}
		select {
		case <-limit:
			b.want(condition)
			return
		case <-time.After(25 * time.Millisecond):
		}
	}
}

func shows(selector, text string) string {
	return fmt.Sprintf("document.querySelector(%q)?.textContent.includes(%q)", selector, text)
}

func has(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

func (b tab) signIn(link string) {
	b.Helper()
	b.do(chromedp.Navigate(link))
	b.await(has(".inbox-page"))
}

// look has the page update now, as it does when it comes back into view.
func (b tab) look() { eval[bool](b, `document.dispatchEvent(new Event("visibilitychange"))`) }

func (b tab) awaitSettled() { b.await("!" + has("[data-settling], [data-sending]")) }

func TestChromiumAnswersAndSeesThePullRequestMerge(t *testing.T) {
	testenv.Program(t, "git")
	b := newTab(t)
	day, err := showcase.Play(t.Context(), t.TempDir())
	check(t, err)
	ended := make(chan error)
	go func() { ended <- day.Run(t.Context(), time.Millisecond) }()
	t.Cleanup(func() {
		check(t, <-ended)
		check(t, day.Close())
	})
	o := day.Pages()
	s := newSite(t, o.Store)
	o.URL = s.URL
	b.signIn(s.serve(o).link())

	b.want(shows(".question:focus", "Should closing an account erase its invoices?"))
	b.press("2", "Enter")
	b.await(shows("#toast", "Answered: Archive them as they are"))
	b.await(shows("#answered2", "merged"))
	b.await(shows(".question:focus", "can no longer be changed"))
	b.press("j")
	b.want(shows(".question:focus", "Does a partial refund include shipping?"))
	api := day.Hub.Repo("acme/api")
	if merges, code := api.PR(2).Events(hub.Merged), api.Files("main")["account/close.go"]; len(merges) != 1 || !strings.Contains(code, "ArchiveInvoices") {
		t.Fatalf("%d merges, and main has\n%s", len(merges), code)
	}

	check(t, browser.Screens()[2].Use(b.ctx))
	b.do(chromedp.Navigate(s.URL+"/pr/"+host+"/acme/shop/4"), chromedp.Tap(chromedp.CSS(".starred")))
	b.await(shows("#phase", "merged"))
	b.want(shows("#timeline", "GitHub shows the pull request merged"))

	for _, path := range everyPage {
		b.do(chromedp.Navigate(s.URL + path))
		b.want("document.documentElement.scrollWidth <= 375")
		b.want(`document.querySelectorAll("h1").length == 1`)
		b.want(`[...document.querySelectorAll("[id]")].every((e) => document.getElementById(e.id) == e)`)
		b.want(`[...document.querySelectorAll("a, button, textarea, input:not([type=hidden])")].every((e) => e.textContent.trim() || e.ariaLabel)`)
	}
}

func TestChromiumShowsAStrangerNothing(t *testing.T) {
	s := newSite(t, dbtest.Memory(t)).forTeam().withSecrets()
	edition := s.signedIn(owner).get("/questions/1").form().Get("edition")
	b := newTab(t)
	answer := func() int {
		return eval[int](b, fmt.Sprintf(`fetch("/questions/1", {method: "POST", body: new URLSearchParams(
			{option: 1, edition: %q, form: document.querySelector("[name=form]")?.value})}).then((r) => r.status)`, edition))
	}
	b.do(chromedp.Navigate(s.URL + "/questions/1"))
	if status := answer(); status != http.StatusUnauthorized {
		t.Errorf("an answer before sign-in got %d", status)
	}
	s.hub.SignIn(stranger)
	b.do(chromedp.Click(chromedp.CSS(".primary")))
	b.await(shows("h1", "Nothing here"))
	for _, path := range everyPage {
		b.do(chromedp.Navigate(s.URL + path))
		b.want(shows(".who", stranger) + ` && !/secret|acme/.test(document.documentElement.outerHTML)`)
	}
	if status := answer(); status != http.StatusNotFound {
		t.Errorf("a stranger's answer got %d", status)
	}
	s.wantOpen(secretQuestion)

	s.hub.SignIn(owner)
	b.do(chromedp.Click(chromedp.CSS("#top button")))
	b.await(has(".signin-page"))
	b.do(chromedp.Click(chromedp.CSS(".primary")))
	b.await(shows(".question", secretQuestion))
	if status := answer(); status != http.StatusOK {
		t.Errorf("the same request from the owner got %d", status)
	}
}

func TestChromiumLeavesMarkupInert(t *testing.T) {
	const markup = `"></textarea></title><script>window.ran=1</script><img class=planted src=/x onerror="window.ran=1"> [a](javascript:window.ran=1) **<b class=planted>b</b>** ` +
		"`<i class=planted>`"
	s := newSite(t, dbtest.Memory(t)).forOnePerson()
	ref, link := refOf("shop", 1), "javascript:window.ran=1"
	s.track(ref, review.Status{
		Phase: review.PhaseWaiting, Title: markup, Why: markup, URL: link, Reviewers: []review.ReviewerStatus{{Name: markup, Detail: markup}},
	}, review.Noted{Text: markup}, review.Seen{Findings: []review.Finding{{ID: "f", Author: markup, Text: markup, Path: markup, URL: link}}})
	b := newTab(t)
	b.signIn(s.link())

	q := question(ref, markup, 0.9)
	q.Source, q.Detail, q.Code, q.Path, q.URL, q.Why = markup, markup, markup, markup, link, markup
	q.Options[0] = review.Option{Label: markup, Effect: review.EffectDescribe, Text: markup + "."}
	path := s.ask(q)
	inert := `!window.ran && !document.querySelector(".planted, main script, [href^=javascript]") && ` + shows("main", "<script>window.ran=1</script>")
	b.look()
	b.await(has(".question"))
	b.want(inert)
	for _, path := range []string{"/", path, "/board", "/budget", shopPage} {
		b.do(chromedp.Navigate(s.URL + path))
		b.want(inert)
	}
	b.do(chromedp.Click(chromedp.CSS(".starred")))
	b.await(shows("#toast", "<script>"))
	b.want(inert)

	// Had it been let through, the content policy would still stop it.
	eval[bool](b, `(document.body.append(Object.assign(document.createElement("script"), {textContent: "window.ran=1"})), true)`)
	b.want("!window.ran")
}
