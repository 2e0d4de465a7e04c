// Package revert is the command that takes one of Buddhi's fixes back.
package revert

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/ask/inbox"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/review"
)

type options struct {
	target  target.Flags
	fix, pr string
	json    bool
}

// New builds the command.
func New(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "revert FIX [PR]",
		Short: "Take one of Buddhi's fixes back",
		Long: `Have the loop push a new commit that reverts one fix. That commit is reviewed
like any other, and the finding is not fixed again. FIX is the fix's commit, or
the finding's number as explain shows it. A loop that has exited is started.

` + target.TrackedHelp,
		Example: "  buddhi revert 3\n  buddhi revert 4be91c0 acme/shop#12",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.fix, o.pr = args[0], target.Arg(args[1:])
			return run(cmd.Context(), streams, a, o)
		},
	}
	o.target.Register(cmd.Flags())
	cmd.Flags().BoolVar(&o.json, "json", false, "print JSON")
	return cmd
}

func run(ctx context.Context, streams *cmdutil.Streams, a *app.App, o options) error {
	pr, err := o.target.Tracked(ctx, a, o.pr)
	if err != nil {
		return err
	}
	db, err := a.Store(ctx)
	if err != nil {
		return err
	}
	box, err := inbox.Open(ctx, a)
	if err != nil {
		return err
	}
	state, err := reconcile.Load(ctx, db, pr.Ref)
	if err != nil {
		return err
	}
	point, err := state.FindFix(o.fix)
	if err != nil {
		return fmt.Errorf("nothing was reverted: %w", err)
	}
	if err := db.Order(ctx, pr.Ref, review.Order{Kind: review.OrderRevert, Point: point.ID, At: a.Clock.Now()}); err != nil {
		return err
	}
	progress := box.Move(ctx, pr.Ref)
	if progress.Problem != "" {
		return fmt.Errorf("the revert is saved for the next `%s`, but %s", pr.Ref.Again(), progress.Problem)
	}
	if o.json {
		return cmdutil.PrintJSON(streams.Out, struct {
			inbox.Progress
			Finding string     `json:"finding"`
			Commit  review.SHA `json:"commit"`
		}{progress, point.ID.Number(), point.Commit})
	}
	_, err = fmt.Fprintf(streams.Out, "%s will be reverted: %s\n%s\n", point.Commit.Short(), text.Line(text.Clean(point.Title), 120), progress.Next)
	return err
}
