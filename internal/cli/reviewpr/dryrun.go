package reviewpr

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/loopview"
	"github.com/buddhi/buddhi/internal/cli/shape"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/loop/plan"
	"github.com/buddhi/buddhi/internal/loop/rehearse"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Rehearsal is what --dry-run --json prints. Each finding's action is what a real run would do.
type Rehearsal struct {
	PR       string           `json:"pr"`
	DryRun   bool             `json:"dry_run"`
	Findings []report.Finding `json:"findings"`
	// Summon names the reviewers that have yet to be asked for the head.
	Summon    []string         `json:"summon"`
	Questions []shape.Question `json:"questions"`
	AutoMerge bool             `json:"auto_merge"`
	// OtherLoop names a loop that has the pull request. A real run would first wait for that to stop.
	OtherLoop string `json:"other_loop,omitempty"`
	plan.Readiness
	Launches int     `json:"launches"`
	CostUSD  float64 `json:"cost_usd"`

	unsaved []store.Question
}

func (c command) dryRun(ctx context.Context) error {
	job, err := c.preflight(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(c.streams.Err, "Reading the findings on %s...\n", c.pr.Ref)
	in, err := rehearse.Look(ctx, job.loop, c.pr.Ref, job.snapshot)
	if err != nil {
		return err
	}
	spent, err := rehearse.Triage(ctx, job.loop, in)
	if err != nil {
		return err
	}
	r := Rehearsal{
		PR: c.pr.Ref.String(), DryRun: true, AutoMerge: in.State.Orders.Merges(job.Settings.AutoMerge), Readiness: plan.Check(in),
		Findings: report.Of(c.pr.Ref, in.State, review.Status{}).Findings,
		Summon:   []string{}, Launches: spent.Launches, CostUSD: spent.USD, OtherLoop: plan.OtherLoop(in),
	}
	for _, reviewer := range r.Reviewers {
		if reviewer.Standing == review.NotAsked {
			r.Summon = append(r.Summon, reviewer.Name)
		}
	}
	for _, point := range in.State.At(review.StageAsking) {
		if q := point.Decision().Question; q != nil {
			r.unsaved = append(r.unsaved, store.Question{Question: *q})
		}
	}
	r.Questions = shape.Questions(r.unsaved)
	if c.JSON {
		return cmdutil.PrintJSON(c.streams.Out, r)
	}
	screen := ui.For(c.streams)
	if c.several() {
		fmt.Fprint(c.streams.Out, "\n"+screen.Paragraph(ui.Bold, r.PR+"  "+job.snapshot.PR.Title))
	}
	_, err = fmt.Fprint(c.streams.Out, r.layout(screen))
	return err
}

func (r Rehearsal) layout(s ui.Screen) string {
	out := "\n" + loopview.Findings(s, "WOULD", r.Findings, would)
	if len(r.Findings) == 0 {
		out += "There are no findings yet.\n\n"
	}
	for _, q := range r.unsaved {
		out += s.Panel(q, "") + "\n"
	}
	out += s.Paragraph(ui.Bold, "A real run would")
	for _, step := range r.steps() {
		out += s.Hang("  - ", ui.Plain, step)
	}
	if len(r.Blockers) > 0 {
		out += s.Paragraph(ui.Bold, "It is not ready now") + loopview.Blockers(s, r.Blockers)
	}
	cost := loopview.Cost(report.Report{Launches: r.Launches, CostUSD: r.CostUSD})
	return out + "\n" + s.Paragraph(ui.Faint, "Dry run: nothing was posted, pushed or saved. It took "+cost+".")
}

func (r Rehearsal) steps() []string {
	var steps []string
	if r.OtherLoop != "" {
		steps = append(steps, "stand back, and do the rest only if "+r.OtherLoop+" stops or goes quiet")
	}
	if len(r.Summon) > 0 {
		steps = append(steps, "summon "+strings.Join(r.Summon, ", "))
	}
	counts := map[string]int{}
	for _, f := range r.Findings {
		counts[would(f).Text]++
	}
	for _, action := range [][2]string{{"fix", "fix %s, and have the result reviewed"}, {"ask", "ask you about %s"}, {"skip", "skip %s, and say why"}} {
		if n := counts[action[0]]; n > 0 {
			steps = append(steps, fmt.Sprintf(action[1], text.Count(n, "finding")))
		}
	}
	if r.AutoMerge {
		return append(steps, "merge once it is ready")
	}
	return append(steps, "stop once it is ready, without merging")
}

func would(f report.Finding) ui.Cell {
	switch {
	case f.State == report.Fixed:
		return ui.Cell{Text: "(fixed)", Style: ui.Faint}
	case f.Action == review.ActionEscalate, f.Action == review.ActionDefer:
		return ui.Cell{Text: "ask", Style: ui.Warn}
	case f.Action == review.ActionFix:
		return ui.Cell{Text: "fix", Style: ui.Good}
	}
	return ui.Cell{Text: cmp.Or(string(f.Action), "read"), Style: ui.Faint}
}
