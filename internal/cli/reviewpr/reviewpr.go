// Package reviewpr is the review loop as a command.
package reviewpr

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/base/cache"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/looprun"
	"github.com/buddhi/buddhi/internal/cli/several"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/review"
)

// Options is one command line.
type Options struct {
	// PRs are the arguments as they were typed.
	PRs    []string
	Target target.Flags
	Loop   looprun.Flags
	DryRun bool
	JSON   bool
	// Demo is as in looprun.Job.
	Demo bool

	mine, untilDone, inBackground bool
}

func (o Options) several() bool { return o.mine || len(o.PRs) > 1 }

// New builds the command.
func New(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	var o Options
	cmd := &cobra.Command{
		Use:   "review-pr [PR...]",
		Short: "Take a pull request through its reviewers until it is clean",
		// The Python tool's name for the loop in the foreground.
		SuggestFor: []string{"run-loop"},
		Long: `Summon the reviewers, then fix, ask about or skip each finding, and repeat until
the pull request is clean. Your checkout is never touched. The same command
resumes after an interruption.

` + target.Help + `
Several are reviewed side by side. --mine takes all that you have open, in every
repository or in --repo, but no draft and none that you have stopped. It then
watches for new ones and for changes, until Ctrl-C or "buddhi stop --all".

Exit codes: 0 ready or merged, 1 error, 2 usage, 3 waiting for you, 4 not ready.
For several it is the first of 1, 3 and 4 that any of them has.`,
		Example: `  buddhi review-pr --dry-run
  buddhi review-pr 12 --auto-merge
  buddhi review-pr acme/shop#12 --reviewers copilot,codex --detach
  buddhi review-pr 12 13 acme/site#4
  buddhi review-pr --mine --auto-merge`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			o.PRs = args
			return Run(cmd.Context(), streams, a, o)
		},
	}
	flags := cmd.Flags()
	o.Target.Register(flags)
	o.Loop.Register(flags)
	flags.BoolVar(&o.mine, "mine", false, "take all your open pull requests, and new ones")
	flags.BoolVar(&o.untilDone, "until-done", false, "with --mine, end once every loop has ended")
	flags.BoolVar(&o.DryRun, "dry-run", false, "classify and show the plan; change nothing")
	flags.BoolVar(&o.JSON, "json", false, "print JSON, with progress on stderr")
	flags.BoolVar(&o.inBackground, background.Flag, false, "")
	flags.Lookup(background.Flag).Hidden = true
	return cmd
}

// Run reviews what a command line names. An ending other than ready or merged is a cmdutil.ExitCode, and has been explained.
func Run(ctx context.Context, streams *cmdutil.Streams, a *app.App, o Options) error {
	switch {
	case o.mine && len(o.PRs) > 0:
		return cmdutil.Usagef("pass --mine or name pull requests, not both; --repo narrows --mine to one repository")
	case o.untilDone && !o.mine:
		return cmdutil.Usagef("--until-done goes with --mine: pull requests that you name always end by themselves")
	case o.DryRun && o.Loop.Detach:
		return cmdutil.Usagef("pass --dry-run or --detach, not both")
	}
	layer, err := o.Loop.Layer(a)
	if err != nil {
		return err
	}
	ctx, stop := ui.Interruptible(ctx)
	defer stop()
	c := command{Options: o, streams: streams, app: a, layer: layer, reviews: cache.New[app.Review](a.Clock, time.Minute)}
	if o.several() {
		err = c.runSeveral(ctx)
	} else {
		err = c.runOne(ctx)
	}
	if errors.Is(err, context.Canceled) && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return looprun.ExplainLease(err)
}

func (c command) runOne(ctx context.Context) (err error) {
	if c.pr, err = c.Target.Resolve(ctx, c.app, target.Arg(c.PRs)); err != nil {
		return err
	}
	switch err := c.overrideMerging(ctx, background.Group{}); {
	case err != nil:
		return err
	case c.Loop.Detach:
		return c.detach(ctx)
	case c.DryRun:
		return c.dryRun(ctx)
	}
	return c.review(ctx)
}

func (c command) runSeveral(ctx context.Context) error {
	about := func(pr target.PR) command {
		one := c
		one.pr = pr
		return one
	}
	return several.Run(ctx, several.Options{
		App: c.app, Streams: c.streams, Target: c.Target, PRs: c.PRs, Loop: c.Loop, AutoMerge: c.layer.AutoMerge,
		Mine: c.mine, UntilDone: c.untilDone, DryRun: c.DryRun, JSON: c.JSON, InBackground: c.inBackground,
		OverrideMerging: func(ctx context.Context, pr target.PR, own background.Group) error {
			return about(pr).overrideMerging(ctx, own)
		},
		Rehearse: func(ctx context.Context, pr target.PR) error { return about(pr).dryRun(ctx) },
		Job: func(ctx context.Context, pr target.PR, retaken bool) (looprun.Job, review.PullRequest, error) {
			one := about(pr)
			if retaken {
				one.Loop.Resummon, one.Loop.ResummonActive = false, false
			}
			return one.job(ctx)
		},
	})
}

func (c command) detach(ctx context.Context) error {
	loop, err := background.Start(ctx, c.app, c.pr.Ref, background.Launch(c.pr.Ref, c.pr.Checkout, c.Loop.All()...))
	if err != nil {
		return err
	}
	if c.JSON {
		return cmdutil.PrintJSON(c.streams.Out, struct {
			PR string `json:"pr"`
			background.Loop
		}{c.pr.Ref.String(), loop})
	}
	fmt.Fprintf(c.streams.Err, "Reviewing in the background. `buddhi logs -f %s` follows it.\n", c.pr.Ref)
	_, err = fmt.Fprintln(c.streams.Out, "log:", loop.Log)
	return err
}
