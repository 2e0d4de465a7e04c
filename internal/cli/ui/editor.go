package ui

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/muesli/cancelreader"
	"golang.org/x/term"
)

// DiscardTypeAhead drops the keys that were pressed before a question was shown, which must not answer it.
// Should any step fail, the prompt that follows says why.
func (p *Prompter) DiscardTypeAhead() {
	terminal, ok := p.streams.In.(*os.File)
	if !ok {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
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

// edit reads a line from a terminal, with the usual editing keys.
func (p *Prompter) edit(ctx context.Context, terminal *os.File, label string) (string, error) {
	keys, err := cancelreader.NewReader(terminal)
	if err != nil {
		return "", fmt.Errorf("read the terminal: %w", err)
	}
	defer keys.Close()
	defer context.AfterFunc(ctx, func() { keys.Cancel() })()

	editor := term.NewTerminal(console{keys, p.streams.Out}, label)
	closeEditor, err := p.open(editor, int(terminal.Fd()))
	if err != nil {
		return "", fmt.Errorf("read the terminal: %w", err)
	}
	line, err := readPasted(editor)
	closeEditor(err == nil)
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	return line, err
}

func (p *Prompter) open(editor *term.Terminal, fd int) (closeEditor func(entered bool), err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	cooked, err := term.MakeRaw(fd)
	if err != nil {
		return nil, err
	}
	const anyHeight = 24
	_ = editor.SetSize(p.streams.Width(), anyHeight) // nothing is drawn yet, so nothing can fail
	editor.SetBracketedPasteMode(true)
	p.editor = editor
	return func(entered bool) {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.editor = nil
		editor.SetBracketedPasteMode(false)
		_ = term.Restore(fd, cooked) // it fails only if the terminal has gone
		if !entered {
			fmt.Fprintln(p.streams.Out)
		}
	}, nil
}

// readPasted keeps pasted lines together until Enter is pressed, so that the second cannot answer the next question.
func readPasted(editor *term.Terminal) (string, error) {
	var all string
	for {
		line, err := editor.ReadLine()
		if all += line; !errors.Is(err, term.ErrPasteIndicator) {
			return all, err
		}
		all += "\n"
	}
}

// console tells Ctrl-C from Ctrl-D, which the line editor reports alike.
type console struct {
	keys io.Reader
	io.Writer
}

func (c console) Read(b []byte) (int, error) {
	const ctrlC = 3
	n, err := c.keys.Read(b)
	if bytes.IndexByte(b[:n], ctrlC) >= 0 {
		return 0, ErrInterrupted
	}
	return n, err
}
