package explain_test

import (
	"regexp"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/loop/report"
)

func TestEachFindingHasItsReason(t *testing.T) {
	t.Parallel()
	w := clitest.New(t, clitest.Options{})
	w.Run("explain").Want(cmdutil.ExitError, "no loop has worked on")
	w.OpenPR(hub.Files{"cart.txt": clitest.Bug + clitest.FalseAlarm, "keep.txt": clitest.Doubt})
	w.Run("review-pr").Want(cmdutil.ExitWaiting)

	w.Env["GH_TOKEN"] = ""
	w.Run("explain").Want(cmdutil.ExitOK,
		"✓ cart.txt:1 The error is dropped raised by copilot, in round 1", "fix it unasked, on", "fixed in",
		"⊘ cart.txt:2 The total is unused", "skip it", "the next line uses it",
		"ask: it needs a person", "question 1 is open")
	told := w.Run("explain", "--diff").Want(cmdutil.ExitOK, "copilot: This error is dropped.", "/acme/shop/commit/", "-_ = err +return err").Stdout
	if jargon := regexp.MustCompile(`[A-Z]{6}|predicate\[|__global__|>=`).FindString(told); jargon != "" {
		t.Errorf("%q is in\n%s", jargon, told)
	}
	r := clitest.JSON[struct{ Findings []report.Finding }](w.Run("explain", "acme/shop#1", "--json").Want(cmdutil.ExitOK))
	if len(r.Findings) != 3 || r.Findings[2].Decisions[0].Bar != 0.5 {
		t.Errorf("%+v", r)
	}
}

func TestADeferralAnAnswerAndARulingAreTold(t *testing.T) {
	t.Parallel()
	w := clitest.New(t, clitest.Options{})
	w.Configure("budget: 1\n")
	for range 2 {
		w.OpenPR(hub.Files{"keep.txt": clitest.Doubt})
		w.Run("review-pr").Want(cmdutil.ExitWaiting)
	}
	w.Run("answer", "2", "2").Want(cmdutil.ExitOK)
	w.Run("explain", "2").Want(cmdutil.ExitOK, "list it with no ping", "Leave it at 30 days (question 2, by you)")

	w.OpenPR(hub.Files{"keep.txt": clitest.Doubt})
	w.Run("review-pr").Want(cmdutil.ExitOK)
	w.Run("explain", "3").Want(cmdutil.ExitOK, "ruling Leave it at 30 days (by the user in acme/shop#2)")
}

func TestAQuestionAboutTheWholePullRequestIsTold(t *testing.T) {
	t.Parallel()
	repo := clitest.Shop()
	repo.CI = nil
	w := clitest.New(t, clitest.Options{Repo: repo})
	w.OpenPR(hub.Files{"cart.txt": clitest.Fixed})
	w.Run("review-pr")
	w.Run("explain").Want(cmdutil.ExitOK, "the pull request as a whole", "ask: it needs a person", "question 1 is open")
}
