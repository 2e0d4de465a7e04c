package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/store/dbtest"
	"github.com/buddhi/buddhi/internal/web/browser"
)

// another opens a tab in the same browser.
func (b tab) another(t *testing.T) tab {
	t.Helper()
	ctx, cancel := chromedp.NewContext(b.ctx)
	t.Cleanup(cancel)
	_, err := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	check(t, err)
	check(t, browser.Screens()[0].Use(ctx))
	return tab{t, ctx}
}

// spot is the middle of an element, on the screen.
type spot struct{ X, Y float64 }

func (b tab) find(selector string) spot {
	b.Helper()
	return eval[spot](b, "((r) => ({X: r.x + r.width / 2, Y: r.y + r.height / 2}))("+has(selector)+".getBoundingClientRect())")
}

func (b tab) clickAt(at spot) { b.do(chromedp.MouseClickXY(at.X, at.Y)) }

func (b tab) click(selector string) { b.clickAt(b.find(selector)) }

func (b tab) sentence(words string) { b.press(strings.Split(words, "")...) }

func (s *site) route(network func(http.ResponseWriter, *http.Request, http.Handler)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.network = network
}

func (s *site) wantAnswer(id review.QuestionID, label string) {
	s.Helper()
	if q := s.saved(id); q.State != store.Answered || q.Chosen(q.Answer).Label != label {
		s.Fatalf("%q is %s, with %+v; want %q", id, q.State, q.Answer, label)
	}
}

func (s *site) reword(id review.QuestionID, title string) {
	s.Helper()
	q := s.saved(id).Question
	q.Title = title
	check(s, s.db.SaveQuestions(s.Context(), owner, s.clock.Now(), []store.Offer{{Question: q, State: store.Asked}}))
}

// TestChromiumInbox has one browser. Each case has a tab and a site, with the questions A, B, C and D.
func TestChromiumInbox(t *testing.T) {
	first := newTab(t)
	for name, test := range map[string]func(*site, tab){
		"undo and places": undoKeepsThePlace, "arrival": anArrivalTakesNoClick, "keys": keysActOnWhatIsSeen, "drafts": draftsSurvive,
		"slow reply": aSlowReplyDropsNothing, "lost reply": aLostReplyClaimsNothing, "two tabs": twoTabsAgree, "phone": theNextCardStartsAtItsTop,
		"no script": undoWithNoScript, "seed 1": monkey(1), "seed 2": monkey(2),
	} {
		t.Run(name, func(t *testing.T) {
			s, b := newSite(t, dbtest.Memory(t)).forOnePerson(), first.another(t)
			for _, title := range []string{"A", "B", "C", "D"} {
				s.ask(question(review.Ref{}, title, 0.5))
			}
			b.signIn(s.link())
			test(s, b)
		})
	}
}

func undoKeepsThePlace(s *site, b tab) {
	third := b.find("#q3 .option")
	b.click("#q1 .option")
	check(s, s.db.Answer(s.Context(), "B", review.Answer{Option: 2, By: colleague, At: s.clock.Now()}))
	b.await(shows("#q1 .undo", "Undo") + " && " + shows("#q2 .said", "by colleague: Leave it"))
	if now := b.find("#q3 .option"); now != third {
		b.Errorf("the third card moved from %v to %v", third, now)
	}
	b.awaitSettled()
	b.click("#q1 .undo button")
	b.await(has("#q1 .option"))
	s.wantOpen("A")
}

func anArrivalTakesNoClick(s *site, b tab) {
	aim := b.find("#q1 .option")
	s.ask(question(review.Ref{}, "Drop the table?", 0.9))
	b.look()
	b.await(has("#q5"))
	b.clickAt(aim)
	b.await(has("#q1.settled"))
	s.wantAnswer("A", "Change it")
	s.wantOpen("Drop the table?")

	// A card that grows does move those below it. The click comes from the page, since it must not be late.
	b.awaitSettled()
	eval[bool](b, `(new MutationObserver((_, watch) => {
		watch.disconnect();
		document.querySelector("#q3 .option").click();
	}).observe(document.querySelector("#q2-title"), {subtree: true, characterData: true}), true)`)
	s.reword("B", strings.Repeat("A longer question. ", 12))
	b.look()
	b.await(shows("#toast", "Q3: This had just moved"))
	s.wantOpen("C")
}

func keysActOnWhatIsSeen(s *site, b tab) {
	for _, words := range []string{"this is just 2", "2 weeks is enough", "14", "so, 1", "just s"} {
		b.press("Escape")
		b.sentence(words)
		b.press("Enter")
		b.want("!" + has("[data-sending], .settled"))
	}
	b.do(chromedp.Focus(chromedp.CSS("#q1")))
	b.press("Escape", "2")
	eval[bool](b, "(scrollTo(0, 1e4), true)")
	b.press("Enter")
	b.want(shows("#toast", "out of sight"))
	b.press("Escape", "2", "Enter")
	b.want("!" + has("[data-sending], .settled"))
	s.wantOpen("A")

	eval[bool](b, "(scrollTo(0, 0), true)")
	b.press("Escape", "j", "2", "Enter")
	b.await(has("#q2.settled"))
	s.wantAnswer("B", "Leave it")
	b.awaitSettled()
	b.press("u", "Enter")
	b.await(has("#q2 .option"))
}

