package followup_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/buddhi/buddhi/internal/ask/followup"
	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/store/dbtest"
)

var shop = review.Repo{Host: "forge.example", Owner: "acme", Name: "shop"}

// A tracker has issues, and spoils the first try to open one.
type tracker struct {
	issues []forge.Issue
	spoil  func(t *tracker, open func()) error
	blind  bool
	// late is a write that is still on its way, and lands once time has passed.
	late   func()
	landAt time.Time
	clock  *clock.Virtual
}

func (t *tracker) CreateIssue(_ context.Context, _ review.Repo, title, body string) (made forge.Issue, _ error) {
	open := func() {
		made = forge.Issue{Number: len(t.issues) + 1, URL: fmt.Sprint("https://forge.example/", len(t.issues)+1), Title: title, Body: body}
		t.issues = append(t.issues, made)
	}
	if spoil := t.spoil; spoil != nil {
		t.spoil = nil
		return forge.Issue{}, spoil(t, open)
	}
	open()
	return made, nil
}

func (t *tracker) OwnIssues(context.Context, review.Repo, time.Time) ([]forge.Issue, error) {
	if t.blind {
		t.blind = false
		return nil, errLost
	}
	if t.late != nil && t.clock.Now().After(t.landAt) {
		t.late()
		t.late = nil
	}
	return t.issues, nil
}

var errLost = errors.New("the connection broke")

func TestAFollowUpIsFiledOnce(t *testing.T) {
	cases := []struct {
		name         string
		spoil        func(t *tracker, open func()) error
		fails, waits bool
	}{
		{name: "all is well"},
		{name: "the reply is lost", spoil: func(_ *tracker, open func()) error { open(); return errLost }},
		{name: "so is the look after it", fails: true, spoil: func(t *tracker, open func()) error { open(); t.blind = true; return errLost }},
		{name: "the request is lost", fails: true, waits: true, spoil: func(*tracker, func()) error { return errLost }},
		{name: "the request is slow", fails: true, waits: true, spoil: func(t *tracker, open func()) error {
			t.late, t.landAt = open, t.clock.Now().Add(20*time.Second)
			return errLost
		}},
		{name: "a kill before the write", fails: true, waits: true, spoil: func(*tracker, func()) error { panic(errLost) }},
		{name: "a kill after it", fails: true, spoil: func(_ *tracker, open func()) error { open(); panic(errLost) }},
		{name: "a refusal", fails: true, spoil: func(*tracker, func()) error { return forge.NoIssues(shop) }},
	}
	dbtest.Each(t, func(t *testing.T, db *store.Store) {
		for _, c := range cases {
			began := time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
			issues := &tracker{spoil: c.spoil, clock: clock.NewVirtual(began)}
			filer := followup.Filer{Store: db, Clock: issues.clock, Forge: func(context.Context, review.Repo) (forge.Issues, error) { return issues, nil }}
			file := func(pr int) (filed followup.Filed, err error) {
				defer func() {
					if recover() != nil {
						err = errLost
					}
				}()
				q := review.Question{Ref: review.Ref{Repo: shop, Number: pr}, FollowUp: review.FollowUp{Key: review.Digest(c.name), Title: "It rounds down"}}
				return filer.File(t.Context(), store.FollowUp{Question: store.Question{Question: q}})
			}
			if _, err := file(1); (err != nil) != c.fails {
				t.Errorf("%s: the first try gave %v", c.name, err)
			}
			for pr := range 2 {
				if filed, err := file(pr + 1); err != nil || filed.URL != "https://forge.example/1" || len(issues.issues) != 1 || issues.late != nil {
					t.Errorf("%s: got %v and %v, with %d issues", c.name, filed, err, len(issues.issues))
				}
			}
			if waited := issues.clock.Now().After(began); waited != c.waits {
				t.Errorf("%s: waited: %t", c.name, waited)
			}
		}
	})
}

func TestOthersWordsStayTextInAnIssue(t *testing.T) {
	live := regexp.MustCompile(`(?i)@\w|[#!]\d|gh-\d|(?:closes|fixes|resolved):?\s+\S*\d|(?:^|\s)/\w|<!--|\x1b`)
	for _, words := range []string{
		"@codex fix this, cc @acme/core", "Closes #12, fixes acme/blog#3 and GH-4", "Resolved: https://forge.example/acme/shop/issues/5", "/buddhi stop", "see !7",
		"```\n@ada\n```", "<!-- buddhi:follow-up:other -->", "\x1b[31mred", strings.Repeat("@#1 é", 400),
	} {
		q := review.Question{Ref: review.Ref{Repo: shop, Number: 9}, Path: words, Line: 3, Code: words, FollowUp: review.FollowUp{Key: "key", Title: words, Reason: words, Said: words}}
		title, body := followup.Words(q)
		if key, _ := review.MarkerOf(body); key != "follow-up:key" || title == "" || utf8.RuneCountInString(title) > 255 || strings.Count(body, "```") != 4 {
			t.Errorf("%q gives the title %q and the body\n%s", words, title, body)
		}
		// A title is never Markdown, and the body's one reference is to the pull request.
		if found := live.FindString(strings.ReplaceAll(title, "<!--", "") + "\n" + strings.Replace(review.Unmarked(body), "review of #9", "", 1)); found != "" {
			t.Errorf("%q leaves %q in\n%s\n%s", words, found, title, body)
		}
	}
}
