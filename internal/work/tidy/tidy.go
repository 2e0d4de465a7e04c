// Package tidy has a project's own tools finish a change: its formatter, its generators, and whatever writes its lock files.
// They run in a copy of the files, and only what the change calls for is taken from there.
package tidy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/work/patch"
	"github.com/buddhi/buddhi/internal/work/project"
)

// Change is what there is to finish.
type Change struct {
	Diff patch.Diff
	// Merging is true when Diff starts from git's merge, and not from files that ever worked.
	Merging bool
	// Conflicts holds the files of a merge that only a tool may resolve. See Derived.
	Conflicts map[string]Conflict
}

// Conflict is a file as git merged it, with markers, and as the base branch has it.
type Conflict struct{ Marked, Base string }

// Result is what the tools made of a change.
type Result struct {
	// Files holds the new text of each file that they changed, and Removed those that they deleted.
	Files   map[string]string
	Removed []string
	// Sources gives, for each file that was made again, the changed files that called for it.
	Sources map[string][]string
	// Problem says why the change cannot be committed, and About is the file at fault.
	Problem, About string
	Notes          []string
	Took           time.Duration
}

// Tools says where and how the tools run.
type Tools struct {
	// Copy gives a folder with the changed files, which may be spoilt. It is not called if no tool applies.
	Copy func(context.Context) (dir string, err error)
	// Shell runs a project's command, confined.
	Shell func(ctx context.Context, script, dir string) (proc.Result, error)
}

// Finish runs the tools for a change that has been made in a folder, and puts their work there unless it has a Problem.
func (t Tools) Finish(ctx context.Context, dir string, change Change) (Result, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return Result{}, err
	}
	defer root.Close()
	change.Diff = slices.DeleteFunc(slices.Clone(change.Diff), func(f patch.File) bool { return project.Fixture(path.Dir(f.Path())) })
	j := &job{Tools: t, Change: change, tree: project.Read(root.FS()), ready: map[string]bool{}}
	j.Files, j.Sources = map[string]string{}, map[string][]string{}
	j.attributes = j.tree.Dir(".").Text(".gitattributes")
	// An install needs the lock file, and a generator may copy its source.
	for _, step := range []func(context.Context) error{j.lock, j.format, j.generate} {
		if err == nil && j.Problem == "" {
			err = step(ctx)
		}
	}
	if j.copy != nil {
		j.copy.Close()
	}
	if err != nil || j.Problem != "" {
		return j.Result, err
	}
	for name, content := range j.Files {
		err = errors.Join(err, write(root, name, content))
	}
	for _, name := range j.Removed {
		err = errors.Join(err, root.Remove(name))
	}
	return j.Result, err
}

type job struct {
	Tools
	Change
	Result
	tree       *project.Tree
	attributes string
	copy       *os.Root
	// ready holds the set-ups that have run.
	ready map[string]bool
}

func (j *job) refuse(name, why string) { j.Problem, j.About = name+" "+why, name }

// A command is shell text for a folder, after a set-up that starts at the root.
type command struct{ setup, dir, line string }

func (c command) String() string { return text.Line(project.In(c.dir, c.line), 120) }

// open makes the copy, in which no conflict is left for a tool to stumble over.
func (j *job) open(ctx context.Context) error {
	if j.copy != nil {
		return nil
	}
	dir, err := j.Copy(ctx)
	if err == nil {
		j.copy, err = os.OpenRoot(dir)
	}
	for name, conflict := range j.Conflicts {
		if err == nil {
			err = write(j.copy, name, conflict.Base)
		}
	}
	return err
}

// run puts some texts in the copy, and gives the reason if the command then fails.
func (j *job) run(ctx context.Context, c command, files map[string]string) (failure string, err error) {
	if err := j.put(ctx, files); err != nil {
		return "", err
	}
	scripts := []string{project.In(c.dir, c.line)}
	if c.setup != "" && !j.ready[c.setup] {
		scripts = []string{c.setup, scripts[0]}
	}
	for _, script := range scripts {
		res, err := j.Shell(ctx, script, j.copy.Name())
		j.Took += res.Took
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		if err != nil {
			res.Code, res.Stdout = -1, err.Error()
		}
		if res.Code != 0 {
			said := text.Line(text.Tail(strings.TrimSpace(text.Clean(res.Stdout)), 200), 200)
			return fmt.Sprintf("%s failed (%s)", text.Line(script, 120), cmp.Or(said, fmt.Sprint("exit status ", res.Code))), nil
		}
	}
	j.ready[c.setup] = true
	return "", nil
}

func (j *job) put(ctx context.Context, files map[string]string) error {
	err := j.open(ctx)
	for name, content := range files {
		if err == nil {
			err = write(j.copy, name, content)
		}
	}
	return err
}

const largestFile = 64 << 20

// made reads a file of the copy.
func (j *job) made(name string) (string, bool) {
	if info, err := j.copy.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > largestFile {
		return "", false
	}
	content, err := j.copy.ReadFile(name)
	return string(content), err == nil
}

// keep takes a file that a tool has made, if it differs from the change's.
func (j *job) keep(name, content string, sources []string) {
	if j.Sources[name] = sources; content != j.tree.Head(name, largestFile) {
		j.Files[name] = content
	}
}

func write(root *os.Root, name, content string) error {
	if err := root.MkdirAll(path.Dir(name), fs.ModePerm); err != nil {
		return err
	}
	return root.WriteFile(name, []byte(content), 0o644)
}

// Derived reports whether a file is a tool's to write: a lock file, or generated code. The attributes are the root's .gitattributes.
func Derived(name, content, attributes string) bool {
	return !project.Fixture(path.Dir(name)) && (IsLock(name) || generated(name, content, attributes))
}
