package git

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/buddhi/buddhi/internal/base/atomicfile"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/patch"
)

// Folder is a throwaway copy of a commit's files. Its index lies outside it, and a .git inside it is never read.
type Folder struct {
	// By is who its commits are from.
	By Signature

	clone *Clone
	home  string
	inUse *flock.Flock
	at    review.SHA
	// seen is the tree that Diff last gave. Commit takes files from it, so what was judged is what is committed.
	seen string
	// moved holds the new names that Move gave. They stay tracked, even where a new file would be ignored.
	moved []string
	// picked is the commit that Pick's own index holds, and drafted what the last draft that it read changes.
	picked, draft review.SHA
	drafted       []entry
}

// NewFolder makes an empty folder, and removes any that killed runs have left.
func (c *Clone) NewFolder() (*Folder, error) {
	_ = c.cache.sweep() // Clean reports what cannot be removed
	work := filepath.Join(c.cache.dir, "work")
	if err := os.MkdirAll(work, 0o700); err != nil {
		return nil, err
	}
	home := filepath.Join(work, strings.ToLower(rand.Text()[:12]))
	f := &Folder{clone: c, home: home, inUse: flock.New(home + ".use")}
	if err := f.inUse.Lock(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(f.Dir(), 0o700); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// Dir is where the files are.
func (f *Folder) Dir() string { return filepath.Join(f.home, "tree") }

// Close removes the folder. If that fails, a later sweep tries again.
func (f *Folder) Close() {
	err := atomicfile.RemoveAll(f.home)
	_ = f.inUse.Close()
	if err == nil {
		_ = os.Remove(f.inUse.Path())
	}
}

func (f *Folder) git(ctx context.Context, stdin string, args ...string) (string, error) {
	return f.clone.run(ctx, call{args: args, stdin: stdin, dir: f.Dir(), env: []string{
		"GIT_WORK_TREE=" + f.Dir(), "GIT_INDEX_FILE=" + filepath.Join(f.home, "index"),
	}})
}

// Reset makes the folder hold a commit's files and nothing else.
func (f *Folder) Reset(ctx context.Context, commit review.SHA) error { return f.reset(ctx, commit) }

// reset spares the untracked folders that have one of some names.
func (f *Folder) reset(ctx context.Context, commit review.SHA, spare ...string) error {
	if err := valid(commit); err != nil {
		return err
	}
	f.at, f.seen, f.moved, f.picked = commit, "", nil, ""
	if f.dropGitDirs(spare) == nil && f.checkOut(ctx, spare) == nil {
		return nil
	}
	// Something that ran here left what git cannot undo, such as a read-only folder.
	if err := errors.Join(ctx.Err(), atomicfile.RemoveAll(f.home), os.MkdirAll(f.Dir(), 0o700)); err != nil {
		return err
	}
	return f.checkOut(ctx, nil)
}

// dropGitDirs removes the one name that git clean passes over.
func (f *Folder) dropGitDirs(spare []string) error {
	return filepath.WalkDir(f.Dir(), func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name == f.Dir() && !entry.IsDir():
			return errors.New("the folder was replaced")
		case strings.EqualFold(entry.Name(), ".git"):
			err = atomicfile.RemoveAll(name)
		case !slices.Contains(spare, entry.Name()):
			return nil
		}
		if err == nil && entry.IsDir() {
			return fs.SkipDir
		}
		return err
	})
}

func (f *Folder) checkOut(ctx context.Context, spare []string) error {
	if _, err := f.git(ctx, "", "read-tree", "--reset", "-u", string(f.at)); err != nil {
		return err
	}
	args := []string{"clean", "-ffdxq"}
	for _, name := range spare {
		args = append(args, "--exclude="+name+"/")
	}
	_, err := f.git(ctx, "", args...)
	return err
}

var installFolders = []string{"node_modules", ".venv", "target", ".gradle", "vendor", "deps", "_build", ".build", ".tox", ".nox", ".dart_tool"}

// OnlyInstalled reports whether all that has been written since Stage would outlast the next Stage.
func (f *Folder) OnlyInstalled(ctx context.Context) (bool, error) {
	args := []string{"ls-files", "--modified", "--others", "--directory"}
	for _, name := range installFolders {
		args = append(args, "--exclude="+name+"/")
	}
	written, err := f.git(ctx, "", args...)
	return written == "", err
}

// Stage is Reset for running tests. Installed dependencies stay, and the folder gets a repository of its own that
// holds this one commit, for builds that ask git about it. Nothing leads from that repository back to the clone.
func (f *Folder) Stage(ctx context.Context, commit review.SHA) error {
	if err := f.reset(ctx, commit, installFolders...); err != nil {
		return err
	}
	return f.clone.plant(ctx, f.Dir(), commit)
}

// plant gives a folder a repository that holds one commit. The options are for reading it into the index.
func (c *Clone) plant(ctx context.Context, dir string, commit review.SHA, options ...string) error {
	for _, args := range [][]string{
		{"init", "--quiet", "--template="},
		{"fetch", "--quiet", "--depth=1", "--no-tags", "--no-write-fetch-head", "--", c.dir, string(commit)},
		{"update-ref", "--no-deref", "HEAD", string(commit)},
		slices.Concat([]string{"read-tree"}, options, []string{"HEAD"}),
	} {
		if _, err := c.cache.run(ctx, filepath.Join(dir, ".git"), call{args: args, dir: dir}); err != nil {
			return err
		}
	}
	return nil
}

