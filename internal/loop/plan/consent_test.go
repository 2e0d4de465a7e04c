package plan

import (
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

func TestWithNoSandboxTheRepositoryIsAskedAboutFirst(t *testing.T) {
	unconfined := func(w *world) {
		w.Policy.NoSandbox = true
		w.point(review.ActionFix)
		w.journal(review.ConsentNeeded{})
	}
	stranger := func(w *world) { unconfined(w); w.pr.Author = review.Actor{Login: "stranger"} }
	play(t, mergeable, []ruleCase{
		{"a writer's code", unconfined, "waiting asks tests"},
		{"trust in authors is no consent", func(w *world) { unconfined(w); w.Policy.TestUntrusted = true }, "waiting asks tests"},
		{"a yes", func(w *world) { unconfined(w); rule(w, review.EffectRunUnconfined, "") }, "fix"},
		{"a yes covers no stranger", func(w *world) { stranger(w); rule(w, review.EffectRunUnconfined, "") }, "waiting asks tests"},
		{"a no covers everyone", func(w *world) { stranger(w); rule(w, review.EffectNeverUnconfined, "") }, "fix"},
	})
}

func TestYourOwnPullRequestToAStrangerAsksAboutTheirCode(t *testing.T) {
	w := mergeable()
	strangersTests(w)
	w.Snapshot.Viewer = w.pr.Author.Login
	if w.next(); len(w.Inbox) != 1 {
		t.Fatalf("%d questions are open", len(w.Inbox))
	}
	for id := range w.Inbox {
		if got := w.State.Questions.ByID[id].Title; got != "Run the tests of acme/shop?" {
			t.Errorf("it asks %q", got)
		}
	}
}
