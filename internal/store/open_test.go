package store_test

import (
	"bytes"
	"database/sql/driver"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/store/dbtest"
)

const migrateFurther = "INSERT INTO buddhi_format (version_id, is_applied) SELECT MAX(version_id) + 1, TRUE FROM buddhi_format"

func TestSQLiteIsPrivateAndSurvivesReopening(t *testing.T) {
	path := filepath.Join(t.TempDir(), "my state #1 %20", "buddhi.db")
	s := must(store.OpenSQLite(t.Context(), path))
	ok(t, s.Track(t.Context(), pr1, author, start))
	if runtime.GOOS != "windows" {
		equal(t, must(os.Stat(filepath.Dir(path))).Mode().Perm(), 0o700)
		for _, suffix := range []string{"", "-wal", "-shm", ".lock"} {
			equal(t, must(os.Stat(path+suffix)).Mode().Perm(), 0o600)
		}
	}
	ok(t, s.Close())

	s = must(store.OpenSQLite(t.Context(), path))
	defer s.Close()
	equal(t, must(s.PR(t.Context(), pr1)).Person, author)
}

func TestTheFormatVersionIsTheLastMigration(t *testing.T) {
	equal(t, len(must(filepath.Glob("migrations/*.sql"))), store.FormatVersion)
}

func TestANewerSQLiteFileIsRefusedUntouched(t *testing.T) {
	closed, crashed := filepath.Join(t.TempDir(), "buddhi.db"), filepath.Join(t.TempDir(), "buddhi.db")
	s := must(store.OpenSQLite(t.Context(), closed))
	must(s.DB().ExecContext(t.Context(), migrateFurther))
	// A copy taken while it is open is what a crash leaves: the news is only in the log.
	for _, suffix := range []string{"", "-wal"} {
		ok(t, os.WriteFile(crashed+suffix, must(os.ReadFile(closed+suffix)), 0o600))
	}
	ok(t, s.Close())

	for _, file := range []string{closed, crashed, crashed + "-wal"} {
		before := must(os.ReadFile(file))
		fails(t, errOf(store.OpenSQLite(t.Context(), strings.TrimSuffix(file, "-wal"))), store.ErrNewerFormat)
		if !bytes.Equal(before, must(os.ReadFile(file))) {
			t.Errorf("%s changed", file)
		}
	}
}

func TestANewerPostgresDatabaseIsRefused(t *testing.T) {
	address := dbtest.PostgresURL(t)
	s := must(store.OpenPostgres(t.Context(), address))
	defer s.Close()
	must(s.DB().ExecContext(t.Context(), migrateFurther))
	before := count(t, s, "buddhi_format")
	fails(t, errOf(store.OpenPostgres(t.Context(), address)), store.ErrNewerFormat)
	equal(t, count(t, s, "buddhi_format"), before)
}

func TestAFileThatIsNoDatabaseIsNamedAndKept(t *testing.T) {
	path, notes := filepath.Join(t.TempDir(), "notes.txt"), strings.Repeat("not a database\n", 100)
	ok(t, os.WriteFile(path, []byte(notes), 0o600))
	if _, err := store.OpenSQLite(t.Context(), path); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("got error %v", err)
	}
	equal(t, string(must(os.ReadFile(path))), notes)
}

func TestServersThatStartTogetherMigrateOnce(t *testing.T) {
	address := dbtest.PostgresURL(t)
	equal(t, race(func(int) bool {
		s, err := store.OpenPostgres(t.Context(), address)
		return err == nil && s.Close() == nil
	}), 8)
}

func TestABadDatabaseURLIsNotQuoted(t *testing.T) {
	_, err := store.OpenPostgres(t.Context(), "postgres://buddhi:pass%word@127.0.0.1:port/buddhi")
	if err == nil || strings.Contains(err.Error(), "pass%") {
		t.Errorf("got error %v", err)
	}
}

func TestPostgresWorksAgainAfterItsConnectionsAreCut(t *testing.T) {
	ctx, address := t.Context(), dbtest.PostgresURL(t)
	s, other := must(store.OpenPostgres(ctx, address)), must(store.OpenPostgres(ctx, address))
	defer s.Close()
	defer other.Close()
	lease := leased(t, s, pr1)
	race(func(int) bool { return s.Wake(ctx, pr1) == nil }) // fills the pool

	must(other.DB().ExecContext(ctx,
		"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"))

	// Each dead connection may fail one call.
	for range s.DB().Stats().OpenConnections {
		_ = s.Renew(ctx, lease, start, ttl)
	}
	ok(t, s.Renew(ctx, lease, start, ttl))
}

func TestAMemoryStoreIsItsOwnAndOutlivesAConnection(t *testing.T) {
	s, other := dbtest.Memory(t), dbtest.Memory(t)
	ok(t, s.Track(t.Context(), pr1, author, start))
	// The pool drops its connection like this when a context is cancelled mid-query.
	fails(t, must(s.DB().Conn(t.Context())).Raw(func(any) error { return driver.ErrBadConn }), driver.ErrBadConn)
	ok(t, errOf(s.PR(t.Context(), pr1)))
	fails(t, errOf(other.PR(t.Context(), pr1)), store.ErrNotFound)
}

func BenchmarkOpenMemory(b *testing.B) {
	for b.Loop() {
		if err := must(store.OpenMemory(b.Context())).Close(); err != nil {
			b.Fatal(err)
		}
	}
}
