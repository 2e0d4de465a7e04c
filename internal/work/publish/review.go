package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// ErrNothingToReview says that the work does not differ from its base.
var ErrNothingToReview = errors.New("nothing to review")

// Marks are all that git holds of a local review. They are refs below refs/buddhi, which no command of the user's moves.
type Marks struct {
	Base review.SHA
	// Work has the files that the user has. It may be a draft of their uncommitted work.
	Work review.SHA
	// Fixes is Work and then the fixes that the user has yet to take. It is the head that the loop reviews.
	Fixes review.SHA
}

func marksOf(ref review.Ref) string { return fmt.Sprintf("refs/buddhi/%d/", -ref.Number) }

// Marks gives a review's marks, or the zero value if any is gone.
func (c Checkout) Marks(ctx context.Context, ref review.Ref) (m Marks, err error) {
	listing, err := c.git(ctx, "for-each-ref", "--format=%(objectname)", marksOf(ref))
	if byName := strings.Fields(listing); len(byName) == 3 {
		m = Marks{Base: review.SHA(byName[0]), Fixes: review.SHA(byName[1]), Work: review.SHA(byName[2])}
	}
	return m, err
}

// Mark sets all of a review's marks, or none. The zero value removes them.
func (c Checkout) Mark(ctx context.Context, ref review.Ref, m Marks) error {
	var script strings.Builder
	for name, commit := range map[string]review.SHA{"base": m.Base, "work": m.Work, "fixes": m.Fixes} {
		fmt.Fprintf(&script, "update %s%s %s\n", marksOf(ref), name, cmp.Or(string(commit), strings.Repeat("0", 40)))
	}
	_, err := c.aside().fed(script.String()).git(ctx, "update-ref", "--stdin")
	return err
}

// Proposal is the work as it is to be reviewed.
type Proposal struct {
	Marks
	// Since names the base, for people.
	Since string
	// Fresh says that this is other work than the last review's.
	Fresh bool
}

// Propose makes marks for the work, given those of the branch's last review and whether that came out clean.
// Of req it reads Base and AllowSecrets. It adds objects, and changes no ref, index or file.
func (c Checkout) Propose(ctx context.Context, w Work, req Request, last Marks, lastClean bool) (p Proposal, err error) {
	c.Dir = w.Root
	if owner, ours := c.fixesOf(ctx, w.Branch); ours && len(w.Changes) == 0 {
		if strings.HasPrefix(owner, detachedIn) {
			owner = "-"
		}
		return p, refuse("go back with `git switch "+owner+"`", "%s is Buddhi's own branch of fixes", w.Branch)
	}
	if secrets := pathsOf(w.Changes, func(c Change) bool { return c.Secret }); len(secrets) > 0 && !req.AllowSecrets {
		return p, &SecretsError{secrets}
	}
	if w.tree, err = c.capture(ctx, w.Local); err != nil {
		return p, err
	}
	holdsWork := func(commit review.SHA) bool { return c.isTreeOf(ctx, w.tree, commit) }
	if holdsWork(last.Fixes) {
		last.Work = last.Fixes
	}
	// The same files are the same work, even if the user has committed or reworded it since.
	same := holdsWork(last.Work)
	var from base
	switch {
	case req.Base != "":
		from, err = c.namedBase(ctx, w.Local, req.Base)
	case same:
		from = base{last.Base, last.Base.Short()}
	default:
		from, err = c.findBase(ctx, w.Local, last, lastClean)
	}
	switch p.Since = from.name; {
	case err != nil:
		return p, err
	case holdsWork(from.commit):
		return p, fmt.Errorf("%w: nothing has changed since %s", ErrNothingToReview, from.name)
	case w.Head == "" && len(w.Changes) == 0:
		return p, fmt.Errorf("%w: there are no commits and no files", ErrNothingToReview)
	case same && c.has(ctx, last.Work, from.commit):
		p.Marks = Marks{from.commit, last.Work, last.Fixes}
		return p, nil
	}
	if p.Marks, err = c.marksFor(ctx, w, from.commit); err != nil {
		return p, err
	}
	p.Since, p.Fresh = cmp.Or(p.Since, "the beginning"), last == Marks{} || lastClean && p.Base != last.Base
	if last.Fixes != last.Work {
		// A fix may build on an earlier one, so all are kept or none. The loop's audit misses them, and they are made again.
		if carried, err := c.replay(ctx, last, p.Work); err == nil {
			p.Fixes, p.Fresh = carried, false
		}
	}
	// A partial clone gets the base's files now. Buddhi's own git could not ask for them.
	_, err = c.git(ctx, "diff-tree", "-r", "--shortstat", string(p.Base), string(p.Work), "--")
	return p, err
}

