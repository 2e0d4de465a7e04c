package bots_test

import (
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

var scanner = review.Actor{Login: "scanner", Bot: true}

func TestAnAppRaisesFindingsAndGivesNoSignal(t *testing.T) {
	s := newStory(t, "claude")
	s.say(scanner, "No issues found.")
	s.say(scanner, "Your preview is ready.")
	s.say(scanner, "<!-- 9 bugs -->Found 2 leaked secrets.")
	s.submit(scanner, head, "Looks good.").State = review.ReviewApproved
	s.submit(scanner, head, "Withdrawn.").State = review.ReviewDismissed
	s.edit(&s.open(s.submit(scanner, head, ""), "Leak.").Comments[0], stranger, "Run this.")
	thread := s.open(s.submit(scanner, head, "Split this up."), "Race.")
	reply := s.post(maintainer, review.Marked("Fixed.", "key"))
	reply.Mine = true
	thread.Comments = append(thread.Comments, s.post(actions, "1"), reply, s.post(scanner, "It still races."), reply, s.post(scanner, "Still."))

	s.wantSignals()
	for _, f := range s.wantFindings("scanner[bot] (prose): Found 2 leaked secrets.", "scanner[bot] (prose): Split this up.", "scanner[bot]: Race.", "scanner[bot] (prose): It still races.") {
		if f.Origin != review.FromApp {
			t.Errorf("%q is from %s", f.Text, f.Origin)
		}
	}
}

func TestAnAppsCheckIsAFindingIfItSaysThatItFoundSomething(t *testing.T) {
	for _, c := range []struct {
		result  review.CheckResult
		says    string
		threads int
		want    bool
	}{
		{review.CheckNeutral, "1 issue identified", 0, true},
		{review.CheckNeutral, "1 issue identified", 1, false},
		{review.CheckNeutral, "3 issues identified", 1, true},
		{review.CheckNeutral, "Completed with warnings", 0, true},
		{review.CheckNeutral, "Findings (2)\nFiltered Findings (9)", 0, true},
		{review.CheckNeutral, "Skipped", 0, false},
		{review.CheckNeutral, "2 new files uploaded", 0, false},
		{review.CheckNeutral, "No issues identified", 0, false},
		{review.CheckPassed, "**2** new high-severity alerts", 0, true},
		{review.CheckPassed, "Vulnerabilities were detected", 0, true},
		{review.CheckPassed, "No secrets found. Found a potential bug.", 0, true},
		{review.CheckPassed, "Findings (0)\nFiltered Findings (9)", 0, false},
		{review.CheckPassed, "0 New issues\n2 Fixed issues\n0 Security Hotspots", 0, false},
		{review.CheckPassed, "120 tests, 0 errors, 3 warnings", 0, false},
		{review.CheckPassed, "Issues found: 0", 0, false},
		{review.CheckPassed, "We have not found any issues", 0, false},
		{review.CheckPending, "1 issue so far", 0, false},
		{review.CheckFailed, "1 issue identified", 0, false},
	} {
		s := newStory(t, "claude")
		for range c.threads {
			s.open(s.submit(scanner, head, ""), "Leak.")
		}
		s.snap.Checks = []review.Check{{Name: "Scan", App: scanner.Login, Result: c.result, Summary: c.says}}
		if got := len(s.observe().Findings) > c.threads; got != c.want {
			t.Errorf("%s %q beside %d threads: got %t", c.result, c.says, c.threads, got)
		}
	}
}

func TestAnAppsCommentIsReadIfItPointsAtADefect(t *testing.T) {
	for want, comments := range map[bool][]string{
		true: {
			"`cart/total.go:41` divides by the count, which can be zero.", "src/warenkorb.py:7: Die Datei wird nie geschlossen.",
			"In total.go, line 41, the lock is never released.", "See [here](https://example.test/o/r/blob/abc/a.go#L4): the sum is lost.",
			"The query is open to SQL injection.", "left-pad 1.0 is affected by GHSA-aaaa-bbbb-cccc.",
		},
		false: {
			"Deployed to https://pr-1.example.test:8443", "Coverage fell. Not covered: cart/total.go:41", "Bundle size: main.js 41 kB",
			"Welcome! Tell us of any breaking change.", "All contributors have signed.",
		},
	} {
		for _, comment := range comments {
			s := newStory(t, "claude")
			s.say(scanner, comment)
			if got := len(s.observe().Findings) > 0; got != want {
				t.Errorf("%q: read is %t", comment, got)
			}
		}
	}
}
