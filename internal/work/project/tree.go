// Package project reads what a repository declares about its own tools: manifests, task runners and CI. It runs nothing.
package project

import (
	"io"
	"io/fs"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
)

// Tree is a repository's files. It is not safe for concurrent use.
type Tree struct {
	root  fs.FS
	files []string            // sorted
	names map[string][]string // of each folder's files, sorted
	texts map[string]string
}

// foreign folders hold other people's code, or what a build left.
var foreign = strings.Fields(`.git node_modules vendor third_party .venv venv .tox .nox site-packages __pycache__ .gradle .build _build .dart_tool Pods .yarn`)

var fixtures = text.Pattern(`(^|/)(testdata|test[-_]data|_*fixtures?_*|test/resources|[^/]*\{\{[^/]*)(/|$)`)

// Fixture reports whether a folder holds what tests or templates read. A manifest there is no project's.
func Fixture(dir string) bool { return fixtures().MatchString(dir) }

// Read lists a repository's files, and passes over what it cannot read.
func Read(root fs.FS) *Tree {
	t := &Tree{root: root, names: map[string][]string{".": nil}, texts: map[string]string{}}
	_ = fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case !entry.IsDir():
			t.files, t.names[path.Dir(name)] = append(t.files, name), append(t.names[path.Dir(name)], entry.Name())
		case slices.Contains(foreign, entry.Name()):
			return fs.SkipDir
		}
		return nil
	})
	slices.Sort(t.files)
	return t
}

// Head gives the start of a regular file as it is stored, or "" if there is none.
func (t *Tree) Head(name string, limit int64) string {
	if info, err := fs.Stat(t.root, name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := t.root.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	content, _ := io.ReadAll(io.LimitReader(file, limit))
	return string(content)
}

func (t *Tree) text(name string) string {
	content, known := t.texts[name]
	if !known {
		decoded, _ := io.ReadAll(text.Reader(strings.NewReader(t.Head(name, 1<<20))))
		content = strings.ReplaceAll(string(decoded), "\r\n", "\n")
		t.texts[name] = content
	}
	return content
}

// Dir is one folder of a tree.
type Dir struct {
	tree *Tree
	Path string // "." for the root
}

// Dir gives a folder, which need not exist.
func (t *Tree) Dir(name string) Dir { return Dir{t, path.Clean(name)} }

// Dirs gives the folders that have files.
func (t *Tree) Dirs() []Dir {
	var dirs []Dir
	for _, name := range slices.Sorted(maps.Keys(t.names)) {
		dirs = append(dirs, Dir{t, name})
	}
	return dirs
}

// Up gives a folder's path, and then those of the folders around it.
func Up(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && at != path.Dir(at); {
			at = path.Dir(at)
		}
	}
}

// Nearest gives the folder, or the closest one around it, that has a sign.
func (d Dir) Nearest(sign Sign) (Dir, bool) {
	for at := range Up(d.Path) {
		if dir := (Dir{d.tree, at}); sign(dir) {
			return dir, true
		}
	}
	return d, false
}

// Parent gives the folder around this one. The root has none.
func (d Dir) Parent() (Dir, bool) { return Dir{d.tree, path.Dir(d.Path)}, d.Path != "." }

// Find gives the files that match some patterns, which spaces part. Only a pattern's last element may have wildcards.
func (d Dir) Find(patterns string) []string {
	var found []string
	for pattern := range strings.FieldsSeq(patterns) {
		dir, glob := d.Path, pattern
		if strings.Contains(pattern, "/") {
			dir, glob = path.Join(d.Path, path.Dir(pattern)), path.Base(pattern)
		}
		names := d.tree.names[dir]
		if !strings.ContainsAny(glob, "*?[") {
			if _, has := slices.BinarySearch(names, glob); has {
				found = append(found, path.Join(dir, glob))
			}
			continue
		}
		for _, name := range names {
			if matches, _ := path.Match(glob, name); matches {
				found = append(found, path.Join(dir, name))
			}
		}
	}
	return found
}

// Text joins the files that match, with plain line endings and no byte-order mark.
func (d Dir) Text(patterns string) string {
	var texts []string
	for _, name := range d.Find(patterns) {
		texts = append(texts, d.tree.text(name))
	}
	return strings.Join(texts, "\n")
}

// Below gives the files in and under the folder.
func (d Dir) Below() []string {
	if d.Path == "." {
		return d.tree.files
	}
	from, _ := slices.BinarySearch(d.tree.files, d.Path+"/")
	to, _ := slices.BinarySearch(d.tree.files, d.Path+"0") // '0' follows '/'
	return d.tree.files[from:to]
}

// Rel gives the way from the folder to a path of the tree.
func (d Dir) Rel(name string) string {
	back := ""
	for at := range Up(d.Path) {
		if at == name {
			return path.Clean(back)
		} else if rest, under := strings.CutPrefix(name, at+"/"); under {
			return back + rest
		} else if at != "." {
			back += "../"
		}
	}
	return back + name
}

// A Sign tells whether a folder declares something.
type Sign func(Dir) bool

// Has is the sign of a file that matches one of some patterns.
func Has(patterns string) Sign { return func(d Dir) bool { return len(d.Find(patterns)) > 0 } }

// Says is the sign of such a file with a text that matches a regular expression.
func Says(patterns, expression string) Sign {
	wording := text.Pattern("(?m)" + expression)
	return func(d Dir) bool {
		content := d.Text(patterns)
		return content != "" && wording().MatchString(content)
	}
}

// Holds is the sign of a file, at any depth, whose path from the folder matches a regular expression.
func Holds(expression string) Sign {
	wording := text.Pattern(expression)
	return func(d Dir) bool {
		return slices.ContainsFunc(d.Below(), func(name string) bool { return wording().MatchString(strings.TrimPrefix(name, d.Path+"/")) })
	}
}

// Above is a sign in the folder, or in one around it.
func Above(sign Sign) Sign {
	return func(d Dir) bool {
		_, found := d.Nearest(sign)
		return found
	}
}

// Any is one of some signs.
func Any(signs ...Sign) Sign {
	return func(d Dir) bool { return slices.ContainsFunc(signs, func(sign Sign) bool { return sign(d) }) }
}

// All is each of some signs.
func All(signs ...Sign) Sign {
	return func(d Dir) bool { return !slices.ContainsFunc(signs, func(sign Sign) bool { return !sign(d) }) }
}

// Not is the lack of a sign.
func Not(sign Sign) Sign { return func(d Dir) bool { return !sign(d) } }
