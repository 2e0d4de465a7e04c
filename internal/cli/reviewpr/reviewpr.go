// Package reviewpr is the review loop as a command.
package reviewpr

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Options is one command line.
type Options struct {
	// PR is the argument as it was typed.
	PR     string
	Target target.Flags
	Loop   LoopFlags
	DryRun bool
	JSON   bool
	// Demo gives the starred answer to each question that nobody answers at a prompt, and offers no way to resume.
	Demo bool

	mine, untilDone, inBackground bool
}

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
			if o.mine || o.untilDone || len(args) > 1 {
				return runSeveral(cmd.Context(), streams, a, o, args)
			}
			o.PR = target.Arg(args)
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

// Run reviews one pull request. An ending other than ready or merged is a cmdutil.ExitCode, and has been explained.
func Run(ctx context.Context, streams *cmdutil.Streams, a *app.App, o Options) error {
	layer, err := o.check(a)
	if err != nil {
		return err
	}
	ctx, stop := Interruptible(ctx)
	defer stop()
	pr, err := o.Target.Resolve(ctx, a, o.PR)
	if err != nil {
		return err
	}
	c := command{Options: o, streams: streams, app: a, pr: pr, layer: layer}
	if err := c.overrideMerging(ctx); err != nil {
		return err
	}
	switch {
	case o.Loop.Detach:
		err = c.detach(ctx)
	case o.DryRun:
		err = c.dryRun(ctx)
	default:
		err = c.review(ctx)
	}
	if errors.Is(err, context.Canceled) && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return explainLease(err)
}

// check gives what the flags say.
func (o Options) check(a *app.App) (config.Layer, error) {
	if o.DryRun && o.Loop.Detach {
		return config.Layer{}, cmdutil.Usagef("pass --dry-run or --detach, not both")
	}
	return o.Loop.Layer(a)
}

func explainLease(err error) error {
	if leased, ok := errors.AsType[*store.LeasedError](err); ok {
		return fmt.Errorf("a loop already has this pull request: %w. Follow it with `buddhi logs -f %[2]s`, or end it with `buddhi stop %[2]s`", leased, leased.Ref)
	}
	return err
}

// overrideMerging lets a flag that was just typed replace an earlier order on merging. A restart's flags are older than the order.
// --mine names no pull request, so it turns merging on for none that was exempted.
func (c command) overrideMerging(ctx context.Context) error {
	merge := c.layer.AutoMerge
	if merge == nil || c.DryRun || c.mine && *merge || !c.mine && c.inBackground {
		return nil
	}
	db, err := c.app.Store(ctx)
	if err != nil {
		return err
	}
	folders, err := c.app.Folders()
	if err != nil {
		return err
	}
	// A group that is running may have been told to merge, and only an order outranks that.
	exempt := !*merge && c.group == nil && len(background.Groups(folders)) > 0
	state, _, err := reconcile.Expect(ctx, db, c.pr.Ref)
	if err != nil || state.Orders.Merges(*merge || exempt) == *merge {
		return err
	}
	order := review.Order{Kind: review.OrderMergeOff, At: c.app.Clock.Now()}
	if *merge {
		order.Kind = review.OrderMergeOn
	}
	if err := db.Order(ctx, c.pr.Ref, order); !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return nil // no loop has had it yet
}

func (c command) detach(ctx context.Context) error {
	loop, err := background.Start(ctx, c.app, c.pr.Ref, background.Launch(c.pr.Ref, c.pr.Checkout, c.Loop.all()...))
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
