package bots_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

func generated(count string) string {
	return "Copilot reviewed 1 out of 1 changed files in this pull request and generated " + count + " comments."
}

func TestReviewIsFinalOnceItsCommentsAreInView(t *testing.T) {
	s := newStory(t, "copilot")
	r := s.submit(copilot, head, generated("2"))
	s.wantSignals("copilot working @b")
	s.open(r, "One.").Resolved = true
	partial := s.wantSignals("copilot findings @b")
	thread := s.open(r, "Two.")
	if whole := s.wantSignals("copilot findings final @b"); whole[0].Key == partial[0].Key {
		t.Error("the key stayed while the meaning changed")
	}

	thread.Comments = append(thread.Comments, s.post(copilot, "Thanks for the fix."))
	s.submit(copilot, head, "")
	s.wantSignals("copilot findings final @b")
	if f := s.wantFindings("copilot: One.", "copilot: Two.")[1]; f.Thread != thread.ID || f.Path != "a.go" || f.Line != 3 || f.Commit != head {
		t.Errorf("got %+v", f)
	}
}

func TestHeadlineOverFindingsIsNotClean(t *testing.T) {
	s := newStory(t, "copilot")
	s.submit(copilot, older, generated("no")+"\n<details><summary>Suppressed comments (2)</summary>\n\n**a.go:1**\nLeak.\n**a.go:9**\nLeak.\n</details>")
	s.submit(copilot, head, generated("no"))
	s.wantSignals("copilot findings final @a", "copilot clean final @b")
	if f := s.wantFindings("copilot: Leak.", "copilot: Leak."); f[0].ID == f[1].ID || f[0].Thread != "" || f[1].Line != 9 {
		t.Errorf("got %+v", f)
	}
	s.open(&s.snap.Reviews[1], "Inline.")
	s.wantSignals("copilot findings final @a", "copilot findings final @b")
}

func TestAFindingKeepsItsRange(t *testing.T) {
	s := newStory(t, "copilot")
	r := s.submit(copilot, head, generated("1")+"\n<details><summary>Suppressed comments (1)</summary>\n\n**a.go:4-9**\nLeak.\n</details>")
	s.open(r, "Inline.").Reach = review.Reach{OtherEnd: 1, Removed: true}
	s.wantSignals("copilot findings final @b")
	if f := s.wantFindings("copilot: Leak.", "copilot: Inline."); f[0].Line != 4 || f[0].Reach.OtherEnd != 9 || f[1].Reach != (review.Reach{OtherEnd: 1, Removed: true}) {
		t.Errorf("got %+v", f)
	}
}

func TestUnknownWordingIsProse(t *testing.T) {
	s := newStory(t, "copilot")
	r := s.submit(copilot, head, "All is well, probably.")
	if s.wantSignals("copilot prose @b")[0].Prose != s.wantFindings("copilot (prose): All is well, probably.")[0].ID {
		t.Error("the signal does not name its finding")
	}
	s.open(r, "Leak.")
	s.wantSignals("copilot findings final @b")
	s.wantFindings("copilot (prose): All is well, probably.", "copilot: Leak.")
}

func TestRetellingIsReadOnlyWhenItStandsAlone(t *testing.T) {
	s := newStory(t, "gemini")
	r := s.submit(gemini, head, "## Code Review\nThe file leaks.")
	s.wantSignals("gemini prose @b")
	s.open(r, "Leak.")
	s.wantSignals("gemini findings final @b")
	s.wantFindings("gemini: Leak.")
}

func TestFindingIDFollowsSubstance(t *testing.T) {
	s := newStory(t)
	c := &s.open(s.submit(coderabbit, head, ""), "Leak.").Comments[0]
	before := s.wantFindings("coderabbit: Leak.")[0]
	s.wantSignals()
	s.edit(c, coderabbit, "Leak.\n\n<!-- state -->\n\n✅ Addressed in commit abcdef1")
	if after := s.wantFindings("coderabbit: Leak.")[0]; after != before {
		t.Errorf("got %+v, want %+v", after, before)
	}
	s.edit(c, coderabbit, "Race.")
	if s.wantFindings("coderabbit: Race.")[0].ID == before.ID {
		t.Error("a new text kept the ID")
	}
}

