// Package ui draws for a terminal: styles, wrapped text, tables, question panels, and a prompt.
// Its functions clean the text that they are given, so other people's words can be passed as they are.
package ui

import (
	"github.com/charmbracelet/x/ansi"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/loop/report"
)

// Style is what a piece of text means, which decides its colour.
type Style int

// The styles.
const (
	Plain Style = iota
	Bold
	Faint
	Good
	Warn
	Bad
	Accent
)

// The sixteen basic colours follow the terminal's theme, so they suit light and dark alike.
func (s Style) sequence() ansi.Style {
	var none ansi.Style
	switch s {
	case Bold:
		return none.Bold()
	case Faint:
		return none.Faint()
	case Good:
		return none.ForegroundColor(ansi.Green)
	case Warn:
		return none.ForegroundColor(ansi.Yellow)
	case Bad:
		return none.ForegroundColor(ansi.Red)
	case Accent:
		return none.ForegroundColor(ansi.Cyan)
	default:
		return none
	}
}

// Screen is what the output allows. Its methods return text and write nothing.
type Screen struct {
	Width int
	Color bool
}

// For describes the streams' output as it is now.
func For(streams *cmdutil.Streams) Screen {
	return Screen{Width: streams.Width(), Color: streams.Color}
}

// Paint cleans words and gives them a style. Cleaning strips styles too, so paint last.
func (s Screen) Paint(style Style, words string) string { return s.paint(style, text.Clean(words)) }

func (s Screen) paint(style Style, clean string) string {
	if !s.Color || style == Plain || clean == "" {
		return clean
	}
	return style.sequence().Styled(clean)
}

// ToneStyle gives the style of a timeline's mark.
func ToneStyle(tone report.Tone) Style {
	switch tone {
	case report.Auto:
		return Accent
	case report.Done:
		return Good
	case report.Ask, report.Warning:
		return Warn
	default:
		return Faint
	}
}
