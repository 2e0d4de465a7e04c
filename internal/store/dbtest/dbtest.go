// Package dbtest opens fresh stores for tests. Each is closed and removed when its test ends.
package dbtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/store"
)

// Each runs a test once on SQLite and once on PostgreSQL.
func Each(t *testing.T, test func(*testing.T, *store.Store)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
}

// Memory opens an in-memory store, the quickest kind.
func Memory(tb testing.TB) *store.Store {
	tb.Helper()
	s, err := store.OpenMemory(tb.Context())
	return closeLater(tb, s, err)
}

// SQLite opens a store in a new file.
func SQLite(tb testing.TB) *store.Store {
	tb.Helper()
	s, err := store.OpenSQLite(tb.Context(), filepath.Join(tb.TempDir(), "buddhi.db"))
	return closeLater(tb, s, err)
}

// Postgres opens a store in a new database.
func Postgres(tb testing.TB) *store.Store {
	tb.Helper()
	s, err := store.OpenPostgres(tb.Context(), PostgresURL(tb))
	return closeLater(tb, s, err)
}

// PostgresURL makes an empty database on the server that BUDDHI_TEST_POSTGRES names.
func PostgresURL(tb testing.TB) string {
	tb.Helper()
	server := testenv.Setting(tb, "BUDDHI_TEST_POSTGRES")
	address, err := url.Parse(server)
	if err != nil {
		tb.Fatal("BUDDHI_TEST_POSTGRES is not a URL")
	}
	name := "buddhi_test_" + strings.ToLower(rand.Text())
	administer(tb, server, "CREATE DATABASE "+name)
	tb.Cleanup(func() { administer(tb, server, "DROP DATABASE "+name+" WITH (FORCE)") })
	address.Path = "/" + name
	return address.String()
}

func administer(tb testing.TB, server, statement string) {
	tb.Helper()
	ctx := context.Background() // the test's own is cancelled before clean-up
	conn, err := pgx.Connect(ctx, server)
	if err != nil {
		tb.Fatal(err)
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, statement); err != nil {
		tb.Fatal(err)
	}
}

func closeLater(tb testing.TB, s *store.Store, err error) *store.Store {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := s.Close(); err != nil {
			tb.Error(err)
		}
	})
	return s
}
