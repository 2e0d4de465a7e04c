package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/store/internal/dbsql"
)

// Budget gives the kernel's store for one person, shared by every process on this database.
func (s *Store) Budget(person string) buddhi.Store { return budget{s, person} }

type budget struct {
	store  *Store
	person string
}

func (b budget) Update(ctx context.Context, step func(buddhi.Tx) error) error {
	return b.store.transact(ctx, func(q *dbsql.Queries) error {
		return onBudget(ctx, q, b.person, step)
	})
}

func onBudget(ctx context.Context, q *dbsql.Queries, person string, step func(buddhi.Tx) error) error {
	// Without this row, two steps on PostgreSQL would both read the old counters and overspend.
	if err := lock(ctx, q, "budget/"+person); err != nil {
		return err
	}
	return step(budgetTx{q, person})
}

func (b budget) View(ctx context.Context, step func(buddhi.Tx) error) error {
	tx, err := b.store.db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	return step(budgetTx{b.store.q.WithTx(tx), b.person})
}

// pruneBudgets does for people who have gone quiet what the kernel does for the others.
func (s *Store) pruneBudgets(ctx context.Context, before int64) error {
	// One day more, since each person's day is local.
	oldest := before/int64(24*time.Hour) - buddhi.RetainedDays - 1
	people, err := s.q.ListPeopleWithOldDays(ctx, oldest)
	if err != nil {
		return err
	}
	for _, person := range people {
		if err := s.Budget(person).Update(ctx, func(tx buddhi.Tx) error { return tx.Forget(ctx, buddhi.Day(oldest)) }); err != nil {
			return err
		}
	}
	return nil
}

type budgetTx struct {
	q      *dbsql.Queries
	person string
}

var _ buddhi.RecordTx = budgetTx{}

func (t budgetTx) Spent(ctx context.Context, day buddhi.Day, scope buddhi.Scope) (int, error) {
	spent, err := t.q.GetSpent(ctx, dbsql.GetSpentParams{Person: t.person, Day: int64(day), Scope: string(scope)})
	return int(spent), allowMissing(err)
}

func (t budgetTx) SetSpent(ctx context.Context, day buddhi.Day, scope buddhi.Scope, spent int) error {
	return t.q.SetSpent(ctx, dbsql.SetSpentParams{Person: t.person, Day: int64(day), Scope: string(scope), Spent: int64(spent)})
}

func (t budgetTx) AskState(ctx context.Context, key string) (buddhi.AskState, error) {
	state, err := t.q.GetAskState(ctx, dbsql.GetAskStateParams{Person: t.person, Ask: key})
	return buddhi.AskState(state), allowMissing(err)
}

func (t budgetTx) SetAskState(ctx context.Context, key string, state buddhi.AskState) error {
	return t.q.SetAskState(ctx, dbsql.SetAskStateParams{Person: t.person, Ask: key, State: int64(state)})
}

func (t budgetTx) Exclusion(ctx context.Context, source string) (buddhi.Exclusion, error) {
	tier, err := t.q.GetExclusion(ctx, dbsql.GetExclusionParams{Person: t.person, Source: source})
	return buddhi.Exclusion(tier), allowMissing(err)
}

func (t budgetTx) SetExclusion(ctx context.Context, source string, tier buddhi.Exclusion) error {
	return t.q.SetExclusion(ctx, dbsql.SetExclusionParams{Person: t.person, Source: source, Tier: int64(tier)})
}

func (t budgetTx) History(ctx context.Context, pool buddhi.Scope, first, last buddhi.Day) ([][]byte, error) {
	return t.q.ListHistory(ctx, dbsql.ListHistoryParams{Person: t.person, Pool: string(pool), FirstDay: int64(first), LastDay: int64(last)})
}

func (t budgetTx) SetHistory(ctx context.Context, pool buddhi.Scope, day buddhi.Day, record []byte) error {
	return t.q.SetHistory(ctx, dbsql.SetHistoryParams{Person: t.person, Pool: string(pool), Day: int64(day), Record: record})
}

func (t budgetTx) Cost(ctx context.Context, day buddhi.Day, scope buddhi.Scope) (buddhi.Cost, error) {
	row, err := t.q.GetCost(ctx, dbsql.GetCostParams{Person: t.person, Day: int64(day), Scope: string(scope)})
	return buddhi.Cost(row), allowMissing(err)
}

func (t budgetTx) SetCost(ctx context.Context, day buddhi.Day, scope buddhi.Scope, cost buddhi.Cost) error {
	return t.q.SetCost(ctx, dbsql.SetCostParams{Person: t.person, Day: int64(day), Scope: string(scope), USD: cost.USD, Tokens: cost.Tokens})
}

func (t budgetTx) Record(ctx context.Context, name string) ([]byte, error) {
	record, err := t.q.GetBudgetRecord(ctx, dbsql.GetBudgetRecordParams{Person: t.person, Name: name})
	return record, allowMissing(err)
}

func (t budgetTx) SetRecord(ctx context.Context, name string, record []byte) error {
	if len(record) == 0 {
		return t.q.DeleteBudgetRecord(ctx, dbsql.DeleteBudgetRecordParams{Person: t.person, Name: name})
	}
	return t.q.SetBudgetRecord(ctx, dbsql.SetBudgetRecordParams{Person: t.person, Name: name, Record: record})
}

func (t budgetTx) Forget(ctx context.Context, before buddhi.Day) error {
	if err := t.q.ForgetCosts(ctx, dbsql.ForgetCostsParams{Person: t.person, Before: int64(before)}); err != nil {
		return err
	}
	if err := t.q.ForgetSpent(ctx, dbsql.ForgetSpentParams{Person: t.person, Before: int64(before)}); err != nil {
		return err
	}
	return t.q.ForgetHistory(ctx, dbsql.ForgetHistoryParams{Person: t.person, Before: int64(before)})
}
