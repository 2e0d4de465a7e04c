package publish

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
)

// Fixes are a local review's commits that the user does not have.
type Fixes struct {
	// Branch holds them until they are taken.
	Branch  string       `json:"branch,omitempty"`
	From    review.SHA   `json:"from"`
	Commits []review.SHA `json:"commits"`
	// Diff is as git gives it: clean it before it is shown.
	Diff  string `json:"diff"`
	Taken Taken  `json:"applied,omitempty"`
}

// Taken is how fixes reached the user's checkout.
type Taken string

// The ways.
const (
	AsCommits Taken = "commits"
	// AsEdits is for work that is not committed. Neither are its fixes, and the index stays as it is.
	AsEdits Taken = "edits"
	// Already: the user had brought them in.
	Already Taken = "already"
)

// movedFor begins the reflog's note on each move of a branch of fixes. A branch that anyone else has moved since is theirs.
const movedFor = "buddhi review:"

// detachedIn begins the owner of a detached head's fixes, and its worktree's digest follows. No branch's name has a space.
const detachedIn = "detached in "

// fixesOf gives the user's branch whose fixes a branch holds, if it holds nothing else.
func (c Checkout) fixesOf(ctx context.Context, branch string) (owner string, ours bool) {
	note, _ := c.git(ctx, "log", "-1", "--walk-reflogs", "--no-show-signature", "--format=%gs", "refs/heads/"+branch, "--")
	owner, ours = strings.CutPrefix(note, movedFor)
	return strings.TrimSpace(owner), ours
}

// Offer gives a review's fixes, and keeps them on a branch for as long as there are any.
// It never moves a branch that is checked out, or that anyone else has moved: it takes another name.
func (c Checkout) Offer(ctx context.Context, ref review.Ref) (f Fixes, err error) {
	m, err := c.Marks(ctx, ref)
	if err != nil || m == (Marks{}) {
		return f, err
	}
	if f.Diff, err = c.git(ctx, "-c", "core.quotePath=false", "diff-tree", "-p", "--find-renames", string(m.Work), string(m.Fixes), "--"); err != nil {
		return f, err
	}
	var tip review.SHA
	if f.Diff != "" {
		if f.Commits, err = c.commitsOf(ctx, m); err != nil {
			return f, err
		}
		f.From, tip = m.Work, m.Fixes
	}
	f.Branch, err = c.shelve(ctx, ref.Work.Branch, tip)
	return f, err
}

func (c Checkout) commitsOf(ctx context.Context, m Marks) (all []review.SHA, _ error) {
	listing, err := c.git(ctx, "rev-list", "--reverse", string(m.Work+".."+m.Fixes), "--")
	for commit := range strings.FieldsSeq(listing) {
		all = append(all, review.SHA(commit))
	}
	return all, err
}

// shelve leaves one branch of fixes for a user's branch at tip, or none if tip is empty. Dir must be the top folder.
func (c Checkout) shelve(ctx context.Context, users string, tip review.SHA) (name string, err error) {
	owner := cmp.Or(users, detachedIn+review.Digest(c.Dir))
	listing, err := c.git(ctx, "for-each-ref", "--format=%(objectname)%09%(refname:lstrip=2)%09%(if)%(worktreepath)%(then)in use%(end)", "refs/heads")
	if err != nil {
		return "", err
	}
	c = c.aside()
	others := State{Branches: map[string]review.SHA{}}
	for line := range strings.Lines(listing) {
		f := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		at, branch, inUse, ours := review.SHA(f[0]), f[1], f[2] != "", false
		if strings.HasPrefix(branch, "buddhi") {
			of, moved := c.fixesOf(ctx, branch)
			ours = moved && of == owner
		}
		switch {
		case ours && at == tip:
			name = branch
		case ours && !inUse:
			if _, err := c.git(ctx, "update-ref", "-d", "refs/heads/"+branch, string(at)); err != nil {
				return "", err
			}
		default:
			others.Branches[branch] = at
		}
	}
	if name != "" || tip == "" {
		return name, nil
	}
	name = freeName(others, "buddhi/"+cmp.Or(users, "detached"))
	_, err = c.git(ctx, "update-ref", "--create-reflog", "-m", movedFor+" "+owner, "refs/heads/"+name, string(tip), "")
	return name, err
}

// Take brings a review's fixes into the checkout whose work it is. Where anything could be lost
// it changes nothing, and gives a *review.RefusedError. It never commits the user's own work.
func (c Checkout) Take(ctx context.Context, ref review.Ref) (Taken, error) {
	w, err := c.Work(ctx)
	if err != nil {
		return "", err
	}
	if c.Dir = w.Root; w.Where != ref.Work {
		return "", refuse("go back there, and run `buddhi review apply`", "the fixes are for %s, and you have left it", cmp.Or(ref.Work.Branch, "a detached head"))
	}
	m, err := c.Marks(ctx, ref)
	if err != nil {
		return "", err
	}
	// What has begun to change the user's files must finish.
	ctx = context.WithoutCancel(ctx)
	how, err := c.take(ctx, w.Local, m)
	if err != nil {
		return "", err
	}
	m.Work = m.Fixes
	if err = c.Mark(ctx, ref, m); err == nil {
		_, err = c.shelve(ctx, w.Branch, "")
	}
	return how, err
}

