package gitstore

import (
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Memory is a repository that never touches a disk. Equal commits get equal names.
type Memory struct {
	commits map[string]memoryCommit
	refs    map[string]string
	moved   map[string]string // branch to where it was at the last call of Moves
}

type memoryCommit struct {
	Commit
	files Files
}

// NewMemory makes an empty repository.
func NewMemory() *Memory {
	return &Memory{commits: map[string]memoryCommit{}, refs: map[string]string{}, moved: map[string]string{}}
}

// URL implements Store.
func (*Memory) URL() string { return "" }

// SetRef implements Store.
func (m *Memory) SetRef(ref, from, to string) error {
	if m.refs[ref] != from {
		return ErrStale
	}
	if branch, ok := strings.CutPrefix(ref, heads); ok {
		if _, pending := m.moved[branch]; !pending {
			m.moved[branch] = from
		}
	}
	m.refs[ref] = to
	return nil
}

// Moves implements Store.
func (m *Memory) Moves() ([]Move, error) {
	if len(m.moved) == 0 {
		return nil, nil
	}
	var moves []Move
	for _, branch := range slices.Sorted(maps.Keys(m.moved)) {
		if was, is := m.moved[branch], m.refs[heads+branch]; was != is {
			moves = append(moves, Move{branch, was, is})
		}
	}
	clear(m.moved)
	return moves, nil
}

// Read implements Store.
func (m *Memory) Read(sha string) (Commit, error) {
	c, ok := m.commits[sha]
	if !ok {
		return Commit{}, fmt.Errorf("%w: %q", ErrNoCommit, sha)
	}
	return c.Commit, nil
}

// Files implements Store.
func (m *Memory) Files(sha string) (Files, error) {
	_, err := m.Read(sha)
	return m.commits[sha].files, err
}

// Write implements Store.
func (m *Memory) Write(c Commit, changes Files) (string, error) {
	files := Files{}
	for i, parent := range c.Parents {
		inherited, err := m.Files(parent)
		if err != nil {
			return "", err
		}
		if i == 0 {
			maps.Copy(files, inherited)
		}
	}
	maps.Copy(files, changes)
	return m.save(c, files), nil
}

// Combine implements Store.
func (m *Memory) Combine(c Commit, base, ours, theirs string) (string, error) {
	for _, sha := range []string{base, ours, theirs} {
		if _, err := m.Read(sha); err != nil {
			return "", err
		}
	}
	b, o, t := m.commits[base].files, m.commits[ours].files, m.commits[theirs].files
	files := Files{}
	for _, path := range Paths(o, t) {
		text, ok := mergeText(b.Content(path), o.Content(path), t.Content(path))
		if !ok {
			return "", fmt.Errorf("%w in %s", ErrConflict, path)
		}
		files[path] = text
	}
	return m.save(c, files), nil
}

// Import implements Store.
func (m *Memory) Import(from Store, sha string) error {
	if _, have := m.commits[sha]; have {
		return nil
	}
	c, err := from.Read(sha)
	if err != nil {
		return err
	}
	for _, parent := range c.Parents {
		if err := m.Import(from, parent); err != nil {
			return err
		}
	}
	files, err := from.Files(sha)
	m.commits[sha] = memoryCommit{c, files}
	return err
}

func (m *Memory) save(c Commit, files Files) string {
	maps.DeleteFunc(files, func(_, text string) bool { return text == Deleted })
	hash := sha1.New()
	fmt.Fprintln(hash, c.Parents, c.Author, c.At.Unix(), c.Message)
	for _, path := range Paths(files) {
		fmt.Fprintln(hash, path, len(files[path]), files[path])
	}
	sha := hex.EncodeToString(hash.Sum(nil))
	m.commits[sha] = memoryCommit{c, files}
	return sha
}
