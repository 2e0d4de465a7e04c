// Package demokernel shows the kernel at work on the naive pack.
package demokernel

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
)

// New builds the command.
func New(streams *cmdutil.Streams) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "kernel",
		Short:   "Run the kernel's six demonstrations",
		Long:    "Run six demonstrations on the naive pack, in memory. Each checks what the kernel decided, and a surprise is an error.",
		Example: "  buddhi demo kernel\n  buddhi demo kernel --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			sections, err := demonstrate(cmd.Context())
			if err != nil {
				return err
			}
			if asJSON {
				return cmdutil.PrintJSON(streams.Out, sections)
			}
			render(streams.Out, sections)
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the demonstrations as JSON")
	return cmd
}

type section struct {
	Title string `json:"title"`
	Runs  []run  `json:"runs,omitempty"`
	Shows string `json:"shows"`
}

type run struct {
	Setting string `json:"setting,omitempty"`
	Rows    []row  `json:"decisions"`
}

type row struct {
	ID          string             `json:"id"`
	Depth       int                `json:"depth"`
	Disposition buddhi.Disposition `json:"disposition"`
	Model       string             `json:"model,omitempty"`
	Effort      buddhi.Effort      `json:"effort,omitempty"`
	Reason      string             `json:"reason"`
}

func rows(outcomes []buddhi.Outcome, depth int) []row {
	var all []row
	for _, out := range outcomes {
		all = append(all, row{out.ID, depth, out.Disposition, out.Model, out.Effort, out.Reason.String()})
		all = append(all, rows(out.Children, depth+1)...)
	}
	return all
}

// add records a run, which must have ended as the section says.
func (s *section) add(setting string, outcomes []buddhi.Outcome, want ...buddhi.Disposition) error {
	r := run{setting, rows(outcomes, 0)}
	s.Runs = append(s.Runs, r)
	got := make([]buddhi.Disposition, len(r.Rows))
	for i, row := range r.Rows {
		got[i] = row.Disposition
	}
	if !slices.Equal(got, want) {
		return fmt.Errorf("the kernel decided %v, not %v", got, want)
	}
	return nil
}

func demonstrate(ctx context.Context) ([]section, error) {
	var sections []section
	for _, d := range []struct {
		title string
		play  func(context.Context, *section) error
	}{
		{"Stage 0: marking the input", stageZero},
		{"One stream: the seven decisions", oneStream},
		{"Closure: a stream is an item too", closure},
		{"Exclusion: two tiers", exclusion},
		{"Adapter: the four verbs", adapter},
		{"Hierarchy: one budget of 3, the same asks, three ways", hierarchy},
	} {
		s := section{Title: d.title}
		if err := d.play(ctx, &s); err != nil {
			return nil, fmt.Errorf("%s: %w", d.title, err)
		}
		sections = append(sections, s)
	}
	return sections, nil
}

func render(w io.Writer, sections []section) {
	for i, s := range sections {
		fmt.Fprintf(w, "=== %d. %s ===\n", i+1, s.Title)
		for _, r := range s.Runs {
			if r.Setting != "" {
				fmt.Fprintf(w, "  %s:\n", r.Setting)
			}
			for _, row := range r.Rows {
				var spend string
				if row.Effort != "" {
					spend = fmt.Sprintf("[%s/%s]", row.Model, row.Effort)
				}
				fmt.Fprintf(w, "    %-13s %-18s %-18s %s\n", row.Disposition, strings.Repeat("  ", row.Depth)+row.ID, spend, row.Reason)
			}
		}
		fmt.Fprintf(w, "  -> %s\n\n", s.Shows)
	}
	fmt.Fprintln(w, "KERNEL OK — all six demonstrations ended as they should.")
}
