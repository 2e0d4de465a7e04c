package report_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
)

var (
	start = time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)
	ref   = review.Ref{Repo: review.Repo{Host: "github.com", Owner: "acme", Name: "shop"}, Number: 12}
)

const first, second review.SHA = "1111111aaaa", "2222222bbbb"

// journal writes one event a minute.
func journal(events ...review.Event) (entries []review.Entry) {
	for i, event := range events {
		if heard, ok := event.(review.Heard); ok {
			heard.At = start.Add(time.Duration(i) * time.Minute)
			event = heard
		}
		entries = append(entries, review.Entry{At: start.Add(time.Duration(i) * time.Minute), Event: event})
	}
	return entries
}

func finding(id review.FindingID, author string) review.Finding {
	return review.Finding{ID: id, Author: author, Origin: review.FromReviewer, Path: "cart.go", Line: 7, Text: "about " + string(id), URL: "https://github.com/" + string(id)}
}

func verdict(title string, label review.Label, ids ...review.FindingID) review.Verdict {
	return review.Verdict{Findings: ids, Title: title, Label: label, Severity: review.Medium, Confidence: 0.9, Reason: "Because."}
}

func finished(reviewer string, kind review.Kind, head review.SHA) review.Heard {
	return review.Heard{Signal: review.Signal{Key: reviewer + string(head), Reviewer: reviewer, Kind: kind, Commit: head, Final: true}}
}

// story has a defect that two reviewers find, one that codex finds alone, a false alarm, and a question that is declined.
func story() []review.Event {
	question := review.Question{ID: "q1", Title: "Keep carts longer?", Choices: review.Choices{Options: []review.Option{
		{Label: "Yes", Effect: review.EffectFix}, {Label: "No", Effect: review.EffectSkip},
	}}}
	fix := func(point review.PointID) review.Decision {
		return review.Decision{Point: point, Disposition: "MODEL_HANDLED", Action: review.ActionFix, Spend: review.Spend{Model: "sonnet", Effort: "medium"}, Reason: "sure"}
	}
	return []review.Event{
		review.HeadSeen{Head: first},
		review.Summoned{Reviewer: "copilot"},
		review.Summoned{Reviewer: "codex"},
		review.Seen{Findings: []review.Finding{finding("a", "copilot"), finding("b", "codex"), finding("c", "codex"), finding("d", "copilot"), finding("e", "copilot")}},
		finished("copilot", review.KindFindings, first),
		review.Spent{Usage: review.Usage{Launches: 2, USD: 0.25}},
		finished("codex", review.KindFindings, first),
		review.Classified{Classification: review.Classification{Verdicts: []review.Verdict{
			verdict("Dropped error", review.Substantive, "a", "b"), verdict("Race", review.Substantive, "c"),
			verdict("Unused total", review.Invalid, "d"), verdict("Cart lifetime", review.BusinessQuestion, "e"),
		}}},
		review.Decided{Decisions: []review.Decision{
			fix("p1"), fix("p2"), {Point: "p3", Disposition: "DISCARDED", Action: review.ActionSkip, Reason: "out of scope"},
			{Point: "p4", Disposition: "DENIED", Action: review.ActionDefer, Bar: 0.8, Reason: "under the bar", Question: &question},
		}},
		review.Began{Action: review.ActFix, What: "fix 2 findings", Why: "the kernel said so"},
		review.Fixed{Tip: second, Results: []review.FixResult{
			{Point: "p1", Outcome: review.FixApplied, Commit: second}, {Point: "p2", Outcome: review.FixApplied, Commit: second},
		}},
		review.Pushed{Result: review.PushLanded},
		review.Answered{Question: "q1", Answer: review.Answer{Option: 2, By: "ada"}},
		finished("codex", review.KindClean, second),
		review.StateSeen{State: review.PRMerged, Commit: "3333333cccc"},
	}
}

func told(events ...review.Event) string {
	var out strings.Builder
	for _, line := range report.Timeline(journal(events...)) {
		out.WriteString(line.String() + "\n")
	}
	return out.String()
}

func TestTimeline(t *testing.T) {
	want := `· copilot has findings in 1111111
· codex has findings in 1111111
· fix cart.go:7 Dropped error (substantive, on sonnet)
· fix cart.go:7 Race (substantive, on sonnet)
⊘ skip cart.go:7 Unused total: Because.
? defer, with no ping: Keep carts longer?
⚙ [auto] fix 2 findings (the kernel said so)
✓ committed 2222222 for cart.go:7 Dropped error
✓ committed 2222222 for cart.go:7 Race
✓ pushed 2222222; round 2
✓ answered "Keep carts longer?": No
✓ codex found nothing in 2222222
✓ GitHub shows the pull request merged 3333333
`
	if diff := cmp.Diff(want, told(story()...)); diff != "" {
		t.Error(diff)
	}
}

