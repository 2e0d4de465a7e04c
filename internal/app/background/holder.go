package background

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// A holder with this prefix keeps a file locked for as long as it lives. Unlike a process ID,
// a lock is never inherited by a stranger, and never outlasts its process.
const lockingPrefix = "loop-"

// NewHolder names this process as the holder of a pull request. It counts as alive until release is called, or it dies.
func NewHolder(folders config.Folders, ref review.Ref) (holder store.Holder, release func(), err error) {
	host, _ := os.Hostname() // without one, every holder here has the same empty name
	holder = store.Holder{ID: lockingPrefix + rand.Text(), Host: host, PID: os.Getpid(), Log: LogPath(folders, ref)}
	path := lockPath(folders, holder)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return holder, nil, err
	}
	lock := flock.New(path)
	if err := lock.Lock(); err != nil {
		return holder, nil, err
	}
	return holder, func() { _, _ = lock.Unlock(), os.Remove(path) }, nil
}

// Dead reports whether a holder is known to have ended. Of a server, or a loop on another machine, that is never known.
func Dead(folders config.Folders, holder store.Holder) bool {
	if host, _ := os.Hostname(); holder.Host != host || !strings.HasPrefix(holder.ID, lockingPrefix) {
		return false
	}
	lock := flock.New(lockPath(folders, holder), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	if free {
		_, _ = lock.Unlock(), os.Remove(lock.Path())
	}
	return free || errors.Is(err, fs.ErrNotExist)
}

// Running reports whether a loop is at work on a pull request.
func Running(a *app.App, pr store.PR) bool {
	folders, err := a.Folders()
	return pr.Held(a.Clock.Now()) && (err != nil || !Dead(folders, pr.Holder))
}

func lockPath(folders config.Folders, holder store.Holder) string {
	return filepath.Join(folders.State, "loops", filepath.Base(holder.ID))
}
