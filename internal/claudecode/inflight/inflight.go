// Package inflight tells other processes which repositories have a review running, with no
// database, network or subprocess. A mark is a file lock, so a killed loop leaves none in force.
package inflight

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/buddhi/buddhi/internal/review"
)

// A mark is two files, because Windows lets nobody read a locked one.
const folder, lockSuffix, noteSuffix = "inflight", ".lock", ".json"

type note struct {
	Ref review.Ref `json:"ref"`
	// GitDir is shared by all worktrees of the checkout that the loop was started from.
	GitDir string `json:"git_dir,omitempty"`
}

// Mark declares a review of ref in flight until release is called or the process ends.
// checkoutDir is the user's checkout, or empty if there is none.
func Mark(stateDir string, ref review.Ref, checkoutDir string) (release func(), err error) {
	dir := filepath.Join(stateDir, folder)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("marking the review as in flight: %w", err)
	}
	for _, mark := range marks(dir) {
		if !locked(mark) {
			remove(mark)
		}
	}
	content := note{Ref: ref}
	if checkoutDir != "" {
		content.GitDir = commonGitDir(checkoutDir)
	}
	data, err := json.Marshal(content)
	if err != nil {
		return nil, err
	}
	// The lock comes first, so that a note without one is always stale.
	mark := filepath.Join(dir, rand.Text())
	lock := flock.New(mark + lockSuffix)
	release = func() {
		_ = lock.Close() // the lock ends with the process in any case
		remove(mark)
	}
	if err = lock.Lock(); err == nil {
		err = os.WriteFile(mark+noteSuffix, data, 0o600)
	}
	if err != nil {
		release()
		return nil, fmt.Errorf("marking the review as in flight: %w", err)
	}
	return release, nil
}

// Find gives a review in flight of the repository that dir belongs to: dir is in a worktree of
// the loop's checkout, or in any clone with a remote that names the repository.
func Find(stateDir, dir string) (review.Ref, bool) {
	live := slices.DeleteFunc(marks(filepath.Join(stateDir, folder)), func(mark string) bool { return !locked(mark) })
	if len(live) == 0 {
		return review.Ref{}, false
	}
	gitDir := commonGitDir(dir)
	if gitDir == "" {
		return review.Ref{}, false
	}
	remotes := remoteURLs(gitDir)
	for _, mark := range live {
		var n note
		if data, err := os.ReadFile(mark + noteSuffix); err != nil || json.Unmarshal(data, &n) != nil {
			continue // its loop is just starting or ending
		}
		if n.GitDir == gitDir || slices.ContainsFunc(remotes, func(url string) bool { return names(url, n.Ref.Repo) }) {
			return n.Ref, true
		}
	}
	return review.Ref{}, false
}

func marks(dir string) []string {
	entries, _ := os.ReadDir(dir) // no folder, no marks
	var found []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), noteSuffix); ok {
			found = append(found, filepath.Join(dir, name))
		}
	}
	return found
}

// locked asks for a shared lock, so that two who ask at once do not take each other for a loop.
func locked(mark string) bool {
	lock := flock.New(mark+lockSuffix, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// remove only tidies up: a mark that stays behind is not locked, and so counts for nothing.
func remove(mark string) {
	_ = os.Remove(mark + lockSuffix)
	_ = os.Remove(mark + noteSuffix)
}
