// Package explain is the command that tells why each finding went as it did.
package explain

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/ask/followup"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/shape"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

type options struct {
	streams    *cmdutil.Streams
	app        *app.App
	where      target.Flags
	pr         string
	json, diff bool
}

// New builds `buddhi explain`.
func New(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	o := options{streams: streams, app: a}
	cmd := &cobra.Command{
		Use:   "explain [PR]",
		Short: "Tell why each finding was fixed, skipped or asked about",
		Long: `For each finding of a pull request, show the classifier's label, what was
decided and why, your answer, and how it ended. It reads only the journal on
this machine. --json adds the kernel's own terms and figures.

` + target.TrackedHelp,
		Example: "  buddhi explain\n  buddhi explain 12 --diff\n  buddhi explain acme/shop#12 --json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.pr = target.Arg(args)
			return run(cmd.Context(), o)
		},
	}
	o.where.Register(cmd.Flags())
	cmd.Flags().BoolVar(&o.json, "json", false, "print the account as JSON")
	cmd.Flags().BoolVar(&o.diff, "diff", false, "add each reviewer's words, and each fix's diff")
	return cmd
}

type account struct {
	report.Report
	// Questions has each as it stands now: one that was deferred may have been admitted since.
	// In JSON it takes the place of the report's count.
	Questions []shape.Question `json:"questions"`

	saved []store.Question
}

func run(ctx context.Context, o options) error {
	pr, err := o.where.Tracked(ctx, o.app, o.pr)
	if err != nil {
		return err
	}
	db, err := o.app.Store(ctx)
	if err != nil {
		return err
	}
	state, err := reconcile.Load(ctx, db, pr.Ref)
	if err != nil {
		return err
	}
	questions, err := db.Questions(ctx, store.QuestionFilter{Ref: pr.Ref})
	if err != nil {
		return err
	}
	a := account{report.Of(pr.Ref, state, pr.Status), shape.Questions(questions), questions}
	if err := followup.Annotate(ctx, db, pr.Ref.Repo, a.Report); err != nil {
		return err
	}
	if o.diff {
		a.AddEvidence(state)
	}
	if o.json {
		return cmdutil.PrintJSON(o.streams.Out, a)
	}
	t := teller{screen: ui.For(o.streams), questions: map[review.QuestionID]store.Question{}}
	for _, q := range questions {
		t.questions[q.ID] = q
	}
	t.tell(a)
	_, err = fmt.Fprint(o.streams.Out, t.out.String())
	return err
}
