package reviewlocal

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/cli/looprun"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/work/publish"
)

// job puts the work up for review, and builds its loop. Whatever can be refused is refused before its marks are written.
func (c *command) job(ctx context.Context) (job looprun.Job, base review.SHA, err error) {
	layer, err := c.Loop.Layer(c.app)
	if err != nil {
		return job, "", err
	}
	reviews, err := c.app.LocalReviews(ctx)
	if err != nil {
		return job, "", err
	}
	var p publish.Proposal
	if i := slices.IndexFunc(reviews, func(pr store.PR) bool { return pr.Ref.Number == c.resume }); i >= 0 {
		job.Ref = reviews[i].Ref
		p.Marks, err = c.checkout.Marks(ctx, job.Ref)
	} else {
		job.Ref, p, err = c.propose(ctx, reviews)
	}
	if err != nil {
		return job, "", err
	}
	settings, err := c.checkout.FileAt(ctx, p.Base, config.RepoFile)
	if err != nil {
		return job, "", err
	}
	if job.Review, err = c.app.LocalReview(job.Ref.Repo, settings, layer); err != nil {
		return job, "", err
	}
	if err := c.app.CheckAgents(ctx, job.Settings); err != nil {
		return job, "", err
	}
	job.Checkout = c.checkout.Dir
	if job.Loop, err = c.app.LocalLoop(ctx, c.checkout, job.Review); err != nil {
		return job, "", err
	}
	if c.resume == 0 {
		if err := c.checkout.Mark(ctx, job.Ref, p.Marks); err != nil {
			return job, "", err
		}
		c.closeAll(ctx, reviews, job.Ref.Work, func(pr store.PR) bool { return pr.Ref != job.Ref && c.isAbout(pr, job.Ref.Work) })
	}
	job.App, job.Streams, job.Logged = c.app, c.progress, c.inBackground
	job.Title = "your work since " + cmp.Or(p.Since, p.Base.Short())
	job.Launch = store.Launch{Args: append([]string{"review", "--resume=" + strconv.Itoa(job.Ref.Number)}, c.Loop.Work()...), Dir: c.checkout.Dir}
	return job, p.Base, nil
}

// propose goes on with the branch's last review, unless that was about other work.
func (c *command) propose(ctx context.Context, reviews []store.PR) (ref review.Ref, p publish.Proposal, err error) {
	work, last, err := c.current(ctx, reviews)
	if err != nil {
		return ref, p, err
	}
	// Their questions go even if there is nothing to review, as is usual just after a branch is deleted.
	c.closeAll(ctx, reviews, work.Where, func(pr store.PR) bool { return pr.Ref != last.Ref && c.isGone(ctx, pr) })
	var marks publish.Marks
	if ref = last.Ref; ref.Local() {
		if marks, err = c.checkout.Marks(ctx, ref); err != nil {
			return ref, p, err
		}
	}
	if p, err = c.checkout.Propose(ctx, work, c.Request, marks, last.Status.Phase == review.PhaseReady); err != nil || !p.Fresh {
		return ref, p, err
	}
	here, err := c.Target.Here(ctx, c.app)
	ref = review.Ref{Repo: here.Repo, Number: numberFor(work, reviews), Work: work.Where}
	if ref.Name == "" {
		ref.Repo = work.Repo()
	}
	return ref, p, err
}

// current reads the checkout, and finds the open review of its branch, if there is one.
func (c *command) current(ctx context.Context, reviews []store.PR) (work publish.Work, last store.PR, err error) {
	if work, err = c.checkout.Work(ctx); err != nil {
		return work, last, err
	}
	c.checkout.Dir = work.Root
	if i := slices.IndexFunc(reviews, func(pr store.PR) bool { return c.isAbout(pr, work.Where) }); i >= 0 {
		if last = reviews[i]; background.Running(c.app, last) {
			err = busy(last.Ref)
		}
	}
	return work, last, err
}

// isAbout tells detached heads apart by their worktrees.
func (c *command) isAbout(pr store.PR, work review.Work) bool {
	return pr.Ref.Work == work && !pr.Status.Phase.Final() && (work.Branch != "" || cmp.Or(pr.Launch.Dir, c.checkout.Dir) == c.checkout.Dir)
}

// numberFor gives the same number to two starts that race, so that the lease lets only one in.
func numberFor(work publish.Work, reviews []store.PR) int {
	start, _ := strconv.ParseInt(review.Digest(work.Root, work.Branch)[:7], 16, 32)
	number := -1 - int(start)
	for slices.ContainsFunc(reviews, func(pr store.PR) bool { return pr.Ref.Number == number }) {
		number--
	}
	return number
}

// isGone reports whether a review's branch has been deleted or, for a detached head, its worktree.
func (c *command) isGone(ctx context.Context, pr store.PR) bool {
	if branch := pr.Ref.Work.Branch; branch != "" {
		return !c.checkout.HasBranch(ctx, branch)
	}
	_, err := os.Stat(pr.Launch.Dir)
	return errors.Is(err, fs.ErrNotExist)
}

// closeAll ends those of the checkout's reviews that are over. The next start mends a failure.
func (c *command) closeAll(ctx context.Context, reviews []store.PR, here review.Work, over func(store.PR) bool) {
	for _, pr := range reviews {
		idle := pr.Ref.Work.Checkout == here.Checkout && !pr.Status.Phase.Final() && !background.Running(c.app, pr)
		if idle && over(pr) && c.close(ctx, pr) == nil {
			_, _ = c.checkout.Mark(ctx, pr.Ref, publish.Marks{}), c.app.Clean(ctx, app.KeepUnused)
		}
	}
}

// close has a loop see a review as closed, so that it withdraws the questions and keeps the account.
func (c *command) close(ctx context.Context, pr store.PR) error {
	layer, err := c.Loop.Layer(c.app)
	if err != nil {
		return err
	}
	r, err := c.app.LocalReview(pr.Ref.Repo, nil, layer)
	if err != nil {
		return err
	}
	last := &closed{Source: c.checkout, title: pr.Status.Title}
	loop, err := c.app.LocalLoop(ctx, last, r)
	if err != nil {
		return err
	}
	folders, err := c.app.Folders()
	if err != nil {
		return err
	}
	owner, release, err := background.NewOwner(folders, pr.Ref)
	if err != nil {
		return err
	}
	defer release()
	loop.Settled = nil
	session, err := loop.Begin(ctx, pr.Ref, owner)
	if err != nil {
		return err
	}
	defer session.End(ctx)
	last.state = session.State()
	_, err = session.Step(ctx)
	return err
}

// closed shows a review as its journal left it, but closed.
type closed struct {
	forge.Source
	title string
	state *review.State
}

func (c *closed) Snapshot(context.Context, review.Ref) (review.Snapshot, error) {
	head := cmp.Or(c.state.Branch.Head, "nothing")
	return review.Snapshot{
		Forge: review.Forge{Local: true}, PR: review.PullRequest{State: review.PRClosed, Title: c.title, Head: head, BaseBranch: c.state.PR.Base},
	}, nil
}
