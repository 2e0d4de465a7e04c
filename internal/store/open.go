package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite" // registers the driver

	"github.com/buddhi/buddhi/internal/base/atomicfile"
	"github.com/buddhi/buddhi/internal/store/internal/dbsql"
)

const (
	// A deferred transaction fails at once when it meets another writer, whatever the timeout.
	sqliteWriter = "_txlock=immediate&_pragma=busy_timeout(30000)"
	sqliteFile   = sqliteWriter + "&_pragma=journal_mode(wal)&_pragma=synchronous(full)"
	sqliteReader = "mode=ro&_pragma=busy_timeout(30000)"

	lockPatience = time.Minute
	lockRetry    = 10 * time.Millisecond

	postgresConnections    = 16
	postgresConnectTimeout = 10 * time.Second
)

// OpenSQLite opens the database at path, creating or migrating it as needed.
// Any number of processes may do so at once.
func OpenSQLite(ctx context.Context, path string) (*Store, error) {
	s, err := openFile(ctx, path)
	if err != nil {
		// On a full disk, SQLite may say only "disk I/O error".
		if unwritable := atomicfile.Probe(filepath.Dir(path)); unwritable != nil && !Damaged(err) && !errors.Is(err, ErrNewerFormat) {
			err = unwritable
		}
		return nil, fmt.Errorf("opening %s: %w", path, err)
	}
	return s, nil
}

func openFile(ctx context.Context, path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	opening, err := lockOpening(ctx, path)
	if err != nil {
		return nil, err
	}
	defer opening.Close()

	// O_EXCL matters: closing any descriptor of an open database would drop this process's locks on it.
	created, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	switch {
	case err == nil:
		err = created.Close()
	case errors.Is(err, fs.ErrExist):
		err = prepareFile(ctx, path)
	}
	if err != nil {
		return nil, err
	}
	db, err := sql.Open("sqlite", fileURI(path, sqliteFile))
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	s, err := ready(ctx, db, SQLite)
	if err != nil {
		return nil, err
	}
	inUse := useLock(path)
	s.anchor = inUse
	if err := inUse.RLock(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// lockOpening is needed since the busy timeout covers neither the switch to WAL nor two migrations that race.
func lockOpening(ctx context.Context, path string) (*flock.Flock, error) {
	opening := flock.New(path+".lock", flock.SetPermissions(0o600))
	waiting, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	if _, err := opening.TryLockContext(waiting, lockRetry); err != nil {
		return nil, fmt.Errorf("waiting for other buddhi processes to open it: %w", err)
	}
	return opening, nil
}

// prepareFile refuses a newer file, and copies an older one. It only reads: a writable connection would checkpoint the file as it closed.
func prepareFile(ctx context.Context, path string) error {
	db, err := sql.Open("sqlite", fileURI(path, sqliteReader))
	if err != nil {
		return err
	}
	defer db.Close()
	found := formatOf(ctx, db)
	if found > 0 && found < formatVersion {
		return copyBeforeMigration(ctx, db, path, found)
	}
	return refuseNewer(found)
}

// formatOf gives 0 for a file that is half made, or no database: migrating will finish it or say what is wrong.
func formatOf(ctx context.Context, db *sql.DB) (format int64) {
	_ = db.QueryRowContext(ctx, "SELECT MAX(version_id) FROM "+versionTable).Scan(&format)
	return format
}

func fileURI(path, query string) string {
	u := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query}
	return u.String()
}

// OpenMemory opens an empty SQLite database that lasts until Close.
func OpenMemory(ctx context.Context) (*Store, error) {
	uri := fileURI(rand.Text(), "vfs=memdb&"+sqliteWriter)
	anchor, err := sql.Open("sqlite", uri)
	if err != nil {
		return nil, err
	}
	if err := anchor.PingContext(ctx); err != nil {
		return nil, errors.Join(err, anchor.Close())
	}
	db, err := sql.Open("sqlite", uri)
	if err != nil {
		return nil, errors.Join(err, anchor.Close())
	}
	db.SetMaxOpenConns(1)
	s, err := ready(ctx, db, SQLite)
	if err != nil {
		return nil, errors.Join(err, anchor.Close())
	}
	s.anchor = anchor
	return s, nil
}

// OpenPostgres connects to a database and migrates it as needed. If the server restarts,
// calls fail until it is back and then work again on the same Store.
func OpenPostgres(ctx context.Context, address string) (*Store, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil {
		// The parser's message can quote the password.
		return nil, errors.New("the database URL cannot be used: write it as postgres://USER:PASSWORD@HOST:PORT/NAME, " +
			"with special characters percent-encoded, and check its options and the files that they name")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = postgresConnectTimeout
	}
	db := stdlib.OpenDB(*config)
	db.SetMaxOpenConns(postgresConnections)
	db.SetMaxIdleConns(postgresConnections)
	s, err := ready(ctx, db, Postgres)
	if err != nil {
		return nil, fmt.Errorf("opening PostgreSQL database %q: %w", config.Database, err)
	}
	return s, nil
}

// ready migrates db, and closes it on failure.
func ready(ctx context.Context, db *sql.DB, dialect Dialect) (*Store, error) {
	if err := migrate(ctx, db, dialect); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &Store{db: db, q: dbsql.New(db), dialect: dialect}, nil
}
