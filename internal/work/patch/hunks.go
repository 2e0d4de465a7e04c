package patch

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Hunk is one run of lines that differ. Lines have no line ending.
type Hunk struct {
	// At and NewAt count the lines that come before the hunk, in Before and in After.
	At, NewAt      int
	Removed, Added []string
}

// Lines splits text into lines without their endings, LF or CRLF, and without a byte-order mark.
func Lines(text string) []string {
	var lines []string
	for line := range strings.Lines(strings.TrimPrefix(text, byteOrderMark)) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

// Hunks gives the lines that differ, in order. Line endings make no difference.
func (f File) Hunks() []Hunk {
	before, after := Lines(f.Before), Lines(f.After)
	var hunks []Hunk
	var next match
	upTo := func(m match) {
		if m != next {
			hunks = append(hunks, Hunk{At: next.old, NewAt: next.now, Removed: before[next.old:m.old], Added: after[next.now:m.now]})
		}
		next = match{m.old + 1, m.now + 1}
	}
	// The library's search has a bounded depth, and guesses beyond it. It is given only the gaps between anchors.
	for _, anchor := range append(anchors(before, after), match{len(before), len(after)}) {
		start := next
		for _, m := range common(before[start.old:anchor.old], after[start.now:anchor.now]) {
			upTo(match{start.old + m.old, start.now + m.now})
		}
		upTo(anchor)
	}
	return hunks
}

// match is one line's position on both sides.
type match struct{ old, now int }

// anchors gives the longest sequence, in the same order on both sides, of lines that occur once on each.
func anchors(before, after []string) []match {
	inBefore, inAfter, position := Count(before), Count(after), map[string]int{}
	for i, line := range after {
		position[line] = i
	}
	type chain struct {
		match
		previous *chain
	}
	ends := []*chain{nil} // ends[n] is the chain of n matches that ends earliest
	for i, line := range before {
		if inBefore[line] != 1 || inAfter[line] != 1 {
			continue
		}
		n, _ := slices.BinarySearchFunc(ends[1:], position[line], func(c *chain, now int) int { return c.now - now })
		if n+1 == len(ends) {
			ends = append(ends, nil)
		}
		ends[n+1] = &chain{match{i, position[line]}, ends[n]}
	}
	var longest []match
	for c := ends[len(ends)-1]; c != nil; c = c.previous {
		longest = append(longest, c.match)
	}
	slices.Reverse(longest)
	return longest
}

// common gives the lines that stay. If lines were only inserted, that is all of them, however many were.
func common(before, after []string) []match {
	var matches []match
	for now, line := range after {
		if old := len(matches); old < len(before) && before[old] == line {
			matches = append(matches, match{old, now})
		}
	}
	if len(matches) == len(before) {
		return matches
	}
	var at match
	matches = nil
	for _, edit := range append(lcs.DiffLines(before, after), lcs.Diff{Start: len(before)}) {
		for ; at.old < edit.Start; at = (match{at.old + 1, at.now + 1}) {
			matches = append(matches, at)
		}
		at = match{edit.End, edit.ReplEnd}
	}
	return matches
}

// Count tells how often each line occurs.
func Count(lines []string) map[string]int {
	counts := make(map[string]int, len(lines))
	for _, line := range lines {
		counts[line]++
	}
	return counts
}

// Follow gives the number that a line has after the hunks. For a line that they
// changed, it gives the nearest line of the replacement, and false.
func Follow(hunks []Hunk, line int) (now int, kept bool) {
	next, _ := slices.BinarySearchFunc(hunks, line, func(h Hunk, line int) int { return h.At - line })
	if next == 0 {
		return line, true
	}
	h := hunks[next-1]
	offset := line - h.At
	if offset <= len(h.Removed) {
		return h.NewAt + max(min(offset, len(h.Added)), 1), false
	}
	return h.NewAt + len(h.Added) + offset - len(h.Removed), true
}
