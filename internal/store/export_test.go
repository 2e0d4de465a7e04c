package store

import (
	"context"
	"database/sql"
	"os"
	"path/filepath"

	"github.com/pressly/goose/v3"
)

const FormatVersion = formatVersion

// OpenAtFormat makes a database as an older version left it.
func OpenAtFormat(ctx context.Context, address string, format int64) (*sql.DB, error) {
	driver, engine := "pgx", goose.DialectPostgres
	if filepath.IsAbs(address) {
		driver, engine = "sqlite", goose.DialectSQLite3
	}
	db, err := sql.Open(driver, address)
	if err != nil {
		return nil, err
	}
	provider, err := goose.NewProvider(engine, db, os.DirFS("migrations"), goose.WithTableName(versionTable), goose.WithDisableGlobalRegistry(true))
	if err == nil {
		_, err = provider.UpTo(ctx, format)
	}
	return db, err
}
