package publish

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"

	"github.com/buddhi/buddhi/internal/review"
)

// Apply carries out a plan from Decide, and leaves the checkout on the plan's branch.
// If a step fails, the earlier ones stand, and a new plan takes up from there.
func (c Checkout) Apply(ctx context.Context, p Plan) error {
	now, err := c.local(ctx)
	if err != nil {
		return err
	}
	if !reflect.DeepEqual(now, p.seen) {
		return refuse("run the command again", "the checkout has changed since the plan was made")
	}
	c.Dir = now.Root
	if p.NewBranch {
		if _, err := c.git(ctx, "switch", "--no-track", "--create", p.Branch); err != nil {
			return err
		}
	}
	if err := c.publish(ctx, p); err != nil {
		return fmt.Errorf("%w\nYour work is safe on the branch %s; run the command again to go on", err, p.Branch)
	}
	return nil
}

func (c Checkout) publish(ctx context.Context, p Plan) (err error) {
	if len(p.Commit) > 0 {
		if err := c.commit(ctx, p); err != nil {
			return err
		}
	}
	if p.CreateBase {
		if p.BaseCommit, err = c.createBase(ctx, p); err != nil {
			return err
		}
	}
	if p.Join {
		if err := c.join(ctx, p); err != nil {
			return err
		}
	}
	if p.Push {
		ref := "refs/heads/" + p.Branch
		_, err = c.git(ctx, "push", "--set-upstream", "--", p.Remote, ref+":"+ref)
	}
	return err
}

func (c Checkout) stageAll(ctx context.Context, l Local) error {
	add := []string{"add", "--all", "--sparse", "--", "."}
	for _, dir := range l.Nested {
		add = append(add, ":(exclude,literal)"+dir)
	}
	_, err := c.git(ctx, add...)
	return err
}

func (c Checkout) commit(ctx context.Context, p Plan) error {
	if err := c.stageAll(ctx, p.seen); err != nil {
		return err
	}
	// A title may begin with "#", which commit.cleanup could take for a comment.
	_, err := c.git(ctx, p.vouch("commit", "--cleanup=whitespace", "--message", p.Message)...)
	return err
}

func (c Checkout) createBase(ctx context.Context, p Plan) (review.SHA, error) {
	commit := string(p.BaseCommit)
	if commit == "" {
		emptyTree, err := c.git(ctx, "mktree")
		if err != nil {
			return "", err
		}
		args := []string{"commit-tree", "-m", "Start " + p.Base, emptyTree}
		if p.Sign {
			args = append(args, "-S") // this command ignores commit.gpgSign
		}
		if commit, err = c.git(ctx, args...); err != nil {
			return "", err
		}
	}
	_, err := c.git(ctx, "push", "--", p.Remote, commit+":refs/heads/"+p.Base)
	return review.SHA(commit), err
}

func (c Checkout) join(ctx context.Context, p Plan) error {
	base := string(p.BaseCommit)
	incoming, err := c.git(ctx, "diff-tree", "-r", "-z", "--name-only", "--diff-filter=A", "HEAD", base, "--")
	if err != nil {
		return err
	}
	for _, path := range splitZ(incoming) {
		// Git would overwrite an ignored file without a word.
		if _, err := os.Lstat(filepath.Join(c.Dir, path)); !errors.Is(err, fs.ErrNotExist) {
			return refuse("move yours away", "%s/%s has a file %q that would replace one of yours", p.Remote, p.Base, path)
		}
	}
	merge := p.vouch("merge", "--no-ff", "--commit", "--no-squash", "--allow-unrelated-histories", "--message", "Join the history of "+p.Base)
	_, err = c.git(ctx, append(merge, base)...)
	if err == nil {
		return nil
	}
	// Even after Ctrl-C, no half-made merge is left behind.
	ctx = context.WithoutCancel(ctx)
	conflicts, _ := c.git(ctx, "diff", "-z", "--name-only", "--diff-filter=U")
	if _, abortErr := c.git(ctx, "merge", "--abort"); abortErr != nil || conflicts == "" {
		return err
	}
	return refuse(fmt.Sprintf("run `git pull --no-rebase --allow-unrelated-histories %s %s`, resolve them and commit", p.Remote, p.Base),
		"your files conflict with those on %s/%s (%s)", p.Remote, p.Base, list(splitZ(conflicts)))
}

// AddOrigin gives a checkout its first remote.
func (c Checkout) AddOrigin(ctx context.Context, url string) error {
	_, err := c.git(ctx, "remote", "add", "--", "origin", url)
	return err
}