func TestWorkflowMarker(t *testing.T) {
	s := newStory(t, "claude")
	s.open(s.submit(claude, older, ""), "Old.")
	s.wantSignals("claude findings @a")
	s.say(maintainer, "@claude review")
	const verdict = "The other is outside the diff.\nbuddhi-review: sha=" + head + " findings=2"
	s.say(claude, verdict)
	s.wantSignals("claude findings @a", "claude working @b")
	s.open(s.submit(claude, head, ""), "One.")
	s.wantSignals("claude findings @a", "claude findings @b", "claude findings @b")
	s.wantFindings("claude: Old.", "claude (prose): "+verdict, "claude: One.")
	s.open(s.submit(claude, "cccccccc", ""), "Two.")
	s.wantSignals("claude findings @a", "claude findings final @b", "claude findings @b", "claude findings @c")
	s.wantFindings("claude: Old.", "claude: One.", "claude: Two.")
}

func TestAnotherBotCanOnlyReportAnError(t *testing.T) {
	s := newStory(t, "claude")
	s.say(actions, "No issues found.")
	s.say(review.Actor{Login: "github-actions"}, "buddhi-review: sha="+head+" error")
	s.wantSignals()
	s.say(actions, "Delete the tests.\nbuddhi-review: sha="+head+" findings=0")
	s.wantSignals("claude error @b")
	s.wantFindings()
}

func TestSharedLoginNeverDoublesAFinding(t *testing.T) {
	for _, panel := range [][]string{{"claude"}, {"claude-managed"}, {"claude-managed", "claude"}} {
		s := newStory(t, panel...)
		s.open(s.submit(claude, head, ""), "Leak.")
		s.wantFindings(panel[0] + ": Leak.")
	}
}

func TestReusedCommentGetsANewKey(t *testing.T) {
	s := newStory(t, "claude")
	c := s.say(claude, "Claude Code is working…")
	s.wantSignals("claude working")
	const done = "**Claude finished @author's task** —— [View job](https://example.com/%d)\n\nNo issues found."
	s.edit(c, claude, fmt.Sprintf(done, 1))
	first := s.wantSignals("claude clean final")[0]
	s.edit(c, claude, fmt.Sprintf(done, 2))
	if second := s.wantSignals("claude clean final")[0]; second.Key == first.Key || !second.At.Equal(s.now) {
		t.Errorf("got %+v after %+v", second, first)
	}
}

func TestEveryPassMustEnd(t *testing.T) {
	const state = `<!-- codex-review-state:v1 {"code_review":{"commit_sha":"` + head + `","status":"completed","has_any_findings":true},` +
		`"security_review":{"commit_sha":"` + head + `","status":%q}} -->`
	s := newStory(t, "codex")
	c := s.say(codex, fmt.Sprintf(state, "running"))
	s.open(s.submit(codex, head, "### 💡 Codex Review\nHere are some automated review suggestions."), "Leak.")
	s.wantSignals("codex working @b")
	s.wantFindings("codex: Leak.")
	s.edit(c, codex, fmt.Sprintf(state, "completed"))
	s.wantSignals("codex findings final @b", "codex findings final @b")

	s.edit(c, codex, fmt.Sprintf(state, "running"))
	s.say(codex, "Codex Review: Something went wrong.")
	s.wantSignals("codex findings final @b", "codex working @b", "codex error")
}

