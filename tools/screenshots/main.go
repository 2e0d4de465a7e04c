// Command screenshots photographs the web pages of `buddhi demo --web` in Chromium.
//
//	go run ./tools/screenshots -inbox docs/inbox.png
//	go run ./tools/screenshots -all DIR
package main

import (
	"context"
	"flag"
	"log"
	"maps"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/buddhi/buddhi/internal/demo/showcase"
	"github.com/buddhi/buddhi/internal/web"
	"github.com/buddhi/buddhi/internal/web/browser"
)

var pages = map[string]string{
	"inbox": "/", "board": "/board", "budget": "/budget", "reviewers": "/reviewers", "answered": "/questions/1",
	"waiting": "/pr/github.example/acme/shop/3", "merged": "/pr/github.example/acme/shop/2",
	"ready": "/pr/github.example/acme/handbook/1", "rulings": "/rulings", "credits": "/reviewers/findings?of=copilot",
	"digest": "/digest", "no-match": "/board?q=zebra", "missing": "/missing", "signin": "/signin",
}

// few are a pull request that merged, one that waits and one that is ready.
var few = []string{"Show prices with tax", "Refund part of an order", "Describe the returns process"}

func main() {
	inbox := flag.String("inbox", "", "write the guide's picture to this `file`")
	all := flag.String("all", "", "write every page, on every screen, to this `folder`")
	prs := flag.Int("prs", 0, "show 3 pull requests, or fill the day up to this `number` with teammates'")
	only := flag.String("only", "", "with -all, take only these `pages`, such as board,budget")
	flag.Parse()
	if *only != "" {
		maps.DeleteFunc(pages, func(name, _ string) bool { return !slices.Contains(strings.Split(*only, ","), name) })
	}
	if *inbox == "" && *all == "" {
		log.Fatal("give -inbox, -all or both")
	}
	if err := run(*inbox, *all, *prs); err != nil {
		log.Fatal(err)
	}
}

func run(inbox, all string, prs int) error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	dir, err := os.MkdirTemp("", "buddhi-screenshots-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	var titles []string
	if prs == len(few) {
		titles = few
		shorterDay()
	}
	day, err := showcase.Play(ctx, dir, titles...)
	if err != nil {
		return err
	}
	defer day.Close()
	server := httptest.NewUnstartedServer(nil)
	defer server.Close()
	options := day.Pages()
	if err := addCrowd(ctx, options.Store, prs, options.Clock.Now()); err != nil {
		return err
	}
	options.URL = "http://" + server.Listener.Addr().String()
	handler, err := web.New(options)
	if err != nil {
		return err
	}
	server.Config.Handler = handler
	server.Start()
	link, err := handler.Link(ctx)
	if err != nil {
		return err
	}
	tab, stop, err := browser.Start(ctx, "chromium", filepath.Join(dir, "profile"))
	if err != nil {
		return err
	}
	defer stop()
	if err := chromedp.Do(tab, chromedp.Navigate(link), chromedp.WaitVisible(chromedp.CSS(".question"))); err != nil {
		return err
	}
	if inbox != "" {
		if err := photograph(tab, browser.Screens()[0], server.URL, chromedp.CaptureScreenshot(), inbox); err != nil || all == "" {
			return err
		}
	}
	if err := os.MkdirAll(all, 0o755); err != nil {
		return err
	}
	for _, screen := range browser.Screens() {
		for name, path := range pages {
			if err := photograph(tab, screen, server.URL+path, chromedp.FullScreenshot(100), filepath.Join(all, name+"-"+screen.Name+".png")); err != nil {
				return err
			}
		}
	}
	return nil
}

// shorterDay renumbers the pages of the pull requests, since the day's first is left out.
func shorterDay() {
	renumber := strings.NewReplacer("shop/3", "shop/2", "shop/2", "shop/1")
	for name, path := range pages {
		pages[name] = renumber.Replace(path)
	}
}

func photograph(tab context.Context, screen browser.Screen, address string, shot chromedp.Action[[]byte], file string) error {
	if err := screen.Use(tab); err != nil {
		return err
	}
	if err := chromedp.Do(tab, chromedp.Navigate(address)); err != nil {
		return err
	}
	picture, err := chromedp.Run(tab, shot)
	if err != nil {
		return err
	}
	return os.WriteFile(file, picture, 0o644)
}
