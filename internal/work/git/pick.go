package git

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
)

// Pick commits a part of a draft on top of another commit, and touches no file of the folder.
// Each path becomes as the draft has it, or is deleted if the draft lacks it. Texts replaces the content of some.
func (f *Folder) Pick(ctx context.Context, onto, draft review.SHA, paths []string, texts map[string]string, message string) (review.SHA, error) {
	if err := valid(onto, draft); err != nil {
		return "", err
	}
	var err error
	git := func(stdin string, args ...string) (out string) {
		if err == nil {
			out, err = f.clone.run(ctx, call{args: args, stdin: stdin, dir: f.Dir(), env: []string{
				"GIT_WORK_TREE=" + f.Dir(), "GIT_INDEX_FILE=" + filepath.Join(f.home, "picks"),
			}})
		}
		return out
	}
	// Only what the draft changed is listed, so the cost does not grow with the repository or the length of a command line.
	if f.draft != draft {
		if f.drafted, err = f.clone.entries(ctx, "--no-renames", string(draft)); err != nil {
			return "", err
		}
		f.draft = draft
	}
	objects := map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		objects[path] = strings.TrimSpace(git(texts[path], "hash-object", "-w", "--no-filters", "--stdin"))
	}
	var removed, added strings.Builder
	for _, e := range f.drafted {
		if slices.Contains(paths, e.to.path) {
			fmt.Fprintf(&added, "%s %s\t%s\x00", e.to.mode, cmp.Or(objects[e.to.path], e.to.object), e.to.path)
		} else if slices.Contains(paths, e.from.path) {
			fmt.Fprintf(&removed, "0 %s\t%s\x00", e.from.object, e.from.path)
		}
	}
	if f.picked != onto {
		git("", "read-tree", string(onto))
	}
	f.picked = ""
	git(removed.String()+added.String(), "update-index", "-z", "--index-info")
	tree := git("", "write-tree")
	if err != nil {
		return "", err
	}
	f.picked, err = f.clone.commit(ctx, f.By, strings.TrimSpace(tree), message, onto)
	return f.picked, err
}
