// Package stop ends a running loop.
package stop

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/store"
)

const (
	lookEvery = 100 * time.Millisecond
	patience  = time.Minute
)

type options struct {
	target    target.Flags
	all, json bool
}

// New builds the command.
func New(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:     "stop [PR]",
		Short:   "End a loop",
		Long:    "End a loop, with any agent or test that it is running. Its questions stay in the\ninbox, and review-pr goes on from where it was.\n\n" + target.TrackedHelp,
		Example: "  buddhi stop 12\n  buddhi stop --all",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return run(cmd.Context(), streams, a, o, target.Arg(args))
		},
	}
	o.target.Register(cmd.Flags())
	cmd.Flags().BoolVar(&o.all, "all", false, "end every loop, in every repository")
	cmd.Flags().BoolVar(&o.json, "json", false, "print JSON")
	return cmd
}

func run(ctx context.Context, streams *cmdutil.Streams, a *app.App, o options, arg string) error {
	if o.all && (arg != "" || o.target != target.Flags{}) {
		return cmdutil.Usagef("--all takes no pull request or repository")
	}
	db, err := a.Store(ctx)
	if err != nil {
		return err
	}
	prs, none := make([]store.PR, 1), "No loop is running."
	if o.all {
		prs, err = db.PRs(ctx, store.PRFilter{Person: app.Me})
	} else {
		prs[0], err = o.target.Tracked(ctx, a, arg)
		none = fmt.Sprintf("No loop is running on %s.", prs[0].Ref)
	}
	if err != nil {
		return err
	}
	var asked []store.PR
	for _, pr := range prs {
		if background.Running(a, pr) {
			if err := db.RequestStop(ctx, pr.Ref); err != nil {
				return err
			}
			asked = append(asked, pr)
		}
	}
	notes, stopped := streams.Out, []string{}
	if o.json {
		notes = streams.Err
	}
	if len(asked) == 0 {
		fmt.Fprintln(notes, none)
	}
	for _, pr := range asked {
		if err := awaitEnd(ctx, a, db, pr); err != nil {
			return err
		}
		fmt.Fprintf(notes, "Stopped the loop on %s.\n", pr.Ref)
		stopped = append(stopped, pr.Ref.String())
	}
	if !o.json {
		return nil
	}
	return cmdutil.PrintJSON(streams.Out, struct {
		PRs []string `json:"prs"`
	}{stopped})
}

func awaitEnd(ctx context.Context, a *app.App, db *store.Store, asked store.PR) error {
	for giveUp := a.Clock.Now().Add(patience); a.Clock.Now().Before(giveUp); {
		pr, err := db.PR(ctx, asked.Ref)
		if err != nil || pr.Epoch != asked.Epoch || !background.Running(a, pr) {
			return err
		}
		if err := a.Clock.Sleep(ctx, lookEvery); err != nil {
			return err
		}
	}
	return fmt.Errorf("the loop on %s has not stopped: kill process %d on %s, which loses nothing", asked.Ref, asked.Owner.PID, asked.Owner.Host)
}
