package patch

import (
	"cmp"
	"slices"
	"strings"
)

// Splice is a hunk that can be made by itself.
type Splice struct {
	Hunk
	// Text is the added lines, byte for byte.
	Text string
}

// Splices takes a file's change apart. It gives nil if the hunks are not all of it, as with a rename or new line endings.
func (f File) Splices() []Splice {
	if f.From != f.To || f.Opaque+f.Mode != "" {
		return nil
	}
	after := slices.Collect(strings.Lines(f.After))
	var splices []Splice
	for _, h := range f.Hunks() {
		splices = append(splices, Splice{h, strings.Join(after[h.NewAt:h.NewAt+len(h.Added)], "")})
	}
	if whole, ok := Spliced(f.Before, splices); !ok || whole != f.After {
		return nil
	}
	return splices
}

// Spliced makes some splices of one text, in any order. It gives false if two overlap or touch, as git's merge would.
func Spliced(before string, splices []Splice) (string, bool) {
	lines := slices.Collect(strings.Lines(before))
	var b strings.Builder
	next := 0
	for i, s := range slices.SortedStableFunc(slices.Values(splices), func(a, b Splice) int { return cmp.Compare(a.At, b.At) }) {
		if i > 0 && s.At <= next {
			return "", false
		}
		b.WriteString(strings.Join(lines[next:s.At], "") + s.Text)
		next = s.At + len(s.Removed)
	}
	return b.String() + strings.Join(lines[next:], ""), true
}

// Distance counts the lines from the hunk to a line of Before, which is numbered from 1. It is 0 for a line that the hunk replaces.
func (h Hunk) Distance(line int) int { return max(h.At+1-line, line-h.At-len(h.Removed), 0) }
