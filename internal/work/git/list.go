package git

import (
	"context"

	"github.com/buddhi/buddhi/internal/review"
)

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
