// Package memtree is a fix.Tree in memory, for tests and simulations.
package memtree

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/patch"
)

// Tree is a working tree and its commits. The same calls always give the same commit names. It is not safe for concurrent use.
type Tree struct {
	commits map[review.SHA]commit
	at      review.SHA
	work    map[string]string
}

type commit struct {
	parent review.SHA
	files  map[string]string
}

// New gives a tree with no commits.
func New() *Tree { return &Tree{commits: map[review.SHA]commit{}, work: map[string]string{}} }

// Add makes a commit of files, each a path and its content. The parent may be empty.
func (t *Tree) Add(parent review.SHA, files map[string]string) review.SHA {
	sha := review.SHA(strings.Repeat(review.Digest(fmt.Sprint(len(t.commits), parent, files)), 3)[:40])
	t.Put(sha, parent, files)
	return sha
}

// Put is Add for a commit that has its name already.
func (t *Tree) Put(sha, parent review.SHA, files map[string]string) {
	t.commits[sha] = commit{parent, maps.Clone(files)}
}

// Files gives a copy of a commit's files.
func (t *Tree) Files(sha review.SHA) map[string]string { return maps.Clone(t.commits[sha].files) }

// Parent gives the commit that another was made on.
func (t *Tree) Parent(sha review.SHA) review.SHA { return t.commits[sha].parent }

// Read gives a file of the working tree.
func (t *Tree) Read(path string) string { return t.work[path] }

// Write changes a file of the working tree, as an agent would.
func (t *Tree) Write(path, content string) { t.work[path] = content }

// Dir implements fix.Tree.
func (t *Tree) Dir() string { return "" }

// Reset implements fix.Tree.
func (t *Tree) Reset(_ context.Context, sha review.SHA) error {
	c, known := t.commits[sha]
	if !known {
		return fmt.Errorf("there is no commit %s", sha)
	}
	t.at, t.work = sha, map[string]string{}
	maps.Copy(t.work, c.files)
	return nil
}

// LendSubmodules implements fix.Tree. There are none.
func (*Tree) LendSubmodules(context.Context) (takeBack func()) { return func() {} }

// Move implements fix.Tree.
func (t *Tree) Move(from, to string) error {
	content, exists := t.work[from]
	if to != "" && !exists {
		return fmt.Errorf("%q does not exist", from)
	}
	delete(t.work, from)
	if to != "" {
		t.work[to] = content
	}
	return nil
}

// Apply implements fix.Tree. A change fits only files that are just as it found them.
func (t *Tree) Apply(ctx context.Context, sha review.SHA) (bool, error) {
	_, known := t.commits[sha]
	change, err := t.Change(ctx, sha)
	if !known || slices.ContainsFunc(change, func(f patch.File) bool { return t.work[f.Path()] != f.Before }) {
		return false, err
	}
	for _, f := range change {
		if delete(t.work, f.From); f.To != "" {
			t.work[f.To] = f.After
		}
	}
	return true, err
}

// Diff implements fix.Tree.
func (t *Tree) Diff(context.Context) (patch.Diff, error) {
	return patch.Between(t.commits[t.at].files, t.work), nil
}

// Draft implements fix.Tree.
func (t *Tree) Draft(ctx context.Context) (review.SHA, error) { return t.Commit(ctx, "", nil) }

// Commit implements fix.Tree.
func (t *Tree) Commit(_ context.Context, _ string, leaveOut []string) (review.SHA, error) {
	files := maps.Clone(t.work)
	for _, path := range leaveOut {
		delete(files, path)
		if old, existed := t.commits[t.at].files[path]; existed {
			files[path] = old
		}
	}
	return t.Add(t.at, files), nil
}

// Pick implements fix.Tree.
func (t *Tree) Pick(_ context.Context, onto, draft review.SHA, paths []string, texts map[string]string, _ string) (review.SHA, error) {
	files := t.Files(onto)
	for _, path := range paths {
		delete(files, path)
		if content, exists := t.commits[draft].files[path]; exists {
			files[path] = content
		}
	}
	maps.Copy(files, texts)
	return t.Add(onto, files), nil
}

// Change implements fix.Tree.
func (t *Tree) Change(_ context.Context, sha review.SHA) (patch.Diff, error) {
	c := t.commits[sha]
	return patch.Between(t.commits[c.parent].files, c.files), nil
}
