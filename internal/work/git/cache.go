// Package git keeps Buddhi's own bare clones, and the throwaway folders in which agents and tests work.
// It runs the real git, and changes nothing in the user's checkout.
package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/buddhi/buddhi/internal/base/atomicfile"
	"github.com/buddhi/buddhi/internal/review"
)

// Config says where the clones live, and who Buddhi is to git.
type Config struct {
	// Dir is the cache folder. Any number of processes may share it.
	Dir string
	// Token is asked before each fetch and push over HTTP. It may be nil.
	Token func(context.Context, review.Repo) (string, error)
	// Site is the URL below which the token is sent. By default that is the repository's host over https, or this machine.
	Site string
	// Checkout is the user's own, whose settings say who commits are from and how they are signed. It may be empty.
	Checkout string
	// Environ defaults to the process's environment.
	Environ []string
}

// Cache holds one clone for each repository.
type Cache struct {
	config Config
	dir    string
	env    []string

	findCommonDir sync.Once
	commonDir     string
}

// NewCache touches nothing until a clone is opened.
func NewCache(config Config) *Cache {
	if config.Environ == nil {
		config.Environ = os.Environ()
	}
	dir, _ := filepath.Abs(config.Dir) // fails only without a working folder, and then Open does too
	return &Cache{config: config, dir: dir, env: inherited(config.Environ)}
}

const (
	lockPoll = 25 * time.Millisecond
	// Files are taken byte for byte, and a pull request cannot mark one as unreadable to hide its changes.
	attributes = "* -text -ident -filter !eol !working-tree-encoding !diff\n"
)

// Clone is a repository's clone, as opened for one pull request. While it is open, no Clean removes it.
type Clone struct {
	cache *Cache
	pr    review.PullRequest
	dir   string
	inUse *flock.Flock
}

// Open gives the clone of a pull request's base repository, making an empty one if need be.
func (c *Cache) Open(ctx context.Context, pr review.PullRequest) (*Clone, error) {
	if c.config.Dir == "" {
		return nil, errors.New("no cache folder is set for git")
	}
	dir := c.cloneDir(pr.Ref.Repo)
	if pr.Ref.Local() {
		dir = c.cloneDir(review.Repo{Host: review.NoHost, Owner: pr.Ref.Work.Checkout})
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return nil, fmt.Errorf("making the cache folder: %w", err)
	}
	clone := &Clone{cache: c, pr: pr, dir: dir, inUse: flock.New(dir + ".use")}
	if _, err := clone.inUse.TryRLockContext(ctx, lockPoll); err != nil {
		return nil, err
	}
	err := clone.create(ctx)
	if err == nil {
		_, err = clone.mend(ctx)
	}
	if err == nil && pr.Ref.Local() {
		err = clone.borrow()
	}
	if err != nil {
		clone.Close()
		return nil, err
	}
	return clone, nil
}

func (c *Cache) cloneDir(repo review.Repo) string {
	return filepath.Join(c.dir, "clones", review.Digest(repo.Key())+".git")
}

// create makes the clone unless it has its mark, whose time is that of its last use.
func (c *Clone) create(ctx context.Context) error {
	mark := c.mark()
	if now := time.Now(); os.Chtimes(mark, now, now) == nil {
		return nil
	}
	return c.locked(ctx, func() error {
		if _, err := os.Stat(mark); err == nil {
			return nil
		}
		return c.initialise(ctx)
	})
}

// initialise leaves an empty clone. The attributes mark it as complete, so they go first and come back last.
func (c *Clone) initialise(ctx context.Context) error {
	_ = os.Remove(c.mark())
	if err := atomicfile.RemoveAll(c.dir); err != nil {
		return err
	}
	if _, err := c.git(ctx, "init", "--quiet", "--bare", "--template="); err != nil {
		return err
	}
	return atomicfile.Replace(c.mark(), []byte(attributes))
}

func (c *Clone) mark() string { return filepath.Join(c.dir, "info", "attributes") }

// Close lets go of the clone.
func (c *Clone) Close() { _ = c.inUse.Close() }

// locked runs something that writes refs, with no other process doing so.
func (c *Clone) locked(ctx context.Context, write func() error) error {
	lock := flock.New(c.dir + ".write")
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return err
	}
	defer lock.Close()
	// Whatever lock git itself still holds was left by a killed run.
	_ = os.Remove(filepath.Join(c.dir, "packed-refs.lock"))
	for _, refs := range []string{c.ref(""), c.keptRefs()} {
		stale, _ := fs.Glob(os.DirFS(c.dir), refs+"*.lock")
		for _, name := range stale {
			_ = os.Remove(filepath.Join(c.dir, name))
		}
	}
	return write()
}

func (c *Clone) ref(name string) string { return fmt.Sprintf("refs/pr/%d/%s", c.pr.Ref.Number, name) }

func (c *Clone) run(ctx context.Context, k call) (string, error) {
	res, err := c.cache.run(ctx, c.dir, k)
	return res.Stdout, err
}

func (c *Clone) git(ctx context.Context, args ...string) (string, error) {
	return c.run(ctx, call{args: args})
}

// Home is where the pull request's code keeps its build caches. It goes when the clone does.
// Writers share one, and any other author has their own, so that a stranger cannot spoil anyone else's builds.
func (c *Clone) Home() string {
	if c.pr.Author.Writer {
		return filepath.Join(c.homes(), "writers")
	}
	return filepath.Join(c.homes(), review.Digest(c.pr.Author.Login))
}

func (c *Clone) homes() string { return c.dir + ".homes" }
