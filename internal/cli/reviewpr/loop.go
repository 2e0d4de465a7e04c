package reviewpr

import (
	"context"
	"errors"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/looprun"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Result is what --json prints when the loop ends.
type Result = looprun.Result

func (c command) review(ctx context.Context) error {
	job, _, err := c.job(ctx)
	if err != nil {
		return err
	}
	result, err := looprun.Run(ctx, job)
	if err == nil && c.JSON {
		err = cmdutil.PrintJSON(c.streams.Out, result)
	}
	if err != nil {
		return err
	}
	return result.Exit()
}

// job checks the pull request, and builds its loop.
func (c command) job(ctx context.Context) (_ looprun.Job, _ review.PullRequest, err error) {
	if c.pr.Checkout == "" {
		if c.pr.Checkout, err = target.LastCheckout(ctx, c.app, c.pr.Ref); err != nil {
			return looprun.Job{}, review.PullRequest{}, err
		}
	}
	checked, err := c.preflight(ctx)
	if err != nil {
		return looprun.Job{}, review.PullRequest{}, err
	}
	job := looprun.Job{
		App: c.app, Streams: looprun.Progress(c.streams, c.JSON), Ref: c.pr.Ref, Title: checked.snapshot.PR.Title,
		Review: checked.Review, Loop: checked.loop, Launch: c.launch(checked.Settings),
		Resummon: c.Loop.resummon, TakeStar: c.Demo, Logged: c.inBackground, Tidy: c.tidy, AfterPush: c.behind(checked.snapshot.PR),
	}
	if !c.Demo {
		job.Again = "buddhi review-pr " + c.pr.Ref.String()
	}
	return job, checked.snapshot.PR, nil
}

// launch is how an answer starts this loop again, perhaps from a shell with other variables. That must not turn merging on.
func (c command) launch(s config.Settings) store.Launch {
	flags := c.Loop.lasting()
	if !s.AutoMerge && c.layer.AutoMerge == nil {
		flags = append(flags, "--no-auto-merge")
	}
	return background.Launch(c.pr.Ref, c.pr.Checkout, flags...)
}

// tidy frees the disk that a finished pull request used.
func (c command) tidy(ctx context.Context) error {
	db, err := c.app.Store(ctx)
	if err != nil {
		return err
	}
	long := c.app.Clock.Now().Add(-app.KeepUnused)
	return errors.Join(c.app.ForgetCommits(ctx, c.pr.Client, c.pr.Ref), c.app.CleanClones(ctx), db.Prune(ctx, long))
}
