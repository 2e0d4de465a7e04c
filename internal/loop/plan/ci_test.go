package plan

import (
	"slices"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

func passed(names ...string) (checks []review.Check) {
	for _, name := range names {
		checks = append(checks, review.Check{ID: name, Name: name, Result: review.CheckPassed})
	}
	return checks
}

// pushed gives a reviewed new head, with some checks, that came a while ago.
func pushed(w *world, ago time.Duration, checks ...review.Check) {
	w.theyPush(headB)
	w.hear(review.KindClean)
	w.show(checks...)
	w.pass(ago)
}

// merges gives the repository five merged pull requests, of which some had the check "e2e".
func merges(w *world, withIt int) {
	w.Observation.Past.Merged = slices.Concat(
		slices.Repeat([][]review.Check{passed("test", "e2e")}, withIt), slices.Repeat([][]review.Check{passed("test")}, 5-withIt))
}

func rule(w *world, effect review.Effect, text string) {
	q := review.Question{Choices: choices("", review.Option{Effect: effect, Text: text})}
	w.Rulings = append(w.Rulings, review.Ruling{Question: q, Answer: review.Answer{Option: 1}})
}

func TestTheUsualChecksAreAwaited(t *testing.T) {
	const asks = "blocked asks ci-expected"
	job := func(name string) review.Check {
		return review.Check{Name: name, Result: review.CheckPassed, JobID: 1, RunID: 7}
	}
	play(t, mergeable, []ruleCase{
		{"of the last head", func(w *world) { pushed(w, 9*time.Minute, passed("lint")...) }, "checking"},
		{"until a question is due", func(w *world) { pushed(w, time.Hour, passed("lint")...) }, asks},
		{"which can be answered", func(w *world) { pushed(w, time.Hour, passed("lint")...); w.answer(review.EffectGoWithout) }, "merge"},
		{"with no second one about having CI", func(w *world) { pushed(w, time.Hour); w.answer(review.EffectGoWithout) }, "merge"},
		{"of a head that the loop never saw", func(w *world) { w.Observation.Past.Earlier = passed("e2e") }, asks},
		{"of most merges", func(w *world) { merges(w, 3) }, asks},
		{"from the end of the last check", func(w *world) { merges(w, 3); w.Observation.CI[0].At = w.Now }, "checking"},
		{"of a few merges, briefly", func(w *world) { merges(w, 2); pushed(w, time.Minute, passed("test")...) }, "checking"},
		{"and with no question", func(w *world) { merges(w, 2) }, "merge"},
		{"unless nothing else has run", func(w *world) { w.ci(); w.Observation.Past.Merged = [][]review.Check{passed("e2e"), nil, nil} }, asks},
		{"but for one that skips some pull requests", func(w *world) { merges(w, 5); rule(w, review.EffectNotOnEveryPR, "e2e") }, "merge"},
		{"which does not excuse it where it ran", func(w *world) {
			rule(w, review.EffectNotOnEveryPR, "test")
			pushed(w, time.Hour, passed("build")...)
		}, asks},
		{"and one that skips some pushes", func(w *world) {
			rule(w, review.EffectNotOnEveryPush, "test")
			pushed(w, time.Hour, passed("build")...)
		}, "merge"},
		{"a preview is not", func(w *world) { w.Observation.Past.Earlier = passed("Vercel", "codecov/patch", "CI / labeler") }, "merge"},
		{"a matrix may change", func(w *world) { w.ci(job("test (3.9)")); pushed(w, 0, job("test (3.13)")) }, "merge"},
		{"but not on one head", func(w *world) { w.ci(job("test (a)"), job("test (b)")); w.show(job("test (a)")) }, asks},
		{"an unrelated run stands in for none", func(w *world) {
			pushed(w, time.Hour, review.Check{Name: "test", Result: review.CheckNeutral, Unrelated: true})
		}, asks},
		{"a licence check is no CI", func(w *world) { w.ci(passed("license/cla")...) }, "waiting asks no-ci"},
		{"nor is a scanner", func(w *world) { w.ci(passed("security/snyk")...) }, "waiting asks no-ci"},
		{"nor an app's remark", func(w *world) { w.ci(review.Check{Name: "Pages changed", Result: review.CheckNeutral}) }, "waiting asks no-ci"},
		{"unless it is all that there ever was", func(w *world) {
			w.ci(passed("license/cla")...)
			w.Observation.Past.Merged = [][]review.Check{passed("license/cla")}
		}, "merge"},
		{"an unknown check with no past buys time", func(w *world) { w.ci(); pushed(w, time.Minute, passed("acme-gate")...) }, "checking"},
		{"and no more", func(w *world) { w.ci(passed("acme-gate")...) }, "merge"},
	})
}

func TestWhatARedCheckLeadsTo(t *testing.T) {
	const asks = "blocked asks ci-red"
	cancelled := review.Check{ID: "9", Name: "other", Result: review.CheckFailed, Cancelled: true, RunID: redCheck.RunID}
	read := func(w *world, check review.Check, log string) {
		w.journal(review.LogRead{Check: check.ID, Name: check.Name, Head: headA, Log: log})
	}
	fails := func(log string) func(*world) { return func(w *world) { w.ci(redCheck); read(w, redCheck, log) } }
	cancelledAgain := func(log string) func(*world) {
		return func(w *world) {
			w.ci(cancelled)
			read(w, review.Check{ID: "8", Name: cancelled.Name}, log)
			read(w, cancelled, log)
		}
	}
	play(t, mergeable, []ruleCase{
		{"a download", fails("pip: Read timed out."), "re-run"},
		{"one that was got over", fails("##[warning]Failed to download action\nFAIL TestSum"), "classify"},
		{"an unpaid bill", fails("The job was not started because payments have failed."), asks},
		{"a test about one", fails("FAIL: out of credits\n##[error]Process completed with exit code 1."), "classify"},
		{"fail-fast", func(w *world) { w.ci(redCheck, cancelled); read(w, redCheck, "FAIL") }, "classify"},
		{"an ignored failure does not pass what it cancelled", func(w *world) {
			w.ci(redCheck, cancelled)
			rule(w, review.EffectIgnoreCheck, redCheck.Name)
		}, "read-logs"},
		{"a job cancelled alone", func(w *world) { w.ci(cancelled); read(w, cancelled, "") }, "re-run"},
		{"twice", cancelledAgain(""), asks},
		{"for a hang", cancelledAgain("The job has exceeded the maximum execution time of 1h"), "classify"},
	})
}

func TestThereIsAWayPastACheckThatNeverEnds(t *testing.T) {
	stuck := func(w *world) { w.Observation.Queued = []string{"Deploy"}; w.pass(checksEndWithin) }
	play(t, mergeable, []ruleCase{
		{"for this head", func(w *world) { stuck(w); w.answer(review.EffectGoWithout) }, "merge"},
		{"and no other", func(w *world) { stuck(w); w.answer(review.EffectGoWithout); pushed(w, 0, passed("test")...) }, "checking"},
	})
}
