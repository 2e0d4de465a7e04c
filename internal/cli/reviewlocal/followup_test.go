package reviewlocal_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/review"
)

// besideAnOldBug has work that adds a line below a defect of the base's.
func besideAnOldBug(t *testing.T) world {
	s := script()
	s.Remarks = []model.Remark{{When: "Not published", Above: 1, Text: "This error is dropped."}}
	s.Labels[0].Outside, s.Labels[0].SameAs = true, "error is dropped"
	w := online(t, s)
	w.Git("switch", "-q", "main")
	w.commit("cart.txt", clitest.Bug)
	w.Git("push", "-q", "origin", "main")
	w.Git("switch", "-qC", "cart")
	w.commit("cart.txt", clitest.Bug+"Not published.\n")
	return w
}

func TestAFollowUpOnNoForgeIsListedAndCanBeFixed(t *testing.T) {
	w := besideAnOldBug(t)
	w.Git("remote", "remove", "origin")
	for _, command := range []string{"review", "explain", "digest", "file"} {
		said := w.Run(command).Want(ok, "checkout@cart").String()
		if !strings.Contains(strings.ToLower(said), "follow-up") || strings.Contains(said, "pull request") || strings.Contains(said, "an issue") || strings.Contains(said, "#") {
			t.Error(said)
		}
	}
	w.Run("file", "1001").Want(cmdutil.ExitError, "checkout is on no forge")
	w.Run("overrule", "1001", "2").Want(ok)
	w.want("the fix", w.Git("show", "buddhi/cart:cart.txt"), clitest.Fixed+"Not published.")
	w.Run("file").Want(ok, "No follow-up")
}

func TestALocalFollowUpIsFiledOnceWithoutTheWork(t *testing.T) {
	w := besideAnOldBug(t)
	w.Run("review").Want(ok, "follow-up")
	w.Run("file", "1001").Want(ok, "is now", "acme/shop/issues/1")
	w.Run("create-pr").Want(ok, "follow-up", "0 questions")
	w.Run("file", "1002").Want(ok, "filed already", "acme/shop/issues/1")
	opened := w.Hub.Events(hub.IssueOpened)
	if len(opened) != 1 || !strings.Contains(opened[0].Body, "cart.txt:1") || strings.Contains(opened[0].Body, "Not published") {
		t.Errorf("the issues are %v", opened)
	}
}

func TestAHouseRuleFromNoForgeHoldsInItsCheckoutAlone(t *testing.T) {
	for name, c := range map[string]struct {
		then  func(w *world, remote string)
		holds bool
	}{
		"still on none": {func(*world, string) {}, true},
		"now on one":    {func(w *world, remote string) { w.Git("remote", "add", "origin", remote) }, true},
		"another checkout": {func(w *world, _ string) {
			other := filepath.Join(w.Home, "checkout")
			w.Git("clone", "-q", ".", other)
			w.Checkout = other
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			s := script()
			s.Labels = []model.Label{{When: "is dropped", Label: review.Invalid, Severity: review.High, Confidence: 0.7, SameAs: "Errors may be"}}
			w := online(t, s)
			remote := w.Git("config", "remote.origin.url")
			w.Git("remote", "remove", "origin")
			w.Run("rulings", "add", "Errors may be dropped").Want(ok, "ruling 1 to checkout")
			c.then(&w, remote)
			w.Write("cart.txt", clitest.Bug)
			said := w.Run("review").String()
			if strings.Contains(said, "A house rule of this repository says: Errors may be dropped") != c.holds || !strings.Contains(said, "is dropped") {
				t.Error(said)
			}
		})
	}
}
