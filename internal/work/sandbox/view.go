package sandbox

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

type access int

const (
	hidden access = iota
	readable
	writable
)

// view is what a command sees of the files. The nearest folder that has an entry decides, and with none a path is hidden.
type view struct {
	// paths hold no symbolic link.
	paths map[string]access
	// links lead from the names that were given to those paths.
	links map[string]string
}

// add passes over paths that are relative or missing. A later word on a path replaces an earlier one.
func (v *view) add(a access, paths ...string) {
	if v.paths == nil {
		v.paths, v.links = map[string]access{}, map[string]string{}
	}
	for _, path := range paths {
		target, err := filepath.EvalSymlinks(path)
		if err != nil || !filepath.IsAbs(path) || a == hidden && target == "/" {
			continue
		}
		v.paths[target] = a
		if path = filepath.Clean(path); path != target && a != hidden {
			v.links[path] = target
		}
	}
}

// around gives the access that a path would have without an entry of its own.
func (v view) around(path string) access {
	for path != filepath.Dir(path) {
		path = filepath.Dir(path)
		if a, ok := v.paths[path]; ok {
			return a
		}
	}
	return hidden
}

// changes lists the paths whose access differs from their folder's, outermost first.
func (v view) changes() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(v.paths)), func(path string) bool { return v.paths[path] == v.around(path) })
}

// within reports whether a path is a folder, or lies below it.
func within(path, folder string) bool {
	return path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, "/")+"/")
}
