package sim

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/buddhi/buddhi/internal/review"
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(800) // runs are short and their heaps small, so the default would spend a fifth of the time collecting
	os.Exit(m.Run())
}

func seeds(t *testing.T) (from, to uint64) {
	t.Helper()
	setting := cmp.Or(strings.TrimSpace(os.Getenv("BUDDHI_SIM_SEEDS")), "1-200")
	first, last, isRange := strings.Cut(setting, "-")
	if !isRange {
		last = first
	}
	from, errFrom := strconv.ParseUint(first, 10, 64)
	to, errTo := strconv.ParseUint(last, 10, 64)
	if errFrom != nil || errTo != nil || from > to {
		t.Fatalf("BUDDHI_SIM_SEEDS is %q; write one seed, or FROM-TO", setting)
	}
	return from, to
}

// simulate plays a cast to its end, and leaves the verdict in the world.
func simulate(ctx context.Context, c *cast, prepare ...func(*world)) (*world, error) {
	w, err := newWorld(ctx, c)
	if err != nil {
		return nil, err
	}
	defer w.db.Close()
	for _, change := range prepare {
		change(w)
	}
	if err := w.play(); err != nil {
		w.verdict.Addf(0, "%v", err)
	}
	w.judge()
	return w, nil
}

func TestSimulation(t *testing.T) {
	from, to := seeds(t)
	var (
		mu                   sync.Mutex
		group                errgroup.Group
		endings              = map[review.Phase]int{}
		kills, faults, undos int
	)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for seed := from; seed <= to; seed++ {
		group.Go(func() error {
			w, err := simulate(t.Context(), newCast(seed))
			if err != nil {
				return fmt.Errorf("seed %d: %w", seed, err)
			}
			mu.Lock()
			defer mu.Unlock()
			endings[w.status.Phase]++
			kills, faults, undos = kills+w.kills, faults+w.faults, undos+w.regrets.undos
			if from == to {
				t.Logf("%v\n%+v\n%v\n%s", w.settings, w.repo, w.files, strings.Join(w.log, "\n"))
			}
			if len(w.verdict) > 0 {
				t.Errorf("seed %d: %v\nreplay: BUDDHI_SIM_SEEDS=%[1]d go test -run TestSimulation ./test/sim -v", seed, slices.Compact(w.verdict))
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	runs := int(to - from + 1)
	t.Logf("%d runs, %d kills, %d faults, %d undos; endings: %v", runs, kills, faults, undos, endings)
	// A loop that never merged would keep every promise.
	if runs >= 100 && endings[review.PhaseMerged] < runs/2 {
		t.Errorf("only %d of %d runs merged", endings[review.PhaseMerged], runs)
	}
}

func TestASeedAlwaysPlaysTheSame(t *testing.T) {
	for seed := range uint64(12) {
		var logs [2][]string
		for i := range logs {
			w, err := simulate(t.Context(), newCast(seed))
			if err != nil {
				t.Fatal(err)
			}
			logs[i] = w.log
		}
		if !slices.Equal(logs[0], logs[1]) {
			t.Errorf("seed %d played two ways:\n%s\n\n%s", seed, strings.Join(logs[0], "\n"), strings.Join(logs[1], "\n"))
		}
	}
}
