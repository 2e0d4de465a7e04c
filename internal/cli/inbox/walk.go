package inbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/buddhi/buddhi/internal/ask/inbox"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// glanceEvery is how often an open prompt looks for an answer from elsewhere.
const glanceEvery = 250 * time.Millisecond

var errInFile = errors.New("answered in its file")

// walk puts the questions to a person, one by one.
type walk struct {
	streams  *cmdutil.Streams
	box      *inbox.Inbox
	files    *inbox.Files
	prompter *ui.Prompter
	// spaced says that something stands above the first panel.
	spaced bool

	// answered lists the pull requests with answers that are saved, and not yet acted on.
	answered []review.Ref
	stalled  bool
	// cutOff says that the last prompt was taken away, perhaps in the middle of a sentence.
	cutOff bool
}

func (w *walk) through(ctx context.Context, entries []entry) error {
	entries, err := w.choose(ctx, entries)
	for i := 0; i < len(entries) && err == nil; i++ {
		err = w.ask(ctx, entries[i])
		w.moveAllBut(ctx, entries[i+1:])
	}
	w.moveAllBut(ctx, nil)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, ui.ErrInterrupted) {
		return err
	}
	left, err := w.box.Questions(ctx)
	if err != nil {
		return err
	}
	if len(left) == 0 {
		fmt.Fprint(w.prompter, "\nNo open questions.\n")
	} else {
		fmt.Fprintf(w.prompter, "\n%d still open.\n", len(left))
	}
	if w.stalled {
		return cmdutil.ExitError
	}
	return nil
}

// choose lets the person read the list before a panel pushes it off the screen, and start where they like.
func (w *walk) choose(ctx context.Context, entries []entry) ([]entry, error) {
	if len(entries) == 1 {
		return entries, nil
	}
	fmt.Fprintln(w.prompter)
	for {
		typed, err := w.prompter.Line(ctx, fmt.Sprintf("Start with which question? (Enter for %d, q to quit) ", entries[0].Number))
		if typed = strings.Trim(typed, " #.)"); err != nil || typed == "" {
			return entries, err
		}
		if ui.Quits(typed) {
			return nil, nil
		}
		if i := slices.IndexFunc(entries, func(e entry) bool { return strconv.FormatInt(e.Number, 10) == typed }); i >= 0 {
			return slices.Concat(entries[i:i+1], entries[:i], entries[i+1:]), nil
		}
		fmt.Fprint(w.prompter, tellProblem(ui.For(w.streams), "Type a number from the list's first column."))
	}
}

// moveAllBut restarts the answered pull requests, except those with more questions to come: each push costs a round of reviews.
func (w *walk) moveAllBut(ctx context.Context, toCome []entry) {
	w.answered = slices.DeleteFunc(w.answered, func(ref review.Ref) bool {
		if slices.ContainsFunc(toCome, func(e entry) bool { return e.Ref.Key() == ref.Key() }) {
			return false
		}
		progress := w.box.Move(ctx, ref)
		w.stalled = w.stalled || progress.Problem != ""
		fmt.Fprint(w.prompter, tellProgress(ui.For(w.streams), progress))
		return true
	})
}

func (w *walk) noteAnswer(ref review.Ref) {
	if ref != (review.Ref{}) && !slices.ContainsFunc(w.answered, func(r review.Ref) bool { return r.Key() == ref.Key() }) {
		w.answered = append(w.answered, ref)
	}
}

func (w *walk) current(ctx context.Context, q store.Question) (store.Question, error) {
	return w.box.Find(ctx, strconv.FormatInt(q.Number, 10))
}

// awaitEnter discards what the person was still typing for a question that has gone, so that it cannot answer the next.
func (w *walk) awaitEnter(ctx context.Context) error {
	if !w.cutOff {
		return nil
	}
	typed, err := w.prompter.Line(ctx, "Press Enter for the next question. ")
	if ui.Quits(typed) {
		return io.EOF
	}
	return err
}

func (w *walk) ask(ctx context.Context, e entry) error {
	q, err := w.current(ctx, e.Question)
	if err != nil || !q.State.Open() {
		return err
	}
	if err := w.awaitEnter(ctx); err != nil {
		return err
	}
	w.prompter.DiscardTypeAhead()
	screen := ui.For(w.streams)
	if w.spaced {
		fmt.Fprintln(w.prompter)
	}
	w.spaced = true
	fmt.Fprint(w.prompter, screen.Panel(q, e.File))

	prompt, cancel := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	watching.Go(func() { w.watch(ctx, q, prompt.Done(), cancel) })
	answer, err := w.prompter.Answer(prompt, q.Question)
	w.cutOff = err != nil && prompt.Err() != nil
	cancel(nil)
	watching.Wait()
	if err == nil {
		err = w.box.Save(ctx, q, answer)
	}
	switch {
	case err == nil:
		w.noteAnswer(q.Ref)
		fmt.Fprint(w.prompter, tellAnswer(screen, "Question %d", q.Number, q.Chosen(answer).Label))
		// Its file goes now, with a word about anything else that was typed there.
		w.collect(ctx)
	case errors.As(err, new(*store.SettledError)):
		fmt.Fprint(w.prompter, tellProblem(screen, "Meanwhile, "+err.Error()))
	case !errors.Is(err, ui.ErrLater) && !errors.Is(err, errInFile):
		return err
	}
	return nil
}

// watch ends the prompt once its question is settled elsewhere. It has the walk to itself while the prompt is open.
func (w *walk) watch(ctx context.Context, q store.Question, done <-chan struct{}, end context.CancelCauseFunc) {
	ticker := time.NewTicker(glanceEvery)
	defer ticker.Stop()
	for {
		select {
		case <-done:
			return
		case <-ticker.C:
		}
		if slices.Contains(w.collect(ctx), q.Number) {
			end(errInFile)
		} else if now, err := w.current(ctx, q); err == nil && !now.State.Open() {
			end(&store.SettledError{Question: now})
		}
	}
}

// collect gives the questions that were answered in their files. A folder that cannot be read was reported at the start.
func (w *walk) collect(ctx context.Context) (answered []int64) {
	pickups, _ := w.files.Collect(ctx)
	for _, pickup := range pickups {
		fmt.Fprint(w.prompter, tellPickup(ui.For(w.streams), pickup))
		if pickup.Problem == "" {
			w.noteAnswer(pickup.Ref)
			answered = append(answered, pickup.Number)
		}
	}
	return answered
}
