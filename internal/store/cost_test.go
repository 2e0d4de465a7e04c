package store_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/store/dbtest"
)

// Each launch costs a dollar.
const dailyUSD = 40

var addresses = map[string]func(testing.TB) string{
	"sqlite":   func(tb testing.TB) string { return filepath.Join(tb.TempDir(), "new", "buddhi.db") },
	"postgres": dbtest.PostgresURL,
}

func spender(s *store.Store) *buddhi.Controller {
	pack := buddhi.StandardPack()
	pack.DailyCost = buddhi.Cost{USD: dailyUSD}
	return must(buddhi.New(buddhi.Config{Pack: pack, Router: buddhi.RouterFunc(buddhi.ByStakes), Store: s.Budget(author), Now: func() time.Time { return start }}))
}

// spend is one process: it launches for as long as it is allowed to, and prints each launch.
func spend(ctx context.Context, s *store.Store, name string) {
	c, grant := spender(s), buddhi.Grant{Scope: buddhi.Root.Child("shop").Child(name)}
	for range 2 * dailyUSD {
		if must(c.Allow(ctx, buddhi.Item{Stakes: 1}, grant)).Disposition != buddhi.ModelHandled {
			return
		}
		fmt.Println(name)
		must(0, c.Charge(ctx, grant.Scope, buddhi.Cost{USD: 1}))
	}
}

func TestEightProcessesOverspendByNoMoreThanTheirLaunchesInFlight(t *testing.T) {
	for name, address := range addresses {
		t.Run(name, func(t *testing.T) {
			address := address(t)
			launches := len(runWorkers(t, address, "spender"))
			// When the last dollar is charged, each of the other seven can have one launch in flight.
			if launches < dailyUSD || launches > dailyUSD+7 {
				t.Errorf("%d launches on a budget of %d", launches, dailyUSD)
			}
			s := openAt(t.Context(), address)
			defer s.Close()
			for _, scope := range []buddhi.Scope{buddhi.Root, buddhi.Root.Child("shop")} {
				equal(t, must(spender(s).Spending(t.Context(), scope)).Cost.USD, float64(launches))
			}
		})
	}
}

func TestFormatTwoKeepsItsQuestionsAndBudget(t *testing.T) {
	for name, address := range addresses {
		t.Run(name, func(t *testing.T) {
			ctx, address := t.Context(), strings.Replace(address(t), filepath.Join("new", "buddhi.db"), "buddhi.db", 1)
			old := must(store.OpenAtFormat(ctx, address, 2))
			must(old.ExecContext(ctx, `INSERT INTO questions (id, number, person, pr, body, scope, state, bar, reason, created_at, asked_at)
				VALUES ('a', 1, 'author', '', '{"id":"a","kind":"agent","title":"Deploy?","free_text":true}', '', 'asked', 0.5, '', 1, 1)`))
			must(old.ExecContext(ctx, `INSERT INTO budget_asks (person, ask, state) VALUES ('author', 'a', 2)`))
			ok(t, old.Close())

			s := openAt(ctx, address)
			defer s.Close()
			open := must(s.Questions(ctx, store.QuestionFilter{Open: true}))
			equal(t, []any{len(open), open[0].Title, open[0].Unasked}, []any{1, "Deploy?", false})
			equal(t, charges(ctx, kernel(s, author, start), "a"), false)
			ok(t, s.Answer(ctx, "a", review.Answer{Text: "Yes", At: start}))
			ok(t, spender(s).Charge(ctx, "", buddhi.Cost{Tokens: 1}))
		})
	}
}
