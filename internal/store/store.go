// Package store keeps what must outlive a process: each pull request's journal and lease,
// the questions, and the budget. SQLite and PostgreSQL run one set of SQL.
// The time is always passed in, and no transaction outlasts the call that began it.
package store

//go:generate sqlc generate

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/buddhi/buddhi/internal/store/internal/dbsql"
)

// ErrNotFound is wrapped by every error about a row that does not exist.
var ErrNotFound = errors.New("not found")

// Me is the person whose attention the command line spends.
const Me = "me"

// Dialect names a database engine.
type Dialect string

// The dialects.
const (
	SQLite   Dialect = "sqlite"
	Postgres Dialect = "postgres"
)

// Store is safe for concurrent use, by goroutines and by processes.
type Store struct {
	db      *sql.DB
	q       *dbsql.Queries
	dialect Dialect
	// anchor keeps an in-memory database alive while the pool replaces its connection, and keeps a repair away from a file.
	anchor io.Closer
}

// DB gives the connection pool, for a job queue that shares the database.
// On SQLite it has one connection: while a transaction is open, use only [Store.InTx].
func (s *Store) DB() *sql.DB { return s.db }

// Dialect says which engine is behind DB.
func (s *Store) Dialect() Dialect { return s.dialect }

// Close releases the connections.
func (s *Store) Close() error {
	err := s.db.Close()
	if s.anchor != nil {
		err = errors.Join(err, s.anchor.Close())
	}
	return err
}

// Prune removes sign-ins, counters and deliveries that were over before the given time.
// It keeps the days that pacing still reads, and never removes a journal, a question or a ruling.
func (s *Store) Prune(ctx context.Context, before time.Time) error {
	for _, prune := range []func(context.Context, int64) error{
		s.q.PruneCredentials, s.q.PruneLimits, s.q.PruneDeliveries, s.pruneBudgets,
	} {
		if err := prune(ctx, nanos(before)); err != nil {
			return fmt.Errorf("pruning the database: %w", err)
		}
	}
	return nil
}

func (s *Store) transact(ctx context.Context, work func(*dbsql.Queries) error) error {
	return s.Transact(ctx, func(tx *sql.Tx) error { return work(s.q.WithTx(tx)) })
}

// Transact commits what work does, unless it fails. It is for a job queue that shares the database: see [Store.InTx].
func (s *Store) Transact(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err = work(tx); err == nil {
		err = tx.Commit()
	}
	// A cancelled context ends the transaction, which hides the cause.
	if errors.Is(err, sql.ErrTxDone) && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// lock makes other transactions that lock the same name wait for this one.
func lock(ctx context.Context, q *dbsql.Queries, name string) error {
	_, err := q.AdvanceSequence(ctx, dbsql.AdvanceSequenceParams{Name: name})
	return err
}

// about says what an error concerns, and turns a missing row into ErrNotFound.
func about(subject any, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	return fmt.Errorf("%v: %w", subject, err)
}

func allowMissing(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return err
}

// matched turns a write that changed no row into sql.ErrNoRows.
func matched(rows int64, err error) error {
	if err == nil && rows == 0 {
		return sql.ErrNoRows
	}
	return err
}

func decodeAll[Row, T any](rows []Row, decode func(Row) (T, error)) ([]T, error) {
	all := make([]T, len(rows))
	for i, row := range rows {
		var err error
		if all[i], err = decode(row); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// nanos saturates, so that a time meant as "never" stays in the future.
func nanos(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return int64(t.Sub(time.Unix(0, 0)))
}

func instant(n int64) time.Time {
	if n == 0 {
		return time.Time{}
	}
	return time.Unix(0, n).UTC()
}

func rowLimit(limit int) int64 {
	if limit <= 0 {
		return math.MaxInt64
	}
	return int64(limit)
}
