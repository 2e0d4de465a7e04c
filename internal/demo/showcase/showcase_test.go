package showcase

import (
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

func TestAnsweringEveryQuestionFinishesTheDay(t *testing.T) {
	testenv.Program(t, "git")
	ctx := t.Context()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	day, err := Play(ctx, t.TempDir())
	check(err)
	defer day.Close()
	db := day.decider.Store
	open, err := db.Questions(ctx, store.QuestionFilter{Open: true})
	check(err)
	answers := map[string]review.Answer{
		"Should closing an account erase its invoices?": {Option: 3},
		"Does a partial refund include shipping?":       {Text: "Split it fairly."},
		"How long is an idle cart kept?":                {Option: 1},
		agentQuestion().Title:                           {Option: 1},
	}
	if len(open) != len(answers) || open[0].State != store.Asked || open[len(open)-1].State != store.Deferred {
		t.Fatalf("the inbox holds %+v", open)
	}
	for _, q := range open {
		if pr, err := db.PR(ctx, q.Ref); err == nil && len(pr.Status.Blockers) != 1 {
			t.Errorf("more than its question is in the way of %s: %+v", q.Ref, pr.Status.Blockers)
		}
		check(db.Answer(ctx, q.ID, answers[q.Title]))
		check(day.wake(ctx, q.Ref))
	}
	check(day.runUntil(ctx, day.clock.Now().Add(time.Hour)))

	left, err := db.PRs(ctx, store.PRFilter{Unfinished: true})
	check(err)
	if len(left) != 1 || left[0].Ref.Repo.String() != handbook || left[0].Status.Phase != review.PhaseReady {
		t.Errorf("unfinished: %+v", left)
	}
	main := day.Hub.Repo(shop).Files("main")
	for path, want := range map[string]string{"cart/expire.go": "idleDays = 30", "refund/partial.go": "ShippingFor", "search/name.go": "fold("} {
		if !strings.Contains(main[path], want) {
			t.Errorf("%s lacks %q:\n%s", path, want, main[path])
		}
	}
}
