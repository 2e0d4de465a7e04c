package status_test

import (
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/status"
	"github.com/buddhi/buddhi/internal/fake/hub"
)

func TestStatusListsLoopsAndShowsOne(t *testing.T) {
	w := clitest.New(t, clitest.Options{})
	w.Run("status").Want(cmdutil.ExitOK, "No loops")
	w.Run("status", "--json").Want(cmdutil.ExitOK, "[]")
	w.Run("status", "1", "--wait").Want(cmdutil.ExitError, "buddhi review-pr")

	w.OpenPR(hub.Files{"cart.txt": clitest.Fixed})
	w.Run("review-pr", "--auto-merge").Want(cmdutil.ExitOK)
	w.OpenPR(hub.Files{"keep.txt": clitest.Doubt})
	w.Run("review-pr").Want(cmdutil.ExitWaiting)
	requests := w.Hub.Usage().Requests

	w.Run("status").Want(cmdutil.ExitOK, "acme/shop#1", "merged", "acme/shop#2", "waiting for an answer")
	w.Run("status", "--repo", "acme/blog").Want(cmdutil.ExitOK, "No loops")
	w.Run("status", "2").Want(cmdutil.ExitOK, "copilot finished", "★ 1. Keep them for 90 days")
	w.Run("status", "1", "--wait").Want(cmdutil.ExitOK, "merged")
	got := clitest.JSON[status.Entry](w.Run("status", "--wait", "--json").Want(cmdutil.ExitWaiting))
	if got.PR != "acme/shop#2" || got.Running || len(got.Questions) != 1 || got.Questions[0].Options[1].Label != "Leave it at 30 days" {
		t.Errorf("%+v", got)
	}

	w.Clock.(*clock.Virtual).Advance(48 * time.Hour)
	if left := clitest.JSON[[]status.Entry](w.Run("status", "--json")); len(left) != 1 || left[0].PR != "acme/shop#2" {
		t.Errorf("two days later: %+v", left)
	}
	if w.Hub.Usage().Requests != requests {
		t.Error("it used the network")
	}
}
