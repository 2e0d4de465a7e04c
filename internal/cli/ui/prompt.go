package ui

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/term"

	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/review"
)

// How a prompt ends without an answer. Ctrl-D, "q" and the end of input give io.EOF.
var (
	// ErrLater is an empty line: the question stays open.
	ErrLater = errors.New("left for later")
	// ErrInterrupted is Ctrl-C, which raises no signal while a line is being edited.
	ErrInterrupted = errors.New("interrupted")
)

// Prompter reads what a person types, one prompt at a time. Make one for a whole command.
//
// It is also a writer, safe for concurrent use. Whatever is printed while a prompt may be open
// should go through it: the text then appears above the prompt, and what was typed stays.
type Prompter struct {
	streams *cmdutil.Streams

	mu     sync.Mutex
	editor *term.Terminal // the open prompt on a terminal

	// Input that is no terminal is read by lines. A read outlives a cancelled prompt, in pending.
	lines   *bufio.Reader
	pending chan typed
}

type typed struct {
	line string
	err  error
}

// NewPrompter reads nothing until it is asked to.
func NewPrompter(streams *cmdutil.Streams) *Prompter {
	return &Prompter{streams: streams, lines: bufio.NewReader(streams.In)}
}

func (p *Prompter) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.editor != nil {
		return p.editor.Write(b)
	}
	return p.streams.Out.Write(b)
}

// Answer asks until what is typed answers the question, whose panel the caller has shown.
// It fills neither By nor At. When ctx ends, so does the prompt, with ctx's cause.
func (p *Prompter) Answer(ctx context.Context, q review.Question) (review.Answer, error) {
	screen := For(p.streams)
	fmt.Fprint(p, screen.Paragraph(Faint, "Type "+accepted(q)+". Enter alone leaves it for later."))
	// A loop's lines can push the question far up, so the prompt says what it is for.
	label := "Your answer> "
	if len(q.Options) > 0 {
		label = fmt.Sprintf("Your answer (1-%d)> ", len(q.Options))
	}
	for {
		line, err := p.Line(ctx, label)
		if err != nil {
			return review.Answer{}, err
		}
		if strings.TrimSpace(line) == "" {
			return review.Answer{}, ErrLater
		}
		answer, err := q.ParseAnswer(line)
		if answer.Option == 0 && Quits(line) {
			return review.Answer{}, io.EOF
		}
		if err == nil {
			return answer, nil
		}
		fmt.Fprint(p, screen.Paragraph(Warn, err.Error()))
	}
}

// Quits reports whether a line is one of the usual ways to leave a prompt, and so no instruction to a fixer.
func Quits(line string) bool {
	return slices.Contains([]string{"q", ":q", "quit", "exit"}, strings.ToLower(strings.TrimSpace(line)))
}

func accepted(q review.Question) string {
	numbers := fmt.Sprintf("a number from 1 to %d", len(q.Options))
	switch {
	case len(q.Options) == 0:
		return "your answer"
	case q.FreeText:
		return numbers + ", or your own words"
	default:
		return numbers
	}
}

// Line shows a label and reads one line. On a terminal, a line that is half typed when ctx ends
// is thrown away, so that it cannot answer the next question.
func (p *Prompter) Line(ctx context.Context, label string) (string, error) {
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	if file, ok := p.streams.In.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return p.edit(ctx, file, label)
	}
	fmt.Fprint(p, label)
	defer fmt.Fprintln(p)
	if p.pending == nil {
		p.pending = make(chan typed, 1)
		go p.readLine(p.pending)
	}
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case got := <-p.pending:
		p.pending = nil
		return got.line, got.err
	}
}

func (p *Prompter) readLine(to chan<- typed) {
	line, err := p.lines.ReadString('\n')
	if line != "" && errors.Is(err, io.EOF) {
		err = nil
	}
	to <- typed{strings.TrimRight(line, "\r\n"), err}
}
