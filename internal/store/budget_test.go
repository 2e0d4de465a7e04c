package store_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/store/dbtest"
	"github.com/buddhi/buddhi/naive"
	"github.com/buddhi/buddhi/storetest"
)

func TestBudgetConforms(t *testing.T) {
	for name, open := range map[string]func(testing.TB) *store.Store{"sqlite": dbtest.SQLite, "postgres": dbtest.Postgres} {
		t.Run(name, func(t *testing.T) {
			storetest.Run(t, func(t *testing.T) buddhi.Store { return open(t).Budget(author) })
		})
	}
}

const hardCap = 30

func kernel(s *store.Store, person string, now time.Time) *buddhi.Controller {
	config := naive.Config()
	config.Store, config.Now = s.Budget(person), func() time.Time { return now }
	config.Pack.Budget, config.Pack.HardCap, config.Pack.Pacing = hardCap, true, buddhi.Adaptive
	return must(buddhi.New(config))
}

func charges(ctx context.Context, c *buddhi.Controller, key string) bool {
	out := must(c.Evaluate(ctx, buddhi.Item{ID: "ask", Key: key, Payload: "urgent", Stakes: 1}, buddhi.Grant{Scope: buddhi.Root.Child("shop")}))
	return out.Disposition == buddhi.Escalated && !out.Ask.Repeat
}

func TestEachPersonHasTheirOwnBudget(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		for _, person := range []string{author, "maintainer"} {
			c := kernel(s, person, start)
			equal(t, charges(t.Context(), c, "same key"), true)
			equal(t, must(c.Standing(t.Context(), buddhi.Root)).Spent, 1)
		}
	})
}

func TestPruneKeepsTheDaysThatPacingReads(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		charges(t.Context(), kernel(s, author, start), "a")
		rows := func() []int {
			return []int{count(t, s, "budget_spent"), count(t, s, "budget_history"), count(t, s, "budget_asks")}
		}
		before := rows()
		equal(t, slices.Contains(before, 0), false)
		ok(t, s.Prune(t.Context(), start.AddDate(0, 0, buddhi.RetainedDays)))
		equal(t, rows(), before)
		ok(t, s.Prune(t.Context(), start.AddDate(0, 0, buddhi.RetainedDays+3)))
		equal(t, rows(), []int{0, 0, 1})
	})
}

const workerDatabase = "STORE_TEST_WORKER_DATABASE"

func TestMain(m *testing.M) {
	if address := os.Getenv(workerDatabase); address != "" {
		work(address, os.Args[1])
		return
	}
	os.Exit(m.Run())
}

func openAt(ctx context.Context, address string) *store.Store {
	if filepath.IsAbs(address) {
		return must(store.OpenSQLite(ctx, address))
	}
	return must(store.OpenPostgres(ctx, address))
}

// work is one process: it offers asks that every worker has and asks of its own, and prints
// those it was charged for. Any error, a busy one included, is a panic.
func work(address, name string) {
	ctx := context.Background()
	must(io.ReadAll(os.Stdin)) // closed when all have started
	s := openAt(ctx, address)
	defer s.Close()
	if strings.HasPrefix(name, "spender") {
		spend(ctx, s, name)
		return
	}
	c := kernel(s, author, start)
	for n := range hardCap / 2 {
		for _, key := range []string{fmt.Sprint("shared-", n), fmt.Sprint(name, "-", n)} {
			if charges(ctx, c, key) {
				fmt.Println(key)
			}
		}
	}
}

func TestEightProcessesOnANewDatabaseNeverOverspend(t *testing.T) {
	for name, address := range addresses {
		t.Run(name, func(t *testing.T) {
			address := address(t)
			charged := runWorkers(t, address, "worker")
			equal(t, len(charged), hardCap)
			slices.Sort(charged)
			equal(t, len(slices.Compact(charged)), hardCap)

			s := openAt(t.Context(), address)
			defer s.Close()
			equal(t, must(kernel(s, author, start).Standing(t.Context(), buddhi.Root)).Spent, hardCap)
		})
	}
}

func runWorkers(t *testing.T, address, role string) (charged []string) {
	t.Helper()
	gate, opener, err := os.Pipe()
	ok(t, err)
	defer gate.Close()
	var workers [8]*exec.Cmd
	var outputs [8]bytes.Buffer
	for i := range workers {
		w := exec.CommandContext(t.Context(), must(os.Executable()), fmt.Sprint(role, i))
		w.Env, w.Stdin, w.Stdout, w.Stderr = append(os.Environ(), workerDatabase+"="+address), gate, &outputs[i], os.Stderr
		ok(t, w.Start())
		workers[i] = w
	}
	ok(t, opener.Close())
	for i, w := range workers {
		if err := w.Wait(); err != nil {
			t.Errorf("worker %d: %v", i, err)
		}
		charged = append(charged, strings.Fields(outputs[i].String())...)
	}
	return charged
}
