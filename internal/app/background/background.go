// Package background starts loops that outlive the command that asked for them, and tells live loops from dead ones.
package background

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Flag tells review-pr that it was started by this package, so that its output is already the log.
const Flag = "in-background"

// Loop is a pull request's loop.
type Loop struct {
	// Started is false if it was running already, or if nothing needed starting.
	Started bool `json:"started"`
	// PID is zero if there is no loop.
	PID int    `json:"pid,omitempty"`
	Log string `json:"log,omitempty"`
}

// Launch gives the command line that reviews a pull request with some of review-pr's flags. checkout may be empty.
func Launch(ref review.Ref, checkout string, flags ...string) store.Launch {
	return store.Launch{Args: append([]string{"review-pr", ref.Host + "/" + ref.String()}, flags...), Dir: checkout}
}

// Start runs a loop in the background, and returns once it has passed its checks and holds the pull request.
// If it dies first, the error is what it said. If another loop has the pull request, the error is a *store.LeasedError.
func Start(ctx context.Context, a *app.App, ref review.Ref, launch store.Launch) (Loop, error) {
	folders, err := a.Folders()
	if err != nil {
		return Loop{}, err
	}
	db, err := a.Store(ctx)
	if err != nil {
		return Loop{}, err
	}
	before, err := db.PR(ctx, ref)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return Loop{}, err
	}
	if Running(a, before) {
		return Loop{}, before.LeasedError()
	}
	loop := Loop{Started: true, Log: LogPath(folders, ref)}
	err = spawn(ctx, a, launch, loop.Log, func() bool {
		pr, err := db.PR(ctx, ref)
		loop.PID = pr.Owner.PID
		return err == nil && pr.Epoch > before.Epoch
	})
	if err != nil {
		return Loop{}, err
	}
	return loop, nil
}

const startPoll = 25 * time.Millisecond

// spawn starts a process that writes to a log, and waits until it is under way.
func spawn(ctx context.Context, a *app.App, launch store.Launch, logPath string, underWay func() bool) error {
	folders, err := a.Folders()
	if err != nil {
		return err
	}
	log, err := openLog(logPath)
	if err != nil {
		return err
	}
	defer log.Close()
	offset, err := log.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	args := append(slices.Clone(launch.Args), "--"+Flag)
	if _, err := os.Stat(launch.Dir); err == nil {
		args = append(args, "--cwd", launch.Dir)
	}
	// It runs in a folder of ours, so that the user's can be removed meanwhile.
	exit, err := a.Detach(proc.Detached{Args: args, Dir: folders.Logs, Env: environ(a, folders), Output: log})
	if err != nil {
		return fmt.Errorf("start a loop in the background: %w", err)
	}
	for {
		status, ended := 0, false
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case status = <-exit:
			ended = true
		case <-time.After(startPoll):
		}
		if underWay() {
			return nil
		}
		if ended {
			return fmt.Errorf("the loop did not start: %s", lastWords(logPath, offset, status))
		}
	}
}

// environ spells out the paths that may have been given relative to this process's folder.
func environ(a *app.App, folders config.Folders) []string {
	env := a.Environ()
	for name, path := range map[string]string{"BUDDHI_CONFIG": folders.ConfigFile, "BUDDHI_REVIEW_TMP": filepath.Dir(folders.Logs)} {
		if strings.TrimSpace(a.Env(name)) != "" {
			env = append(proc.Without(env, name), name+"="+path)
		}
	}
	return env
}

// Resume gets a pull request moving after an answer: unless its loop is running, it starts one as the last was started.
// It starts none for the zero Ref, for a pull request that is merged or closed, or for one that belongs to a server.
func Resume(ctx context.Context, a *app.App, ref review.Ref) (Loop, error) {
	if ref == (review.Ref{}) {
		return Loop{}, nil
	}
	db, err := a.Store(ctx)
	if err != nil {
		return Loop{}, err
	}
	pr, err := db.PR(ctx, ref)
	if err != nil || len(pr.Launch.Args) == 0 || pr.Status.Phase.Final() || pr.Person != app.Me {
		return Loop{}, err
	}
	loop, err := Start(ctx, a, pr.Ref, pr.Launch)
	if held, ok := errors.AsType[*store.LeasedError](err); ok {
		return Loop{PID: held.Owner.PID, Log: held.Owner.Log}, nil
	}
	return loop, err
}

// LogPath is where every loop on a pull request writes what it does.
func LogPath(folders config.Folders, ref review.Ref) string {
	name := fmt.Sprintf("%s-%s-%d-%s.log", ref.Owner, ref.Name, ref.Number, review.Digest(ref.Key())[:6])
	return filepath.Join(folders.Logs, strings.ToLower(name))
}

// OpenLog opens a pull request's log for appending.
func OpenLog(folders config.Folders, ref review.Ref) (*os.File, error) {
	return openLog(LogPath(folders, ref))
}

func openLog(path string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
}

func lastWords(path string, offset int64, status int) string {
	said, err := os.ReadFile(path)
	if err != nil || int64(len(said)) <= offset {
		return fmt.Sprintf("it ended with status %d and wrote nothing to %s", status, path)
	}
	return strings.TrimPrefix(text.Tail(strings.TrimSpace(string(said[offset:])), 2000), "buddhi: ")
}
