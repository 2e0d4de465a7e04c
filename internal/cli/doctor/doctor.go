// Package doctor is the command that checks each prerequisite.
package doctor

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/checkup"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/config"
)

type options struct {
	target target.Flags
	json   bool
	repair bool
}

// New makes the command.
func New(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check each prerequisite, and say how to cure what fails",
		Long: `Check the settings, git, the forge's login, the agent and the skills and, in a
repository, its reviewers, CI and tests. No model is called, and nothing is
written to the forge. The database and the repository's clone are read in full,
and a damaged clone is made again.

Exits with 4 if a check fails. A warning does not stop a review.`,
		Example: `  buddhi doctor
  buddhi doctor --repo acme/shop --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return run(cmd.Context(), streams, a, o) },
	}
	o.target.Register(cmd.Flags())
	cmd.Flags().BoolVar(&o.json, "json", false, "print one JSON object")
	cmd.Flags().BoolVar(&o.repair, "repair", false, "rebuild a damaged database from what can be read, and keep the old file")
	return cmd
}

type report struct {
	OK     bool            `json:"ok"`
	Checks []checkup.Check `json:"checks"`
}

func run(ctx context.Context, streams *cmdutil.Streams, a *app.App, o options) error {
	if o.repair {
		if err := repair(ctx, streams.Err, a); err != nil {
			return err
		}
	}
	here, err := o.target.Here(ctx, a)
	if err != nil {
		return err
	}
	exam, err := checkup.Run(ctx, a, checkup.Place{Repo: here.Repo, Site: here.Site, Root: here.Root}, config.Layer{})
	if err != nil {
		return err
	}
	failed := len(exam.Failures())
	if o.json {
		err = cmdutil.PrintJSON(streams.Out, report{failed == 0, exam.Checks})
	} else {
		verdict := "Ready to review."
		if failed > 0 {
			verdict = text.Count(failed, "problem") + " to cure before a review."
		}
		fmt.Fprintf(streams.Out, "%s\n%s\n", Draw(ui.For(streams), exam.Checks), verdict)
	}
	if err == nil && failed > 0 {
		return cmdutil.ExitNotReady
	}
	return err
}

// Draw gives a line for each check, with its cure below it.
func Draw(screen ui.Screen, checks []checkup.Check) string {
	const nameWidth = len(checkup.Repository) + 2
	marks := map[checkup.Result]string{
		checkup.Passed: screen.Paint(ui.Good, "✓"), checkup.Warning: screen.Paint(ui.Warn, "!"), checkup.Failed: screen.Paint(ui.Bad, "✗"),
	}
	var b strings.Builder
	for _, check := range checks {
		b.WriteString(screen.Hang(fmt.Sprintf("%s %-*s", marks[check.Result], nameWidth, check.Name), ui.Plain, check.Detail))
		if check.Cure != "" {
			b.WriteString(screen.Hang(strings.Repeat(" ", nameWidth+2)+"→ ", ui.Accent, check.Cure))
		}
	}
	return b.String()
}
