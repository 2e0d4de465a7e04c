package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// CureDamage is the way back from a damaged SQLite file.
const CureDamage = "run `buddhi doctor --repair`, which saves what can still be read and keeps the damaged file"

var errInconsistent = errors.New("its pages do not agree")

// Damaged reports whether an error comes from a SQLite file that is corrupt, or is no database.
func Damaged(err error) bool {
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		code := cause.Code() & 0xff
		return code == codes.SQLITE_CORRUPT || code == codes.SQLITE_NOTADB
	}
	return errors.Is(err, errInconsistent)
}

// Check reads all of a SQLite database, and gives an error that is [Damaged] if it finds a fault.
func (s *Store) Check(ctx context.Context) error {
	if s.dialect != SQLite {
		return nil
	}
	var verdict string
	if err := s.db.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&verdict); err != nil || verdict == "ok" {
		return err
	}
	return errInconsistent
}

// copyBeforeMigration saves the database as the older version left it. The copy has its name only once it is whole.
func copyBeforeMigration(ctx context.Context, db *sql.DB, path string, format int64) error {
	name := fmt.Sprintf("%s.format-%d", path, format)
	draft := name + ".tmp"
	defer func() { _ = os.Remove(draft) }()
	// SQLite fills an empty file, and leaves its mode alone.
	err := os.WriteFile(draft, nil, 0o600)
	if err == nil {
		_, err = db.ExecContext(ctx, "VACUUM INTO ?", draft)
	}
	if err == nil {
		err = os.Rename(draft, name)
	}
	if err != nil {
		return fmt.Errorf("copying it before its migration: %w", err)
	}
	return nil
}
