package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/patch"
)

// largestText is the size above which a file is not read.
const largestText = 4 << 20

// Contains reports whether a commit is in the history of tip, or is tip.
func (c *Clone) Contains(ctx context.Context, tip, commit review.SHA) (bool, error) {
	if err := valid(tip, commit); err != nil {
		return false, err
	}
	res, err := c.cache.run(ctx, c.dir, call{args: []string{"merge-base", "--is-ancestor", string(commit), string(tip)}, allow: 1})
	return err == nil && res.Code == 0, err
}

// Proposed gives what head adds to base as a unified diff, as a pull request shows it.
func (c *Clone) Proposed(ctx context.Context, base, head review.SHA) (string, error) {
	if err := valid(base, head); err != nil {
		return "", err
	}
	return c.git(ctx, "diff", "--no-ext-diff", "--no-textconv", "--find-renames", "--irreversible-delete", string(base)+"..."+string(head), "--")
}

// Place is a file in a commit.
type Place struct {
	Commit review.SHA
	Path   string
}

// Places gives some files of one commit.
func Places(commit review.SHA, paths []string) []Place {
	all := make([]Place, len(paths))
	for i, path := range paths {
		all[i] = Place{commit, path}
	}
	return all
}

// Read gives the text of files, however many, with two runs of git. It leaves out those that are absent, binary or huge.
func (c *Clone) Read(ctx context.Context, places ...Place) (map[Place]string, error) {
	names := map[string]Place{}
	for _, p := range places {
		relative := text.ContainsAny("/"+p.Path, "/./", "/../") // git would fail the whole batch for one
		if valid(p.Commit) == nil && p.Path != "" && !strings.ContainsAny(p.Path, "\x00\r\n") && !relative {
			names[string(p.Commit)+":"+p.Path] = p
		}
	}
	texts, err := c.texts(ctx, slices.Collect(maps.Keys(names)))
	files := make(map[Place]string, len(texts))
	for name, content := range texts {
		files[names[name]] = content
	}
	return files, err
}

// Files is Read for some files of one commit, by their paths.
func (c *Clone) Files(ctx context.Context, commit review.SHA, paths []string) (map[string]string, error) {
	texts, err := c.Read(ctx, Places(commit, paths)...)
	files := make(map[string]string, len(texts))
	for place, content := range texts {
		files[place.Path] = content
	}
	return files, err
}

// texts asks for the sizes first, so that nothing huge is loaded, and then reads in portions that fit the output limit.
func (c *Clone) texts(ctx context.Context, names []string) (map[string]string, error) {
	texts := map[string]string{}
	if len(names) == 0 {
		return texts, nil
	}
	out, err := c.run(ctx, call{args: []string{"cat-file", "--batch-check=%(objecttype) %(objectsize)"}, stdin: strings.Join(names, "\n") + "\n"})
	if err != nil {
		return nil, err
	}
	var portion []blob
	total := 0
	for i, answer := range strings.Split(out, "\n")[:len(names)] {
		if size, err := strconv.Atoi(strings.TrimPrefix(answer, "blob ")); err == nil && size <= largestText {
			portion, total = append(portion, blob{names[i], size}), total+size
		}
		if len(portion) > 0 && (total > outputLimit/2 || i == len(names)-1) {
			if err := c.load(ctx, portion, texts); err != nil {
				return nil, err
			}
			portion, total = nil, 0
		}
	}
	return texts, nil
}

type blob struct {
	name string
	size int
}

func (c *Clone) load(ctx context.Context, blobs []blob, into map[string]string) error {
	var names strings.Builder
	for _, b := range blobs {
		names.WriteString(b.name + "\n")
	}
	out, err := c.run(ctx, call{args: []string{"cat-file", "--batch"}, stdin: names.String()})
	if err != nil {
		return err
	}
	for _, b := range blobs {
		if _, out, _ = strings.Cut(out, "\n"); len(out) <= b.size {
			return errors.New("git cat-file ended early")
		}
		if content := out[:b.size]; !strings.Contains(content, "\x00") {
			into[b.name] = content
		}
		out = out[b.size+1:]
	}
	return nil
}

// entry is one line of git's raw diff. A side that does not exist has no path.
type entry struct{ from, to version }

type version struct{ path, mode, object string }

func (v version) regular() bool { return strings.HasPrefix(v.mode, "100") }

func parseRaw(out string) ([]entry, error) {
	var entries []entry
	for rest := fields(out); len(rest) > 0; {
		head, paths := strings.Fields(strings.TrimPrefix(rest[0], ":")), 1
		if len(head) == 5 && head[4][0] == 'R' {
			paths = 2
		}
		if len(head) != 5 || len(rest) <= paths {
			return nil, fmt.Errorf("cannot read git's diff at %q", said(rest[0]))
		}
		e := entry{version{rest[1], head[0], head[2]}, version{rest[paths], head[1], head[3]}}
		switch head[4] {
		case "A":
			e.from = version{}
		case "D":
			e.to = version{}
		}
		entries, rest = append(entries, e), rest[1+paths:]
	}
	return entries, nil
}

func (c *Clone) entries(ctx context.Context, args ...string) ([]entry, error) {
	out, err := c.git(ctx, append([]string{"diff-tree", "-r", "-z", "--raw", "--no-commit-id", "--find-renames"}, args...)...)
	if err != nil {
		return nil, err
	}
	return parseRaw(out)
}

