// Package check says whether a pull request is ready, with no model and no write.
package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/looprun"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/loop/plan"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/loop/rehearse"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
)

type options struct {
	target target.Flags
	loop   looprun.Flags
	json   bool
}

// Result is what --json prints.
type Result struct {
	PR    string `json:"pr"`
	Title string `json:"title"`
	URL   string `json:"url"`
	// State is open, closed or merged.
	State string `json:"state"`
	plan.Readiness
	// Findings is the open ones.
	Findings []report.Finding `json:"findings"`

	merged bool
	open   []review.Finding
}

// New builds the command.
func New(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "check [PR]",
		Short: "Say whether a pull request is ready, and if not, why",
		Long: `Judge a pull request by the rules that the loop merges by. It only reads: no
model, no write to the forge, no set-up.

` + target.Help + `

Exit codes: 0 ready or merged, 4 not ready.`,
		Example: "  buddhi check\n  buddhi check https://github.com/acme/shop/pull/12 --json",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return run(cmd.Context(), streams, a, o, target.Arg(args))
		},
	}
	o.target.Register(cmd.Flags())
	o.loop.RegisterGate(cmd.Flags())
	cmd.Flags().BoolVar(&o.json, "json", false, "print JSON")
	return cmd
}

func run(ctx context.Context, streams *cmdutil.Streams, a *app.App, o options, arg string) error {
	result, err := judge(ctx, a, o, arg)
	if err != nil {
		return err
	}
	if o.json {
		err = cmdutil.PrintJSON(streams.Out, result)
	} else {
		_, err = fmt.Fprint(streams.Out, layout(ui.For(streams), result, a.Clock.Now()))
	}
	if err == nil && !result.Ready && !result.merged {
		return cmdutil.ExitNotReady
	}
	return err
}

func judge(ctx context.Context, a *app.App, o options, arg string) (Result, error) {
	layer, err := o.loop.Layer(a)
	if err != nil {
		return Result{}, err
	}
	pr, err := o.target.Resolve(ctx, a, arg)
	if err != nil {
		return Result{}, err
	}
	snapshot, err := pr.Client.Snapshot(ctx, pr.Ref)
	if err != nil {
		return Result{}, err
	}
	if len(snapshot.Gaps) > 0 {
		return Result{}, fmt.Errorf("could not read all of %s, so try again: %s", pr.Ref, strings.Join(snapshot.Gaps, "; "))
	}
	r, err := a.Review(ctx, pr.Client, pr.Ref.Repo, snapshot.PR.BaseBranch, layer)
	if err != nil {
		return Result{}, err
	}
	decider, err := a.Decider(ctx, app.Me, r.Settings)
	if err != nil {
		return Result{}, err
	}
	in, err := rehearse.Look(ctx, reconcile.Loop{Decider: decider, Reader: r.Catalog, Policy: r.Settings.Policy(r.Panel)}, pr.Ref, snapshot)
	if err != nil {
		return Result{}, err
	}
	readiness := plan.Check(in)
	var open []review.Finding
	for _, finding := range in.State.Findings.All {
		if !finding.Settled() && snapshot.PR.State == review.PROpen {
			open = append(open, finding.Finding)
		}
	}
	settled := func(f report.Finding) bool { return f.State != report.Open }
	return Result{
		PR: pr.Ref.String(), Title: text.Clean(snapshot.PR.Title), URL: snapshot.PR.URL, State: strings.ToLower(string(snapshot.PR.State)),
		Readiness: readiness, Findings: slices.DeleteFunc(report.Of(pr.Ref, in.State, review.Status{}).Findings, settled),
		merged: snapshot.PR.State == review.PRMerged, open: open,
	}, nil
}
