package serve_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/web/browser"
)

// heldClock is the real time, but stands still while it is held.
type heldClock struct {
	clock.System
	held atomic.Pointer[time.Time]
}

func (c *heldClock) Now() time.Time {
	if at := c.held.Load(); at != nil {
		return *at
	}
	return time.Now()
}

func TestChromiumHasTwoPeopleAndASlipThatIsUndone(t *testing.T) {
	chromium, w := testenv.Program(t, "chromium"), world(t)
	var now heldClock
	w.Clock = &now
	w.Hub.SetOAuthClient("client", "secret")
	w.Env["BUDDHI_OAUTH_CLIENT_ID"], w.Env["BUDDHI_OAUTH_CLIENT_SECRET"] = "client", "secret"
	w.Repo.Configure(func(c *hub.RepoConfig) { c.Access["colleague"] = hub.Write })
	pr := w.Repo.Open(hub.PRConfig{Author: clitest.User, Files: hub.Files{"keep.txt": clitest.Doubt}})
	s := start(t, w, "--repo", "acme/shop", "--auto-merge")
	s.log.Await(t, `msg="now waiting"`)

	first, stop, err := browser.Start(context.Background(), chromium, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	second, cancel := chromedp.NewContext(first, chromedp.WithNewBrowserContext())
	defer cancel()
	await := func(tab context.Context, condition string) {
		t.Helper()
		clitest.Await(t, condition, func() bool {
			met, _ := chromedp.Run(tab, chromedp.Evaluate[bool](`document.readyState == "complete" && Boolean(`+condition+")"))
			return met
		})
	}
	click := func(tab context.Context, selector string) {
		t.Helper()
		await(tab, fmt.Sprintf(`document.querySelector(%q) && !document.querySelector("[data-settling], [data-sending]")`, selector))
		if err := chromedp.Do(tab, chromedp.Click(chromedp.CSS(selector))); err != nil {
			t.Fatal(err)
		}
	}
	card := func(words string) string {
		return fmt.Sprintf(`document.querySelector("#q1")?.innerText.includes(%q)`, words)
	}
	author, colleague := first, second
	for login, tab := range map[string]context.Context{clitest.User: author, "colleague": colleague} {
		w.Hub.SignIn(login)
		if err := chromedp.Do(tab, chromedp.Navigate("http://"+s.address+"/questions/1")); err != nil {
			t.Fatal(err)
		}
		click(tab, ".primary")
		await(tab, `document.querySelector("#q1")`)
	}
	await(colleague, card("who alone can answer"))

	now.held.Store(new(time.Now()))
	click(author, `.option[value="2"]`)
	click(author, ".undo button")
	click(author, `.option[value="1"]`)
	now.held.Store(nil)
	await(colleague, card("by "+clitest.User+": Keep them for 90 days")+` && !document.querySelector(".undo")`)
	s.log.Await(t, `msg="now merged"`)
	await(author, card("can no longer be changed"))
	if got := w.Repo.Files("main")["keep.txt"]; got != "90 days\n" || len(pr.Events(hub.Merged)) != 1 {
		t.Errorf("main has %q", got)
	}
}
