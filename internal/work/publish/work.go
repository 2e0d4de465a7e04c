package publish

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// Work is what a checkout holds, for a review before any pull request.
type Work struct {
	Local
	// Where names it in a review.Ref.
	Where review.Work

	gitDir, tree string
}

// Repo names the work's repository where that is on no forge. All worktrees go by the main one's folder, and so share their rulings.
func (w Work) Repo() review.Repo {
	folder := filepath.Base(strings.TrimSuffix(w.gitDir, ".git"))
	name := strings.ReplaceAll(text.Line(folder, 100), " ", "-") // people type it
	return review.Repo{Host: review.NoHost, Owner: w.Where.Checkout, Name: name}
}

// ID gives review.Work.Checkout.
func (c Checkout) ID(ctx context.Context) (string, error) {
	dir, err := c.gitDir(ctx)
	return review.Digest(dir), err
}

// gitDir gives the folder that all worktrees share.
func (c Checkout) gitDir(ctx context.Context) (string, error) {
	dir, err := c.git(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

// Work reads the checkout, and refuses one in which a git command is half done.
func (c Checkout) Work(ctx context.Context) (w Work, err error) {
	if w.Local, err = c.local(ctx); err != nil {
		return w, err
	}
	if format, _ := c.git(ctx, "rev-parse", "--show-object-format"); format != "sha1" {
		return w, refuse("", "this repository names its commits by %s, and Buddhi reads only sha1", format)
	}
	if w.gitDir, err = c.gitDir(ctx); err != nil {
		return w, err
	}
	w.Where = review.Work{Checkout: review.Digest(w.gitDir), Branch: w.Branch}
	return w, w.busy()
}

// aside gives a checkout in which git runs no hook, and takes some more variables.
func (c Checkout) aside(variables ...string) Checkout {
	if c.Env == nil {
		c.Env = os.Environ()
	}
	c.Env = slices.Concat(c.Env, variables)
	c.options = []string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "core.splitIndex=false"}
	return c
}

func (c Checkout) fed(stdin string) Checkout {
	c.stdin = stdin
	return c
}

// withIndex runs work on an index that is thrown away.
func (c Checkout) withIndex(work func(c Checkout, index string) error) error {
	dir, err := os.MkdirTemp("", "buddhi-index-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	index := filepath.Join(dir, "index")
	return work(c.aside("GIT_INDEX_FILE="+index), index)
}

// capture gives the tree that committing everything would. It stages into a copy of the user's index.
func (c Checkout) capture(ctx context.Context, l Local) (tree string, err error) {
	if l.Head != "" && len(l.Changes) == 0 {
		return c.treeOf(ctx, l.Head)
	}
	own, err := c.git(ctx, "rev-parse", "--path-format=absolute", "--git-path", "index")
	if err != nil {
		return "", err
	}
	err = c.withIndex(func(c Checkout, index string) (err error) {
		if err := copyIndex(own, index); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err = c.stageAll(ctx, l); err == nil {
			tree, err = c.git(ctx, "write-tree")
		}
		return err
	})
	return tree, err
}

// copyIndex keeps the time, by which git tells which entries it may trust.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, content, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

func (c Checkout) treeOf(ctx context.Context, commit review.SHA) (string, error) {
	return c.git(ctx, "rev-parse", "--verify", string(commit)+"^{tree}")
}

// draft makes a commit that no branch of the user's will ever have. The same files and parent give the same commit.
func (c Checkout) draft(ctx context.Context, tree string, parent review.SHA, message string) (review.SHA, error) {
	args, date := []string{"commit-tree", "-m", message, tree}, "2000-01-01T00:00:00Z"
	if parent != "" {
		var err error
		if date, err = c.git(ctx, "log", "-1", "--no-show-signature", "--format=%cI", string(parent), "--"); err != nil {
			return "", err
		}
		args = append(args, "-p", string(parent))
	}
	by := []string{"Buddhi", "buddhi@localhost", date}
	commit, err := c.aside(identities(slices.Concat(by, by))...).git(ctx, args...)
	return review.SHA(commit), err
}

// identities gives git's variables for the name, address and date of an author, and then of a committer.
func identities(values []string) (variables []string) {
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		for _, part := range []string{"NAME", "EMAIL", "DATE"} {
			variables = append(variables, fmt.Sprintf("GIT_%s_%s=%s", role, part, values[len(variables)]))
		}
	}
	return variables
}

// has reports whether a commit is tip, or one of its ancestors.
func (c Checkout) has(ctx context.Context, tip, commit review.SHA) bool {
	_, err := c.git(ctx, "merge-base", "--is-ancestor", string(commit), string(tip))
	return err == nil
}

// FileAt reads a file of a commit, or gives nil if it has none.
func (c Checkout) FileAt(ctx context.Context, commit review.SHA, path string) ([]byte, error) {
	blob, err := c.ask(ctx, "rev-parse", "--quiet", "--verify", string(commit)+":"+path)
	if err != nil || blob == "" {
		return nil, err
	}
	content, err := c.git(ctx, "cat-file", "blob", blob)
	return []byte(content + "\n"), err
}

// HasBranch errs on the side of yes. A branch with no commit yet counts while it is checked out.
func (c Checkout) HasBranch(ctx context.Context, name string) bool {
	tip, err := c.ask(ctx, "rev-parse", "--quiet", "--verify", "refs/heads/"+name)
	worktrees, _ := c.git(ctx, "worktree", "list", "--porcelain")
	return err != nil || tip != "" || slices.Contains(strings.Split(worktrees, "\n"), "branch refs/heads/"+name)
}
