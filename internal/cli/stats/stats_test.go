package stats_test

import (
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/loop/report"
)

type figures struct {
	Reviewers []report.Score
	PRs       []struct {
		PR                          string
		Rounds, Questions, Launches int
		CostUSD                     float64 `json:"cost_usd"`
	}
	CostUSD float64 `json:"cost_usd"`
}

func TestStatsTellReviewersApart(t *testing.T) {
	repo := clitest.Shop()
	repo.Files[config.RepoFile] = "reviewers: [copilot, codex]\n"
	repo.Bots = append(repo.Bots, hub.Bot{Voice: hub.Codex, Delay: 3 * time.Minute, SayOnce: true, Rules: repo.Bots[0].Rules[:1]})
	w := clitest.New(t, clitest.Options{Repo: repo})
	w.Model.USD = 0.25
	w.Run("stats").Want(cmdutil.ExitOK, "Nothing to count")
	w.OpenPR(hub.Files{"cart.txt": clitest.Bug + clitest.FalseAlarm, "keep.txt": clitest.Doubt})
	w.Run("review-pr").Want(cmdutil.ExitWaiting)
	w.Run("answer", "1", "1").Want(cmdutil.ExitOK)

	w.Run("stats").Want(cmdutil.ExitOK, "copilot 3 3 67% of 3 1", "codex 3 1 100% of 1 0 3m", "acme/shop#1 ready 3 3 1 $1.00")
	f := clitest.JSON[figures](w.Run("stats", "--repo", "acme/shop", "--json"))
	// The loop sees a verdict at its next look, up to a minute late.
	if codex := f.Reviewers[1]; codex.Reviewer != "codex" || codex.Valid != 1 || codex.DelaySeconds < 180 || codex.DelaySeconds > 240 {
		t.Errorf("%+v", codex)
	}
	if pr := f.PRs[0]; pr.Launches != 4 || pr.CostUSD != 1 || f.CostUSD != 1 {
		t.Errorf("%+v", f)
	}
	w.Run("stats", "--repo", "acme/blog", "--json").Want(cmdutil.ExitOK, `{"reviewers":[],"prs":[],"cost_usd":0}`)
}