// Renames maps the old name of each file that was renamed between two commits to its new one.
func (c *Clone) Renames(ctx context.Context, from, to review.SHA) (map[string]string, error) {
	if err := valid(from, to); err != nil {
		return nil, err
	}
	entries, err := c.entries(ctx, "--diff-filter=R", string(from), string(to))
	renames := map[string]string{}
	for _, e := range entries {
		renames[e.from.path] = e.to.path
	}
	return renames, err
}

// Change gives what a commit changed. That is nothing for a merge.
func (c *Clone) Change(ctx context.Context, commit review.SHA) (patch.Diff, error) {
	if err := valid(commit); err != nil {
		return nil, err
	}
	return c.diff(ctx, string(commit))
}

func (c *Clone) diff(ctx context.Context, args ...string) (patch.Diff, error) {
	entries, err := c.entries(ctx, args...)
	if err != nil {
		return nil, err
	}
	var objects []string
	for _, e := range entries {
		for _, v := range []version{e.from, e.to} {
			if v.regular() {
				objects = append(objects, v.object)
			}
		}
	}
	texts, err := c.texts(ctx, objects)
	if err != nil {
		return nil, err
	}
	var d patch.Diff
	for _, e := range entries {
		f := patch.File{From: e.from.path, To: e.to.path}
		if f.From != "" && e.from.mode != e.to.mode {
			f.Mode = e.to.mode
		}
		before, hadText := texts[e.from.object]
		after, hasText := texts[e.to.object]
		if (f.From == "" || hadText && e.from.regular()) && (f.To == "" || hasText && e.to.regular()) {
			f.Before, f.After = before, after
		} else {
			f.Opaque = e.from.object + ".." + e.to.object
		}
		d = append(d, f)
	}
	return d, nil
}

// Blame gives, by line number, the commit after base that last changed each line of a file at head.
func (c *Clone) Blame(ctx context.Context, base, head review.SHA, path string) (map[int]review.SHA, error) {
	if err := valid(base, head); err != nil {
		return nil, err
	}
	out, err := c.git(ctx, "blame", "--incremental", string(base)+".."+string(head), "--", path)
	authors := map[int]review.SHA{}
	for line := range strings.Lines(out) {
		var sha review.SHA
		var source, first, count int
		if n, _ := fmt.Sscanf(line, "%s %d %d %d", &sha, &source, &first, &count); n == 4 && valid(sha) == nil {
			for i := range count {
				authors[first+i] = sha
			}
		}
	}
	return authors, err
}

// Touched gives the paths that some commits changed. It passes over commits that the clone lacks.
func (c *Clone) Touched(ctx context.Context, commits ...review.SHA) (map[string]bool, error) {
	if err := valid(commits...); err != nil || len(commits) == 0 {
		return nil, err
	}
	var names strings.Builder
	for _, sha := range commits {
		names.WriteString(string(sha) + "\n")
	}
	return c.paths(ctx, names.String(), "--stdin")
}

// Changed gives the paths that differ between two commits.
func (c *Clone) Changed(ctx context.Context, from, to review.SHA) (map[string]bool, error) {
	if err := valid(from, to); err != nil {
		return nil, err
	}
	return c.paths(ctx, "", string(from), string(to))
}

func (c *Clone) paths(ctx context.Context, stdin string, args ...string) (map[string]bool, error) {
	out, err := c.run(ctx, call{args: append([]string{"diff-tree", "-r", "-z", "--name-only", "--no-commit-id"}, args...), stdin: stdin})
	paths := map[string]bool{}
	for _, path := range fields(out) {
		paths[path] = true
	}
	return paths, err
}

// Names lists the files of a commit.
func (c *Clone) Names(ctx context.Context, commit review.SHA) ([]string, error) {
	if err := valid(commit); err != nil {
		return nil, err
	}
	out, err := c.git(ctx, "ls-tree", "-r", "-z", "--name-only", string(commit))
	return fields(out), err
}

// ProposedNames lists the files that Proposed shows.
func (c *Clone) ProposedNames(ctx context.Context, base, head review.SHA) ([]string, error) {
	if err := valid(base, head); err != nil {
		return nil, err
	}
	out, err := c.git(ctx, "diff", "-z", "--name-only", "--no-renames", string(base)+"..."+string(head), "--")
	return fields(out), err
}

// Inherited gives the text that some files of head had where its branch left base, by their names at head.
// It leaves out the files that the branch added.
func (c *Clone) Inherited(ctx context.Context, base, head review.SHA, paths []string) (map[string]string, error) {
	if err := valid(base, head); err != nil {
		return nil, err
	}
	out, err := c.run(ctx, call{args: []string{"merge-base", string(base), string(head)}, allow: 1})
	if err != nil {
		return nil, err
	}
	fork := cmp.Or(review.SHA(strings.TrimSpace(out)), base)
	renames, err := c.Renames(ctx, head, fork)
	if err != nil {
		return nil, err
	}
	former := make([]string, len(paths))
	for i, path := range paths {
		former[i] = cmp.Or(renames[path], path)
	}
	texts, err := c.Files(ctx, fork, former)
	inherited := map[string]string{}
	for i, path := range paths {
		if content, had := texts[former[i]]; had {
			inherited[path] = content
		}
	}
	return inherited, err
}
