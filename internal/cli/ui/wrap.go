package ui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/buddhi/buddhi/internal/base/text"
)

// narrowest keeps text readable, if too wide, on a very small screen.
const narrowest = 16

// Width gives the columns that one line takes, painted or not.
func Width(line string) int { return ansi.StringWidth(line) }

// Fit cuts one line, painted or not, to a number of columns, and marks the cut. It cleans nothing.
func Fit(line string, columns int) string { return ansi.Truncate(line, columns, "…") }

// Wrap cleans words and breaks them into lines of at most so many columns.
func Wrap(words string, columns int) []string {
	var lines []string
	for paragraph := range strings.SplitSeq(strings.Trim(untab(text.Clean(words)), "\n"), "\n") {
		lines = append(lines, wrapLine(paragraph, max(columns, 2))...)
	}
	return lines
}

// wrapLine breaks at spaces only. ansi.Wrap also breaks at hyphens, which would split flags and names.
func wrapLine(paragraph string, columns int) []string {
	var lines []string
	var line string
	for word := range strings.SplitAfterSeq(paragraph, " ") {
		if line != "" && Width(strings.TrimRight(line+word, " ")) > columns {
			lines, line = append(lines, strings.TrimRight(line, " ")), ""
		}
		if line += word; Width(strings.TrimRight(line, " ")) > columns {
			pieces := strings.Split(ansi.Hardwrap(line, columns, true), "\n")
			lines, line = append(lines, pieces[:len(pieces)-1]...), pieces[len(pieces)-1]
		}
	}
	return append(lines, strings.TrimRight(line, " "))
}

func untab(s string) string { return strings.ReplaceAll(s, "\t", "    ") }

// Hang wraps words after a lead, such as "  1. ", and indents the later lines to match.
// The lead is the caller's own, and may be painted. Each line ends with a newline.
func (s Screen) Hang(lead string, style Style, words string) string {
	var out strings.Builder
	indent := Width(lead)
	for _, line := range Wrap(words, max(s.Width-indent, narrowest)) {
		out.WriteString(strings.TrimRight(lead+s.paint(style, line), " ") + "\n")
		lead = strings.Repeat(" ", indent)
	}
	return out.String()
}

// Paragraph wraps words to the screen. Each line ends with a newline.
func (s Screen) Paragraph(style Style, words string) string { return s.Hang("", style, words) }