var litter = []string{
	"*~", "*.swp", "*.swo", "*.bak", "*.orig", "*.rej", ".#*", `\#*#`, ".DS_Store", "__pycache__/",
	// An agent's install leaves these, which a project may trust each user's own settings to ignore.
	"node_modules/", ".pnpm-store/", ".venv/", ".tox/", ".nox/", "*.egg-info/",
}

// Diff gives what has changed since Reset. New files that are ignored, or are litter, are no part of it.
// Edited files get their line endings and encoding back first.
func (f *Folder) Diff(ctx context.Context) (patch.Diff, error) {
	d, err := f.record(ctx)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(f.Dir())
	if err != nil {
		return nil, err
	}
	defer root.Close()
	rewritten := false
	for _, file := range d {
		if content := file.Conformed(); content != file.After {
			if err := root.WriteFile(file.To, []byte(content), 0o600); err != nil {
				return nil, err
			}
			rewritten = true
		}
	}
	if rewritten {
		return f.record(ctx)
	}
	return d, nil
}

func (f *Folder) record(ctx context.Context) (patch.Diff, error) {
	// Not "git add": that runs git inside any submodule, with whatever configuration it finds there.
	if err := f.dropGitDirs(nil); err != nil {
		return nil, err
	}
	args := []string{"ls-files", "-z", "--others", "--exclude-standard"}
	for _, pattern := range litter {
		args = append(args, "--exclude="+pattern)
	}
	added, err := f.git(ctx, "", args...)
	if err != nil {
		return nil, err
	}
	changed, err := f.git(ctx, "", "ls-files", "-z", "--modified")
	if err != nil {
		return nil, err
	}
	for _, name := range f.moved {
		added += name + "\x00"
	}
	const mostFiles = 1000
	if strings.Count(changed+added, "\x00") > mostFiles {
		return nil, fmt.Errorf("%w: more than %d files", ErrTooLarge, mostFiles)
	}
	if _, err := f.git(ctx, changed+added, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
		return nil, err
	}
	tree, err := f.git(ctx, "", "write-tree")
	if err != nil {
		return nil, err
	}
	f.seen = strings.TrimSpace(tree)
	return f.clone.diff(ctx, string(f.at), f.seen)
}

// Draft records the last Diff as a commit that is never pushed, and so is not signed.
func (f *Folder) Draft(ctx context.Context) (review.SHA, error) {
	return f.clone.commit(ctx, Signature{}, f.seen, "Draft\n", f.at)
}

// Commit records the last Diff, without the paths to leave out, on top of the commit of the last Reset.
func (f *Folder) Commit(ctx context.Context, message string, leaveOut []string) (review.SHA, error) {
	if f.seen == "" {
		return "", errors.New("nothing is committed before its diff is read")
	}
	tree := f.seen
	if len(leaveOut) > 0 {
		_, err := f.git(ctx, strings.Join(leaveOut, "\x00"), "reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", string(f.at))
		if err == nil {
			tree, err = f.git(ctx, "", "write-tree")
		}
		if err != nil {
			return "", err
		}
	}
	return f.clone.commit(ctx, f.By, strings.TrimSpace(tree), message, f.at)
}

// Apply makes a commit's change to the files. It gives false if the commit is gone or does not fit them.
func (f *Folder) Apply(ctx context.Context, commit review.SHA) (bool, error) {
	if missing, err := f.clone.Missing(ctx, commit); err != nil || len(missing) > 0 {
		return false, err
	}
	change, err := f.clone.git(ctx, "diff-tree", "--patch", "--binary", "--no-commit-id", string(commit))
	if err != nil || change == "" {
		return err == nil, err
	}
	_, err = f.git(ctx, change, "apply", "--index", "--whitespace=nowarn")
	return err == nil, ctx.Err()
}

// Move renames a file, or deletes it if to is empty. Both names must stay in the folder, and pass through no link.
func (f *Folder) Move(from, to string) error {
	root, err := os.OpenRoot(f.Dir())
	if err != nil {
		return err
	}
	defer root.Close()
	if err := confined(root, from); err != nil {
		return err
	}
	info, err := root.Lstat(from)
	_, targetErr := root.Lstat(to)
	switch {
	case errors.Is(err, fs.ErrNotExist) && (to == "" || targetErr == nil):
		return nil // done already: a repair may ask again
	case err != nil:
		return fmt.Errorf("%q does not exist", from)
	case info.IsDir():
		return fmt.Errorf("%q is a folder, and only files are deleted or renamed", from)
	case to == "":
		return root.Remove(from)
	}
	if err := confined(root, to); err != nil {
		return err
	}
	if other, err := root.Lstat(to); err == nil && !os.SameFile(info, other) {
		return fmt.Errorf("%q exists already", to)
	}
	if err := root.MkdirAll(path.Dir(to), 0o755); err != nil {
		return err
	}
	f.moved = append(f.moved, to)
	return root.Rename(from, to)
}

func confined(root *os.Root, name string) error {
	if !fs.ValidPath(name) || name == "." || strings.Contains(name, `\`) || strings.Contains(strings.ToLower("/"+name+"/"), "/.git/") {
		return fmt.Errorf("%q is not a file of the repository", name)
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := root.Lstat(dir); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return fmt.Errorf("%q lies behind a link", name)
		}
	}
	return nil
}
