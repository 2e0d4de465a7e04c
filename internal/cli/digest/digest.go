// Package digest is the command that tells the user's day.
package digest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/ask/digest"
	"github.com/buddhi/buddhi/internal/ask/notify"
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
	days            int
	all, json, send bool
}

// New builds `buddhi digest`.
func New(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "digest",
		Short: "Tell the day: what merged, went ahead unasked, cost and waits",
		Long: `Tell the day in half a screen: what merged, what was fixed, skipped or done
without asking you (the most doubtful first), what the model cost, and what
waits for you or for tomorrow's budget.`,
		Example: "  buddhi digest\n  buddhi digest --days 3 --all\n  buddhi digest --json",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return run(cmd.Context(), streams, a, o) },
	}
	cmd.Flags().IntVar(&o.days, "days", 1, "cover the last `N` days, counting today")
	cmd.Flags().BoolVar(&o.all, "all", false, "list everything, not the first few of each part")
	cmd.Flags().BoolVar(&o.json, "json", false, "print all of it as JSON")
	cmd.Flags().BoolVar(&o.send, "send", false, "also send it through your notifiers, as from a scheduled job")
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
	most, screen := fewest, ui.For(streams)
	if o.all {
		most = 0
	}
	if o.send {
		if err := send(ctx, a, settings, d, most); err != nil {
			return err
		}
	}
	if o.json {
		return cmdutil.PrintJSON(streams.Out, d)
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

func send(ctx context.Context, a *app.App, settings config.Settings, d digest.Digest, most int) error {
	courier, err := a.Courier(ctx, settings)
	if err != nil {
		return err
	}
	if len(courier.Notifiers) == 0 {
		return errors.New("there is no notifier to send the digest: set one under `notify` in your config.yaml")
	}
	whole, err := json.Marshal(d)
	if err != nil {
		return err
	}
	return courier.Tell(ctx, notify.Digest{Person: app.Me, Text: d.Text(most), JSON: whole})
}
