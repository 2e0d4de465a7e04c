package background

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/atomicfile"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Group is a process that runs several loops. It keeps a file locked for as long as it lives.
// Other files beside that one carry a request to stop, and its word to whoever started it.
type Group struct{ path string }

const lockSuffix, stopSuffix, noteSuffix = ".lock", ".stop", ".json"

// ErrGroupRunning refuses a second process for the same pull requests.
var ErrGroupRunning = errors.New("another `buddhi review-pr` has these pull requests: `buddhi status` shows them, and `buddhi stop --all` ends it")

// GroupFor names the group that has some pull requests, as scope describes them.
func GroupFor(folders config.Folders, scope string) Group {
	return Group{filepath.Join(folders.State, "groups", review.Digest(scope))}
}

// Groups lists those that are running.
func Groups(folders config.Folders) (running []Group) {
	dir := filepath.Dir(GroupFor(folders, "").path)
	files, _ := os.ReadDir(dir) // no folder, no groups
	for _, file := range files {
		name, isLock := strings.CutSuffix(file.Name(), lockSuffix)
		if g := (Group{filepath.Join(dir, name)}); isLock && g.Running() {
			running = append(running, g)
		}
	}
	return running
}

// Running reports whether the group's process lives.
func (g Group) Running() bool {
	lock := flock.New(g.path+lockSuffix, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// RequestStop asks the group to end, as Ctrl-C would.
func (g Group) RequestStop() error { return os.WriteFile(g.path+stopSuffix, nil, 0o600) }

// Lead makes this process the group until release is called. The context ends if a stop is requested.
func (g Group) Lead(ctx context.Context) (_ context.Context, release func(), err error) {
	if err := os.MkdirAll(filepath.Dir(g.path), 0o700); err != nil {
		return nil, nil, err
	}
	// Whoever asks if the group is running holds the lock for a moment.
	moment, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	lock := flock.New(g.path + lockSuffix)
	if _, err := lock.TryLockContext(moment, startPoll); errors.Is(err, context.DeadlineExceeded) {
		return nil, nil, ErrGroupRunning
	} else if err != nil {
		return nil, nil, err
	}
	_ = os.Remove(g.path + stopSuffix) // one that is there was meant for an earlier process
	ctx, stop := context.WithCancelCause(ctx)
	go func() {
		for ticks := time.Tick(time.Second); ctx.Err() == nil; {
			select {
			case <-ctx.Done():
			case <-ticks:
				if os.Remove(g.path+stopSuffix) == nil {
					stop(store.ErrStopRequested)
				}
			}
		}
	}()
	return ctx, func() { stop(nil); _ = lock.Close() }, nil
}

// Start runs the group in the background, and returns once it has called Announce, whose value it decodes into note.
func (g Group) Start(ctx context.Context, a *app.App, launch store.Launch, note any) (logPath string, err error) {
	if g.Running() {
		return "", ErrGroupRunning
	}
	folders, err := a.Folders()
	if err != nil {
		return "", err
	}
	_ = os.Remove(g.path + noteSuffix)
	defer os.Remove(g.path + noteSuffix)
	logPath = filepath.Join(folders.Logs, "several-"+filepath.Base(g.path)[:6]+".log")
	return logPath, spawn(ctx, a, launch, logPath, func() bool {
		said, err := os.ReadFile(g.path + noteSuffix)
		return err == nil && json.Unmarshal(said, note) == nil
	})
}

// Announce tells Start that the group is under way.
func (g Group) Announce(note any) error {
	said, err := json.Marshal(note)
	if err != nil {
		return err
	}
	return atomicfile.Replace(g.path+noteSuffix, said)
}
