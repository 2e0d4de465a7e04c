package logs_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/loop/report"
)

func TestLogsPrintsTheFileOrElseTheJournal(t *testing.T) {
	w := clitest.New(t, clitest.Options{})
	w.OpenPR(hub.Files{"cart.txt": clitest.Fixed})
	w.Run("logs").Want(cmdutil.ExitError, "no loop has worked on")
	first, second := w.Run("review-pr"), w.Run("review-pr", "--auto-merge")

	if got := w.Run("logs", "-f").Want(cmdutil.ExitOK); got.Stdout != first.Stdout+second.Stdout {
		t.Errorf("%s", got)
	}
	var line report.Line
	opening, _, _ := strings.Cut(w.Run("logs", "--json").Stdout, "\n")
	if err := json.Unmarshal([]byte(opening), &line); err != nil || line.Tone != report.Auto || !strings.HasPrefix(line.Text, "say on the pull request") {
		t.Errorf("%s: %v", opening, err)
	}
	if err := os.RemoveAll(w.Folders().Logs); err != nil {
		t.Fatal(err)
	}
	w.Run("logs", "1").Want(cmdutil.ExitOK, "⚙ [auto] summon copilot", "⚙ [auto] merge")
}
