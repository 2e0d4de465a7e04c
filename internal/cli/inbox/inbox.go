// Package inbox is the commands that show open questions, and give, take back or overrule answers.
package inbox

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/ask/inbox"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/shape"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/cli/webui"
	"github.com/buddhi/buddhi/internal/store"
)

type options struct {
	streams    *cmdutil.Streams
	app        *app.App
	only       string
	list, json bool
	web        webui.Flags
}

// New builds `buddhi inbox`.
func New(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	o := options{streams: streams, app: a}
	cmd := &cobra.Command{
		Use:   "inbox [NUMBER]",
		Short: "List your open questions, and answer them",
		Long: `List every open question of your pull requests and agents, highest stakes first,
with what is left of today's budget. On a terminal, then go through them.
With a number, show that question alone.

Answers that were saved in answer files while no loop ran are picked up, and
their pull requests are set moving again.`,
		Example: "  buddhi inbox\n  buddhi inbox 7\n  buddhi inbox --list\n  buddhi inbox --json\n  buddhi inbox --web",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				o.only = args[0]
			}
			switch err := o.web.Check(); {
			case err != nil:
				return err
			case !o.web.On:
				return run(cmd.Context(), o)
			case o.only != "" || o.list || o.json:
				return cmdutil.Usagef("--web shows every question in a browser: leave out the number, --list and --json")
			}
			return o.web.Inbox(cmd.Context(), streams, a)
		},
	}
	cmd.Flags().BoolVar(&o.list, "list", false, "only show them, even on a terminal")
	cmd.Flags().BoolVar(&o.json, "json", false, "print the questions and the budget as JSON")
	o.web.Add(cmd, "show the questions, pull requests and budget in a browser")
	return cmd
}

func run(ctx context.Context, o options) error {
	box, err := inbox.Open(ctx, o.app)
	if err != nil {
		return err
	}
	files := box.Files()
	var l listing
	if l.News, err = files.CatchUp(ctx); err != nil {
		warn(o.streams, err)
	}
	screen := ui.For(o.streams)
	if !o.json {
		fmt.Fprint(o.streams.Out, tellNews(screen, l.News))
	}
	questions, err := o.pick(ctx, box)
	if err != nil {
		return err
	}
	// Neither broken settings nor a folder that cannot be written may hide a question.
	if l.Budget, err = readBudget(ctx, o.app); err != nil {
		warn(o.streams, err)
	}
	if l.entries, err = withFiles(box, questions); err != nil {
		warn(o.streams, err)
	}
	if o.json {
		l.Questions = shape.Questions(questions)
		for i, e := range l.entries {
			l.Questions[i].File = e.File
		}
		return cmdutil.PrintJSON(o.streams.Out, l)
	}
	if o.only == "" {
		fmt.Fprint(o.streams.Out, l.table(screen, o.app.Clock.Now()))
	}
	switch {
	case len(questions) == 0:
	case o.streams.CanPrompt() && !o.list:
		w := walk{streams: o.streams, box: box, files: files, prompter: ui.NewPrompter(o.streams), spaced: o.only == ""}
		return w.through(ctx, l.entries)
	case o.only != "":
		fmt.Fprint(o.streams.Out, screen.Panel(questions[0], l.entries[0].File))
	default:
		fmt.Fprint(o.streams.Out, "\n"+screen.Paragraph(ui.Faint, "`buddhi inbox NUMBER` shows one, and `buddhi answer NUMBER ANSWER` answers it."))
	}
	return nil
}

func (o options) pick(ctx context.Context, box *inbox.Inbox) ([]store.Question, error) {
	if o.only == "" {
		return box.Questions(ctx)
	}
	q, err := box.Find(ctx, o.only)
	if err == nil && !q.State.Open() {
		err = &store.SettledError{Question: q}
	}
	return []store.Question{q}, err
}

func warn(streams *cmdutil.Streams, err error) {
	fmt.Fprintln(streams.Err, "buddhi:", ui.Screen{}.Paint(ui.Plain, err.Error()))
}
