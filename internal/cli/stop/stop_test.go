package stop_test

import (
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
)

// Package endtoend stops a real loop.
func TestStopSaysWhenThereIsNothingToStopOrItCannot(t *testing.T) {
	w := clitest.New(t, clitest.Options{})
	ref, db := w.Ref(w.OpenPR(hub.Files{"cart.txt": clitest.Fixed})), w.Store()
	w.Run("stop", "--all").Want(cmdutil.ExitOK, "No loop is running.")
	w.Run("stop", "--all", "--json").Want(cmdutil.ExitOK, `{"prs":[]}`)
	w.Run("stop", "--all", "1").Want(cmdutil.ExitUsage)

	deaf, die, err := background.NewOwner(w.Folders(), ref)
	if err == nil {
		err = db.Track(t.Context(), ref, app.Me, w.Clock.Now())
	}
	if err == nil {
		_, err = db.Acquire(t.Context(), ref, deaf, w.Clock.Now(), time.Hour)
	}
	if err != nil {
		t.Fatal(err)
	}
	w.Run("stop").Want(cmdutil.ExitError, "has not stopped: kill process")
	die()
	w.Run("stop", "1").Want(cmdutil.ExitOK, "No loop is running on acme/shop#1.")
}
