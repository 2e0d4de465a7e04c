//go:build unix

package endtoend_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
)

var worlds = flag.Int("worlds", 3, "how many pull requests the kill -9 test lands")

func TestKillNineAtAnyMomentChangesNothing(t *testing.T) {
	t.Parallel()
	for n := range *worlds {
		t.Run(fmt.Sprint(n), func(t *testing.T) {
			t.Parallel()
			repo := clitest.Shop()
			repo.Bots = append(repo.Bots, hub.Bot{Voice: hub.Codex})
			w := clitest.New(t, clitest.Options{RealTime: true, Repo: repo})
			useAgent(t, w, "scripted-agent")
			pr := w.OpenPR(hub.Files{"cart.txt": clitest.Bug + clitest.FalseAlarm})
			args := []string{"review-pr", "1", "--auto-merge", "--reviewers", "copilot,codex"}

			const lives = 9
			for life := 0; life < lives && !nearlyGivenUp(t, w, pr); life++ {
				liveAndDie(t, w, args)
			}
			w.Exec(args...).Want(cmdutil.ExitOK, "acme/shop#1: merged", "2 rounds")
			wantEachOnce(t, w, pr)
		})
	}
}

// nearlyGivenUp reports whether an act has been cut short three times running. After a fourth,
// the loop leaves out what it can do without, such as deleting the branch.
func nearlyGivenUp(t *testing.T, w *clitest.World, pr *hub.PR) bool {
	state, err := reconcile.Load(t.Context(), w.Store(), w.Ref(pr))
	must(t, err)
	for _, try := range state.Tries {
		if try.Count >= 3 {
			return true
		}
	}
	return false
}

// liveAndDie kills the loop after a random time, or at a random write, which then takes effect unheard.
func liveAndDie(t *testing.T, w *clitest.World, args []string) {
	var writesLeft atomic.Int32
	var lifetime <-chan time.Time
	if rand.N(2) == 0 {
		lifetime = time.After(rand.N(1500 * time.Millisecond))
	} else {
		writesLeft.Store(1 + rand.N[int32](2))
	}
	loop := w.Start(args...)
	w.Hub.SetFaults(func(r hub.Request) hub.Fault {
		if r.Write && writesLeft.Add(-1) == 0 {
			loop.Kill()
		}
		return hub.Fault{}
	})
	defer w.Hub.SetFaults(nil)
	select {
	case <-lifetime:
		loop.Kill()
	case <-loop.Done():
	}
	result := loop.Result()
	t.Log(result)
	if result.Code > cmdutil.ExitOK {
		t.Fatal("it failed before it was killed")
	}
}

func wantEachOnce(t *testing.T, w *clitest.World, pr *hub.PR) {
	count := map[string]int{}
	for _, e := range pr.Events(hub.Summoned, hub.Replied, hub.Merged) {
		count[fmt.Sprint(e.Kind, " ", e.Bot, e.ID, " at ", e.SHA)]++
	}
	// Two reviewers on two heads, two threads, one merge.
	if total := len(pr.Events(hub.Summoned, hub.Replied, hub.Merged)); total != 7 || len(count) != 7 {
		t.Errorf("GitHub saw %v", count)
	}
	summaries := 0
	for _, comment := range pr.View().Comments {
		if comment.Author == clitest.User && strings.Contains(comment.Body, "<!-- buddhi:") {
			summaries++
		}
	}
	if main := w.Repo.Files("main")["cart.txt"]; summaries != 1 || main != clitest.Fixed+clitest.FalseAlarm || w.Repo.Tip(pr.Branch()) != "" {
		t.Errorf("%d summaries, %q on main, and the branch at %q", summaries, main, w.Repo.Tip(pr.Branch()))
	}
}
