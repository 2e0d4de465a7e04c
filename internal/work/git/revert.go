package git

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
)

// Revert commits, on head, the undoing of a commit: of all of it, or of its change to one file. It goes by content, so the
// commit need not be in head's history. It gives no commit if files conflict, or if head has lost the change already.
func (f *Folder) Revert(ctx context.Context, head, commit review.SHA, only, message string) (revert review.SHA, conflicts []string, err error) {
	if err := valid(head, commit); err != nil {
		return "", nil, err
	}
	c := f.clone
	undone, err := f.treeWithout(ctx, commit, only)
	if err != nil {
		return "", nil, err
	}
	// Two children of the commit make it the base of their merge. Only from 2.40 on can git be told the base.
	ours, err := c.commit(ctx, Signature{}, string(head)+"^{tree}", "Head\n", commit)
	if err != nil {
		return "", nil, err
	}
	theirs, err := c.commit(ctx, Signature{}, undone, "Undone\n", commit)
	if err != nil {
		return "", nil, err
	}
	merged, conflicts, err := c.Merge(ctx, ours, theirs)
	if err != nil || len(conflicts) > 0 {
		return "", conflicts, err
	}
	if changed, err := c.Changed(ctx, head, merged); err != nil || len(changed) == 0 {
		return "", nil, err
	}
	revert, err = c.commit(ctx, f.By, string(merged)+"^{tree}", message, head)
	return revert, nil, err
}

// treeWithout gives a commit's tree without its change to one file or, given none, to any.
func (f *Folder) treeWithout(ctx context.Context, commit review.SHA, path string) (string, error) {
	if path == "" {
		return string(commit) + "^^{tree}", nil
	}
	entries, err := f.clone.entries(ctx, string(commit))
	if err != nil {
		return "", err
	}
	var script strings.Builder
	for _, e := range slices.DeleteFunc(entries, func(e entry) bool { return e.from.path != path && e.to.path != path }) {
		if e.to.path != "" {
			fmt.Fprintf(&script, "0 %s\t%s\x00", e.to.object, e.to.path)
		}
		if e.from.path != "" {
			fmt.Fprintf(&script, "%s %s\t%s\x00", e.from.mode, e.from.object, e.from.path)
		}
	}
	if _, err := f.git(ctx, "", "read-tree", string(commit)); err != nil {
		return "", err
	}
	if _, err := f.git(ctx, script.String(), "update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	tree, err := f.git(ctx, "", "write-tree")
	return strings.TrimSpace(tree), err
}
