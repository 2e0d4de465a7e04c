package queue

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/buddhi/buddhi/internal/store"
)

const migrationLock = 0x62756464686971 // "buddhiq"

// connect gives River's driver for the store's own pool, so that a job and a row can share a transaction.
func connect(ctx context.Context, db *store.Store, postgresURL string) (driver riverdriver.Driver[*sql.Tx], done func(), err error) {
	lock := lockFile
	driver, done = riversqlite.New(db.DB()), func() {}
	if db.Dialect() == store.Postgres {
		config, err := pgxpool.ParseConfig(postgresURL)
		if err != nil || postgresURL == "" {
			return nil, nil, errors.New("the database URL cannot be used") // the parser's message can quote the password
		}
		config.MaxConns = 1
		listener, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
		if err != nil {
			return nil, nil, err
		}
		driver, done, lock = riverdatabasesql.NewWithPgxListener(db.DB(), listener), listener.Close, lockServer
	}
	unlock, err := lock(ctx, db.DB())
	if err == nil {
		defer unlock()
		err = migrate(ctx, driver)
	}
	if err != nil {
		done()
		return nil, nil, err
	}
	return driver, done, nil
}

// migrate needs a lock: River takes none, and servers may start together.
func migrate(ctx context.Context, driver riverdriver.Driver[*sql.Tx]) error {
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	return err
}

func lockServer(ctx context.Context, db *sql.DB) (unlock func(), err error) {
	guard, err := db.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	if _, err := guard.ExecContext(ctx, "SELECT pg_advisory_xact_lock($1)", int64(migrationLock)); err != nil {
		_ = guard.Rollback()
		return nil, err
	}
	return func() { _ = guard.Rollback() }, nil
}

func lockFile(ctx context.Context, db *sql.DB) (unlock func(), err error) {
	var path string
	if err := db.QueryRowContext(ctx, "SELECT file FROM pragma_database_list WHERE name = 'main'").Scan(&path); err != nil {
		return nil, err
	}
	lock := flock.New(path+".lock", flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, fetchCooldown); err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}
