package createpr_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
)

// This is the start of docs/guide.md, typed into the built binary, with the real claude on a scripted model.
func TestFromAnEmptyHomeToAMergedPullRequest(t *testing.T) {
	t.Parallel()
	repo := clitest.Shop()
	repo.Files, repo.Bots[0].OnOpen = hub.Files{"Makefile": "test:\n\t! grep -r panic --include=*.txt .\n"}, true
	w := clitest.New(t, clitest.Options{Repo: repo, RealTime: true})
	w.UseClaude()
	buddhi := func(args ...string) clitest.Result {
		got := w.Exec(args...)
		t.Log(got)
		return got
	}

	buddhi("setup", "--yes").Want(cmdutil.ExitOK,
		"claude is ready", "make -k test", "copilot a branch rule asks it", "spends the monthly allowance", "/review-pr", "buddhi create-pr")
	buddhi("doctor").Want(cmdutil.ExitOK, "Ready to review.")

	w.Write("cart.txt", clitest.Bug)
	got := buddhi("create-pr", "--title", "Add a cart", "--auto-merge").Want(cmdutil.ExitOK, "added cart.txt", "The error is dropped", "merged")
	pr := w.Repo.PR(1)
	wantURLLast(t, got, pr)

	merges, reviews := pr.Events(hub.Merged), pr.Events(hub.ReviewFinished)
	if len(merges) != 1 || merges[0].SHA != reviews[len(reviews)-1].SHA || w.Repo.Files("main")["cart.txt"] != clitest.Fixed {
		t.Errorf("merges %v after reviews %v left %v", merges, reviews, w.Repo.Files("main"))
	}
	if mine, _ := os.ReadFile(filepath.Join(w.Checkout, "cart.txt")); string(mine) != clitest.Bug {
		t.Errorf("the loop changed the checkout: %q", mine)
	}
}

func TestARepositoryWithNoBotAndNoCIMergesOnALocalReview(t *testing.T) {
	t.Parallel()
	w := clitest.New(t, clitest.Options{Repo: &hub.RepoConfig{Name: "acme/shop", Access: map[string]hub.Permission{clitest.User: hub.Write}}})
	w.Run("setup", "--yes", "--ci", "none", "--auto-merge", "--merge-on-local-review").Want(cmdutil.ExitOK)
	w.Write("cart.txt", clitest.Fixed)
	w.Run("create-pr", "--title", "Add a cart").Want(cmdutil.ExitOK, "local-claude")
	if state := w.Repo.PR(1).View().State; state != hub.StateMerged {
		t.Errorf("it is %s", state)
	}
}
