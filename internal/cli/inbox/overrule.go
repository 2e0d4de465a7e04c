package inbox

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/ask/inbox"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/store"
)

// NewOverrule builds `buddhi overrule`.
func NewOverrule(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "overrule NUMBER [ANSWER...]",
		Short: "Overrule what went ahead unasked",
		Long: `Overrule the decision that has this number in the digest. ANSWER is another
option's number, its label, or your own words. Without one, the decision and
its options are shown.

Whoever decided gets your answer, and is trusted less with such decisions.
A skipped finding is opened again, a fix is undone, and the loop is started if
it has ended. Once the pull request is merged, your answer is only a ruling for
later ones. Buddhi does not itself undo what an agent has done.`,
		Example: "  buddhi overrule 7\n  buddhi overrule 7 2\n  buddhi overrule 7 \"Keep the old name as an alias\"",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 || asJSON && len(args) == 1 {
				return cmdutil.Usagef("give the decision's number and your answer, as in `buddhi overrule 7 2`; `buddhi digest` lists the decisions")
			}
			return overrule(cmd.Context(), streams, a, args, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print what was saved and what follows as JSON")
	return cmd
}

func overrule(ctx context.Context, streams *cmdutil.Streams, a *app.App, args []string, asJSON bool) error {
	box, err := inbox.Open(ctx, a)
	if err != nil {
		return err
	}
	q, err := box.Find(ctx, args[0])
	if err != nil {
		return err
	}
	if !q.Unasked {
		return fmt.Errorf("question %d did not go ahead unasked: `buddhi digest` lists those that did", q.Number)
	}
	screen := ui.For(streams)
	if len(args) == 1 {
		_, err := fmt.Fprint(streams.Out, describe(screen, q))
		return err
	}
	answer, err := q.ParseAnswer(strings.Join(args[1:], " "))
	if err != nil {
		return fmt.Errorf("%w\n`buddhi overrule %d` shows the options", err, q.Number)
	}
	receipt, err := box.Overrule(ctx, q, answer)
	if err != nil {
		return err
	}
	return conclude(streams, asJSON, receipt, receipt.Progress, tellAnswer(screen, "Overruled %d", q.Number, receipt.Answer))
}

func describe(screen ui.Screen, q store.Question) string {
	out := screen.Paragraph(ui.Bold, q.Source+": "+q.Title)
	if q.Detail != "" {
		out += screen.Paragraph(ui.Plain, q.Detail)
	}
	for i, option := range q.Options {
		if i == q.Starred {
			option.Label += " (taken)"
		}
		out += screen.Hang(fmt.Sprintf("  %d. ", i+1), ui.Plain, option.Label)
	}
	next := fmt.Sprintf("`buddhi overrule %d ANSWER` overrules it.", q.Number)
	if q.State == store.Answered {
		next = "You answered: " + q.Chosen(q.Answer).Label
	}
	return out + screen.Paragraph(ui.Faint, "It went ahead on "+q.Reason+".\n"+next)
}
