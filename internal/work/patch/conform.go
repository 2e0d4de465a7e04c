package patch

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	byteOrderMark = "\ufeff"
	replacement   = string(utf8.RuneError)
)

// Conformed gives After without what an editor does to a whole file as it saves: other line endings, a byte-order
// mark gained or lost, and bytes that are not UTF-8 replaced. A change of endings or of the mark alone is meant, and stays.
func (f File) Conformed() string {
	compared := f
	if f.Garbles() {
		fold := func(s string) string {
			return strings.ToValidUTF8(strings.ReplaceAll(s, replacement, "\xff"), replacement)
		}
		compared = File{Before: fold(f.Before), After: fold(f.After)}
	}
	hunks := compared.Hunks()
	if len(hunks) == 0 || f.Before == "" || f.After == "" {
		return f.After
	}
	body, marked := strings.CutPrefix(f.Before, byteOrderMark)
	before, after := slices.Collect(strings.Lines(body)), slices.Collect(strings.Lines(strings.TrimPrefix(f.After, byteOrderMark)))
	var b strings.Builder
	if marked {
		b.WriteString(byteOrderMark)
	}
	usual := uniformEnding(body)
	for i, line := range after {
		words, ending := cutEnding(line)
		wanted := usual
		if was, kept := origin(hunks, i); kept {
			var own string
			if words, own = cutEnding(before[was]); own != "" {
				wanted = own
			}
		}
		if ending != "" && wanted != "" {
			ending = wanted
		}
		b.WriteString(words + ending)
	}
	return b.String()
}

// Garbles reports whether a file that is not UTF-8 was saved as if it were.
func (f File) Garbles() bool {
	return !utf8.ValidString(f.Before) && strings.Count(f.After, replacement) > strings.Count(f.Before, replacement)
}

// origin gives the index that a line of After had in Before, unless it is new.
func origin(hunks []Hunk, index int) (was int, kept bool) {
	next, _ := slices.BinarySearchFunc(hunks, index+1, func(h Hunk, line int) int { return h.NewAt - line })
	if next == 0 {
		return index, true
	}
	h := hunks[next-1]
	past := index - h.NewAt - len(h.Added)
	return h.At + len(h.Removed) + past, past >= 0
}

func cutEnding(line string) (words, ending string) {
	if words = line; strings.HasSuffix(line, "\n") {
		words = strings.TrimRight(line, "\r\n")
	}
	return words, line[len(words):]
}

// uniformEnding is empty for a text with both endings, or with none.
func uniformEnding(text string) string {
	switch all, crlf := strings.Count(text, "\n"), strings.Count(text, "\r\n"); {
	case all > 0 && crlf == all:
		return "\r\n"
	case all > 0 && crlf == 0:
		return "\n"
	}
	return ""
}
