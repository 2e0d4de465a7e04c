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
		Resummon: c.Loop.Resummon, Demo: c.Demo, Logged: c.inBackground, AfterPush: c.behind(checked.snapshot.PR),
		Tidy: func(ctx context.Context) error {
			return errors.Join(c.app.ForgetCommits(ctx, c.pr.Client, c.pr.Ref), c.app.Clean(ctx, app.KeepUnused))
		},
	}
	return job, checked.snapshot.PR, nil
}

// launch is how an answer starts this loop again, perhaps from a shell with other variables. That must not turn merging on.
func (c command) launch(s config.Settings) store.Launch {
	flags := c.Loop.Lasting()
	if !s.AutoMerge && c.layer.AutoMerge == nil {
		flags = append(flags, "--no-auto-merge")
	}
	return background.Launch(c.pr.Ref, c.pr.Checkout, flags...)
}
