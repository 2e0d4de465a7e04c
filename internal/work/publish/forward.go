package publish

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// FastForward moves a branch on to a commit that the checkout has, and gives the number of commits gained: none if the branch
// has it already. Files follow only if the branch is checked out here, and unrelated uncommitted work stays as it is.
// Where anything could be lost it changes nothing, and gives a *review.RefusedError.
func (c Checkout) FastForward(ctx context.Context, branch string, to review.SHA) (int, error) {
	now, err := c.local(ctx)
	if err != nil {
		return 0, err
	}
	c.Dir = now.Root
	ref := "refs/heads/" + branch
	tip, err := c.ask(ctx, "rev-parse", "--quiet", "--verify", ref+"^{commit}")
	if err != nil {
		return 0, err
	}
	if tip == "" {
		return 0, refuse(fmt.Sprintf("make it with `git switch %s`", branch), "this checkout has no branch %s", branch)
	}
	gap, err := c.compare(ctx, review.SHA(tip), to)
	if err != nil || gap.Behind == 0 {
		return 0, err
	}
	// A rebase detaches the head, so the branch that it will move is not the current one.
	if now.Branch == branch || now.Branch == "" {
		if err := now.busy(); err != nil {
			return 0, err
		}
	}
	if gap.Ahead > 0 {
		return 0, refuse(fmt.Sprintf("on that branch, join the two with `git merge %s`", to.Short()),
			"%s has diverged: it has %s of its own, and lacks %s", branch, text.Count(gap.Ahead, "commit"), text.Count(gap.Behind, "commit"))
	}
	if now.Branch == branch {
		err = c.advance(ctx, now, to)
	} else {
		err = c.advanceRef(ctx, branch, to)
	}
	if err != nil {
		return 0, err
	}
	return gap.Behind, nil
}

// advanceRef moves a branch that is not checked out here. Unlike update-ref, fetch spares one that any worktree is rebasing.
func (c Checkout) advanceRef(ctx context.Context, branch string, to review.SHA) error {
	ref := "refs/heads/" + branch
	worktree, err := c.git(ctx, "for-each-ref", "--format=%(worktreepath)", ref)
	if err != nil {
		return err
	}
	if worktree != "" {
		return refuse("run the command there", "%s is checked out in %s", branch, worktree)
	}
	if err := c.fetch(ctx, "--", ".", string(to)+":"+ref); err != nil {
		return refuse("finish what is in progress on it, and run the command again", "git would not move %s (%v)", branch, err)
	}
	return nil
}

func (c Checkout) advance(ctx context.Context, now Local, to review.SHA) error {
	listing, err := c.git(ctx, "diff-tree", "-r", "-z", "--no-renames", "--name-status", string(now.Head), string(to), "--")
	if err != nil {
		return err
	}
	incoming := map[string]string{} // git's letter for the change, by path
	for pair := range slices.Chunk(splitZ(listing), 2) {
		incoming[pair[1]] = pair[0]
	}
	// Git would undo an uncommitted deletion without a word.
	if changed := pathsOf(now.Changes, func(c Change) bool { return incoming[c.Path] != "" }); len(changed) > 0 {
		return refuse("commit them or move them away, and run the command again", "the new commits change files in which you have uncommitted work (%s)", list(changed))
	}
	_, err = c.git(ctx, "merge", "--quiet", "--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore", string(to))
	if err == nil {
		return nil
	}
	if blocking := inTheWay(now.Root, incoming); len(blocking) > 0 {
		return refuse("move yours away, and run the command again", "the new commits would replace files that git ignores or does not track (%s)", list(blocking))
	}
	return refuse("", "git would not move %s (%v)", now.Branch, err)
}

// inTheWay lists what stands where a new file, or one of its folders, has to go.
func inTheWay(root string, incoming map[string]string) []string {
	var paths []string
	for path, letter := range incoming {
		for at := path; letter == "A" && at != "." && incoming[at] != "D"; at = filepath.ToSlash(filepath.Dir(at)) {
			if info, err := os.Lstat(filepath.Join(root, at)); err == nil && (at == path || !info.IsDir()) {
				paths = append(paths, at)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// busy refuses while a git command is half done.
func (l Local) busy() error {
	conflicted := pathsOf(l.Changes, func(c Change) bool { return c.Kind == Conflicted })
	switch {
	case l.Unfinished == "bisect":
		return refuse("end it with `git bisect reset`", "a bisection is in progress")
	case l.Unfinished != "":
		return refuse(fmt.Sprintf("finish it with `git %[1]s --continue`, or give it up with `git %[1]s --abort`", l.Unfinished), "git %s is in progress", l.Unfinished)
	case len(conflicted) > 0:
		return refuse("resolve them and `git add` them", "these files have conflicts (%s)", list(conflicted))
	}
	return nil
}
