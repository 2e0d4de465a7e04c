package rulings_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
)

func TestARulingHoldsUntilItIsForgotten(t *testing.T) {
	w := clitest.New(t, clitest.Options{})
	review := func() clitest.Result {
		w.OpenPR(hub.Files{"keep.txt": clitest.Doubt})
		return w.Run("review-pr")
	}
	w.Run("rulings").Want(cmdutil.ExitOK, "No rulings")
	review().Want(cmdutil.ExitWaiting)
	w.Run("answer", "1", "2").Want(cmdutil.ExitOK)

	w.Run("rulings").Want(cmdutil.ExitOK, "1 acme/shop#1 How long are carts kept? Leave it at 30 days")
	for repo, want := range map[string]int{"ACME/Shop": 1, "https://" + clitest.Host + "/acme/shop": 1, "other.example/acme/shop": 0, "acme/blog": 0} {
		if got := clitest.JSON[[]struct{ Number int }](w.Run("rulings", "--repo", repo, "--json").Want(cmdutil.ExitOK)); len(got) != want || got == nil {
			t.Errorf("%s: %v", repo, got)
		}
	}
	w.Run("rulings", "--repo", "shop").Want(cmdutil.ExitUsage, "OWNER/REPO")

	w.Run("rulings", "forget", "1", "8").Want(cmdutil.ExitError, `no ruling "8"`, "nothing was forgotten")
	review().Want(cmdutil.ExitOK)
	w.Run("rulings", "forget", "1", "#1").Want(cmdutil.ExitOK, "Forgot ruling 1 of acme/shop")
	review().Want(cmdutil.ExitWaiting)
}

func TestAddingHouseRules(t *testing.T) {
	w := clitest.New(t, clitest.Options{})
	w.Run("rulings", "add", "\ufeff Never ask\r\n", "for comments.").Want(cmdutil.ExitOK, "Added ruling 1 to acme/shop: Never ask for comments.", "rulings forget 1")
	w.Run("rulings", "add", "--repo", "acme/blog", "Never ask for comments.").Want(cmdutil.ExitOK, "ruling 2 to acme/blog")
	for _, c := range []struct {
		rule string
		code cmdutil.ExitCode
		says string
	}{
		{"", cmdutil.ExitUsage, "no words"},
		{" \t… 12 ", cmdutil.ExitUsage, "no words"},
		{strings.Repeat("é", 501), cmdutil.ExitUsage, "at most 500 characters"},
		{"NEVER  ask for comments", cmdutil.ExitError, "already, as ruling 1"},
		{strings.Repeat("é", 500), cmdutil.ExitOK, "ruling 3"},
	} {
		w.Run("rulings", "add", c.rule).Want(c.code, c.says)
	}
	w.Run("rulings", "add").Want(cmdutil.ExitUsage, "no words")
	w.Run("rulings", "add", "--cwd", t.TempDir(), "Use tabs").Want(cmdutil.ExitError, "with --repo, since")
	w.Run("rulings", "--repo", "acme/shop").Want(cmdutil.ExitOK, "1 acme/shop House rule Never ask for comments.")
	w.Run("rulings", "--repo", "acme/blog", "--json").Want(cmdutil.ExitOK, `"repo":"acme/blog","pr":"","kind":"house_rule"`)
	for n := range 22 {
		w.Run("rulings", "add", fmt.Sprint(n, strings.Repeat("x", 498))).Want(cmdutil.ExitOK)
	}
	w.Run("rulings", "add", strings.Repeat("y", 500)).Want(cmdutil.ExitError, "12 KB", "forget some")
	w.Run("rulings", "forget", "1").Want(cmdutil.ExitOK, "Forgot ruling 1 of acme/shop", "Never ask")
	if requests := w.Hub.Usage().Requests; requests != 0 {
		t.Errorf("it sent %d requests", requests)
	}

	// A question never has the number of a rule.
	w.OpenPR(hub.Files{"keep.txt": clitest.Doubt})
	w.Run("review-pr").Want(cmdutil.ExitWaiting, "Question 26")
}
