package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// A panel is read in ten seconds. The answer file has the whole text.
const (
	widestPanel = 100
	detailLines = 14
	codeLines   = 14
	optionLines = 6
	lineLimit   = 500
	blockLimit  = 32 << 10
)

// Panel shows a question: what is at stake, the code, and the options with the starred one's reason.
// link is the answer file's URL, or empty. Each line ends with a newline.
func (s Screen) Panel(q store.Question, link string) string {
	const rail = "│ "
	outer := min(s.Width, widestPanel)
	inner := Screen{Width: max(outer-Width(rail), narrowest), Color: s.Color}
	blocks := []string{inner.Paragraph(Bold, oneLine(q.Title)) + inner.Paragraph(Faint, origin(q.Question))}
	if strings.TrimSpace(q.Detail) != "" {
		blocks = append(blocks, inner.firstLines(inner.Paragraph(Plain, text.Cut(q.Detail, blockLimit)), detailLines, ""))
	}
	if strings.TrimSpace(q.Code) != "" {
		blocks = append(blocks, inner.code(q.Code))
	}
	if len(q.Options) > 0 {
		blocks = append(blocks, inner.options(q.Choices))
	}
	if q.Remember {
		but := ""
		if slices.ContainsFunc(q.Options, func(o review.Option) bool { return o.Hold }) {
			but = ", unless it holds the merge"
		}
		blocks[len(blocks)-1] += inner.Paragraph(Faint, "Your answer will be remembered for this repository"+but+".")
	}

	var out strings.Builder
	head := Fit("╭─ "+heading(q)+" ", outer)
	out.WriteString(s.paint(Accent, head+strings.Repeat("─", max(outer-Width(head), 0))) + "\n")
	for line := range strings.SplitSeq(strings.TrimSuffix(strings.Join(blocks, "\n"), "\n"), "\n") {
		out.WriteString(strings.TrimRight(s.paint(Accent, "│")+" "+line, " ") + "\n")
	}
	out.WriteString(s.paint(Accent, "╰"+strings.Repeat("─", max(outer-1, 0))) + "\n")
	if link != "" {
		// Outside the frame and never wrapped, so that a terminal can follow it.
		const label = "Answer file:"
		joint := " "
		if Width(label+joint+link) > s.Width {
			joint = "\n"
		}
		out.WriteString(s.paint(Faint, label) + joint + text.Plain(link) + "\n")
	}
	return out.String()
}

func oneLine(s string) string { return text.Line(text.Clean(s), lineLimit) }

func heading(q store.Question) string {
	parts := []string{"Question"}
	if q.Number > 0 {
		parts[0] = fmt.Sprint("Question ", q.Number)
	}
	if q.Ref != (review.Ref{}) {
		parts = append(parts, oneLine(q.Ref.String()))
	}
	parts = append(parts, fmt.Sprintf("stakes %.2f", q.Stakes))
	if q.State != "" && q.State != store.Asked {
		parts = append(parts, string(q.State))
	}
	return strings.Join(parts, " · ")
}

func origin(q review.Question) string {
	from := "Raised by " + q.Source
	if q.Path != "" {
		from += " at " + text.Place(q.Path, q.Line)
		if q.Code != "" && q.Commit != "" {
			from += " in " + q.Commit.Short()
		}
	}
	return oneLine(from)
}

// code breaks long lines and never cuts them: the end of one may be what is being approved.
func (s Screen) code(code string) string { return s.Diff(text.Cut(code, blockLimit), codeLines) }

// Diff lays out the first lines of a diff, or of any code.
func (s Screen) Diff(code string, mostLines int) string {
	const indent = "  "
	var out strings.Builder
	for line := range strings.SplitSeq(strings.Trim(text.Clean(code), "\n"), "\n") {
		style := Plain
		switch {
		case strings.HasPrefix(line, "@@"):
			style = Faint
		case strings.HasPrefix(line, "+"):
			style = Good
		case strings.HasPrefix(line, "-"):
			style = Bad
		}
		// The mark keeps the rest of a broken line from passing for a line of its own.
		lead := indent
		for _, piece := range Wrap(line, s.Width-len(indent)) {
			out.WriteString(lead + s.paint(style, piece) + "\n")
			lead = s.paint(Faint, "↪ ")
		}
	}
	return s.firstLines(out.String(), mostLines, indent)
}

func (s Screen) options(choices review.Choices) string {
	const indent = "     "
	var out strings.Builder
	for i, option := range choices.Options {
		lead, style := fmt.Sprintf("  %d. ", i+1), Plain
		if i == choices.Starred {
			lead, style = s.paint(Warn, "★")+lead[1:], Bold
		}
		out.WriteString(s.Hang(lead, style, oneLine(option.Label)))
		if i == choices.Starred && choices.Why != "" {
			out.WriteString(s.Hang(indent, Faint, "Recommended: "+oneLine(choices.Why)))
		}
		if option.Published() {
			draft := s.Hang(indent+"  ", Plain, text.Cut(option.Text, blockLimit))
			if option.Effect == review.EffectDescribe { // a reply is short, and all of it is new
				draft = s.firstLines(draft, optionLines, indent+"  ")
			}
			out.WriteString(draft)
		}
	}
	return out.String()
}

func (s Screen) firstLines(block string, most int, indent string) string {
	lines := slices.Collect(strings.Lines(block))
	if len(lines) <= most+1 {
		return block
	}
	return strings.Join(lines[:most], "") + s.Hang(indent, Faint, fmt.Sprintf("… %d more lines in the answer file", len(lines)-most))
}
