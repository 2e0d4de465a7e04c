package reviewpr_test

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
)

// TestAllowance counts what --mine asks of GitHub in its worst hour. It takes minutes, and a benchmark cannot have a bubble.
func TestAllowance(t *testing.T) {
	prs, err := strconv.Atoi(os.Getenv("BUDDHI_ALLOWANCE_PRS"))
	if err != nil {
		t.Skip("set BUDDHI_ALLOWANCE_PRS to a number of pull requests, such as 50")
	}
	const repos = 5
	for name, c := range map[string]struct {
		review, ci time.Duration
		idle       bool
	}{
		"active":      {review: 4 * time.Minute, ci: 6 * time.Minute},
		"slow checks": {review: 10 * time.Minute, ci: 25 * time.Minute},
		"idle":        {review: 4 * time.Minute, ci: 6 * time.Minute, idle: true},
	} {
		t.Run(name, func(t *testing.T) {
			clitest.Together(t, clitest.Options{}, func(t *testing.T, w *clitest.World) {
				w.Hub.SetLimits(hub.GitHubLimits())
				slowDown(w, 20*time.Second)
				var all []*hub.PR
				for r := range repos {
					repo := addRepo(t, w, fmt.Sprint("acme/part-", r), func(like *hub.RepoConfig) {
						like.Bots[0].Delay, like.CI[0].Delay = c.review, c.ci
					})
					for i := r; i < prs; i += repos {
						files := hub.Files{fmt.Sprint("cart", i, ".txt"): clitest.Bug + clitest.FalseAlarm}
						if c.idle {
							files = hub.Files{"keep.txt": clitest.Doubt}
						}
						all = append(all, repo.Open(hub.PRConfig{Author: clitest.User, Title: "Add a cart", Files: files}))
					}
				}
				out, _ := watch(t, w, cmdutil.Streams{}, "--mine", "--auto-merge")
				usage := []hub.Usage{{}}
				for len(usage) <= 60 || c.idle && len(usage) <= 80 || !c.idle && slices.ContainsFunc(all, func(pr *hub.PR) bool { return !merged(pr) }) {
					if time.Sleep(time.Minute); len(usage) > 5*60 {
						t.Fatalf("not all are merged:\n%s", out)
					}
					usage = append(usage, w.Hub.Usage())
				}
				wantUnderHalf(t, usage)
			})
		})
	}
}

// wantUnderHalf takes one reading a minute, for more than an hour.
func wantUnderHalf(t *testing.T, usage []hub.Usage) {
	t.Helper()
	var points, rest int
	for i, before := range usage[:len(usage)-60] {
		points, rest = max(points, usage[i+60].Points-before.Points), max(rest, usage[i+60].REST-before.REST)
	}
	last, hourBefore := usage[len(usage)-1], usage[len(usage)-61]
	t.Logf("%d minutes; the worst hour has %d points and %d REST requests, and the last %d and %d; %d writes, %d refused",
		len(usage)-1, points, rest, last.Points-hourBefore.Points, last.REST-hourBefore.REST, last.Writes, last.Limited)
	if half := hub.GitHubLimits().PerHour / 2; points >= half || rest >= half {
		t.Error("that is half of the allowance or more")
	}
	// The stand-in counts edits and merges too among the hour's 500 new comments. One refusal must make every loop wait.
	if last.Limited > last.Writes/100 {
		t.Error("the loops went on writing after a refusal")
	}
}
