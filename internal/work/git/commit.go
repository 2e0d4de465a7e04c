package git

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// commit makes a commit of a tree, and keeps it under a ref until the pull request is forgotten.
func (c *Clone) commit(ctx context.Context, by Signature, tree, message string, parents ...review.SHA) (review.SHA, error) {
	args := []string{tree}
	for _, parent := range parents {
		args = append(args, "-p", string(parent))
	}
	out, err := c.commitTree(ctx, by, message, args...)
	if err != nil {
		return "", err
	}
	sha := strings.TrimSpace(out)
	return review.SHA(sha), c.locked(ctx, func() error {
		_, err := c.git(ctx, "update-ref", c.ref(sha), sha)
		return err
	})
}

// Join makes a merge commit of head and base that has the files of another commit.
func (c *Clone) Join(ctx context.Context, by Signature, files, head, base review.SHA, message string) (review.SHA, error) {
	if err := valid(files, head, base); err != nil {
		return "", err
	}
	return c.commit(ctx, by, string(files)+"^{tree}", message, head, base)
}

// Merge gives git's own merge of base into head, markers included, and the files that conflict.
// Its commit is something to work on, and not to push: see Join.
func (c *Clone) Merge(ctx context.Context, head, base review.SHA) (draft review.SHA, conflicts []string, err error) {
	if err := valid(head, base); err != nil {
		return "", nil, err
	}
	// Markers carry these names. With names and not commits in them, a held resolution still applies after the base has moved.
	ours, theirs := c.ref("pull-request"), c.ref("base-branch")
	var out []string
	err = c.locked(ctx, func() error {
		script := fmt.Sprintf("update %s %s\nupdate %s %s\n", ours, head, theirs, base)
		if _, err := c.run(ctx, call{args: []string{"update-ref", "--stdin"}, stdin: script}); err != nil {
			return err
		}
		res, err := c.cache.run(ctx, c.dir, call{args: []string{"merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", ours, theirs}, allow: 1})
		out = fields(res.Stdout)
		switch {
		case text.ContainsAny(res.Stderr, "usage:", "unknown rev"):
			return &review.RefusedError{Problem: "updating a branch needs git 2.38 or later", Cure: "upgrade git, or update the branch yourself"}
		case text.ContainsAny(res.Stderr, "unrelated histories"):
			return &review.RefusedError{Problem: "the branch shares no history with its base", Cure: "update the branch yourself"}
		case err == nil && (len(out) == 0 || res.Code == 1 && len(out) == 1):
			return &review.RefusedError{Problem: "git cannot merge the base, and names no file to resolve", Cure: "update the branch yourself"}
		}
		return err
	})
	if err != nil {
		return "", nil, err
	}
	draft, err = c.commit(ctx, Signature{}, out[0], "Unfinished merge\n", head)
	return draft, slices.Compact(out[1:]), err
}

// Conflicts reports whether git cannot merge a pull request's base into its head by itself. It makes no commit.
func (c *Cache) Conflicts(ctx context.Context, pr review.PullRequest) (bool, error) {
	clone, err := c.Open(ctx, pr)
	if err != nil {
		return false, err
	}
	defer clone.Close()
	if err := clone.Need(ctx, pr.Head, pr.Base); err != nil {
		return false, err
	}
	res, err := c.run(ctx, clone.dir, call{args: []string{"merge-tree", "--write-tree", "--name-only", "--no-messages", string(pr.Head), string(pr.Base)}, allow: 1})
	if text.ContainsAny(res.Stderr, "unrelated histories") {
		return true, nil
	}
	return err == nil && res.Code == 1, err
}
