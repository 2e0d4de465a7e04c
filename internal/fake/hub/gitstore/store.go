// Package gitstore keeps the stand-in GitHub's commits and branches, in memory or in real
// bare repositories. A store is not safe for concurrent use: the hub's lock guards it.
package gitstore

import (
	"errors"
	"maps"
	"slices"
	"time"
)

// Files maps paths to contents.
type Files map[string]string

// Deleted is the content that removes a file in a set of changes.
const Deleted = "\x00deleted"

// The ways in which a store refuses.
var (
	ErrConflict = errors.New("merge conflict")
	ErrStale    = errors.New("the ref is not where it was expected")
	ErrNoCommit = errors.New("no such commit")
)

// Commit is a commit without its files.
type Commit struct {
	Parents []string
	Message string
	Author  string
	At      time.Time
}

// Move is a change of a branch. An empty Old or New means that the branch is absent.
type Move struct{ Branch, Old, New string }

// Store is one repository.
type Store interface {
	// URL is where git finds the repository once ".git" is added; empty if it is in memory.
	URL() string
	// SetRef moves a ref, given by its full name, from one commit to another. Empty means absent.
	SetRef(ref, from, to string) error
	// Moves lists, by name, the branches that have changed since the last call, whoever changed them.
	Moves() ([]Move, error)
	Read(sha string) (Commit, error)
	// Files gives a commit's files, which the caller must not change.
	Files(sha string) (Files, error)
	// Write saves a commit that holds its first parent's files with the changes.
	Write(c Commit, changes Files) (string, error)
	// Combine saves a commit that holds the three-way merge of ours and theirs.
	Combine(c Commit, base, ours, theirs string) (string, error)
	// Import makes a commit of a related store, with its history, readable in this one.
	Import(from Store, sha string) error
}

// History lists the commits that sha reaches, itself included, children before their parents.
func History(s Store, sha string) []string {
	var order []string
	seen := map[string]bool{}
	var visit func(string)
	visit = func(sha string) {
		if seen[sha] {
			return
		}
		seen[sha] = true
		if c, err := s.Read(sha); err == nil {
			for _, parent := range c.Parents {
				visit(parent)
			}
			order = append(order, sha)
		}
	}
	visit(sha)
	slices.Reverse(order)
	return order
}

// IsAncestor reports whether descendant is ancestor or reaches it.
func IsAncestor(s Store, ancestor, descendant string) bool {
	if c, err := s.Read(descendant); err == nil && slices.Contains(c.Parents, ancestor) {
		return true
	}
	return slices.Contains(History(s, descendant), ancestor)
}

// Diverge gives a best common ancestor of base and head (empty if there is none), and the
// commits that only head reaches, oldest first.
func Diverge(s Store, base, head string) (common string, ahead []string) {
	inBase := map[string]bool{}
	for _, sha := range History(s, base) {
		inBase[sha] = true
	}
	for _, sha := range History(s, head) {
		if !inBase[sha] {
			ahead = append(ahead, sha)
		} else if common == "" {
			common = sha
		}
	}
	slices.Reverse(ahead)
	return common, ahead
}

// Paths lists, in order, every path in any of the sets.
func Paths(sets ...Files) []string {
	var paths []string
	for _, files := range sets {
		paths = slices.AppendSeq(paths, maps.Keys(files))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Content gives a file's text, or Deleted.
func (f Files) Content(path string) string {
	if text, ok := f[path]; ok {
		return text
	}
	return Deleted
}