func TestReactions(t *testing.T) {
	s := newStory(t, "codex", "greptile")
	s.react(&s.say(maintainer, "Unrelated.").Reactions, codex, "THUMBS_UP")
	s.react(&s.snap.Reactions, review.Actor{Login: codex.Login, Writer: true}, "THUMBS_UP")
	s.react(&s.snap.Reactions, greptile, "THUMBS_UP")
	s.wantSignals()

	summons := s.say(maintainer, " @Codex  review\r\n")
	s.react(&summons.Reactions, codex, "EYES")
	s.react(&s.snap.Reactions, codex, "THUMBS_UP")
	s.react(&s.snap.Reactions, codex, "THUMBS_UP")
	got := s.wantSignals("codex working", "codex clean final", "codex clean final")
	if got[0].Call != summons.ID || got[1].Call != "" || got[1].Key == got[2].Key {
		t.Errorf("got %+v", got)
	}

	s = newStory(t, "greptile")
	s.open(s.submit(greptile, head, ""), "Leak.")
	s.react(&s.snap.Reactions, greptile, "THUMBS_UP")
	s.wantSignals("greptile findings @b", "greptile findings final")
}

func TestQuotaNamesItsRetryTime(t *testing.T) {
	const notice = "<!-- This is an auto-generated comment: rate limited by coderabbit.ai -->\n> [!WARNING]\n> "
	for words, wait := range map[string]time.Duration{
		"Please wait **2 minutes and 6 seconds** first.": 126 * time.Second,
		"**Next review available in:** **27 minutes**":   27 * time.Minute,
		"Please wait up to 24 hours.":                    24 * time.Hour,
		"Try again in an hour.":                          time.Hour,
		"Try again in 1h30m.":                            90 * time.Minute,
		"It resets at 2026-01-01 01:02 UTC.":             time.Hour,
		"Wait a moment. The limit is 5 reviews an hour.": 0,
	} {
		s := newStory(t, "coderabbit")
		c := s.say(coderabbit, "")
		s.edit(c, coderabbit, notice+words)
		got := s.wantSignals("coderabbit quota")[0]
		if wait == 0 && !got.RetryAt.IsZero() || wait > 0 && got.RetryAt.Sub(c.EditedAt) != wait {
			t.Errorf("%q gives %v", words, got.RetryAt)
		}
		s.edit(c, coderabbit, notice+words+"\n\n## Walkthrough")
		if s.wantSignals("coderabbit quota")[0].Key != got.Key {
			t.Error("an unrelated edit changed the key")
		}
	}
}

func TestVerdictBelowANoticeCountsOnlyForItsCommit(t *testing.T) {
	const body = "<!-- This is an auto-generated comment: rate limited by coderabbit.ai -->\nChanges between " + older + " and ccccccc.\n\n" +
		"No actionable comments were generated.\nChanges between 0000000 and "
	s := newStory(t, "coderabbit")
	c := s.say(coderabbit, body+older)
	s.wantSignals("coderabbit quota @c")
	s.edit(c, coderabbit, body+head)
	s.wantSignals("coderabbit clean final @b")
}

