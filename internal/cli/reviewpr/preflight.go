package reviewpr

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/cache"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/several"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/review"
)

// command is a command line whose flags have been checked, and whose pull request is known by name.
type command struct {
	Options
	streams *cmdutil.Streams
	app     *app.App
	pr      target.PR
	layer   config.Layer
	// reviews holds each base branch's settings, so that pull requests which start together read them once.
	reviews *cache.Cache[app.Review]
}

// cleared is a pull request that a loop can work on.
type cleared struct {
	app.Review
	snapshot review.Snapshot
	loop     reconcile.Loop
}

// preflight finds what would stop the loop, before any reviewer's quota is spent.
func (c command) preflight(ctx context.Context) (job cleared, err error) {
	ref, client := c.pr.Ref, c.pr.Client
	if job.snapshot, err = client.Snapshot(ctx, ref); err != nil {
		return job, err
	}
	pr := job.snapshot.PR
	if len(job.snapshot.Gaps) > 0 && (c.DryRun || pr.BaseBranch == "") {
		return job, fmt.Errorf("could not read all of %s, so try again: %s", ref, strings.Join(job.snapshot.Gaps, "; "))
	}
	if c.mine && pr.Draft && pr.State == review.PROpen {
		return job, several.ErrDraft
	}
	if err := c.checkPR(ctx, pr); err != nil {
		return job, err
	}
	if job.Review, err = c.settings(ctx, pr.BaseBranch); err != nil {
		return job, err
	}
	if pr.State == review.PROpen {
		if len(job.Panel) == 0 {
			return job, noReviewers(ref.Repo, job.Settings)
		}
		if err := c.app.CheckAgents(ctx, job.Settings); err != nil {
			return job, err
		}
	}
	if c.Loop.Resummon || c.Loop.ResummonActive {
		for i := range job.Panel {
			job.Panel[i].OnOpen = false
		}
	}
	job.Checkout = c.pr.Checkout
	if job.loop, err = c.app.Loop(ctx, client, app.Me, job.Review); err != nil {
		return job, err
	}
	job.loop.ForBase = c.loopFor
	return job, c.checkCommits(ctx, job)
}

func (c command) settings(ctx context.Context, base string) (app.Review, error) {
	read := func() (app.Review, error) { return c.app.Review(ctx, c.pr.Client, c.pr.Ref.Repo, base, c.layer) }
	r, err := c.reviews.Load(ctx, c.pr.Ref.Repo.Key()+" "+base, read)
	r.Panel = slices.Clone(r.Panel)
	return r, err
}

// checkCommits is for a first run. A later one may have nothing left to commit, and the loop checks again before it spends.
func (c command) checkCommits(ctx context.Context, job cleared) error {
	if _, err := job.loop.Decider.Store.PR(ctx, c.pr.Ref); err == nil || c.DryRun || len(job.snapshot.Gaps) > 0 {
		return nil
	}
	pr := job.snapshot.PR
	pr.Commits = job.snapshot.CommitRules()
	if refusal, ok := errors.AsType[*review.RefusedError](job.loop.Workspace.CanCommit(ctx, pr)); ok {
		return refusal
	}
	return nil // the loop waits out any other failure
}

func (c command) loopFor(ctx context.Context, base string) (reconcile.Loop, error) {
	r, err := c.settings(ctx, base)
	if err != nil {
		return reconcile.Loop{}, err
	}
	r.Checkout = c.pr.Checkout
	return c.app.Loop(ctx, c.pr.Client, app.Me, r)
}

func (c command) checkPR(ctx context.Context, pr review.PullRequest) error {
	ref := c.pr.Ref
	if pr.State != review.PROpen {
		db, err := c.app.Store(ctx)
		if err != nil {
			return err
		}
		// An interrupted loop still has to post its summary and close its questions. A finished one reports the same ending again.
		if tracked, err := db.PR(ctx, ref); err == nil && !c.DryRun && (pr.State == review.PRMerged || !tracked.Status.Phase.Final()) {
			return nil
		}
	}
	switch {
	case pr.State == review.PRMerged:
		return fmt.Errorf("%s is already merged: name an open pull request", ref)
	case pr.State == review.PRClosed:
		return fmt.Errorf("%s is closed: reopen it, or name another", ref)
	case pr.CanPush || c.DryRun:
		return nil
	case pr.Fork:
		return fmt.Errorf("you cannot push to the fork that %s comes from: its author can allow edits by maintainers. --dry-run needs no push", ref)
	default:
		return fmt.Errorf("you cannot push to %s: ask for write access, or sign in with an account that has it. --dry-run needs no push", ref.Repo)
	}
}

func noReviewers(repo review.Repo, s config.Settings) error {
	problem := fmt.Sprintf("no review bot has been seen in %s", repo)
	if s.Reviewers != nil {
		problem = fmt.Sprintf("there are no reviewers (%s)", s.Origin("reviewers"))
	}
	return fmt.Errorf("%s: name one with --reviewers (`buddhi reviewers` lists them), or run `buddhi setup`", problem)
}
