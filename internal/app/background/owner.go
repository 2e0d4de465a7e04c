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

// An owner with this prefix keeps a file locked for as long as it lives. Unlike a process ID,
// a lock is never inherited by a stranger, and never outlasts its process.
const lockingPrefix = "loop-"

// NewOwner names this process as the owner of a pull request. It counts as alive until release is called, or it dies.
func NewOwner(folders config.Folders, ref review.Ref) (owner store.Owner, release func(), err error) {
	host, _ := os.Hostname() // without one, every owner here has the same empty name
	owner = store.Owner{ID: lockingPrefix + rand.Text(), Host: host, PID: os.Getpid(), Log: LogPath(folders, ref)}
	path := lockPath(folders, owner)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return owner, nil, err
	}
	lock := flock.New(path)
	if err := lock.Lock(); err != nil {
		return owner, nil, err
	}
	return owner, func() { _, _ = lock.Unlock(), os.Remove(path) }, nil
}

// Dead reports whether an owner is known to have ended. Of a server, or a loop on another machine, that is never known.
func Dead(folders config.Folders, owner store.Owner) bool {
	if host, _ := os.Hostname(); owner.Host != host || !strings.HasPrefix(owner.ID, lockingPrefix) {
		return false
	}
	lock := flock.New(lockPath(folders, owner), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	if free {
		_, _ = lock.Unlock(), os.Remove(lock.Path())
	}
	return free || errors.Is(err, fs.ErrNotExist)
}

// Running reports whether a loop is at work on a pull request.
func Running(a *app.App, pr store.PR) bool {
	folders, err := a.Folders()
	return pr.Leased(a.Clock.Now()) && (err != nil || !Dead(folders, pr.Owner))
}

func lockPath(folders config.Folders, owner store.Owner) string {
	return filepath.Join(folders.State, "loops", filepath.Base(owner.ID))
}
