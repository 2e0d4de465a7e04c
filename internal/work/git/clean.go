package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/buddhi/buddhi/internal/base/atomicfile"
	"github.com/buddhi/buddhi/internal/review"
)

// Clean removes the folders that killed runs left, and the clones last used before a time. It compacts
// the other clones. Whatever a live process is using is left alone.
func (c *Cache) Clean(ctx context.Context, unusedSince time.Time) error {
	errs := []error{c.sweep()}
	clones, _ := fs.Glob(os.DirFS(c.dir), "clones/*.git")
	for _, name := range clones {
		clone := &Clone{cache: c, dir: filepath.Join(c.dir, name)}
		errs = append(errs, ifIdle(clone.dir+".use", func() error {
			if mark, err := os.Stat(clone.mark()); err != nil || mark.ModTime().Before(unusedSince) {
				// The mark goes first, so that a half-removed clone is made anew.
				_ = os.Remove(clone.mark())
				return errors.Join(atomicfile.RemoveAll(clone.homes()), atomicfile.RemoveAll(clone.dir))
			}
			_, err := clone.git(ctx, "-c", "gc.auto=2000", "-c", "gc.autoDetach=false", "gc", "--auto", "--quiet")
			return err
		}))
	}
	return errors.Join(errs...)
}

// sweep removes the working folders whose owner is dead.
func (c *Cache) sweep() error {
	var errs []error
	locks, _ := fs.Glob(os.DirFS(c.dir), "work/*.use")
	for _, name := range locks {
		lock := filepath.Join(c.dir, name)
		dir := strings.TrimSuffix(lock, ".use")
		// An owner takes its lock before it makes the folder.
		if _, err := os.Lstat(dir); err != nil {
			continue
		}
		errs = append(errs, ifIdle(lock, func() error { return atomicfile.RemoveAll(dir) }))
		if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
			_ = os.Remove(lock)
		}
	}
	return errors.Join(errs...)
}

func ifIdle(lockFile string, act func() error) error {
	lock := flock.New(lockFile)
	defer lock.Close()
	if idle, err := lock.TryLock(); err != nil || !idle {
		return err
	}
	return act()
}

// keptPRs is how many finished pull requests keep their refs. Git offers the remote only commits that a ref
// reaches, so with none left the next fetch would bring the whole history again.
const keptPRs = 8

func (c *Clone) keptRefs() string { return fmt.Sprintf("refs/kept/%d/", c.pr.Ref.Number%keptPRs) }

// Forget drops the refs of a finished pull request, so that its commits can be collected once a few more have finished.
func (c *Cache) Forget(ctx context.Context, ref review.Ref) error {
	if _, err := os.Stat(c.cloneDir(ref.Repo)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	clone, err := c.Open(ctx, review.PullRequest{Ref: ref})
	if err != nil {
		return err
	}
	defer clone.Close()
	slot := clone.keptRefs()
	return clone.locked(ctx, func() error {
		own, err := clone.git(ctx, "for-each-ref", "--format=update "+slot+"%(refname:lstrip=3) %(objectname)%0adelete %(refname)", clone.ref(""))
		if err != nil || own == "" {
			return err
		}
		older, err := clone.git(ctx, "for-each-ref", "--format=delete %(refname)", slot)
		for _, script := range []string{older, own} {
			if err == nil {
				_, err = clone.run(ctx, call{args: []string{"update-ref", "--stdin"}, stdin: script})
			}
		}
		return err
	})
}
