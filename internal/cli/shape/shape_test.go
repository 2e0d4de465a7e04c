package shape_test

import (
	"reflect"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/shape"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/loop/report"
)

func TestEveryCommandPrintsAQuestionAndAFindingAlike(t *testing.T) {
	type printed struct {
		Questions []shape.Question
		Findings  []report.Finding
	}
	w := clitest.New(t, clitest.Options{})
	w.OpenPR(hub.Files{"keep.txt": clitest.Doubt})
	run := func(args ...string) printed { return clitest.JSON[printed](w.Run(append(args, "--json")...)) }

	loop := clitest.JSON[printed](w.Run("review-pr", "--json").Want(cmdutil.ExitWaiting,
		`"questions":[{"number":1,`, `"pr":"acme/shop#1","source":"copilot"`, `{"number":1,"label":"Keep them for 90 days","starred":true,`))
	inbox := run("inbox")
	inbox.Questions[0].File = ""
	for name, got := range map[string]printed{"inbox": inbox, "status": run("status", "1"), "explain": run("explain")} {
		if !reflect.DeepEqual(got.Questions, loop.Questions) {
			t.Errorf("%s has %+v, and review-pr %+v", name, got.Questions, loop.Questions)
		}
	}
	for name, got := range map[string]printed{"check": run("check"), "explain": run("explain"), "a dry run": run("review-pr", "--dry-run")} {
		if len(got.Findings) != 1 || !reflect.DeepEqual(got.Findings, loop.Findings) {
			t.Errorf("%s has %+v, and review-pr %+v", name, got.Findings, loop.Findings)
		}
	}

	w.Run("answer", "1", "2").Want(cmdutil.ExitOK)
	if q := run("explain").Questions[0]; q.Option != 2 || q.Answer != "Leave it at 30 days" {
		t.Errorf("once answered, it is %+v", q)
	}
}
