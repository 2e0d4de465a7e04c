// Package rulings is the command that lists and forgets remembered answers, and adds house rules.
package rulings

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

type options struct {
	streams *cmdutil.Streams
	app     *app.App
	repo    string
	json    bool
}

// New builds `buddhi rulings`.
func New(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	o := options{streams: streams, app: a}
	cmd := &cobra.Command{
		Use:   "rulings",
		Short: "List the answers that Buddhi remembers, or add a house rule",
		Long: `List your answers that hold for a whole repository, and its house rules. When
the same point comes up again there, it gets the same answer, and you are not
asked.`,
		Example: "  buddhi rulings\n  buddhi rulings --repo acme/shop --json\n  buddhi rulings forget 7",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return list(cmd.Context(), o) },
	}
	cmd.Flags().StringVarP(&o.repo, "repo", "R", "", "only those of `OWNER/REPO` (default: all repositories)")
	cmd.PersistentFlags().BoolVar(&o.json, "json", false, "print the rulings as JSON")
	cmd.AddCommand(newAdd(&o), &cobra.Command{
		Use:     "forget NUMBER...",
		Short:   "Forget rulings, so that their points are asked about again",
		Long:    "Forget rulings. A pull request that has already acted on one is not changed.",
		Example: "  buddhi rulings forget 7 12",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return forget(cmd.Context(), o, args) },
	})
	return cmd
}

type entry struct {
	Number   int64               `json:"number"`
	Repo     string              `json:"repo"`
	PR       string              `json:"pr"`
	Kind     review.QuestionKind `json:"kind"`
	Question string              `json:"question"`
	Path     string              `json:"path,omitempty"`
	Answer   string              `json:"answer"`
	Effect   review.Effect       `json:"effect"`
	By       string              `json:"by,omitempty"`
	At       time.Time           `json:"at"`
}

// houseRule is the kind of a ruling that answers no question. It has no pull request, and no one effect.
const houseRule review.QuestionKind = "house_rule"

func entryOf(r store.Ruling) entry {
	e := entry{Number: r.Number, Repo: r.Repo().String(), Kind: houseRule, Question: r.Subject(), Answer: r.Chosen().Label, By: r.Answer.By, At: r.Answer.At}
	if q := r.Question; !r.House() {
		e.PR, e.Kind, e.Path, e.Effect = q.Ref.String(), q.Kind, q.Path, r.Chosen().Effect
	}
	return e
}

func list(ctx context.Context, o options) error {
	wanted, err := target.Filter(o.repo)
	if err != nil {
		return err
	}
	db, err := o.app.Store(ctx)
	if err != nil {
		return err
	}
	all, err := db.AllRulings(ctx)
	if err != nil {
		return err
	}
	entries := []entry{}
	var rows [][]ui.Cell
	for _, ruling := range all {
		if wanted(ruling.Repo()) {
			e := entryOf(ruling)
			entries, rows = append(entries, e), append(rows, ui.Row(fmt.Sprint(e.Number), cmp.Or(e.PR, e.Repo), e.Question, e.Answer))
		}
	}
	switch {
	case o.json:
		return cmdutil.PrintJSON(o.streams.Out, entries)
	case len(rows) == 0:
		_, err = fmt.Fprintln(o.streams.Out, "No rulings. An answer about a finding becomes one, and `buddhi rulings add` adds a house rule.")
	default:
		_, err = fmt.Fprint(o.streams.Out, ui.For(o.streams).Table([]ui.Column{
			{Title: "NO.", Right: true}, {Title: "FROM", Wrap: true}, {Title: "QUESTION", Wrap: true}, {Title: "ANSWER", Wrap: true},
		}, rows))
	}
	return err
}

// forget checks every number first, so that a slip forgets nothing.
func forget(ctx context.Context, o options, numbers []string) error {
	db, err := o.app.Store(ctx)
	if err != nil {
		return err
	}
	all, err := db.AllRulings(ctx)
	if err != nil {
		return err
	}
	var entries []entry
	for _, typed := range numbers {
		number, err := strconv.ParseInt(strings.Trim(typed, "#, "), 10, 64)
		i := slices.IndexFunc(all, func(r store.Ruling) bool { return r.Number == number })
		if err != nil || i < 0 {
			return fmt.Errorf("there is no ruling %q, so nothing was forgotten: `buddhi rulings` lists their numbers", typed)
		}
		if !slices.ContainsFunc(entries, func(e entry) bool { return e.Number == number }) {
			entries = append(entries, entryOf(all[i]))
		}
	}
	for _, e := range entries {
		if err := db.Forget(ctx, e.Number); err != nil {
			return err
		}
		if !o.json {
			fmt.Fprint(o.streams.Out, ui.For(o.streams).Paragraph(ui.Plain, fmt.Sprintf("Forgot ruling %d of %s: %s → %s", e.Number, e.Repo, e.Question, e.Answer)))
		}
	}
	if o.json {
		return cmdutil.PrintJSON(o.streams.Out, entries)
	}
	return nil
}
