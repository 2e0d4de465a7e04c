// Package reviewers is the command that lists the reviewers and tries their rules on messages.
package reviewers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/forge/bots"
	"github.com/buddhi/buddhi/internal/review"
)

// Rules gives the user's reviewer_rules. It is called only once a command runs.
type Rules func() (map[string]bots.Spec, error)

func (r Rules) catalog() (*bots.Catalog, error) {
	overrides, err := r()
	if err != nil {
		return nil, err
	}
	return bots.Load(overrides)
}

// New builds `buddhi reviewers`.
func New(streams *cmdutil.Streams, rules Rules) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "reviewers",
		Short: "List the review bots that Buddhi can read",
		Long:  "List the built-in reviewers, and those that your settings add or change under reviewer_rules.",
		Example: `  buddhi reviewers
  buddhi reviewers show codex
  buddhi reviewers parse < messages.jsonl`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			catalog, err := rules.catalog()
			if err != nil {
				return err
			}
			if asJSON {
				return cmdutil.PrintJSON(streams.Out, list(catalog))
			}
			return printTable(streams, list(catalog))
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	cmd.AddCommand(newShow(streams, rules), newParse(streams, rules))
	return cmd
}

type entry struct {
	Name           string         `json:"name"`
	Logins         []string       `json:"logins"`
	Summons        review.Summons `json:"summons"`
	OnOpen         bool           `json:"on_open"`
	OnPush         bool           `json:"on_push"`
	TimeoutSeconds float64        `json:"timeout_seconds"`
	QuietSeconds   float64        `json:"quiet_seconds"`
	Quota          string         `json:"quota,omitempty"`
}

func list(catalog *bots.Catalog) []entry {
	var entries []entry
	for _, name := range catalog.Names() {
		r, _ := catalog.Reviewer(name)
		spec, _ := catalog.Spec(name)
		entries = append(entries, entry{
			Name: name, Logins: slices.Concat(spec.Logins, spec.Users, spec.Writers), Summons: r.Summons, OnOpen: r.OnOpen, OnPush: r.OnPush,
			TimeoutSeconds: r.Timeout.Seconds(), QuietSeconds: r.Quiet.Seconds(), Quota: spec.Quota,
		})
	}
	return entries
}

func printTable(streams *cmdutil.Streams, entries []entry) error {
	const longestCell = 60
	table := tabwriter.NewWriter(streams.Out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tSUMMONS\tUNASKED\tTIMEOUT\tSPENDS")
	for _, e := range entries {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", e.Name, text.Line(cmp.Or(e.Summons.Comment, "(review request)"), longestCell),
			e.unasked(), e.timeout(), text.Line(cmp.Or(e.Quota, "-"), longestCell))
	}
	return table.Flush()
}

func (e entry) unasked() string {
	switch {
	case e.OnOpen && e.OnPush:
		return "open, push"
	case e.OnOpen:
		return "open"
	case e.OnPush:
		return "push"
	}
	return "no"
}

func (e entry) timeout() string {
	timeout := time.Duration(e.TimeoutSeconds * float64(time.Second))
	if timeout%time.Minute == 0 {
		return fmt.Sprintf("%dm", timeout/time.Minute)
	}
	return timeout.String()
}

func newShow(streams *cmdutil.Streams, rules Rules) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "show NAME",
		Short:   "Print a reviewer's rules, in the form that reviewer_rules takes",
		Example: "  buddhi reviewers show coderabbit\n  buddhi reviewers show codex --json",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			catalog, err := rules.catalog()
			if err != nil {
				return err
			}
			spec, ok := catalog.Spec(args[0])
			if !ok {
				return cmdutil.Usagef("there is no reviewer %q: choose from %s", args[0], strings.Join(catalog.Names(), ", "))
			}
			if asJSON {
				return printSpecJSON(streams, spec)
			}
			encoder := yaml.NewEncoder(streams.Out)
			encoder.SetIndent(2)
			if err := encoder.Encode(spec); err != nil {
				return err
			}
			return encoder.Close()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the rules as JSON")
	return cmd
}

// printSpecJSON goes by way of YAML, so that the keys and durations are those that the settings take.
func printSpecJSON(streams *cmdutil.Streams, spec bots.Spec) error {
	var node yaml.Node
	if err := node.Encode(spec); err != nil {
		return err
	}
	var tree map[string]any
	if err := node.Decode(&tree); err != nil {
		return err
	}
	return cmdutil.PrintJSON(streams.Out, tree)
}
