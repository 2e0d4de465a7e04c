package inbox

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/ask/inbox"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/ui"
)

// NewUndo builds `buddhi undo`.
func NewUndo(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "undo NUMBER",
		Short: "Take an answer back, and open its question again",
		Long: `Take back the answer to the question that has this number. The question is open
again, its ruling is forgotten, and a fix that was made for it is dropped.

It is refused once the answer's effect is pushed or merged, or the agent that
asked has been given it.`,
		Example: `  buddhi undo 7
  buddhi undo 7 && buddhi answer 7 1`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return cmdutil.Usagef("give one question's number, as in `buddhi undo 7`")
			}
			return runUndo(cmd.Context(), streams, a, args[0], asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print what was taken back and what follows as JSON")
	return cmd
}

func runUndo(ctx context.Context, streams *cmdutil.Streams, a *app.App, name string, asJSON bool) error {
	box, err := inbox.Open(ctx, a)
	if err != nil {
		return err
	}
	q, err := box.Find(ctx, name)
	if err != nil {
		return err
	}
	receipt, err := box.Undo(ctx, q)
	if err != nil {
		return err
	}
	return conclude(streams, asJSON, receipt, receipt.Progress, tellAnswer(ui.For(streams), "Question %d, taken back", q.Number, receipt.Answer))
}
