package gitstore

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Refs are read and written as files, by git's own locking rules, so that a request starts no process.

const heads = "refs/heads/"

// SetRef implements Store.
func (b *Bare) SetRef(ref, from, to string) error {
	if !filepath.IsLocal(ref) || strings.Contains(ref, "..") {
		return fmt.Errorf("%q is not a ref name", ref)
	}
	b.stamps = nil
	if to == "" {
		if _, err := b.git("", "update-ref", "-d", ref, from); err != nil {
			return errors.Join(ErrStale, err)
		}
		return nil
	}
	path := filepath.Join(b.dir, ref)
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	lock, err := os.OpenFile(path+".lock", os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return errors.Join(ErrStale, err)
	}
	_, err = lock.WriteString(to + "\n")
	if err = errors.Join(err, lock.Close()); err == nil {
		if b.readRef(ref) == from {
			return os.Rename(lock.Name(), path)
		}
		err = ErrStale
	}
	return errors.Join(err, os.Remove(lock.Name()))
}

func (b *Bare) readRef(ref string) string {
	if data, err := os.ReadFile(filepath.Join(b.dir, ref)); err == nil {
		return strings.TrimSpace(string(data))
	}
	return b.packedRefs()[ref]
}

func (b *Bare) packedRefs() map[string]string {
	refs := map[string]string{}
	data, _ := os.ReadFile(filepath.Join(b.dir, "packed-refs")) // absent until someone packs refs
	for line := range strings.Lines(string(data)) {
		if sha, ref, ok := strings.Cut(strings.TrimSpace(line), " "); ok {
			refs[ref] = sha
		}
	}
	return refs
}

// Moves implements Store.
func (b *Bare) Moves() ([]Move, error) {
	if b.unchanged() {
		return nil, nil
	}
	branches, err := b.scan()
	if err != nil {
		b.stamps = nil
		return nil, err
	}
	var moves []Move
	if !maps.Equal(branches, b.branches) {
		for _, branch := range Paths(branches, b.branches) {
			if was, is := b.branches[branch], branches[branch]; was != is {
				moves = append(moves, Move{branch, was, is})
			}
		}
	}
	b.branches = branches
	return moves, nil
}

// unchanged relies on git renaming a lock file for each update, which touches the ref's folder.
func (b *Bare) unchanged() bool {
	for dir, stamp := range b.stamps {
		if info, err := os.Stat(dir); err != nil || !info.ModTime().Equal(stamp) {
			return false
		}
	}
	return b.stamps != nil
}

func (b *Bare) scan() (map[string]string, error) {
	b.stamps = map[string]time.Time{}
	branches := map[string]string{}
	root := filepath.Join(b.dir, heads)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist): // a push has just removed it
			return nil
		case err != nil:
			return err
		case entry.IsDir():
			b.stamps[path] = settledTime(path)
		case !strings.HasSuffix(path, ".lock"):
			branch := filepath.ToSlash(path[len(root)+1:])
			branches[branch] = b.readRef(heads + branch)
		}
		return nil
	})
	for ref, sha := range b.packedRefs() {
		if branch, ok := strings.CutPrefix(ref, heads); ok && branches[branch] == "" {
			branches[branch] = sha
		}
	}
	return branches, err
}

// settledTime gives a folder's modification time, or zero while a second change could still get the same one.
func settledTime(dir string) time.Time {
	info, err := os.Stat(dir)
	if err != nil {
		return time.Time{}
	}
	grain := 30 * time.Millisecond
	if info.ModTime().Nanosecond() == 0 {
		grain = 2 * time.Second
	}
	if time.Since(info.ModTime()) < grain {
		return time.Time{}
	}
	return info.ModTime()
}
