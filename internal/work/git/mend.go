package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/atomicfile"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// Writable gives a *review.RefusedError if a full disk or a read-only folder would stop work on a repository.
func (c *Cache) Writable(repo review.Repo) error {
	clone := c.cloneDir(repo)
	for _, dir := range []string{c.dir, filepath.Join(c.dir, "work"), filepath.Dir(clone), filepath.Join(clone, "objects")} {
		if info, err := os.Stat(dir); dir != c.dir && (err != nil || !info.IsDir()) {
			continue
		}
		if err := atomicfile.Probe(dir); err != nil {
			return &review.RefusedError{Problem: err.Error(), Cure: "free some space or make it writable, or move the cache with XDG_CACHE_HOME"}
		}
	}
	return nil
}

// Mend reads all of a repository's clone, if there is one, and makes it again if it is damaged.
func (c *Cache) Mend(ctx context.Context, repo review.Repo) (remade bool, err error) {
	if _, err := os.Lstat(c.cloneDir(repo)); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	clone, err := c.Open(ctx, review.PullRequest{Ref: review.Ref{Repo: repo}})
	if err != nil {
		return false, err
	}
	defer clone.Close()
	if err := suspect(clone.dir); err != nil {
		return false, err
	}
	return clone.mend(ctx)
}

// soundsDamaged only raises a suspicion, since the words may be the remote's or a file's name. Reading a whole clone is too slow to do unprompted.
func soundsDamaged(stderr string) bool {
	return text.ContainsAny(strings.ToLower(stderr), "corrupt", "not a git repository", "bad config", "bad object", "bad tree", "bad ref", "broken", "inflate",
		"packfile", "packed-refs", "index file", "non-monotonic", "object file", "invalid object", "missing blob", "missing tree", "unable to read",
		"error: could not read", "failed to read", "unable to unpack", "failed to unpack", "unable to parse", "could not parse", "unresolved delta",
		"not a tree object", "did not send all necessary objects", "nonexistent object", "does not point to a valid object")
}

func suspicion(gitDir string) string { return gitDir + ".suspect" }

func suspect(gitDir string) error { return os.WriteFile(suspicion(gitDir), nil, 0o600) }

// mend checks a clone that is under suspicion, and empties it if it is damaged. All is then fetched again,
// but for a fix that was not yet pushed, whose push gives review.PushLost.
func (c *Clone) mend(ctx context.Context) (remade bool, err error) {
	if _, err := os.Stat(suspicion(c.dir)); err != nil {
		return false, nil
	}
	err = c.locked(ctx, func() (err error) {
		if remade, err = c.damaged(ctx); err != nil {
			return err
		}
		if remade {
			if err := c.initialise(ctx); err != nil {
				return errors.Join(ctx.Err(), &review.RefusedError{
					Problem: fmt.Sprintf("the clone %s is damaged, and cannot be made again (%s)", c.dir, said(err.Error())),
					Cure:    "remove that folder, or move the cache with XDG_CACHE_HOME",
				})
			}
		}
		return os.RemoveAll(suspicion(c.dir))
	})
	return remade, err
}

func (c *Clone) damaged(ctx context.Context) (bool, error) {
	res, err := c.cache.run(ctx, c.dir, call{args: []string{"fsck", "--no-dangling", "--no-progress"}})
	if res.Code <= 0 || ctx.Err() != nil {
		return false, err
	}
	// Old histories have ill-formed commits and trees, which a new clone would have too.
	return slices.ContainsFunc(strings.Split(res.Stderr+res.Stdout, "\n"), func(line string) bool {
		return line != "" && !strings.HasPrefix(line, "error in ") && !strings.HasPrefix(line, "warning") && !strings.HasPrefix(line, "notice")
	}), nil
}

// mending runs work again if it failed on damage that has now been mended.
func (c *Clone) mending(ctx context.Context, work func() error) error {
	err := work()
	switch remade, failure := c.mend(ctx); {
	case failure != nil:
		return failure
	case remade:
		return work()
	}
	return err
}