// Holds reports whether the user has brought the fixes in by themselves. Dir must be the top folder.
func (c Checkout) Holds(ctx context.Context, m Marks) bool {
	if c.has(ctx, "HEAD", m.Fixes) {
		return true
	}
	patch, err := c.patch(ctx, m.Work, m.Fixes)
	return err == nil && c.apply(ctx, patch, "--check") != nil && c.apply(ctx, patch, "--check", "--reverse") == nil
}

func (c Checkout) take(ctx context.Context, now Local, m Marks) (Taken, error) {
	if c.Holds(ctx, m) {
		return Already, nil
	}
	if c.has(ctx, now.Head, m.Work) && c.has(ctx, m.Fixes, now.Head) {
		return AsCommits, c.advance(ctx, now, m.Fixes)
	}
	patch, err := c.patch(ctx, m.Work, m.Fixes)
	if err != nil {
		return "", err
	}
	uncommitted := now.Head == ""
	if !uncommitted {
		lacking, err := c.differing(ctx, now.Head, m.Work)
		if err != nil {
			return "", err
		}
		uncommitted = slices.ContainsFunc(now.Changes, func(c Change) bool { return lacking[c.Path] })
	}
	if uncommitted {
		return AsEdits, c.apply(ctx, patch)
	}
	tip, err := c.replay(ctx, m, now.Head)
	if err != nil {
		return "", err
	}
	return AsCommits, c.advance(ctx, now, tip)
}

func (c Checkout) differing(ctx context.Context, a, b review.SHA) (map[string]bool, error) {
	listing, err := c.git(ctx, "diff-tree", "-r", "-z", "--no-renames", "--name-only", string(a), string(b), "--")
	paths := map[string]bool{}
	for _, path := range splitZ(listing) {
		paths[path] = true
	}
	return paths, err
}

func (c Checkout) patch(ctx context.Context, from, to review.SHA) (string, error) {
	patch, err := c.git(ctx, "diff-tree", "-p", "--binary", "--no-renames", string(from), string(to), "--")
	return patch + "\n", err
}

// apply changes all the files of a patch, or none.
func (c Checkout) apply(ctx context.Context, patch string, options ...string) error {
	_, err := c.fed(patch).git(ctx, append([]string{"apply", "--whitespace=nowarn", "--no-ignore-whitespace"}, options...)...)
	if err == nil {
		return nil
	}
	_, said, _ := strings.Cut(strings.ReplaceAll(err.Error(), "error: ", ""), "\n")
	return refuse("run `buddhi review`, which fixes your work as it is now", "you have since changed what the fixes change (%s)", list(strings.Split(said, "\n")))
}

// replay makes the fixes again on another commit, with their own authors and messages. It touches no file and no ref.
func (c Checkout) replay(ctx context.Context, m Marks, onto review.SHA) (review.SHA, error) {
	commits, err := c.commitsOf(ctx, m)
	if err != nil {
		return "", err
	}
	err = c.withIndex(func(c Checkout, _ string) error {
		_, err := c.git(ctx, "read-tree", string(onto))
		for _, commit := range commits {
			if err == nil {
				onto, err = c.pick(ctx, commit, onto)
			}
		}
		return err
	})
	return onto, err
}

// pick is for an index that holds onto.
func (c Checkout) pick(ctx context.Context, commit, onto review.SHA) (review.SHA, error) {
	patch, err := c.patch(ctx, commit+"^", commit)
	if err != nil {
		return "", err
	}
	if err := c.apply(ctx, patch, "--cached"); err != nil {
		return "", err
	}
	tree, errTree := c.git(ctx, "write-tree")
	raw, errRaw := c.git(ctx, "cat-file", "commit", string(commit))
	people, errPeople := c.git(ctx, "log", "-1", "--no-show-signature", "--format=%an%n%ae%n%aI%n%cn%n%ce%n%cI", string(commit), "--")
	if err := errors.Join(errTree, errRaw, errPeople); err != nil {
		return "", err
	}
	header, message, _ := strings.Cut(raw, "\n\n")
	args := []string{"commit-tree", tree, "-p", string(onto)}
	if strings.Contains(header, "\ngpgsig ") {
		args = append(args, "-S")
	}
	made, err := c.aside(identities(strings.Split(people, "\n"))...).fed(message+"\n").git(ctx, args...)
	return review.SHA(made), err
}
