package upgrade

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Of the release's ten pull requests, the first is merged. Its journal has 46 entries.
var landed = review.Ref{Repo: review.Repo{Host: clitest.Host, Owner: "acme", Name: "shop"}, Number: 1}

const (
	firstCopy = 101
	copyEvery = 2 * time.Hour
)

// releasedPile gives the release's database, not yet upgraded, with some copies of its merged pull request, each older than the last.
func releasedPile(tb testing.TB, copies int) *clitest.World {
	w := clitest.NewMachine(tb)
	w.Clock = clock.NewVirtual(upgradedAt)
	path := filepath.Join(w.Home, databasePath)
	must(tb, os.MkdirAll(filepath.Dir(path), 0o700))
	db, err := sql.Open("sqlite", path)
	must(tb, err)
	defer db.Close()
	numbers := fmt.Sprintf("WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < %d) ", copies)
	of := fmt.Sprintf(" n WHERE i > 0 AND pr = '%s';\n", landed.Key())
	key := fmt.Sprintf("'%s#' || (i + %d)", landed.Repo.Key(), firstCopy-1)
	_, err = db.ExecContext(tb.Context(), string(fixture(tb, "buddhi.sql"))+
		numbers+"INSERT INTO journal SELECT "+key+", seq, at, kind, version, body FROM journal,"+of+
		numbers+"INSERT INTO pull_requests (pr, repo, ref, person, status, finished, last_seq, wake_at, updated_at) SELECT "+key+
		fmt.Sprintf(", repo, json_set(ref, '$.number', i + %d), person, status, finished, last_seq, 0, updated_at - i * %d FROM pull_requests,", firstCopy-1, copyEvery)+of)
	must(tb, err)
	return w
}

// ownPile is releasedPile, but for copies that are saved after the upgrade, by the calls that a loop makes.
func ownPile(tb testing.TB, copies int) *clitest.World {
	w := releasedPile(tb, 0)
	ctx, db := tb.Context(), w.Store()
	first, err := db.PR(ctx, landed)
	must(tb, err)
	journal, err := db.Journal(ctx, landed, 0)
	must(tb, err)
	for i := range copies {
		ref, at := review.Ref{Repo: landed.Repo, Number: firstCopy + i}, first.UpdatedAt.Add(-time.Duration(i+1)*copyEvery)
		must(tb, db.Track(ctx, ref, store.Me, at))
		lease, err := db.Acquire(ctx, ref, store.Owner{}, at, time.Minute)
		must(tb, err)
		must(tb, errors.Join(db.Append(ctx, lease, 0, journal), db.SetStatus(ctx, lease, first.Status, time.Time{}, at), db.Recount(ctx, ref, report.Tally), db.Release(ctx, lease)))
	}
	return w
}

var overviews = []string{"status", "status --json", "status 101", "stats", "stats --repo acme/shop"}

func TestFinishedPullRequestsCostTheOverviewsNothing(t *testing.T) {
	few, many := releasedPile(t, 30), releasedPile(t, 300)
	for _, line := range overviews {
		allocations := func(w *clitest.World) float64 {
			return testing.AllocsPerRun(2, func() { w.Run(strings.Fields(line)...).Want(cmdutil.ExitOK) })
		}
		if small, large := allocations(few), allocations(many); large > 1.1*small {
			t.Errorf("%s allocates %.0f times with 30 finished pull requests, and %.0f with 300", line, small, large)
		}
	}
}

func TestStatsCountTheReleasesPullRequestsOnce(t *testing.T) {
	type figures struct {
		Reviewers []report.Score
		PRs       []struct {
			PR      string
			CostUSD float64 `json:"cost_usd"`
		}
		CostUSD float64 `json:"cost_usd"`
	}
	const copies = 210 // more than one transaction counts
	read := func(w *clitest.World) figures { return clitest.JSON[figures](w.Run("stats", "--json")) }
	w := releasedPile(t, copies)
	before, one := read(releasedPile(t, 0)), clitest.JSON[report.Report](w.Run("explain", "1", "--json"))
	for range 2 {
		after := read(w)
		if len(after.PRs) != len(before.PRs)+copies || one.CostUSD == 0 || after.CostUSD != before.CostUSD+copies*one.CostUSD ||
			after.Reviewers[0].Reviews != before.Reviewers[0].Reviews+copies*one.Rounds {
			t.Errorf("from %+v, with copies that cost $%v each: %+v, $%v", before.Reviewers, one.CostUSD, after.Reviewers, after.CostUSD)
		}
	}
	w.Run("stats").Want(cmdutil.ExitOK, "220 pull requests", "The latest 20 are shown")
}

// BenchmarkOverviews runs each command with 300 and 3,000 finished pull requests: the release's, and this version's own.
// first-ms is the one run that reads the release's journals.
func BenchmarkOverviews(b *testing.B) {
	for _, pile := range []struct {
		name string
		make func(testing.TB, int) *clitest.World
	}{{"upgraded", releasedPile}, {"own", ownPile}} {
		for _, size := range []int{300, 3000} {
			b.Run(fmt.Sprint(pile.name, "/", size), func(b *testing.B) {
				w := pile.make(b, size)
				w.Run("status").Want(cmdutil.ExitOK)
				began := time.Now()
				w.Run("stats").Want(cmdutil.ExitOK)
				first := time.Since(began)
				for _, line := range append(overviews, "stats --json") {
					b.Run(line, func(b *testing.B) {
						for b.Loop() {
							w.Run(strings.Fields(line)...).Want(cmdutil.ExitOK)
						}
						if line == "stats" {
							b.ReportMetric(float64(first.Milliseconds()), "first-ms")
						}
					})
				}
			})
		}
	}
}
