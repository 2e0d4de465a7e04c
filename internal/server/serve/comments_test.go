package serve_test

import (
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/store/dbtest"
)

func (m *team) replies(pr *hub.PR, words string) (n int) {
	m.Helper()
	client, err := m.app.Forge(m.Context(), app.ForgeOptions{})
	m.must(err)
	snap, err := client.Snapshot(m.Context(), m.Ref(pr))
	m.must(err)
	for _, c := range snap.Comments {
		if c.Mine && strings.Contains(c.Body, words) {
			n++
		}
	}
	return n
}

func TestCommentsSteerTheLoop(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, db *store.Store) {
		m := newTeam(t, db, "{auto_merge: true, tests: off}")
		pr := m.open(hub.PRConfig{Files: hub.Files{"cart.txt": clitest.Bug, "keep.txt": clitest.Doubt}})
		m.poll()
		say := func(login, comment string, want review.Phase) review.Status {
			t.Helper()
			m.pass(time.Minute)
			pr.Comment(login, comment)
			return m.stepTo(pr, want)
		}
		say("colleague", " /Buddhi  MERGE off.\r\n", review.PhaseWaiting)
		if status := say("colleague", "/buddhi stop", review.PhaseNotReady); !status.Stopped {
			t.Errorf("%+v", status)
		}
		say("stranger", "/buddhi resume", review.PhaseNotReady)
		say("colleague", "/buddhi resume", review.PhaseWaiting)
		open, err := db.Questions(t.Context(), store.QuestionFilter{Open: true})
		m.must(err)
		m.must(db.Answer(t.Context(), open[0].ID, review.Answer{Option: 2, At: m.Clock.Now()}))
		say("stranger", "/buddhi merge on", review.PhaseReady)
		say("stranger", "/buddhi forget 1", review.PhaseReady)
		for _, comment := range []string{"/buddhi rulings", "/buddhi forget 2", "/buddhi forget 1", "/buddhi marge on", "/buddhi revert 9", "/buddhi revert 1"} {
			say("colleague", comment, review.PhaseReady)
		}
		say("colleague", "/buddhi merge on", review.PhaseMerged)
		for _, words := range []string{
			"Merging is off", "Stopped.", "Going on", "Leave it at 30 days\n\n" + review.Byline, "no such ruling", "Ruling 1 is forgotten",
			"Nothing was changed", "Nothing was reverted", "A new commit will revert", "Merging is on",
		} {
			if n := m.replies(pr, words); n != 1 {
				t.Errorf("%d replies say %q", n, words)
			}
		}
		if rulings, _ := db.AllRulings(t.Context()); len(rulings) > 0 || m.Repo.Files("main")["cart.txt"] != clitest.Bug {
			t.Errorf("%d rulings are left, and main has %q", len(rulings), m.Repo.Files("main"))
		}
	})
}
