// Package loopview shows a review loop: its lines as they happen, where it stands, and how it ended.
package loopview

import (
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
)

const frameEvery = 125 * time.Millisecond

// View writes a loop's progress to the user and to its log. On a terminal, it keeps the present
// state drawn below the lines. It is safe for concurrent use.
type View struct {
	prompter *ui.Prompter
	streams  *cmdutil.Streams
	log      io.Writer
	clock    clock.Clock
	closed   chan struct{}
	// A view on a board has no screen of its own, and goes by a name there.
	board *Board
	name  string

	mu sync.Mutex
	// overview, on a board's screen, takes the place of one loop's standing.
	overview func(s ui.Screen, mark string) string
	status   review.Status
	frame    int
	// lines counts those shown since the last block.
	lines int
	// buried is what Buried reports. It is set when a status comes, since later lines may tell of a question's end.
	buried   bool
	lastLine string
	paused   bool
	drawn    bool
}

// Open starts a view, which must be closed. log gets everything as plain text.
func Open(streams *cmdutil.Streams, log io.Writer, c clock.Clock) *View {
	v := &View{prompter: ui.NewPrompter(streams), streams: streams, log: log, clock: c, closed: make(chan struct{})}
	if streams.OutTerminal {
		go v.animate()
	}
	return v
}

func (v *View) animate() {
	ticker := time.NewTicker(frameEvery)
	defer ticker.Stop()
	for {
		select {
		case <-v.closed:
			return
		case <-ticker.C:
			v.change(func() { v.frame++ })
		}
	}
}

// Close takes the live part off the screen. Whatever is printed later is still shown.
func (v *View) Close() {
	close(v.closed)
	v.change(func() { v.status = review.Status{} })
}

// Line shows something that has happened.
func (v *View) Line(line report.Line) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.lines, v.lastLine = v.lines+1, line.Text
	fmt.Fprint(v.log, Stamped(line))
	if screen := ui.For(v.streams); v.streams.OutTerminal {
		if v.board != nil {
			screen.Width = max(screen.Width-ui.Width(v.name+" "), screen.Width/2)
		}
		v.draw(screen.Hang(screen.Paint(ui.ToneStyle(line.Tone), line.Tone.Mark())+" ", ui.Plain, line.Text))
	} else {
		v.draw(Stamped(line))
	}
}

// Say shows a line of the command's own.
func (v *View) Say(tone report.Tone, format string, args ...any) {
	v.Line(report.Line{At: v.clock.Now(), Tone: tone, Text: fmt.Sprintf(format, args...)})
}

// Block shows text that is laid out for a screen, and ends with a newline.
func (v *View) Block(layout func(ui.Screen) string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.lines, v.buried = 0, false
	fmt.Fprint(v.log, layout(ui.Screen{Width: 80}))
	if v.board != nil && v.streams.OutTerminal {
		v.board.screen.Block(layout)
	} else {
		v.draw(layout(ui.For(v.streams)))
	}
}

// Account is Block for the long words with which a loop begins and ends. On a board, only the log gets them.
func (v *View) Account(layout func(ui.Screen) string) {
	if v.board == nil {
		v.Block(layout)
		return
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	fmt.Fprint(v.log, layout(ui.Screen{Width: 80}))
}

// TakeFloor reserves the terminal for a question, unless another loop's has it.
func (v *View) TakeFloor() (release func(), ok bool) {
	if v.board == nil {
		return func() {}, true
	}
	select {
	case v.board.floor <- struct{}{}:
		return func() { <-v.board.floor }, true
	default:
		return nil, false
	}
}

// Prompt asks for the answer to a question whose panel has been shown, and ends as ui.Prompter.Answer does.
// Meanwhile the live part is off the screen, and lines appear above the prompt.
func (v *View) Prompt(ctx context.Context, q review.Question) (review.Answer, error) {
	if v.board != nil {
		return v.board.prompt(ctx, v.name, q)
	}
	v.mu.Lock()
	v.paused = true
	// A panel can be taller than the screen, so its title is repeated.
	v.draw(ui.For(v.streams).Paragraph(ui.Bold, q.Title))
	v.mu.Unlock()
	v.prompter.DiscardTypeAhead()
	defer v.change(func() { v.paused = false })
	return v.prompter.Answer(ctx, q)
}

// Buried reports whether the loop has come to wait for a person, with the last block pushed well up the screen.
func (v *View) Buried() bool {
	if v.board != nil {
		return v.board.buried()
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.buried
}

// Status takes the loop's present state. Where nothing is drawn live, each new wait gets a line.
func (v *View) Status(status review.Status) {
	v.mu.Lock()
	defer v.mu.Unlock()
	var shown string
	// An act has its line already, which begins with the same words.
	if status.Why != v.status.Why && !strings.HasPrefix(v.lastLine, status.Why) && status.Phase != review.PhaseWorking && !status.Phase.Ended() {
		line := Stamped(report.Line{At: v.clock.Now(), Tone: report.Info, Text: status.Why})
		if fmt.Fprint(v.log, line); !v.streams.OutTerminal {
			shown = line
		}
	}
	const inSight = 5
	v.status, v.buried = status, v.lines > inSight && (status.Phase == review.PhaseWaiting || status.Phase == review.PhaseBlocked)
	v.draw(shown)
}

func (v *View) change(apply func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	apply()
	v.draw("")
}

// draw leaves the cursor above the live part, so that erasing needs no count of lines, which a resize would spoil.
func (v *View) draw(above string) {
	if v.board != nil {
		v.board.set(v.name, v.status)
		v.board.print(v.name, above)
		return
	}
	if v.drawn {
		above = "\r" + ansi.EraseScreenBelow + above
	}
	if v.drawn = v.streams.OutTerminal && !v.paused && (v.status.Phase != "" || v.overview != nil); v.drawn {
		live := "\n" + strings.TrimSuffix(v.live(), "\n")
		above += live + ansi.CursorUp(strings.Count(live, "\n")) + "\r"
	}
	if above != "" {
		fmt.Fprint(v.prompter, above)
	}
}

func (v *View) live() string {
	spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	screen, mark := ui.For(v.streams), string(spinner[v.frame%len(spinner)])
	if v.overview != nil {
		return v.overview(screen, mark)
	}
	return Standing(screen, mark, v.status, v.clock.Now())
}

// Stamped gives a line as a log has it.
func Stamped(line report.Line) string {
	const limit = 2000
	line.Text = text.Line(text.Clean(line.Text), limit)
	return line.At.Local().Format(time.TimeOnly) + " " + line.String() + "\n"
}
