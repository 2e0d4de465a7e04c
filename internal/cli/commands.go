package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/cli/check"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/createpr"
	"github.com/buddhi/buddhi/internal/cli/demo"
	"github.com/buddhi/buddhi/internal/cli/digest"
	"github.com/buddhi/buddhi/internal/cli/doctor"
	"github.com/buddhi/buddhi/internal/cli/evaluate"
	"github.com/buddhi/buddhi/internal/cli/explain"
	"github.com/buddhi/buddhi/internal/cli/file"
	"github.com/buddhi/buddhi/internal/cli/guardrail"
	"github.com/buddhi/buddhi/internal/cli/inbox"
	"github.com/buddhi/buddhi/internal/cli/installskills"
	"github.com/buddhi/buddhi/internal/cli/logs"
	"github.com/buddhi/buddhi/internal/cli/mcp"
	"github.com/buddhi/buddhi/internal/cli/revert"
	"github.com/buddhi/buddhi/internal/cli/reviewers"
	"github.com/buddhi/buddhi/internal/cli/reviewlocal"
	"github.com/buddhi/buddhi/internal/cli/reviewpr"
	"github.com/buddhi/buddhi/internal/cli/rulings"
	"github.com/buddhi/buddhi/internal/cli/selfcheck"
	"github.com/buddhi/buddhi/internal/cli/serve"
	"github.com/buddhi/buddhi/internal/cli/setup"
	"github.com/buddhi/buddhi/internal/cli/stats"
	"github.com/buddhi/buddhi/internal/cli/status"
	"github.com/buddhi/buddhi/internal/cli/stop"
	"github.com/buddhi/buddhi/internal/cli/syncbranch"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/forge/bots"
)

// A group is one heading of the help.
type group struct {
	title    string
	commands []*cobra.Command
}

const setUp = "Set up"

func groups(streams *cmdutil.Streams, a *app.App) []group {
	reviewerRules := func() (map[string]bots.Spec, error) {
		settings, err := a.Settings(config.Layer{})
		return settings.ReviewerRules, err
	}
	return []group{
		{"Review", []*cobra.Command{check.New(streams, a), createpr.New(streams, a), demo.New(streams), reviewlocal.New(streams, a), reviewpr.New(streams, a), syncbranch.New(streams, a)}},
		{"Answer", []*cobra.Command{
			inbox.NewAnswer(streams, a), file.New(streams, a), inbox.New(streams, a), inbox.NewOverrule(streams, a),
			revert.New(streams, a), rulings.New(streams, a), inbox.NewUndo(streams, a),
		}},
		{"Follow", []*cobra.Command{digest.New(streams, a), explain.New(streams, a), logs.New(streams, a), stats.New(streams, a), status.New(streams, a), stop.New(streams, a)}},
		{setUp, []*cobra.Command{
			doctor.New(streams, a), installskills.New(streams, a.Env), reviewers.New(streams, reviewerRules),
			selfcheck.New(streams), setup.New(streams, a), newVersion(),
		}},
		{"For teams and programs", []*cobra.Command{evaluate.New(streams, a), guardrail.New(streams, a.Env), mcp.New(streams, a), serve.New(streams, a)}},
	}
}

func newVersion() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Example: "  buddhi version", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "buddhi version", cmd.Root().Version)
			return err
		},
	}
}