// Moved reports whether the checkout now holds other work than a review's, with or without its fixes. It errs on the side of yes.
func (c Checkout) Moved(ctx context.Context, ref review.Ref) bool {
	w, errWork := c.Work(ctx)
	m, errMarks := c.Marks(ctx, ref)
	if errWork != nil || errMarks != nil || w.Where != ref.Work {
		return true
	}
	c.Dir = w.Root
	tree, err := c.capture(ctx, w.Local)
	return err != nil || !c.isTreeOf(ctx, tree, m.Work) && !c.isTreeOf(ctx, tree, m.Fixes)
}

func (c Checkout) isTreeOf(ctx context.Context, tree string, commit review.SHA) bool {
	its, err := c.treeOf(ctx, commit)
	return err == nil && its == tree
}

// marksFor gives work that has no base an empty one, so that all of it is reviewed.
func (c Checkout) marksFor(ctx context.Context, w Work, base review.SHA) (_ Marks, err error) {
	head := w.Head
	if base == "" {
		empty, err := c.git(ctx, "mktree")
		if err != nil {
			return Marks{}, err
		}
		if base, err = c.draft(ctx, empty, "", "Nothing yet"); err != nil {
			return Marks{}, err
		}
		head, err = c.draft(ctx, w.tree, base, cmp.Or(c.Subject(ctx), "Uncommitted work"))
		return Marks{base, head, head}, err
	}
	if !c.isTreeOf(ctx, w.tree, head) {
		head, err = c.draft(ctx, w.tree, head, "Uncommitted work")
	}
	return Marks{base, head, head}, err
}

// Snapshot shows a local review as the loop would see a pull request. It reads only the marks, so the user can go on working.
func (c Checkout) Snapshot(ctx context.Context, ref review.Ref) (review.Snapshot, error) {
	const user, longestBody = "you", 8000
	s := review.Snapshot{Viewer: user, Forge: review.Forge{Name: "your repository", Local: true}}
	dir, err := c.gitDir(ctx)
	if err != nil {
		return s, refuse("run `buddhi review` where it is now", "%s is no longer a git checkout", c.Dir)
	}
	m, err := c.Marks(ctx, ref)
	if err != nil || m == (Marks{}) {
		return s, cmp.Or(err, refuse("start again with `buddhi review`", "this review's commits are no longer in %s", c.Dir))
	}
	s.PR = review.PullRequest{
		Ref: ref, ID: marksOf(ref) + "fixes", State: review.PROpen, MergeState: review.MergeClean, Author: review.Actor{Login: user, Writer: true},
		Head: m.Fixes, HeadBranch: cmp.Or(ref.Work.Branch, "HEAD"), HeadURL: dir, CanPush: true,
		// The base goes by its commit, so that another one calls for another review.
		Base: m.Base, BaseBranch: m.Base.Short(), BaseURL: dir,
	}
	log, err := c.git(ctx, "log", "-z", "--reverse", "--no-merges", "--no-show-signature", "--format=%cI %B", string(m.Base+".."+m.Work), "--")
	var messages []string
	for _, entry := range splitZ(log) {
		date, message, _ := strings.Cut(entry, " ")
		s.PR.CreatedAt, _ = time.Parse(time.RFC3339, date)
		messages = append(messages, strings.TrimSpace(message))
	}
	title, body, _ := strings.Cut(strings.Join(messages, "\n\n"), "\n")
	s.PR.Title, s.PR.Body = title, text.Cut(strings.TrimSpace(body), longestBody)
	return s, err
}

// Changed is always false: while a loop has a review, nobody else moves its marks.
func (Checkout) Changed(context.Context, review.Ref) (bool, error) { return false, nil }
