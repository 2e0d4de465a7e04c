package demo_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/looprun"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
)

func TestTheDemoLandsItsPullRequestAndTouchesNothingOfTheUsers(t *testing.T) {
	w := clitest.New(t, clitest.Options{})
	w.Configure("this is: [not valid")
	keep := filepath.Join(t.TempDir(), "kept here")

	got := clitest.JSON[looprun.Result](w.Run("demo", "--json", "--keep", keep).Want(cmdutil.ExitOK, "the bots and the model are scripted"))
	for _, action := range []review.Action{review.ActionFix, review.ActionSkip} {
		if !slices.ContainsFunc(got.Findings, func(f report.Finding) bool { return f.Action == action }) {
			t.Errorf("no %s in %+v", action, got.Findings)
		}
	}
	origin := filepath.Join(keep, "origin.git")
	tree := func(commit string) string { return w.Git("-C", origin, "rev-parse", commit+"^{tree}") }
	if got.Outcome != review.PhaseMerged || got.Rounds != 3 || len(got.Questions) > 0 || tree("main") != tree(string(got.ReviewedHead)) {
		t.Errorf("%+v", got)
	}
	if cart := w.Git("-C", origin, "show", "main:cart.py"); !strings.Contains(cart, "code = ?") || !strings.Contains(cart, "if after >= 5000") {
		t.Errorf("main has\n%s", cart)
	}
	left, _ := os.ReadDir(keep)
	if _, err := os.Stat(w.Folders().State); err == nil || len(left) != 1 || w.Hub.Usage().Requests > 0 {
		t.Errorf("it used the user's database or GitHub, or left %v", left)
	}
	w.Run("demo", "--keep", keep).Want(cmdutil.ExitUsage, "exists already")
}

func TestTheDemoObeysTheOtherAnswerToo(t *testing.T) {
	w := clitest.New(t, clitest.Options{})
	terminal := cmdutil.Streams{In: strings.NewReader("2\n"), InTerminal: true, OutTerminal: true}
	w.RunWith(t.Context(), terminal, "demo").Want(cmdutil.ExitOK, "skipped Is free shipping", "acme/shop#1: merged")
}
