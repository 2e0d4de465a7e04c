// Package logs prints what a pull request's loops have done.
package logs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/loopview"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const lookEvery = 250 * time.Millisecond

type options struct {
	target       target.Flags
	follow, json bool
}

// New builds the command.
func New(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:     "logs [PR]",
		Short:   "Print a loop's log",
		Long:    "Print what the loops on a pull request have done.\n\n" + target.TrackedHelp,
		Example: "  buddhi logs -f\n  buddhi logs acme/shop#12 --json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return run(cmd.Context(), streams, a, o, target.Arg(args))
		},
	}
	o.target.Register(cmd.Flags())
	cmd.Flags().BoolVarP(&o.follow, "follow", "f", false, "go on printing until the loop ends")
	cmd.Flags().BoolVar(&o.json, "json", false, "print the journal's lines, one JSON object each")
	return cmd
}

func run(ctx context.Context, streams *cmdutil.Streams, a *app.App, o options, arg string) error {
	pr, err := o.target.Tracked(ctx, a, arg)
	if err != nil {
		return err
	}
	db, err := a.Store(ctx)
	if err != nil {
		return err
	}
	// A server keeps no file, and a file can be deleted. The journal is always there.
	printNew := journal(ctx, db, pr.Ref, streams.Out, o.json)
	if file, err := os.Open(pr.Owner.Log); err == nil {
		defer file.Close()
		if !o.json {
			printNew = func() error { _, err := io.Copy(streams.Out, file); return err }
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for {
		// Asked before printing, so that a loop's last words are not missed.
		more := o.follow && background.Running(a, pr)
		if err := printNew(); err != nil || !more {
			return err
		}
		if err := a.Clock.Sleep(ctx, lookEvery); err != nil {
			return err
		}
		if pr, err = db.PR(ctx, pr.Ref); err != nil {
			return err
		}
	}
}

// journal gives a function that prints the lines since its last call.
func journal(ctx context.Context, db *store.Store, ref review.Ref, out io.Writer, asJSON bool) func() error {
	st := review.Fold(nil)
	return func() error {
		records, err := db.Journal(ctx, ref, st.Seq)
		if err != nil {
			return err
		}
		entries, err := review.Decode(records)
		for _, entry := range entries {
			st.Apply(entry)
			for _, line := range report.Lines(entry, st) {
				if asJSON {
					err = cmdutil.PrintJSON(out, line)
				} else {
					_, err = fmt.Fprint(out, loopview.Stamped(line))
				}
				if err != nil {
					return err
				}
			}
		}
		return err
	}
}