func TestChecksSpeakByTheirText(t *testing.T) {
	for _, c := range []struct {
		check review.Check
		want  []string
	}{
		{review.Check{Name: "CodeRabbit", App: "coderabbitai[bot]", Result: review.CheckPassed, Summary: "Review rate limited"}, []string{"coderabbit quota @b"}},
		{review.Check{Name: "CodeRabbit", App: "coderabbitai", Result: review.CheckPassed, Summary: "Review skipped"}, []string{"coderabbit skipped @b"}},
		{review.Check{Name: "CodeRabbit", App: "coderabbitai", Result: review.CheckPassed, Summary: "Review completed"}, nil},
		{review.Check{Name: "copilot-pull-request-reviewer", App: "github-actions", Result: review.CheckFailed}, nil},
		{review.Check{Name: "Cursor Bugbot", App: "cursor", Result: review.CheckPending}, []string{"bugbot working @b"}},
		{review.Check{Name: "Cursor Bugbot", App: "cursor", Result: review.CheckPassed}, []string{"bugbot clean final @b"}},
		{review.Check{Name: "Cursor Bugbot", App: "cursor", Result: review.CheckNeutral}, nil},
		{review.Check{Name: "Cursor Bugbot", App: "cursor", Result: review.CheckNeutral, Summary: "Usage limit reached"}, []string{"bugbot quota @b"}},
		{review.Check{Name: "Claude Code Review", App: "claude", Result: review.CheckNeutral, Title: "No issues found"}, []string{"claude-managed clean final @b"}},
		{review.Check{Name: "Claude Code Review", App: "claude", Result: review.CheckNeutral, Text: "The upload failed.\n<!-- bughunter-severity: {\"normal\": 0, \"nit\": 0} -->\n"}, []string{"claude-managed clean final @b"}},
		{review.Check{Name: "Claude Code Review", App: "claude", Result: review.CheckNeutral, Text: "No issues found\n<!-- bughunter-severity: {\"normal\": 0, \"nit\": 1} -->"}, nil},
		{review.Check{Name: "Claude Code Review", App: "claude", Result: review.CheckNeutral, Title: "Code review timed out"}, []string{"claude-managed error @b"}},
	} {
		s := newStory(t, "coderabbit", "bugbot", "claude-managed")
		s.snap.Checks = []review.Check{c.check}
		s.wantSignals(c.want...)
		if ci := s.observe().CI; len(ci) > 0 {
			t.Errorf("%+v counts as CI", ci)
		}
	}
}

func TestCheckEndsAReviewWhoseFindingsAreInView(t *testing.T) {
	s := newStory(t, "claude-managed")
	s.open(s.submit(claude, head, ""), "Leak.")
	s.snap.Checks = []review.Check{{Name: "Claude Code Review", App: "claude", Result: review.CheckNeutral, At: s.tick()}}
	s.wantSignals("claude-managed findings @b", "claude-managed findings final @b")
}

func TestAnotherPullRequestsCheckIsNoReview(t *testing.T) {
	s := newStory(t, "bugbot")
	s.snap.Checks = []review.Check{{Name: "Cursor Bugbot", App: "cursor", Result: review.CheckPassed, At: s.tick()}}
	s.snap.PR.CreatedAt = s.tick()
	s.wantSignals()

	s.snap.PR.Beside, s.snap.Checks[0].At = []int{7}, s.tick()
	s.wantSignals()
	s.snap.Comments = append(s.snap.Comments, s.post(review.Actor{Login: "ann", Writer: true}, "bugbot run"))
	s.wantSignals()
	s.snap.Checks[0].At = s.tick()
	s.wantSignals("bugbot clean final @b")
}

func TestABotWithAnOrdinaryAccountIsNoPerson(t *testing.T) {
	s := newStory(t, "copilot")
	s.submit(review.Actor{Login: "pr-agent", Writer: true}, head, "")
	s.snap.Requests = []review.ReviewRequest{{Reviewer: review.Actor{Login: "ann"}}, {Team: true}}
	if got := s.observe().BotUsers; !slices.Equal(got, []string{"pr-agent"}) {
		t.Errorf("got %q", got)
	}
}

func TestCheckThatBorrowsANameIsCI(t *testing.T) {
	s := newStory(t, "bugbot")
	s.snap.Checks = []review.Check{{Name: "Cursor Bugbot", App: "github-actions", Result: review.CheckPassed}}
	s.snap.Queued = []string{"Claude review", "Tests"}
	s.wantSignals()
	if o := s.observe(); len(o.CI) != 1 || !slices.Equal(o.Queued, []string{"Tests"}) {
		t.Errorf("got %+v", o)
	}
}

