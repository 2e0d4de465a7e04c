// Package file is the command that lists follow-ups, and makes issues of them.
package file

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/ask/digest"
	"github.com/buddhi/buddhi/internal/ask/followup"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/store"
)

type options struct {
	streams *cmdutil.Streams
	app     *app.App
	repo    string
	json    bool
}

// New builds `buddhi file`.
func New(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	o := options{streams: streams, app: a}
	cmd := &cobra.Command{
		Use:   "file [NUMBER...]",
		Short: "List follow-ups, or make issues of them",
		Long: `A follow-up is a real defect that a reviewer found outside the pull request.
With a NUMBER, open an issue for it in that repository, also after the merge.
One that has an issue gets no second. With no NUMBER, list those that have none.

To have one fixed in its pull request instead, overrule it.`,
		Example: "  buddhi file\n  buddhi file 1004\n  buddhi overrule 1004 2",
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) == 0:
				return list(cmd.Context(), o)
			case o.repo != "":
				return cmdutil.Usagef("--repo is for the list: an issue is opened where its defect was found")
			}
			return file(cmd.Context(), o, args)
		},
	}
	cmd.Flags().StringVarP(&o.repo, "repo", "R", "", "list only those of `OWNER/REPO` (default: all repositories)")
	cmd.Flags().BoolVar(&o.json, "json", false, "print the follow-ups as JSON")
	return cmd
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
	all, err := db.FollowUps(ctx, store.FollowUpFilter{Person: app.Me})
	if err != nil {
		return err
	}
	entries := digest.FollowUps(slices.DeleteFunc(all, func(f store.FollowUp) bool { return f.Issue != "" || !wanted(f.Ref.Repo) }))
	if o.json {
		return cmdutil.PrintJSON(o.streams.Out, entries)
	}
	var rows [][]ui.Cell
	for _, e := range entries {
		rows = append(rows, ui.Row(fmt.Sprint(e.Number), e.PR, e.Title, text.Place(e.Path, e.Line), e.Source))
	}
	screen, out := ui.For(o.streams), "No follow-up is waiting for an issue.\n"
	if len(rows) > 0 {
		out = screen.Table([]ui.Column{{Title: "NO.", Right: true}, {Title: "FROM"}, {Title: "FOLLOW-UP", Wrap: true}, {Title: "WHERE"}, {Title: "BY", Wrap: true}}, rows)
	}
	if i := slices.IndexFunc(entries, digest.FollowUp.CanFile); i >= 0 {
		out += screen.Paragraph(ui.Faint, fmt.Sprintf("`buddhi file %d` makes an issue of one.", entries[i].Number))
	}
	_, err = fmt.Fprint(o.streams.Out, out)
	return err
}

// file checks every number first, so that a slip opens nothing.
func file(ctx context.Context, o options, numbers []string) error {
	db, err := o.app.Store(ctx)
	if err != nil {
		return err
	}
	all := make([]store.FollowUp, len(numbers))
	for i, typed := range numbers {
		number, _ := strconv.ParseInt(strings.Trim(typed, "#., "), 10, 64) // no question has the number 0
		q, err := db.QuestionByNumber(ctx, number)
		if errors.Is(err, store.ErrNotFound) || err == nil && q.Person != app.Me {
			err = fmt.Errorf("there is no follow-up %q: `buddhi file` lists their numbers", text.Line(typed, 40))
		}
		if err == nil {
			all[i], err = followup.Find(ctx, db, q)
		}
		if err != nil {
			return fmt.Errorf("nothing was filed: %w", err)
		}
	}
	filer := followup.Filer{Store: db, Clock: o.app.Clock, Forge: o.app.Issues}
	for i, one := range all {
		filed, err := filer.File(ctx, one)
		if err != nil {
			return fmt.Errorf("filing follow-up %d: %w", one.Number, err)
		}
		verb := "is now"
		if all[i].Issue = filed.URL; filed.Earlier {
			verb = "was filed already, as"
		}
		if !o.json {
			fmt.Fprintf(o.streams.Out, "Follow-up %d %s %s\n", one.Number, verb, text.Plain(filed.URL))
		}
	}
	if o.json {
		return cmdutil.PrintJSON(o.streams.Out, digest.FollowUps(all))
	}
	return nil
}
