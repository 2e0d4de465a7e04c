package loopview

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/muesli/cancelreader"
	"golang.org/x/term"

	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/review"
)

// Prompt asks for the answer to a question whose panel has been shown, and ends as ui.Prompter.Answer does.
// Meanwhile the live part is off the screen, and lines appear above the prompt.
func (v *View) Prompt(ctx context.Context, q review.Question) (review.Answer, error) {
	v.mu.Lock()
	v.paused = true
	// A panel can be taller than the screen, so its title is repeated.
	v.draw(ui.For(v.streams).Paragraph(ui.Bold, q.Title))
	discardTypeAhead(v.streams.In)
	v.mu.Unlock()
	defer v.change(func() { v.paused = false })
	return v.prompter.Answer(ctx, q)
}

// discardTypeAhead drops the keys that were pressed while the loop ran, which must not answer a question that nobody has read.
// Should any step fail, the prompt that follows says why.
func discardTypeAhead(in io.Reader) {
	terminal, ok := in.(*os.File)
	if !ok {
		return
	}
	cooked, err := term.MakeRaw(int(terminal.Fd()))
	if err != nil {
		return
	}
	defer func() { _ = term.Restore(int(terminal.Fd()), cooked) }()
	keys, err := cancelreader.NewReader(terminal)
	if err != nil {
		return
	}
	defer keys.Close()
	defer time.AfterFunc(50*time.Millisecond, func() { keys.Cancel() }).Stop()
	_, _ = io.Copy(io.Discard, keys)
}
