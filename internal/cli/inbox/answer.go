package inbox

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/ask/inbox"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

type answerOptions struct {
	streams         *cmdutil.Streams
	app             *app.App
	question, typed string
	json            bool
}

// NewAnswer builds `buddhi answer`.
func NewAnswer(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	o := answerOptions{streams: streams, app: a}
	cmd := &cobra.Command{
		Use:   "answer NUMBER ANSWER...",
		Short: "Answer a question, and get its pull request moving",
		Long: `Answer the question that has this number in the inbox. ANSWER is an option's
number, its label, or your own words; "-" reads it from standard input.

If the pull request's loop has exited, it is started again in the background,
with the options that it had. An answer that is out of range or ambiguous is
refused, and the question stays open. To change an answer, first take it back
with "buddhi undo".`,
		Example: `  buddhi answer 7 2
  buddhi answer 7 "Keep the limit, but log when it is hit"
  buddhi answer 7 - < instruction.txt`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) < 2 {
				return cmdutil.Usagef("give the question's number and your answer, as in `buddhi answer 7 2`; `buddhi inbox` lists the questions")
			}
			o.question, o.typed = args[0], strings.Join(args[1:], " ")
			return runAnswer(cmd.Context(), o)
		},
	}
	cmd.Flags().BoolVar(&o.json, "json", false, "print what was saved and what follows as JSON")
	return cmd
}

func runAnswer(ctx context.Context, o answerOptions) error {
	box, err := inbox.Open(ctx, o.app)
	if err != nil {
		return err
	}
	q, err := box.Find(ctx, o.question)
	if err != nil {
		return err
	}
	answer, err := o.read(q)
	if err != nil {
		return err
	}
	// This answer goes before any in its file, and the files before the loop, so that it starts with them all.
	if err := box.Save(ctx, q, answer); err != nil {
		if settled, ok := errors.AsType[*store.SettledError](err); ok && settled.Question.State == store.Answered {
			return fmt.Errorf("%w\n`buddhi undo %d` takes that back", err, q.Number)
		}
		return err
	}
	var done struct {
		inbox.Receipt
		inbox.News
	}
	if done.Pickups, err = box.Files().Collect(ctx); err != nil {
		warn(o.streams, err)
	}
	if done.Receipt, err = box.Answer(ctx, q, answer); err != nil {
		return err
	}
	done.Moved = box.MoveFor(ctx, done.Pickups, q.Ref)
	screen := ui.For(o.streams)
	return conclude(o.streams, o.json, done, done.Progress, tellAnswer(screen, "Question %d", q.Number, done.Answer), tellNews(screen, done.News))
}

// conclude prints a receipt, or says what was saved, what follows from it, and any more. A loop that did not start is a failure.
func conclude[T any](streams *cmdutil.Streams, asJSON bool, receipt T, progress inbox.Progress, saved string, more ...string) (err error) {
	if asJSON {
		err = cmdutil.PrintJSON(streams.Out, receipt)
	} else {
		fmt.Fprint(streams.Out, saved, tellProgress(ui.For(streams), progress), strings.Join(more, ""))
	}
	if err == nil && progress.Problem != "" {
		return cmdutil.ExitError
	}
	return err
}

func (o answerOptions) read(q store.Question) (review.Answer, error) {
	typed := o.typed
	if typed == "-" {
		all, err := text.ReadAll(o.streams.In, review.MaxAnswer)
		if errors.Is(err, text.ErrTooLarge) {
			err = fmt.Errorf("the answer is longer than %d bytes: shorten it", review.MaxAnswer)
		}
		if typed = string(all); err != nil {
			return review.Answer{}, err
		}
	}
	answer, err := q.ParseAnswer(typed)
	switch {
	case err == nil:
		return answer, nil
	case !q.State.Open():
		return answer, &store.SettledError{Question: q}
	}
	var choices strings.Builder
	for i, option := range q.Options {
		const longest = 200
		fmt.Fprintf(&choices, "\n  %d. %s", i+1, text.Line(option.Label, longest))
	}
	return answer, fmt.Errorf("%w\nQuestion %d is still open.%s", err, q.Number, &choices)
}
