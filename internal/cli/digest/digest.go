// Package digest is the two commands that show and overrule what was decided without the user.
package digest

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/ask/digest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/config"
)

const (
	// fewest is the entries of each part that keep the digest to half a screen.
	fewest  = 4
	maxDays = 3650
)

type options struct {
	days      int
	all, json bool
}

// New builds `buddhi digest`.
func New(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "digest",
		Short: "Tell the day: what went ahead unasked, and what waits",
		Long: `Tell the day in half a screen: what went ahead without asking you, the most
doubtful first, and the questions that wait for you.`,
		Example: "  buddhi digest\n  buddhi digest --days 3 --all\n  buddhi digest --json",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return run(cmd.Context(), streams, a, o) },
	}
	cmd.Flags().IntVar(&o.days, "days", 1, "cover the last `N` days, counting today")
	cmd.Flags().BoolVar(&o.all, "all", false, "list everything, not the first few of each part")
	cmd.Flags().BoolVar(&o.json, "json", false, "print all of it as JSON")
	return cmd
}

func run(ctx context.Context, streams *cmdutil.Streams, a *app.App, o options) error {
	if o.days < 1 || o.days > maxDays {
		return cmdutil.Usagef("--days takes a number from 1 to %d", maxDays)
	}
	settings, err := a.Settings(config.Layer{})
	if err != nil {
		return err
	}
	decider, err := a.Decider(ctx, app.Me, settings)
	if err != nil {
		return err
	}
	d, err := digest.Read(ctx, decider, o.days)
	if err != nil {
		return err
	}
	if o.json {
		return cmdutil.PrintJSON(streams.Out, d)
	}
	most, screen := fewest, ui.For(streams)
	if o.all {
		most = 0
	}
	for _, section := range d.Sections(most) {
		fmt.Fprint(streams.Out, screen.Paragraph(ui.Bold, section.Title))
		for _, line := range section.Lines {
			fmt.Fprint(streams.Out, screen.Hang("  ", ui.Plain, line))
		}
		if section.Hint != "" {
			fmt.Fprint(streams.Out, screen.Hang("  ", ui.Faint, section.Hint))
		}
	}
	return nil
}
