package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Repaired says what a repair did.
type Repaired struct {
	// Kept is where the damaged file now is.
	Kept string
	// Rows is how many were saved, and Incomplete the tables of which some part could not be.
	Rows       int
	Incomplete []string
}

// Repair replaces a damaged SQLite file by a new one with the rows that can still be read, and keeps the old one beside it.
// It works on a copy, so a failure or a crash loses nothing more. It refuses while any Store has the file open.
func Repair(ctx context.Context, path string) (Repaired, error) {
	opening, err := lockOpening(ctx, path)
	if err != nil {
		return Repaired{}, err
	}
	defer opening.Close()
	users := useLock(path)
	defer users.Close()
	if alone, err := users.TryLock(); err != nil {
		return Repaired{}, err
	} else if !alone {
		return Repaired{}, errors.New("another buddhi process has it open: end your loops, `buddhi serve`, `buddhi mcp` and the web inbox first")
	}
	scratch, err := os.MkdirTemp(filepath.Dir(path), "repair-")
	if err != nil {
		return Repaired{}, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	old, fresh := filepath.Join(scratch, "old.db"), filepath.Join(scratch, "new.db")
	if err := copyDatabase(path, old); err != nil {
		return Repaired{}, err
	}
	done, err := salvage(ctx, old, fresh)
	if err != nil {
		return Repaired{}, err
	}
	done.Kept = keptName(path)
	if err := copyDatabase(path, done.Kept); err != nil {
		return Repaired{}, err
	}
	// The old log must not be replayed into the new file.
	for _, suffix := range []string{"-wal", "-shm"} {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return Repaired{}, err
		}
	}
	return done, os.Rename(fresh, path)
}

// keptName gives a name that no earlier repair has used.
func keptName(path string) string {
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s.damaged-%d", path, n)
		if _, err := os.Lstat(name); err != nil {
			return name
		}
	}
}

// useLock is shared by every open Store, so that no repair replaces the file under one.
func useLock(path string) *flock.Flock { return flock.New(path+".use", flock.SetPermissions(0o600)) }

func copyDatabase(from, to string) error {
	if err := copyFile(from, to); err != nil {
		return err
	}
	if err := copyFile(from+"-wal", to+"-wal"); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Sync(), target.Close())
}

// salvage makes the database fresh from what can be read in old, which it may change.
func salvage(ctx context.Context, old, fresh string) (done Repaired, err error) {
	s, err := openFile(ctx, fresh)
	if err != nil {
		return done, err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	if err := mendHeader(old); err != nil {
		return done, err
	}
	// With writable_schema, SQLite reads on past a short file or a bad line of the schema.
	source, err := sql.Open("sqlite", fileURI(old, "_pragma=writable_schema(on)"))
	if err != nil {
		return done, err
	}
	defer source.Close()
	if err := refuseNewer(formatOf(ctx, source)); err != nil {
		return done, err
	}
	err = s.Transact(ctx, func(tx *sql.Tx) error {
		tables, err := column(ctx, tx, "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name <> ? ORDER BY name", versionTable)
		if err != nil {
			return err
		}
		for _, table := range tables {
			c := tableCopy{source: source, target: tx, table: table}
			if err := c.run(ctx); err != nil {
				return fmt.Errorf("saving %s: %w", table, err)
			}
			if done.Rows += c.saved; c.incomplete {
				done.Incomplete = append(done.Incomplete, table)
			}
		}
		return makeConsistent(ctx, tx)
	})
	return done, err
}

// mendHeader writes the first 100 bytes anew, since SQLite reads nothing of a file whose header is spoilt.
// They are the same in all of Buddhi's files, but for counters that a reader can do without.
func mendHeader(path string) error {
	var header [100]byte
	// The name; pages of 4096 bytes; WAL; no reserved bytes; the fixed payload fractions.
	copy(header[:], "SQLite format 3\x00\x10\x00\x02\x02\x00\x40\x20\x20")
	header[47], header[59] = 4, 1 // the schema's format, and UTF-8
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(header[:])
	return errors.Join(err, file.Close())
}
