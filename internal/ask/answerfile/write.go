// Package answerfile lets a person answer a question by editing a Markdown file.
package answerfile

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/buddhi/buddhi/internal/base/atomicfile"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const (
	// Only what follows this heading is read as an answer.
	answerHeading = "## Your answer"

	lineLimit  = 500
	quoteLimit = 32 << 10
)

// Write makes a question's file in dir, unless it is there already, and gives its path.
func Write(dir string, q store.Question) (string, error) {
	path, err := filepath.Abs(filepath.Join(dir, fileName(q)))
	if err == nil {
		err = atomicfile.Create(path, []byte(render(q)))
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("writing the answer file of question %d: %w", q.Number, err)
	}
	return path, nil
}

// URL gives the file:// link of a path from Write.
func URL(path string) string {
	u := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return u.String()
}

// fileName changes with the options, so a number is never read against a list that the person did not see.
func fileName(q store.Question) string {
	parts := []string{string(q.ID)}
	for _, option := range q.Options {
		parts = append(parts, option.Label, string(option.Effect), option.Text)
	}
	return fmt.Sprintf("question-%d-%s.md", q.Number, review.Digest(parts...)[:digestLength])
}

const digestLength = 6

// numberOf is 0 for any name that fileName did not make, such as an editor's backup.
func numberOf(name string) int64 {
	var number int64
	var digest uint32
	if _, err := fmt.Sscanf(name, "question-%d-%x.md", &number, &digest); err != nil ||
		name != fmt.Sprintf("question-%d-%0*x.md", number, digestLength, digest) {
		return 0
	}
	return number
}

func render(q store.Question) string {
	blocks := []string{fmt.Sprintf("# Question %d: %s", q.Number, inline(q.Title)), origin(q)}
	if q.Detail != "" {
		blocks = append(blocks, "## What is at stake", quote(q.Detail))
	}
	if q.Code != "" {
		blocks = append(blocks, "## Code", quote(q.Code))
	}
	if len(q.Options) > 0 {
		blocks = append(blocks, "## Options")
	}
	for i, option := range q.Options {
		item := fmt.Sprintf("%d. %s", i+1, inline(option.Label))
		if i == q.Starred {
			item += strings.TrimSuffix(" ★\n   Recommended: "+inline(q.Why), ": ")
		}
		blocks = append(blocks, item)
		if option.Text != "" && option.Text != option.Label {
			blocks = append(blocks, indent(quote(option.Text), "   "))
		}
	}
	what := "an option's number"
	switch {
	case len(q.Options) == 0:
		what = "your answer"
	case q.FreeText:
		what += ", or your own words,"
	}
	blocks = append(blocks, "Type "+what+" on the last line, and save the file.", answerHeading, "> \n")
	return strings.Join(blocks, "\n\n")
}

func origin(q store.Question) string {
	s := "Raised by " + inline(q.Source)
	if q.Ref != (review.Ref{}) {
		s += " on " + inline(q.Ref.String())
	}
	if q.Path != "" {
		s += ", at " + text.Place(inline(q.Path), q.Line)
	}
	if q.URL != "" {
		s += "\nSee " + inline(q.URL)
	}
	return s
}

// The file is mostly read raw, so only what could load an image or hide a link in a preview is escaped.
var escapeLinks = strings.NewReplacer(`\`, `\\`, "<", `\<`, "[", `\[`).Replace

func inline(s string) string { return escapeLinks(text.Line(text.Clean(s), lineLimit)) }

// quote makes an indented code block, in which no line can pass for the answer's heading.
func quote(s string) string {
	lines := strings.Split(text.Cut(strings.Trim(text.Clean(s), "\n"), quoteLimit), "\n")
	for i, line := range lines {
		if _, is := cutHeading(line); is {
			lines[i] = `\` + line
		}
	}
	return indent(strings.Join(lines, "\n"), "    ")
}

func indent(s, by string) string { return by + strings.ReplaceAll(s, "\n", "\n"+by) }
