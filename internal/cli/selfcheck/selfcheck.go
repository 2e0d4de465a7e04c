// Package selfcheck is the command that shows the kernel deciding each label's disposition.
package selfcheck

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/ask/answerfile"
	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/loop/triage"
	"github.com/buddhi/buddhi/internal/store"
)

type options struct {
	streams *cmdutil.Streams
	pack    buddhi.PolicyPack
	json    bool
}

// New builds `buddhi self-check`.
func New(streams *cmdutil.Streams) *cobra.Command {
	o := options{streams: streams}
	cmd := &cobra.Command{
		Use:   "self-check",
		Short: "Show the kernel deciding what to do with each kind of finding",
		Long: `Take seven built-in findings, one for each label, through the planner and the
kernel, and compare the decisions with the expected ones. It uses no network and
no model, and neither your settings nor your budget. It exits 1 on a mismatch.`,
		Example: "  buddhi self-check\n  buddhi self-check --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			o.pack = defaultPack()
			return run(cmd.Context(), o)
		},
	}
	cmd.Flags().BoolVar(&o.json, "json", false, "print the rows as JSON")
	return cmd
}

func defaultPack() buddhi.PolicyPack {
	s := config.Defaults()
	return triage.Pack(triage.Settings{Budget: s.Budget, Pacing: s.Pacing, Zone: s.Timezone.Location, Levels: s.Models.Levels()})
}

type result struct {
	OK   bool  `json:"ok"`
	Rows []row `json:"rows"`
}

func run(ctx context.Context, o options) error {
	db, err := store.OpenMemory(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	rows, err := try(ctx, triage.Decider{Pack: o.pack, Store: db, Person: "self-check", Clock: clock.System{}}, samples())
	if err != nil {
		return err
	}
	r := result{Rows: rows, OK: !slices.ContainsFunc(rows, func(r row) bool { return !r.OK })}
	if o.json {
		err = cmdutil.PrintJSON(o.streams.Out, r)
	} else if err = showQuestions(ctx, o.streams, db); err == nil {
		showResult(o.streams, r)
	}
	if err == nil && !r.OK {
		return cmdutil.ExitError
	}
	return err
}

func showQuestions(ctx context.Context, streams *cmdutil.Streams, db *store.Store) (err error) {
	questions, err := db.Questions(ctx, store.QuestionFilter{Open: true})
	if err != nil {
		return err
	}
	slices.SortFunc(questions, func(a, b store.Question) int { return int(a.Number - b.Number) })
	dir, err := os.MkdirTemp("", "buddhi-self-check-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	screen := ui.For(streams)
	for _, q := range questions {
		path, err := answerfile.Write(dir, q)
		if err != nil {
			return err
		}
		fmt.Fprintln(streams.Out, screen.Panel(q, answerfile.URL(path)))
	}
	fmt.Fprintln(streams.Out, screen.Paragraph(ui.Faint, "These questions are samples and need no answer. Their files are removed."))
	return nil
}

func showResult(streams *cmdutil.Streams, r result) {
	screen := ui.For(streams)
	var table [][]ui.Cell
	wrong := 0
	for _, row := range r.Rows {
		verdict := ui.Cell{Text: "✓", Style: ui.Good}
		if !row.OK {
			verdict = ui.Cell{Text: "✗ expected " + row.Expected, Style: ui.Bad}
			wrong++
		}
		table = append(table, append(ui.Row(string(row.Label), row.Disposition, string(row.Action), row.Model), verdict))
	}
	fmt.Fprintln(streams.Out, screen.Table([]ui.Column{{Title: "LABEL"}, {Title: "KERNEL"}, {Title: "LOOP"}, {Title: "MODEL"}, {Wrap: true}}, table))
	if r.OK {
		fmt.Fprintln(streams.Out, screen.Paint(ui.Good, "SELF-CHECK OK — the kernel decided every disposition."))
	} else {
		fmt.Fprintln(streams.Out, screen.Paint(ui.Bad, "SELF-CHECK FAILED — "+text.Count(wrong, "row")+" went another way."))
	}
}
