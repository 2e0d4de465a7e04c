// Package demo shows Buddhi at work with no network and no model.
package demo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/demokernel"
	"github.com/buddhi/buddhi/internal/cli/reviewpr"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/cli/webui"
	"github.com/buddhi/buddhi/internal/demo/demoworld"
	"github.com/buddhi/buddhi/internal/store"
)

const disclaimer = "This is a demo: GitHub is a stand-in, the bots and the model are scripted, and the clock runs fast. " +
	"The loop, the kernel and git are real. Your settings and budget are not used."

type options struct {
	json, yes bool
	keep      string
	web       webui.Flags
}

// New builds the command.
func New(streams *cmdutil.Streams) *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "See a pull request reviewed, fixed and merged, offline",
		Long: `Run the real loop on a small buggy pull request. GitHub is a stand-in, and the
bots and the model are scripted, so it needs nothing but git.`,
		Example: "  buddhi demo\n  buddhi demo --json --keep /tmp/demo\n  buddhi demo --web\n  buddhi demo kernel",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch err := o.web.Check(); {
			case err != nil:
				return err
			case !o.web.On:
				return run(cmd.Context(), streams, o)
			case o.json || o.yes || o.keep != "":
				return cmdutil.Usagef("--web is answered in a browser and keeps nothing: leave out --json, --yes and --keep")
			}
			return o.web.Demo(cmd.Context(), streams)
		},
	}
	cmd.Flags().BoolVar(&o.json, "json", false, "print the result as JSON, and progress on stderr")
	cmd.Flags().BoolVarP(&o.yes, "yes", "y", false, "take the starred answer, and ask nothing")
	cmd.Flags().StringVar(&o.keep, "keep", "", "leave the repository at `DIR`/origin.git")
	o.web.Add(cmd, "show a day of several pull requests in a browser")
	cmd.AddCommand(demokernel.New(streams))
	return cmd
}

func run(ctx context.Context, streams *cmdutil.Streams, o options) (err error) {
	ctx, stop := ui.Interruptible(ctx)
	defer stop()
	kept := filepath.Join(o.keep, "origin.git")
	if o.keep != "" {
		if _, err := os.Lstat(kept); err == nil {
			return cmdutil.Usagef("%s exists already: remove it, or name another folder", kept)
		}
		if err := os.MkdirAll(o.keep, 0o755); err != nil {
			return err
		}
	}
	shown := *streams
	shown.InTerminal = streams.InTerminal && !o.yes
	fast := demoworld.NewFastClock()
	var c clock.Clock = clock.NewVirtual(time.Now())
	notes := streams.Out
	if o.json {
		notes = streams.Err
	} else if streams.OutTerminal {
		c = fast
	}
	world, err := demoworld.New(o.keep, c)
	if err != nil {
		return err
	}
	defer func() {
		if closeErr := world.Close(); err == nil {
			err = closeErr
		}
	}()
	db, err := world.App.Store(ctx)
	if err != nil {
		return err
	}
	// At this speed, the work that goes on meanwhile would scroll a question away before it was read.
	fast.Paused = func(ctx context.Context) bool {
		open, err := db.Questions(ctx, store.QuestionFilter{Open: true})
		return err == nil && len(open) > 0
	}

	screen := ui.For(streams)
	screen.Color = screen.Color && !o.json
	fmt.Fprintln(notes, screen.Paragraph(ui.Faint, disclaimer))
	err = reviewpr.Run(ctx, &shown, world.App, reviewpr.Options{PRs: []string{world.Ref.String()}, JSON: o.json, Demo: true})
	if o.keep != "" {
		if keepErr := world.Keep(kept); keepErr != nil {
			return keepErr
		}
		fmt.Fprintln(notes, "The repository is at", kept)
	}
	if err == nil && !o.json {
		fmt.Fprint(notes, "\n"+screen.Paragraph(ui.Plain, "On a pull request of your own, `buddhi check` and `buddhi review-pr --dry-run` change nothing."))
	}
	return err
}
