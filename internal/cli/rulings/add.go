package rulings

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/publish"
)

func newAdd(o *options) *cobra.Command {
	var where target.Flags
	cmd := &cobra.Command{
		Use:   "add RULE...",
		Short: "Add a house rule, before anyone has asked",
		Long: `Add a rule for this repository, in your own words and at most 500 characters.
A finding that it forbids is skipped, with the rule quoted on its thread. One
that it calls for is fixed, and every fix keeps to it. It holds for findings
that have not been read yet. The command uses no network.`,
		Example: "  buddhi rulings add \"Never ask for comments on private functions\"\n  buddhi rulings add --repo acme/shop \"Always keep money in whole cents\"",
		RunE: func(cmd *cobra.Command, args []string) error {
			return add(cmd.Context(), *o, where, strings.Join(args, " "))
		},
	}
	where.Register(cmd.Flags())
	return cmd
}

func add(ctx context.Context, o options, where target.Flags, typed string) error {
	repo, err := repository(ctx, o.app, where)
	if err != nil {
		return err
	}
	rule, err := review.NewHouseRule(repo, typed)
	if err != nil {
		return cmdutil.Usagef("%w", err)
	}
	db, err := o.app.Store(ctx)
	if err != nil {
		return err
	}
	added, err := db.AddHouseRule(ctx, rule, o.app.Clock.Now())
	if err != nil {
		return err
	}
	if o.json {
		return cmdutil.PrintJSON(o.streams.Out, []entry{entryOf(added)})
	}
	screen, hint := ui.For(o.streams), fmt.Sprintf("`buddhi rulings forget %d` takes it back.", added.Number)
	_, err = fmt.Fprint(o.streams.Out, screen.Paragraph(ui.Plain, fmt.Sprintf("Added ruling %d to %s: %s", added.Number, repo, rule.Text)),
		screen.Paragraph(ui.Faint, hint))
	return err
}

// repository names a checkout that is on no forge as `buddhi review` does.
func repository(ctx context.Context, a *app.App, where target.Flags) (review.Repo, error) {
	here, err := where.Here(ctx, a)
	if err != nil || here.Repo.Name != "" {
		return here.Repo, err
	}
	dir, err := where.Dir(a)
	if err != nil {
		return review.Repo{}, err
	}
	work, err := publish.Checkout{Dir: dir, Env: a.Environ()}.Work(ctx)
	if work.Where.Checkout == "" { // a half-done git command, which Work also refuses, is no obstacle here
		return review.Repo{}, fmt.Errorf("name the rule's repository with --repo, since %w", err)
	}
	return work.Repo(), nil
}
