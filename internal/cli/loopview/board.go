package loopview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
)

// Board shows several loops on one screen. Each line names its pull request, and one table is kept below the lines.
// It is safe for concurrent use.
type Board struct {
	screen *View
	// interrupt passes on a Ctrl-C at a prompt, which raises no signal.
	interrupt func(error)
	// floor holds a value while a question has the terminal.
	floor chan struct{}

	// The screen's lock guards these.
	rows     map[string]review.Status
	lastLine time.Time
}

// OpenBoard starts a board, which must be closed.
func OpenBoard(streams *cmdutil.Streams, c clock.Clock, interrupt func(error)) *Board {
	b := &Board{screen: Open(streams, io.Discard, c), interrupt: interrupt, floor: make(chan struct{}, 1), rows: map[string]review.Status{}}
	b.screen.change(func() { b.screen.overview = b.overview })
	return b
}

// Close takes the table off the screen.
func (b *Board) Close() {
	b.screen.change(func() { b.screen.overview = nil })
	b.screen.Close()
}

// Say shows a line that is about no one pull request.
func (b *Board) Say(tone report.Tone, format string, args ...any) {
	b.screen.Say(tone, format, args...)
}

// Open gives one pull request's view. Its row stays when it is closed, until Drop.
func (b *Board) Open(ref review.Ref, log io.Writer) *View {
	return &View{streams: b.screen.streams, log: log, clock: b.screen.clock, closed: make(chan struct{}), board: b, name: ref.String()}
}

// Drop takes a pull request's row away.
func (b *Board) Drop(ref review.Ref) { b.screen.change(func() { delete(b.rows, ref.String()) }) }

func (b *Board) set(name string, status review.Status) {
	b.screen.mu.Lock()
	defer b.screen.mu.Unlock()
	if status.Phase != "" {
		b.rows[name] = status
	}
}

// print puts a name before each line.
func (b *Board) print(name, lines string) {
	var named strings.Builder
	for line := range strings.Lines(lines) {
		if line != "\n" {
			named.WriteString(ui.For(b.screen.streams).Paint(ui.Faint, name) + " " + line)
		}
	}
	if named.Len() == 0 {
		return
	}
	b.screen.mu.Lock()
	defer b.screen.mu.Unlock()
	b.screen.lines, b.lastLine = b.screen.lines+strings.Count(named.String(), "\n"), b.screen.clock.Now()
	b.screen.draw(named.String())
}

func (b *Board) prompt(ctx context.Context, name string, q review.Question) (review.Answer, error) {
	q.Title = name + "  " + q.Title
	answer, err := b.screen.Prompt(ctx, q)
	if errors.Is(err, ui.ErrInterrupted) {
		b.interrupt(err)
	}
	return answer, err
}

// buried waits for a lull, since a panel that was shown again at once would only be pushed up again.
func (b *Board) buried() bool {
	const lull = 5 * time.Second
	b.screen.mu.Lock()
	defer b.screen.mu.Unlock()
	return b.screen.lines > b.screen.streams.Height()/2 && b.screen.clock.Now().Sub(b.lastLine) > lull
}

// overview leaves half of the screen to the lines.
func (b *Board) overview(s ui.Screen, mark string) string {
	return Overview(s, mark, b.rows, b.screen.streams.Height()/2, b.screen.clock.Now())
}

// byUrgency puts first what needs the user, and last what is over.
var byUrgency = []review.Phase{
	review.PhaseWaiting, review.PhaseWorking, review.PhaseMerging, review.PhaseNotReady, review.PhaseBlocked, review.PhaseReviewing,
	review.PhaseChecking, review.PhasePaused, review.PhaseReady, review.PhaseMerged, review.PhaseClosed,
}

// Overview counts pull requests by phase, and gives a line to each open one, as far as height allows.
func Overview(s ui.Screen, mark string, statuses map[string]review.Status, height int, now time.Time) string {
	names := slices.SortedFunc(maps.Keys(statuses), func(a, b string) int {
		return cmp.Or(slices.Index(byUrgency, statuses[a].Phase)-slices.Index(byUrgency, statuses[b].Phase), len(a)-len(b), strings.Compare(a, b))
	})
	counts := map[review.Phase]int{}
	var rows [][]ui.Cell
	for _, name := range names {
		status := statuses[name]
		if counts[status.Phase]++; !status.Phase.Final() {
			row := []ui.Cell{{}, {Text: name}, {Text: Words(status.Phase), Style: PhaseStyle(status.Phase)}, {Style: ui.Faint}, {Text: status.Why}}
			if !status.Since.IsZero() {
				row[3].Text = elapsed(now.Sub(status.Since))
			}
			rows = append(rows, row)
		}
	}
	var parts []string
	for _, phase := range byUrgency {
		if counts[phase] > 0 {
			parts = append(parts, fmt.Sprint(counts[phase], " ", Words(phase)))
		}
	}
	line := func(style ui.Style, words string) string { return s.Paint(style, ui.Fit(words, s.Width)) + "\n" }
	out := line(ui.Bold, mark+" "+cmp.Or(strings.Join(parts, " · "), "no pull request in hand"))
	var more string
	if room := max(height-1, 1); len(rows) > room {
		rows, more = rows[:room-1], line(ui.Faint, fmt.Sprintf("  and %d more: `buddhi status` lists them", len(rows)-room+1))
	}
	return out + s.Table(make([]ui.Column, 5), rows) + more
}
