package cli

import (
	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/bots"
	"github.com/buddhi/buddhi/internal/cli/check"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/createpr"
	"github.com/buddhi/buddhi/internal/cli/demo"
	"github.com/buddhi/buddhi/internal/cli/doctor"
	"github.com/buddhi/buddhi/internal/cli/evaluate"
	"github.com/buddhi/buddhi/internal/cli/explain"
	"github.com/buddhi/buddhi/internal/cli/guardrail"
	"github.com/buddhi/buddhi/internal/cli/inbox"
	"github.com/buddhi/buddhi/internal/cli/installskills"
	"github.com/buddhi/buddhi/internal/cli/logs"
	"github.com/buddhi/buddhi/internal/cli/mcp"
	"github.com/buddhi/buddhi/internal/cli/reviewers"
	"github.com/buddhi/buddhi/internal/cli/reviewpr"
	"github.com/buddhi/buddhi/internal/cli/rulings"
	"github.com/buddhi/buddhi/internal/cli/selfcheck"
	"github.com/buddhi/buddhi/internal/cli/serve"
	"github.com/buddhi/buddhi/internal/cli/setup"
	"github.com/buddhi/buddhi/internal/cli/stats"
	"github.com/buddhi/buddhi/internal/cli/status"
	"github.com/buddhi/buddhi/internal/cli/stop"
	"github.com/buddhi/buddhi/internal/config"
)

func commands(streams *cmdutil.Streams, a *app.App) []*cobra.Command {
	reviewerRules := func() (map[string]bots.Spec, error) {
		settings, err := a.Settings(config.Layer{})
		return settings.ReviewerRules, err
	}
	return []*cobra.Command{
		check.New(streams, a),
		createpr.New(streams, a),
		demo.New(streams),
		doctor.New(streams, a),
		evaluate.New(streams),
		explain.New(streams, a),
		guardrail.New(streams, a.Env),
		inbox.New(streams, a),
		inbox.NewAnswer(streams, a),
		installskills.New(streams, a.Env),
		logs.New(streams, a),
		mcp.New(streams, a),
		reviewers.New(streams, reviewerRules),
		reviewpr.New(streams, a),
		rulings.New(streams, a),
		selfcheck.New(streams),
		serve.New(streams, a),
		setup.New(streams, a),
		stats.New(streams, a),
		status.New(streams, a),
		stop.New(streams, a),
	}
}
