package syncbranch_test

import (
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
)

func TestTheLoopSaysOnceThatTheCheckoutIsBehindAndSyncCatchesUp(t *testing.T) {
	t.Parallel()
	// The first fix draws a second finding, so there are two pushes.
	repo, script := clitest.Shop(), clitest.Script()
	repo.Bots[0].Rules = append(repo.Bots[0].Rules, hub.LineContains("return err", "Wrap it."))
	script.Fixes = append(script.Fixes, model.Fix{When: "Wrap it", Edits: []model.Edit{{Path: "cart.txt", Old: clitest.Fixed, New: "return wrap(err)\n"}}})
	w := clitest.New(t, clitest.Options{Repo: repo, Script: script})
	pr := w.OpenPR(hub.Files{"cart.txt": clitest.Bug})
	said := w.Run("review-pr").Want(cmdutil.ExitOK, "round 3").Stdout
	if strings.Count(said, "your checkout is behind") != 1 || !strings.Contains(said, "`buddhi sync`") {
		t.Errorf("the loop said:\n%s", said)
	}
	w.Write("cart.txt", "mine\n")
	w.Write("README.md", "mine\n")
	w.Run("sync").Want(cmdutil.ExitError, "uncommitted work (cart.txt)")
	w.Git("restore", "cart.txt")
	w.Run("sync").Want(cmdutil.ExitOK, "gained 2 commits")
	if head, status := w.Git("rev-parse", "HEAD"), w.Git("status", "-sb"); head != pr.Head() || status != "## change-1...origin/change-1\n M README.md" {
		t.Errorf("at %s, with\n%s", head, status)
	}
	w.Run("sync").Want(cmdutil.ExitOK, "up to date")
	w.Run("review-pr", "--auto-merge").Want(cmdutil.ExitOK)
	w.Run("sync").Want(cmdutil.ExitError, "deleted there", "git switch main")
}

func TestABranchThatIsNotCheckedOut(t *testing.T) {
	t.Parallel()
	w := clitest.New(t, clitest.Options{})
	pr := w.OpenPR(hub.Files{"cart.txt": clitest.Bug})
	w.Git("switch", "main")
	w.Run("review-pr", "1").Want(cmdutil.ExitOK, "`buddhi sync 1`")
	w.Run("sync", "1", "--json").Want(cmdutil.ExitOK, `"gained":1`)
	if got := w.Git("rev-parse", pr.Branch()) + w.Git("branch", "--show-current"); got != pr.Head()+"main" {
		t.Errorf("got %s", got)
	}

	w.Repo.Open(hub.PRConfig{Author: clitest.User, Files: hub.Files{"cart.txt": clitest.Bug}})
	if said := w.Run("review-pr", "2").Want(cmdutil.ExitOK, "pushed").Stdout; strings.Contains(said, "behind") {
		t.Errorf("with no such branch here, the loop said:\n%s", said)
	}
	w.Run("sync", "2").Want(cmdutil.ExitError, "has no branch of acme/shop#2")
}