func TestTroubleIsTold(t *testing.T) {
	for want, event := range map[string]review.Event{
		"⚠ push failed: denied":                                  review.Failed{Action: review.ActPush, Error: "denied"},
		"⚠ codex cannot be summoned: no seat":                    review.Summoned{Reviewer: "codex", Refusal: "no seat"},
		"⚙ [auto] go on without codex (no answer in 20m)":        review.GaveUp{Reviewer: "codex", After: 20 * time.Minute},
		"⚠ codex finds the pull request too large":               review.Heard{Signal: review.Signal{Reviewer: "codex", Kind: review.KindTooLarge}},
		"⚠ codex is out of quota until Jan 5 09:00 UTC":          review.Heard{Signal: review.Signal{Reviewer: "codex", Kind: review.KindQuota, RetryAt: start}},
		"⊘ ignored eve: no write access, and not a reviewer":     review.Ignored{Logins: []string{"eve"}},
		"· someone pushed 2222222; it needs a review of its own": review.HeadSeen{Head: second},
		"⚙ [auto] close 1 question (moot)":                       review.Withdrawn{Questions: []review.QuestionID{"q"}, Why: "moot"},
	} {
		if got := told(review.HeadSeen{Head: first}, event); got != want+"\n" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALineIsOneLineOfTextWithNoToken(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2", 9)
	split := token[:10] + "\x1b[m" + token[10:]
	got := told(review.Noted{Text: "a\n✓ merged\x1b[2J " + token + " " + split + strings.Repeat(" x", 1000)})
	if strings.Count(got, "\n") != 1 || strings.Contains(got, "\x1b") || strings.Contains(got, token) || len(got) > 420 {
		t.Errorf("%q", got)
	}
}

func TestReport(t *testing.T) {
	got := report.Of(ref, review.Fold(journal(story()...)), review.Status{Phase: review.PhaseMerged})
	if got.PR != "acme/shop#12" || got.Rounds != 2 || got.ReviewedHead != second || got.MergeCommit != "3333333cccc" ||
		got.Asked != 1 || got.Launches != 2 || got.CostUSD != 0.25 || len(got.Findings) != 4 {
		t.Fatalf("%+v", got)
	}
	if f := got.Findings[0]; f.State != report.Fixed || f.Commit != second || f.Action != review.ActionFix || strings.Join(f.Authors, " ") != "copilot codex" {
		t.Errorf("the shared defect: %+v", f)
	}
	want := report.Finding{
		Number: "4", Title: "Cart lifetime", Path: "cart.go", Line: 7, URL: "https://github.com/e", Authors: []string{"copilot"}, Round: 1,
		Label: review.BusinessQuestion, Severity: review.Medium, Confidence: 0.9, Reason: "Because.", Action: review.ActionDefer,
		Decisions: []report.Decision{{Disposition: "DENIED", Bar: 0.8, Reason: "under the bar", Question: "q1"}},
		Answer:    "No", AnsweredBy: "ada", State: report.Skipped, Outcome: "Decided by ada: No",
	}
	if diff := cmp.Diff(want, got.Findings[3]); diff != "" {
		t.Error(diff)
	}
}

func TestNoFindingIsMissingFromAReportAtAnyMoment(t *testing.T) {
	entries := journal(story()...)
	for n := range entries {
		state := review.Fold(entries[:n+1])
		r := report.Of(ref, state, review.Status{})
		raised, open := 0, 0
		for _, f := range r.Findings {
			raised += len(f.Authors)
			if f.State == report.Open {
				open += len(f.Authors)
			}
		}
		if raised != len(state.Findings.All) || open != state.OpenFindings() {
			t.Errorf("after %T: %d findings, %d open; the journal has %d, %d open", entries[n].Event, raised, open, len(state.Findings.All), state.OpenFindings())
		}
		if _, pushed := entries[n].Event.(review.Pushed); pushed && r.ReviewedHead != "" {
			t.Errorf("a head that was just pushed counts as reviewed: %+v", r)
		}
	}
}

func TestEmptyListsAreNeverNull(t *testing.T) {
	for _, value := range []any{report.Of(ref, review.Fold(nil), review.Status{}), report.Scores(review.Tally{})} {
		if got, err := json.Marshal(value); err != nil || strings.Contains(string(got), "null") {
			t.Errorf("%s, %v", got, err)
		}
	}
}

func TestScorecard(t *testing.T) {
	var card review.Tally
	card.Add(report.Tally(review.Fold(journal(story()...))))
	// A second pull request, on which nothing is settled, and where a person's comment is no reviewer's.
	person := finding("p", "ada")
	person.Origin = review.FromPerson
	card.Add(report.Tally(review.Fold(journal(
		review.HeadSeen{Head: first}, review.Summoned{Reviewer: "copilot"}, finished("copilot", review.KindFindings, first),
		review.Seen{Findings: []review.Finding{finding("a", "copilot"), person}},
		review.Classified{Classification: review.Classification{Verdicts: []review.Verdict{verdict("Open", review.Substantive, "a", "p")}}},
	))))
	want := []report.Score{
		{Reviewer: "codex", Reviews: 2, Findings: 2, Judged: 2, Valid: 2, Alone: 1, DelaySeconds: 240},
		{Reviewer: "copilot", Reviews: 2, Findings: 4, Judged: 3, Valid: 1, DelaySeconds: 120},
	}
	if diff := cmp.Diff(want, report.Scores(card)); diff != "" {
		t.Error(diff)
	}
}
