package plan

import (
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

func unjudgedFix(w *world) { unjudgedOn(w, headB) }

func unjudgedOn(w *world, tip review.SHA) {
	w.journal(review.Fixed{Tip: tip, Results: []review.FixResult{{
		Point: w.point(review.ActionFix), Outcome: review.FixApplied, Commit: tip, Checked: review.Checked{How: "Not tested.", Unjudged: true},
	}}})
}

func TestAnUnjudgedFixGoesUpOnlyIfCIWillJudgeIt(t *testing.T) {
	const asks = "waiting asks untested"
	only := func(names ...string) func(*world) {
		return func(w *world) { w.ci(passed(names...)...); unjudgedFix(w) }
	}
	play(t, mergeable, []ruleCase{
		{"CI has tests", only("lint", "CI / test (3.12)"), "push"},
		{"or a job that may be", only("ubuntu-latest"), "push"},
		{"or had on most merges", func(w *world) { merges(w, 0); only()(w) }, "push"},
		{"it only reads the code", only("CI / lint", "CodeQL", "license/cla"), asks},
		{"its tests are ignored", func(w *world) { rule(w, review.EffectIgnoreCheck, "test"); only("test")(w) }, asks},
		{"there is none", only(), asks},
		{"it may yet start", func(w *world) { w.ci(); pushed(w, time.Minute); unjudgedOn(w, headA) }, "checking"},
		{"the repository has a ruling", func(w *world) { rule(w, review.EffectPushUntested, ""); only()(w) }, "push"},
		{"the user has mended the tests", func(w *world) { only()(w); w.answer(review.EffectRetry) }, "fix"},
	})
}
