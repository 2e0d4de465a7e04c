// Package syncbranch is the command that brings Buddhi's commits into the user's checkout.
package syncbranch

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/publish"
)

type options struct {
	target target.Flags
	pr     string
	json   bool
}

// New builds the command.
func New(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "sync [PR]",
		Short: "Fast-forward your branch to what Buddhi has pushed",
		Long: `Fast-forward the current branch, or your branch of a pull request, to where it
is on the remote. Uncommitted work in other files stays as it is. If anything
could be lost, it leaves your files and branch alone, and says what to do next.
It never stashes, resets or rebases.

PR is a number, #12, OWNER/REPO#12 or a URL.`,
		Example: "  buddhi sync\n  buddhi sync 12",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.pr = target.Arg(args)
			return run(cmd.Context(), streams, a, o)
		},
	}
	o.target.Register(cmd.Flags())
	cmd.Flags().BoolVar(&o.json, "json", false, "print JSON")
	return cmd
}

func run(ctx context.Context, streams *cmdutil.Streams, a *app.App, o options) error {
	dir, err := o.target.Dir(a)
	if err != nil {
		return err
	}
	checkout := publish.Checkout{Dir: dir, Env: a.Environ()}
	var branch string
	if o.pr != "" {
		if branch, err = branchOf(ctx, a, o, checkout); err != nil {
			return err
		}
	}
	synced, err := checkout.Sync(ctx, branch)
	switch {
	case err != nil:
		return err
	case o.json:
		return cmdutil.PrintJSON(streams.Out, synced)
	case synced.Gained == 0:
		_, err = fmt.Fprintf(streams.Out, "%s is up to date.\n", text.Plain(synced.Branch))
	default:
		_, err = fmt.Fprintf(streams.Out, "%s gained %s, and is at %s.\n", text.Plain(synced.Branch), text.Count(synced.Gained, "commit"), synced.Commit.Short())
	}
	return err
}

func branchOf(ctx context.Context, a *app.App, o options, checkout publish.Checkout) (string, error) {
	named, err := o.target.Resolve(ctx, a, o.pr)
	if err != nil {
		return "", err
	}
	if named.Checkout == "" {
		return "", cmdutil.Usagef("this is not a checkout of %s: go to one, or pass --cwd", named.Ref.Repo)
	}
	snapshot, err := named.Client.Snapshot(ctx, named.Ref)
	if err != nil {
		return "", err
	}
	branch, err := checkout.BranchOf(ctx, snapshot.PR)
	if err == nil && branch.Name == "" {
		err = &review.RefusedError{Problem: "this checkout has no branch of " + named.Ref.String(), Cure: "check the pull request out first"}
	}
	return branch.Name, err
}