func draftsSurvive(s *site, b tab) {
	b.press("j", "w")
	b.do(chromedp.KeyEvent("2 weeks is enough" + kb.ArrowLeft))
	typed := `document.activeElement.id == "q2-text" && document.activeElement.value == "2 weeks is enough" && document.activeElement.selectionStart == 16`
	// Nothing prompts this update.
	s.reword("B", "How long?")
	b.await(shows("#q2", "How long?"))
	b.want(typed)
	b.do(chromedp.Reload())
	b.await(has("#q2-text") + `.value == "2 weeks is enough"`)
	b.do(chromedp.Focus(chromedp.CSS("#q2-text")), chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	b.await(has("#q2.settled") + ` && !` + has("#q2-text") + ".value")
	s.wantAnswer("B", "2 weeks is enough")

	b.press("k", "w")
	b.do(chromedp.KeyEvent("Not yet"))
	check(s, s.db.Answer(s.Context(), "A", review.Answer{Option: 1, At: s.clock.Now()}))
	b.look()
	b.await(has("#q1.settled"))
	b.want(`document.activeElement.value == "Not yet" && ` + has("#q1") + `.innerText.includes("not sent")`)
	b.do(chromedp.Reload())
	b.await(has("#q1-text") + `?.value == "Not yet"`)

	s.Close()
	b.look()
	b.await(shows("#connection", "cannot be reached"))
	b.want(has("#q1-text") + `.value == "Not yet"`)
}

func aSlowReplyDropsNothing(s *site, b tab) {
	held := make(chan struct{})
	release := sync.OnceFunc(func() { close(held) })
	defer release()
	s.route(func(w http.ResponseWriter, r *http.Request, pages http.Handler) {
		if r.URL.Path == "/questions/1" {
			<-held
		}
		pages.ServeHTTP(w, r)
	})
	b.click("#q1 .option")
	b.click(`#q1 .option[value="2"]`)
	b.click("#q2 .option")
	b.await(has("#q2.settled"))
	b.want(shows("#toast", "Q1: What you sent first is still on its way"))
	b.do(chromedp.Focus(chromedp.CSS("#q3-text")))
	release()
	b.await(has("#q1.settled"))
	b.awaitSettled()
	b.want(`document.activeElement.id == "q3-text"`)
	s.wantAnswer("A", "Change it")
	s.wantAnswer("B", "Change it")
}

func aLostReplyClaimsNothing(s *site, b tab) {
	s.route(func(w http.ResponseWriter, r *http.Request, pages http.Handler) {
		if r.URL.Path == "/questions/1" {
			pages.ServeHTTP(httptest.NewRecorder(), r)
		}
		w.WriteHeader(http.StatusGatewayTimeout)
	})
	b.press("w")
	b.do(chromedp.KeyEvent("14"))
	b.click("#q1 .words button")
	b.await(shows("#q1 .said", ": 14"))
	b.awaitSettled()
	b.want(`!/not sent|may not/i.test(document.body.innerText)`)
	b.click("#q2 .option")
	b.await(shows("#toast", "Q2: No reply came"))
	s.wantOpen("B")
}

func twoTabsAgree(s *site, b tab) {
	other := b.another(b.T)
	other.do(chromedp.Navigate(s.URL))
	other.click("#q1 .option")
	b.await(shows("#q1 .said", "Change it"))
	// This page never updates by itself.
	b.do(chromedp.Navigate(s.URL + "/questions/1"))
	eval[bool](b, "(window.setTimeout = () => 0, [...Array(99).keys()].forEach((id) => clearTimeout(id)), true)")
	other.click("#top form button")
	b.await(has(".signin-page") + " && !" + has(".question"))
}

func theNextCardStartsAtItsTop(s *site, b tab) {
	check(b, browser.Screens()[2].Use(b.ctx))
	b.do(chromedp.Tap(chromedp.CSS("#q1 .option")))
	b.await(has("#q1 .onward"))
	b.awaitSettled()
	b.want("scrollY == 0")
	b.do(chromedp.Tap(chromedp.CSS("#q1 .onward")))
	b.await(fmt.Sprintf("Math.abs(%s.getBoundingClientRect().top - 8) <= 8", has("#q2")))
	s.wantOpen("B")
}

func undoWithNoScript(s *site, b tab) {
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	check(b, err)
	b.do(chromedp.Reload())
	b.click("#q1 .option")
	b.await(has(".question-page .undo"))
	s.wantAnswer("A", "Change it")
	b.click(".undo button")
	b.await(has(".question-page .option"))
	s.wantOpen("A")
}
