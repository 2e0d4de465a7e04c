// Package stop ends a running loop.
package stop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/review"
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
		Long:    "End a loop, with any agent or test that it is running. Its questions stay in the\ninbox, and review-pr goes on from where it was. Someone else's loop may then\ntake the pull request over.\n\n" + target.TrackedHelp,
		Example: "  buddhi stop 12\n  buddhi stop --all",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return run(cmd.Context(), streams, a, o, target.Arg(args))
		},
	}
	o.target.Register(cmd.Flags())
	cmd.Flags().BoolVar(&o.all, "all", false, "end every loop, and review-pr --mine")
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
	notes, stopped := streams.Out, []string{}
	if o.json {
		notes = streams.Err
	}
	folders, err := a.Folders()
	if err != nil {
		return err
	}
	groups := background.Groups(folders)
	// A group would take up again a pull request that rests for now.
	resting := !o.all && len(groups) > 0 && !prs[0].Status.Phase.Final()
	asked := slices.DeleteFunc(slices.Clone(prs), func(pr store.PR) bool { return !resting && !background.Running(a, pr) })
	if o.all && len(groups) > 0 {
		// Their loops end with them and are not marked as stopped, so that the same command goes on with all.
		if err := endGroups(ctx, a, groups); err != nil {
			return err
		}
		fmt.Fprintln(notes, "Stopped the review of several pull requests.")
	} else if len(asked) == 0 {
		fmt.Fprintln(notes, none)
	}
	if err := request(ctx, a, db, asked, resting); err != nil {
		return err
	}
	for _, pr := range asked {
		if err := awaitEnd(ctx, a, db, pr); err != nil {
			return err
		}
		fmt.Fprintf(notes, "Stopped the loop on %s.\n", pr.Ref)
		stopped = append(stopped, pr.Ref.String())
	}
	for _, pr := range prs {
		if left, err := handOver(ctx, a, o.target, db, pr); err != nil {
			fmt.Fprintf(streams.Err, "buddhi: other loops may still stand back from %s, so run this again: %s\n", pr.Ref, text.Clean(err.Error()))
		} else if left {
			fmt.Fprintf(notes, "Other loops may now take over %s.\n", pr.Ref)
		}
	}
	if !o.json {
		return nil
	}
	return cmdutil.PrintJSON(streams.Out, struct {
		PRs []string `json:"prs"`
	}{stopped})
}

// handOver is for a loop that has exited to wait for an answer, or was killed. One that is stopped while it runs hands over by itself.
func handOver(ctx context.Context, a *app.App, where target.Flags, db *store.Store, listed store.PR) (bool, error) {
	if listed.Status.Phase.Ended() || listed.Status.URL == "" {
		return false, nil
	}
	st, err := reconcile.Load(ctx, db, listed.Ref)
	if err != nil {
		return false, err
	}
	if claim := st.Posts.Claim; claim.Loop == "" || claim.Stance == review.Left || a.Clock.Now().After(claim.At.Add(claim.Stance.Lasts())) {
		return false, nil
	}
	pr, err := target.Flags{Cwd: where.Cwd}.Resolve(ctx, a, listed.Status.URL)
	if err != nil {
		return false, err
	}
	return a.HandOver(ctx, pr.Client, listed.Ref, st)
}

// request leaves alone a loop that has ended meanwhile, unless evenResting is set.
func request(ctx context.Context, a *app.App, db *store.Store, prs []store.PR, evenResting bool) error {
	for _, listed := range prs {
		pr, err := db.PR(ctx, listed.Ref)
		if err == nil && (evenResting || background.Running(a, pr)) {
			err = db.RequestStop(ctx, pr.Ref)
		}
		if err != nil {
			return err
		}
	}
	return nil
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

func endGroups(ctx context.Context, a *app.App, groups []background.Group) error {
	for _, g := range groups {
		if err := g.RequestStop(); err != nil {
			return err
		}
	}
	for giveUp := a.Clock.Now().Add(patience); slices.ContainsFunc(groups, background.Group.Running); {
		if !a.Clock.Now().Before(giveUp) {
			return errors.New("the review of several pull requests has not stopped: kill the process that `buddhi status` names, which loses nothing")
		}
		if err := a.Clock.Sleep(ctx, lookEvery); err != nil {
			return err
		}
	}
	return nil
}
