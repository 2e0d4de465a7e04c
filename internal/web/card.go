package web

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// card is a question as it is shown.
type card struct {
	store.Question
	FormToken string
	// Mine is false for a question that went to someone else.
	Mine bool
	// Draft is what was typed, when it is sent back with a Problem.
	Draft, Problem string
	// Waits is true while nothing acts on the answer. TooLate says why it can no longer be changed.
	Waits   bool
	TooLate string
	// Next is the number of the next open question on the page, if there is one.
	Next int64
}

func (v *visit) card(q store.Question) card {
	return card{Question: q, FormToken: v.formToken(), Mine: q.Person == v.person}
}

// Edition changes when an open question is reworded, so that a tap never picks an option that was not on the screen.
func (c card) Edition() string {
	parts := []string{c.Title, c.Code}
	for _, option := range c.Options {
		parts = append(parts, option.Label, string(option.Effect), option.Text)
	}
	return review.Digest(parts...)
}

// AnswerEdition keeps an Undo that was shown for one answer from taking back a later one.
func (c card) AnswerEdition() string {
	return review.Digest(strconv.Itoa(c.Answer.Option), c.Answer.Text, c.Answer.At.UTC().Format(time.RFC3339Nano))
}

// Silence says why an open question pinged nobody, or nothing if it did.
func (c card) Silence() string {
	switch {
	case c.State == store.Incomplete:
		return "This sent no ping, because it came with too little to decide on."
	case c.State != store.Deferred:
		return ""
	case strings.Contains(c.Reason, "hard cap"):
		return "This sent no ping, because the day's pings were used up."
	case strings.HasSuffix(c.Reason, "' excluded"):
		return "This sent no ping, because its source is excluded from pinging."
	default:
		return "This sent no ping, because the day's pings were being saved for more pressing questions."
	}
}

// Level names the stakes.
func (c card) Level() review.Severity {
	for _, level := range []review.Severity{review.Critical, review.High, review.Medium} {
		if c.Stakes >= level.Stakes() {
			return level
		}
	}
	return review.Low
}

// detail is what is at stake, in paragraphs. What would push the options far down is folded away.
type detail struct{ Shown, Folded []string }

// Paragraphs splits the detail.
func (c card) Paragraphs() (d detail) {
	const room = 500
	used := 0
	for paragraph := range strings.SplitSeq(c.Detail, "\n\n") {
		switch used += len(paragraph); {
		case strings.TrimSpace(paragraph) == "":
		case used <= room || d.Shown == nil:
			d.Shown = append(d.Shown, paragraph)
		default:
			d.Folded = append(d.Folded, paragraph)
		}
	}
	return d
}

type instruction struct {
	Number int
	Text   string
}

// Instructions lists what the options tell the fixer beyond their labels.
func (c card) Instructions() (told []instruction) {
	for i, option := range c.Options {
		if option.Effect == review.EffectFix && option.Text != "" && option.Text != option.Label {
			told = append(told, instruction{i + 1, option.Text})
		}
	}
	return told
}

type codeLine struct {
	Number      int
	Text, Class string
}

// Lines splits the code, and marks a diff's changes or the line in question.
func (c card) Lines() []codeLine {
	code := strings.Trim(text.Clean(c.Code), "\n")
	diff := strings.HasPrefix(code, "@@ ") || strings.Contains(code, "\n@@ ")
	classes := map[string]string{"+": "added", "-": "removed", "@": "hunk"}
	var lines []codeLine
	for line := range strings.SplitSeq(code, "\n") {
		shown := codeLine{Text: line}
		if diff && line != "" {
			shown.Class = classes[line[:1]]
		} else if number, rest, numbered := cutLineNumber(line); numbered {
			shown.Number, shown.Text = number, rest
			if number == c.Line {
				shown.Class = "here"
			}
		}
		lines = append(lines, shown)
	}
	return lines
}

// cutLineNumber reads a line of an excerpt: a number in four columns or more, two spaces, and the code.
func cutLineNumber(line string) (number int, rest string, found bool) {
	digits, rest, _ := strings.Cut(strings.TrimLeft(line, " "), "  ")
	number, err := strconv.Atoi(digits)
	return number, rest, err == nil && strings.HasPrefix(line, fmt.Sprintf("%4d", number))
}
