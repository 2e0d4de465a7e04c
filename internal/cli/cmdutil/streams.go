// Package cmdutil holds what every command shares: streams, folders and exit codes.
package cmdutil

import (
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
	if file, ok := s.Out.(*os.File); ok && s.OutTerminal {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width
		}
	}
	return 80
}

// PrintJSON writes one value on one line.
func PrintJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
