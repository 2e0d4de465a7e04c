package serve_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store/dbtest"
	"github.com/buddhi/buddhi/internal/work/agent"
)

func TestAFinishedPullRequestKeepsOnlyFixesThatWereNeverPushed(t *testing.T) {
	t.Parallel()
	for name, pushed := range map[string]bool{"merged during the fix": false, "merged after the push": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newTeam(t, dbtest.Memory(t), "")
			pr := m.open(hub.PRConfig{Files: hub.Files{"cart.txt": clitest.Bug}})
			m.poll()
			merge := func() { m.must(pr.Merge("colleague", hub.Squash)) }
			if pushed {
				m.stepTo(pr, review.PhaseReady)
				merge()
			} else {
				m.app.NewProgram = func(agent.Config) (agent.Program, error) {
					return during{m.Model, func() {
						if len(m.Model.Launches()) == 1 { // the classifier's
							merge()
							m.pass(time.Minute)
						}
					}}, nil
				}
			}
			m.stepTo(pr, review.PhaseMerged)
			clones, _ := filepath.Glob(filepath.Join(m.Folders().Cache, "clones", "*.git"))
			fixes := m.Git("-C", clones[0], "log", "--glob=refs/pr", "--oneline", "-S", "return err")
			if kept := fixes != ""; kept == pushed {
				t.Errorf("the clone has the fixes %q", fixes)
			}
		})
	}
}
