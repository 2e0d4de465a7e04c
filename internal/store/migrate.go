package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

const (
	// formatVersion is the number of the last migration.
	formatVersion = 3
	versionTable  = "buddhi_format"
	migrationLock = 0x627564646869 // "buddhi"
)

// ErrNewerFormat means that a later version of Buddhi has migrated the database.
var ErrNewerFormat = errors.New("a newer version of Buddhi wrote this database")

func refuseNewer(found int64) error {
	if found <= formatVersion {
		return nil
	}
	return fmt.Errorf("%w (format %d; this version reads up to %d): upgrade buddhi", ErrNewerFormat, found, formatVersion)
}

func migrate(ctx context.Context, db *sql.DB, dialect Dialect) error {
	engine := goose.DialectSQLite3
	if dialect == Postgres {
		engine = goose.DialectPostgres
		// goose's own lock polls, and does not cover the reading of the version.
		guard, err := db.BeginTx(ctx, nil)
		if err != nil {
			return err
		}
		defer func() { _ = guard.Rollback() }()
		if _, err := guard.ExecContext(ctx, "SELECT pg_advisory_xact_lock($1)", int64(migrationLock)); err != nil {
			return err
		}
	}
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(engine, db, files, goose.WithTableName(versionTable), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	found, err := provider.GetDBVersion(ctx)
	if err != nil {
		return err
	}
	if found >= formatVersion {
		return refuseNewer(found)
	}
	_, err = provider.Up(ctx)
	return err
}
