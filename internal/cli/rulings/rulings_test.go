package rulings_test

import (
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
