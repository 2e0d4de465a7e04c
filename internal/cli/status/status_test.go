package status_test

import (
	"errors"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/status"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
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
	w.Run("status", "--all").Want(cmdutil.ExitOK, "acme/shop#1", "acme/shop#2")
	w.Run("status", "1").Want(cmdutil.ExitOK, "merged")
	w.Run("status", "1", "--all").Want(cmdutil.ExitUsage, "--all is for the list")
	if w.Hub.Usage().Requests != requests {
		t.Error("it used the network")
	}
}

func TestTheListLetsGoOfWhatIsOver(t *testing.T) {
	w := clitest.New(t, clitest.Options{})
	w.OpenPR(hub.Files{"cart.txt": clitest.Fixed})
	w.Run("review-pr").Want(cmdutil.ExitOK, "ready")
	w.OpenPR(hub.Files{"keep.txt": clitest.Doubt})
	w.Run("review-pr").Want(cmdutil.ExitWaiting)
	want := func(listed int, args ...string) {
		t.Helper()
		if got := clitest.JSON[[]status.Entry](w.Run(append(args, "--json")...)); len(got) != listed {
			t.Errorf("%v lists %d, want %d", args, len(got), listed)
		}
	}
	w.Clock.(*clock.Virtual).Advance(6 * 24 * time.Hour)
	want(2, "status")
	// One that was merged by hand stays "ready" for ever, but a question is never let go of.
	w.Clock.(*clock.Virtual).Advance(2 * 24 * time.Hour)
	want(1, "status")
	want(0, "status", "--repo", "acme/blog")
	w.Run("status").Want(cmdutil.ExitOK, "acme/shop#2", "status --all")

	ctx, db, now := t.Context(), w.Store(), w.Clock.Now()
	for n := range 25 {
		ref := review.Ref{Repo: review.Repo{Host: clitest.Host, Owner: "acme", Name: "shop"}, Number: 100 + n}
		err := db.Track(ctx, ref, store.Me, now)
		lease, taken := db.Acquire(ctx, ref, store.Owner{}, now, 0)
		if err := errors.Join(err, taken, db.SetStatus(ctx, lease, review.Status{Phase: review.PhaseMerged}, time.Time{}, now)); err != nil {
			t.Fatal(err)
		}
	}
	want(21, "status")
	want(27, "status", "--all")
}
