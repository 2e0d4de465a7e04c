package git

import (
	"context"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// Graft gives a commit with tip's files, which also descends from a branch that was squashed or rebased into tip.
// A merge with it starts from where the other side left that branch. So lines that both have from there are no conflict,
// and what the branch gained later comes along. It is never pushed.
func (c *Clone) Graft(ctx context.Context, tip, branch review.SHA) (review.SHA, error) {
	return c.Join(ctx, Signature{}, tip, tip, branch, "Graft\n")
}

// position matches what a diff says of where a change is, and of the rest of its file.
var position = text.Pattern(`(?m)^(index \w+\.\.\w+|@@ -[\d,]+ \+[\d,]+ @@)`)

// SameDiff reports whether two proposals make the same changes between the same lines. Unlike git's patch-id, it minds white space.
func (c *Clone) SameDiff(ctx context.Context, a, b review.Proposal) (bool, error) {
	var diffs [2]string
	for i, p := range []review.Proposal{a, b} {
		if err := c.Need(ctx, p.Base, p.Head); err != nil {
			return false, err
		}
		diff, err := c.git(ctx, "diff", "--no-ext-diff", "--no-textconv", "--find-renames", "--binary", "--unified=3",
			"--ignore-submodules=none", string(p.Base)+"..."+string(p.Head), "--")
		if err != nil {
			return false, err
		}
		diffs[i] = position().ReplaceAllString(diff, "@@")
	}
	return diffs[0] == diffs[1], nil
}