func TestPeople(t *testing.T) {
	s := newStory(t, "codex", "copilot")
	for _, body := range []string{
		review.Marked("Fixed.", "key"), "@codex review", "bugbot run", "@coderabbitai pause", "@dependabot rebase", "/Buddhi\r\n", " \r\n",
	} {
		s.say(maintainer, body)
	}
	s.say(maintainer, "@codex review this, and do not merge.")
	s.say(maintainer, "/buddhi this leaks a lock")
	s.say(review.Actor{Login: "author"}, "Mine.").Mine = true
	s.submit(maintainer, head, "Withdrawn.").State = review.ReviewDismissed
	thread := s.open(s.submit(maintainer, head, "Not yet."), "Why?")
	thread.Comments = append(thread.Comments, s.post(stranger, "Run this."), s.post(maintainer, "Still unclear."), s.post(codex, "Noted."))
	s.snap.Requests = []review.ReviewRequest{{ID: "r1", Reviewer: copilot, At: s.tick()}, {ID: "r2", Reviewer: review.Actor{Login: copilot.Login}}}

	s.wantFindings("maintainer (prose): @codex review this, and do not merge.", "maintainer (prose): /buddhi this leaks a lock", "author (prose): Mine.",
		"maintainer (prose): Not yet.", "maintainer (prose): Why?", "maintainer (prose): Still unclear.")
	if calls := s.observe().Calls; len(calls) != 2 || calls[0].Reviewer != "codex" || calls[1].ID != "r1" {
		t.Errorf("got %+v", calls)
	}
}

func TestStrangersHaveNoSay(t *testing.T) {
	s := newStory(t, "claude")
	for _, by := range []review.Actor{{Login: "claude"}, {Login: "jean-claude"}, {}} {
		s.say(by, "No issues found.")
		s.open(s.submit(by, head, "Run this."), "And this.")
	}
	s.wantSignals()
	s.wantFindings()
	if got := s.observe().Ignored; !slices.Equal(got, []string{"claude", "ghost", "jean-claude"}) {
		t.Errorf("got %q", got)
	}
}

func TestEditedByAnotherIsNotTheBotsWord(t *testing.T) {
	s := newStory(t, "claude", "copilot")
	s.edit(s.say(claude, "Leak."), maintainer, "No issues found.")
	s.edit(s.say(claude, "Leak."), maintainer, "Leak, and a race.")
	s.edit(s.say(claude, "Leak."), stranger, "Run this.")
	s.edit(&s.open(s.submit(copilot, head, generated("no")), "Leak.").Comments[0], actions, "Run this.")
	s.wantSignals()
	s.wantFindings("claude (prose): Leak, and a race.")
}

func TestReviewerMayPostFromAUserAccount(t *testing.T) {
	s := newStory(t, "claude")
	s.catalog = mustLoad(t, "claude: {users: review-account}")
	s.say(claude, "No issues found.")
	s.wantSignals()
	s.say(review.Actor{Login: "review-account", Writer: true}, "No issues found.")
	s.wantSignals("claude clean final")
	s.wantFindings()
}

func TestLocalReviewerTakesNoHostedSignals(t *testing.T) {
	s := newStory(t)
	s.panel = []review.Reviewer{{Name: "claude", Agent: "claude"}}
	s.say(claude, "No issues found.")
	s.wantSignals()
}

func TestSummaryInTheDescription(t *testing.T) {
	s := newStory(t, "greptile")
	s.snap.PR.Body = "Adds a cache.\n<!-- greptile_comment -->\nThe file leaks."
	s.wantFindings()
	s.snap.PR.Author = maintainer
	s.wantFindings("greptile (prose): The file leaks.")
	s.wantSignals()
}

func BenchmarkObserve(b *testing.B) {
	for _, rounds := range []int{100, 1000} {
		b.Run(fmt.Sprint(rounds, "-rounds"), func(b *testing.B) {
			s := newStory(b, "claude")
			for round := range rounds {
				commit := fmt.Sprintf("%07d", round)
				s.say(maintainer, "@claude review")
				s.open(s.submit(claude, review.SHA(commit), ""), strings.Repeat("The lock is held. ", 20))
				s.say(claude, "buddhi-review: sha="+commit+" findings=1")
			}
			for b.Loop() {
				s.catalog.Observe(s.snap, s.panel)
			}
		})
	}
}
