package sim

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/review"
)

// eventful has a fix, a skip, a question and a branch that is behind, and no mishap.
func eventful() *cast {
	sees := []hub.Rule{eyesight(0, 0)}
	return &cast{
		files: hub.Files{"f0.txt": "BUG01\n", "f1.txt": "BOGUS02\n", "f2.txt": "ASK03\n"}, obliging: true,
		settings: map[string]string{"BUDDHI_AUTO_MERGE": "on", "BUDDHI_BUDGET": "25", "BUDDHI_REVIEWERS": "copilot,codex", "BUDDHI_TIMEZONE": "UTC"},
		repo: hub.RepoConfig{
			Name: "acme/shop", Files: hub.Files{"shared.txt": "shared\n"}, Access: map[string]hub.Permission{user: hub.Write, colleague: hub.Write},
			Rules: hub.Rules{UpToDate: true, Checks: []string{"test"}}, CI: []hub.Job{{Name: "test", Run: runCI}},
			Bots: []hub.Bot{{Voice: hub.Copilot, Rules: sees, SayOnce: true}, {Voice: hub.Codex, Rules: sees, SayOnce: true}},
		},
		script: model.Script{Labels: []model.Label{
			{When: "BUG01", Title: "BUG01", Group: "1"}, {When: "BOGUS02", Title: "BOGUS02", Group: "2", Label: review.Invalid},
			{When: "ASK03", Title: "ASK03", Group: "3", Label: review.BusinessQuestion},
		}},
	}
}

// An ending is all that a kill must not change.
type ending struct {
	Phase            review.Phase
	Main             hub.Files
	Effects          map[hub.Kind]int
	Questions, Pings int
}

func endWithKillAt(t *testing.T, moment int) (end ending, moments int) {
	t.Helper()
	w, err := simulate(t.Context(), eventful(), func(w *world) {
		w.origin.Commit(colleague, "main", "Other work", hub.Files{"other.txt": "other\n"})
		w.dies = func() bool { moments++; return moments == moment }
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(w.verdict) > 0 || w.kills != min(moment, 1) {
		t.Fatalf("after %d kills: %v\n%s", w.kills, w.verdict, strings.Join(w.log, "\n"))
	}
	end.Questions = w.questions
	end.Phase, end.Main, end.Pings, end.Effects = w.status.Phase, w.origin.Files("main"), len(w.pings), map[hub.Kind]int{}
	for _, e := range w.hub.Events(hub.Summoned, hub.Replied, hub.Resolved, hub.Pushed, hub.Merged, hub.BranchDeleted) {
		end.Effects[e.Kind]++
	}
	return end, moments
}

func TestPromise8AKillAtAnyMomentChangesNothing(t *testing.T) {
	want, moments := endWithKillAt(t, 0)
	if want.Phase != review.PhaseMerged || want.Pings != 1 {
		t.Fatalf("with no kill: %+v", want)
	}
	t.Logf("%d moments", moments)
	for moment := 1; moment <= moments; moment++ {
		t.Run(fmt.Sprint(moment), func(t *testing.T) {
			t.Parallel()
			if got, _ := endWithKillAt(t, moment); !cmp.Equal(want, got) {
				t.Error(cmp.Diff(want, got))
			}
		})
	}
}
