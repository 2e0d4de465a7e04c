// Package cmdutil holds what every command shares: streams, folders and exit codes.
package cmdutil

import (
	"cmp"
	"encoding/json"
	"io"
	"os"

	"golang.org/x/term"
)

// Streams is a command's input and output, and what they allow.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
	// InTerminal and OutTerminal say which of In and Out is a terminal.
	InTerminal, OutTerminal bool
	Color                   bool
}

// SystemStreams gives the process's own streams.
func SystemStreams() *Streams {
	out := term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("TERM") != "dumb"
	return &Streams{
		In: os.Stdin, Out: os.Stdout, Err: os.Stderr,
		InTerminal:  term.IsTerminal(int(os.Stdin.Fd())),
		OutTerminal: out,
		Color:       out && os.Getenv("NO_COLOR") == "" && os.Getenv("BUDDHI_LOOP_NO_COLOR") == "",
	}
}

// CanPrompt reports whether a person is there to answer.
func (s *Streams) CanPrompt() bool { return s.InTerminal && s.OutTerminal }

// Width gives the terminal's columns, or 80 where there is none.
func (s *Streams) Width() int {
	width, _ := s.size()
	return width
}

// Height gives the terminal's rows, or 24 where there is none.
func (s *Streams) Height() int {
	_, height := s.size()
	return height
}

func (s *Streams) size() (width, height int) {
	if file, ok := s.Out.(*os.File); ok && s.OutTerminal {
		if columns, rows, err := term.GetSize(int(file.Fd())); err == nil {
			width, height = columns, rows
		}
	}
	return cmp.Or(width, 80), cmp.Or(height, 24)
}

// PrintJSON writes one value on one line.
func PrintJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
