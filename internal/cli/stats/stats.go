// Package stats is the command that tells what each reviewer is worth, and what each pull request cost.
package stats

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// latest is how many pull requests the table lists.
const latest = 20

type options struct {
	streams *cmdutil.Streams
	app     *app.App
	repo    string
	json    bool
}

// New builds `buddhi stats`.
func New(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	o := options{streams: streams, app: a}
	cmd := &cobra.Command{
		Use:   "stats",
		Short: "Show what each reviewer is worth, and what each pull request cost",
		Long: `Add up the journals on this machine. For each reviewer: its findings, the share
that was valid, the valid ones that it alone found, its follow-ups, and its
median delay. For each pull request: rounds, questions and model cost.`,
		Example: "  buddhi stats\n  buddhi stats --repo acme/shop --json",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return run(cmd.Context(), o) },
	}
	cmd.Flags().StringVarP(&o.repo, "repo", "R", "", "only the pull requests of `OWNER/REPO` (default: all repositories)")
	cmd.Flags().BoolVar(&o.json, "json", false, "print the figures as JSON")
	return cmd
}

type figures struct {
	Reviewers []report.Score `json:"reviewers"`
	PRs       []cost         `json:"prs"`
	CostUSD   float64        `json:"cost_usd"`

	// total counts the pull requests, listed or not.
	total int
}

type cost struct {
	PR        string       `json:"pr"`
	Outcome   review.Phase `json:"outcome"`
	Rounds    int          `json:"rounds"`
	Findings  int          `json:"findings"`
	Questions int          `json:"questions"`
	Launches  int          `json:"launches"`
	CostUSD   float64      `json:"cost_usd"`
}

func run(ctx context.Context, o options) error {
	wanted, err := target.Filter(o.repo)
	if err != nil {
		return err
	}
	db, err := o.app.Store(ctx)
	if err != nil {
		return err
	}
	most := latest
	if o.json {
		most = 0
	}
	f, err := gather(ctx, db, wanted, most)
	switch {
	case err != nil:
	case o.json:
		err = cmdutil.PrintJSON(o.streams.Out, f)
	case len(f.PRs) == 0:
		_, err = fmt.Fprintln(o.streams.Out, "Nothing to count yet. `buddhi review-pr` reviews a pull request.")
	default:
		screen := ui.For(o.streams)
		_, err = fmt.Fprint(o.streams.Out, f.reviewerTable(screen), "\n", f.prTable(screen))
	}
	return err
}

// gather adds up all the wanted pull requests, and lists the latest of them, or all if most is 0.
func gather(ctx context.Context, db *store.Store, wanted func(review.Repo) bool, most int) (figures, error) {
	if err := db.RecountAll(ctx, report.Tally); err != nil {
		return figures{}, err
	}
	repos, err := db.Repos(ctx)
	if err != nil {
		return figures{}, err
	}
	var sum review.Tally
	var prs []store.PR
	for _, repo := range slices.DeleteFunc(repos, func(r review.Repo) bool { return !wanted(r) }) {
		tally, err := db.Tally(ctx, repo)
		if err != nil {
			return figures{}, err
		}
		own, err := db.PRs(ctx, store.PRFilter{Repo: repo, Limit: most})
		if err != nil {
			return figures{}, err
		}
		sum.Add(tally)
		prs = append(prs, own...)
	}
	slices.SortStableFunc(prs, func(a, b store.PR) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	f := figures{Reviewers: report.Scores(sum), PRs: []cost{}, CostUSD: sum.USD(), total: sum.PRs}
	for _, pr := range prs[:min(len(prs), cmp.Or(most, len(prs)))] {
		t := pr.Tally
		f.PRs = append(f.PRs, cost{pr.Ref.String(), pr.Status.Phase, t.Rounds, t.Findings, t.Questions, t.Launches, t.USD()})
	}
	return f, nil
}

func columns(words []string, numbers ...string) (all []ui.Column) {
	for _, title := range words {
		all = append(all, ui.Column{Title: title, Wrap: true})
	}
	for _, title := range numbers {
		all = append(all, ui.Column{Title: title, Right: true})
	}
	return all
}

func (f figures) reviewerTable(screen ui.Screen) string {
	var rows [][]ui.Cell
	for _, s := range f.Reviewers {
		valid, delay := "-", "-"
		if s.Judged > 0 {
			valid = fmt.Sprintf("%.0f%% of %d", 100*s.ValidShare(), s.Judged)
		}
		if s.DelaySeconds > 0 {
			delay = text.Span(time.Duration(s.DelaySeconds * float64(time.Second)))
		}
		rows = append(rows, ui.Row(s.Reviewer, fmt.Sprint(s.Reviews), fmt.Sprint(s.Findings), valid, fmt.Sprint(s.Alone), delay, fmt.Sprint(s.FollowUps)))
	}
	return screen.Table(columns([]string{"REVIEWER"}, "REVIEWS", "FINDINGS", "VALID", "ALONE", "DELAY", "FOLLOW-UPS"), rows) +
		screen.Paragraph(ui.Faint, "Valid: fixed or left as a follow-up, out of those and the wrong or declined. Alone: valid, and found by no other reviewer. Delay: the median, from summons to verdict.")
}

func (f figures) prTable(screen ui.Screen) string {
	var rows [][]ui.Cell
	for _, c := range f.PRs {
		rows = append(rows, ui.Row(c.PR, string(c.Outcome), fmt.Sprint(c.Rounds), fmt.Sprint(c.Findings), fmt.Sprint(c.Questions), fmt.Sprintf("$%.2f", c.CostUSD)))
	}
	total := fmt.Sprintf("%s, $%.2f of model cost.", text.Count(f.total, "pull request"), f.CostUSD)
	if f.total > len(f.PRs) {
		total += fmt.Sprintf(" The latest %d are shown; --json has them all.", latest)
	}
	return screen.Table(columns([]string{"PULL REQUEST", "OUTCOME"}, "ROUNDS", "FINDINGS", "QUESTIONS", "COST"), rows) + screen.Paragraph(ui.Faint, total)
}
