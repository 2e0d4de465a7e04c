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
	tree, err := clone.mergedTree(ctx, pr.Head, pr.Base)
	return err == nil && tree == "", err
}

// mergedTree gives the files of git's own merge, or "" if it cannot make one.
func (c *Clone) mergedTree(ctx context.Context, head, base review.SHA) (string, error) {
	res, err := c.cache.run(ctx, c.dir, call{args: []string{"merge-tree", "--write-tree", "--name-only", "--no-messages", string(head), string(base)}, allow: 1})
	switch {
	case text.ContainsAny(res.Stderr, "usage:", "unknown rev"):
		return "", &review.RefusedError{Problem: "trying a merge needs git 2.38 or later", Cure: "upgrade git"}
	case text.ContainsAny(res.Stderr, "unrelated histories"), res.Code == 1:
		return "", nil
	}
	return strings.TrimSpace(res.Stdout), err
}

// Absorbed gives the first commit of tip's own line, after since, to which a merge of head would add nothing; or "".
// The tip alone would not tell, since a later commit may have rewritten the same lines.
func (c *Clone) Absorbed(ctx context.Context, head, since, tip review.SHA) (review.SHA, error) {
	if err := valid(head, since, tip); err != nil {
		return "", err
	}
	// A force push may have taken since away.
	out, err := c.git(ctx, "log", "--ignore-missing", "--first-parent", "--reverse", "--format=%H %T", string(tip), "^"+string(since), "^"+string(head)+"^@", "--")
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(out) {
		commit, tree, _ := strings.Cut(strings.TrimSpace(line), " ")
		if merged, err := c.mergedTree(ctx, head, review.SHA(commit)); err != nil {
			return "", err
		} else if merged == tree {
			return review.SHA(commit), nil
		}
	}
	return "", nil
}
