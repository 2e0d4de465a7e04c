package bots_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/buddhi/buddhi/internal/forge/bots"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	older = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
	head  = "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb"
)

var (
	copilot    = review.Actor{Login: "copilot-pull-request-reviewer", Bot: true}
	claude     = review.Actor{Login: "claude", Bot: true}
	codex      = review.Actor{Login: "chatgpt-codex-connector", Bot: true}
	gemini     = review.Actor{Login: "gemini-code-assist", Bot: true}
	coderabbit = review.Actor{Login: "coderabbitai", Bot: true}
	greptile   = review.Actor{Login: "greptile-apps", Bot: true}
	actions    = review.Actor{Login: "github-actions", Bot: true}
	maintainer = review.Actor{Login: "maintainer", Writer: true}
	stranger   = review.Actor{Login: "stranger"}
)

// story builds a snapshot, a minute a step.
type story struct {
	testing.TB
	catalog *bots.Catalog
	panel   []review.Reviewer
	snap    review.Snapshot
	now     time.Time
}

func newStory(tb testing.TB, panel ...string) *story {
	s := &story{TB: tb, catalog: builtIn(tb), now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
	s.snap.PR.Head = head
	for _, name := range panel {
		r, _ := s.catalog.Reviewer(name)
		s.panel = append(s.panel, r)
	}
	return s
}

func (s *story) tick() time.Time {
	s.now = s.now.Add(time.Minute)
	return s.now
}

func (s *story) post(by review.Actor, body string) review.Comment {
	at := s.tick()
	return review.Comment{ID: fmt.Sprint("c", at.Unix()), Author: by, Body: body, CreatedAt: at}
}

// say, open and submit give pointers that hold until the next call of the same method.
func (s *story) say(by review.Actor, body string) *review.Comment {
	s.snap.Comments = append(s.snap.Comments, s.post(by, body))
	return &s.snap.Comments[len(s.snap.Comments)-1]
}

func (s *story) submit(by review.Actor, commit review.SHA, body string) *review.Review {
	r := review.Review{Comment: s.post(by, body), State: review.ReviewCommented}
	r.Commit = commit
	s.snap.Reviews = append(s.snap.Reviews, r)
	return &s.snap.Reviews[len(s.snap.Reviews)-1]
}

func (s *story) open(r *review.Review, body string) *review.Thread {
	c := s.post(r.Author, body)
	c.Commit, c.ReviewID = r.Commit, r.ID
	s.snap.Threads = append(s.snap.Threads, review.Thread{ID: "t" + c.ID, Path: "a.go", Line: 3, Comments: []review.Comment{c}})
	return &s.snap.Threads[len(s.snap.Threads)-1]
}

func (s *story) edit(c *review.Comment, by review.Actor, body string) {
	c.Body, c.Editor, c.EditedAt = body, &by, s.tick()
}

func (s *story) react(to *[]review.Reaction, by review.Actor, content string) {
	*to = append(*to, review.Reaction{By: by, Content: content, At: s.tick()})
}

func (s *story) observe() review.Observation {
	s.Helper()
	o := s.catalog.Observe(s.snap, s.panel)
	if diff := cmp.Diff(o, s.catalog.Observe(s.snap, s.panel)); diff != "" {
		s.Fatal("two readings of one snapshot differ:", diff)
	}
	return o
}

// wantSignals takes "REVIEWER KIND", then " final" and " @COMMIT'S FIRST LETTER" where they apply.
func (s *story) wantSignals(want ...string) []review.Signal {
	s.Helper()
	signals := s.observe().Signals
	var got []string
	for _, signal := range signals {
		line := signal.Reviewer + " " + string(signal.Kind)
		if signal.Final {
			line += " final"
		}
		if signal.Commit != "" {
			line += " @" + string(signal.Commit[:1])
		}
		got = append(got, line)
	}
	if !slices.Equal(got, want) {
		s.Fatalf("got the signals %q, want %q", got, want)
	}
	return signals
}

// wantFindings takes "AUTHOR: TEXT", with "AUTHOR (prose)" for prose.
func (s *story) wantFindings(want ...string) []review.Finding {
	s.Helper()
	findings := s.observe().Findings
	var got []string
	for _, f := range findings {
		if f.Prose {
			f.Author += " (prose)"
		}
		got = append(got, f.Author+": "+f.Text)
	}
	if !slices.Equal(got, want) {
		s.Fatalf("got the findings %q, want %q", got, want)
	}
	return findings
}
