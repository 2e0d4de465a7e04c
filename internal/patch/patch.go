// Package patch describes a change as the whole text of each file, before and after, and the lines that differ.
// It is pure, so the same judgments run on git's trees and on trees in memory.
package patch

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/buddhi/buddhi/internal/review"
)

// Diff is a change to some files.
type Diff []File

// File is the change to one file.
type File struct {
	// From is empty for a new file, and To for a deleted one. They differ for a rename.
	From, To      string
	Before, After string
	// Opaque identifies a change that cannot be read as lines: a binary or huge file, a link or a submodule.
	// It is empty for text.
	Opaque string
}

// Hunk is one run of lines that differ. Lines have no line ending.
type Hunk struct {
	// At and NewAt count the lines that come before the hunk, in Before and in After.
	At, NewAt      int
	Removed, Added []string
}

// Between compares two trees, each a map from path to content.
func Between(before, after map[string]string) Diff {
	var d Diff
	for _, path := range slices.Sorted(maps.Keys(before)) {
		if now, kept := after[path]; !kept {
			d = append(d, File{From: path, Before: before[path]})
		} else if now != before[path] {
			d = append(d, File{From: path, To: path, Before: before[path], After: now})
		}
	}
	for _, path := range slices.Sorted(maps.Keys(after)) {
		if _, old := before[path]; !old {
			d = append(d, File{To: path, After: after[path]})
		}
	}
	return d
}

// Path is the file's name after the change, or the name it was deleted under.
func (f File) Path() string {
	if f.To == "" {
		return f.From
	}
	return f.To
}

// Is reports whether the file has, or had, that name.
func (f File) Is(path string) bool { return path != "" && (f.From == path || f.To == path) }

// Touches reports whether the change involves a path.
func (d Diff) Touches(path string) bool {
	return slices.ContainsFunc(d, func(f File) bool { return f.Is(path) })
}

// Paths lists every name that the change involves.
func (d Diff) Paths() []string {
	var paths []string
	for _, f := range d {
		paths = append(paths, f.Path())
		if f.From != "" && f.From != f.Path() {
			paths = append(paths, f.From)
		}
	}
	return paths
}

// Size counts the removed and the added lines.
func (d Diff) Size() int {
	n := 0
	for _, f := range d {
		for _, h := range f.Hunks() {
			n += len(h.Removed) + len(h.Added)
		}
	}
	return n
}

// Digest identifies the changed lines, wherever in their files they now sit.
func (d Diff) Digest() string {
	var parts []string
	for _, f := range d {
		parts = append(parts, f.From, f.To, f.Opaque)
		for _, h := range f.Hunks() {
			parts = append(parts, fmt.Sprintf("-%q +%q", h.Removed, h.Added))
		}
	}
	return review.Digest(parts...)
}

// String gives the change as a unified diff, for people and models to read.
func (d Diff) String() string {
	var b strings.Builder
	for _, f := range d {
		from, to := label("a/", f.From), label("b/", f.To)
		if lines := udiff.Unified(from, to, f.Before, f.After); lines != "" {
			b.WriteString(lines)
			continue
		}
		why := "no line differs"
		if f.Opaque != "" {
			why = "cannot be shown as text"
		}
		fmt.Fprintf(&b, "--- %s\n+++ %s\n(%s)\n", from, to, why)
	}
	return b.String()
}

func label(side, path string) string {
	switch {
	case path == "":
		return "/dev/null"
	case strings.ContainsAny(path, "\r\n"):
		return fmt.Sprintf("%q", side+path)
	}
	return side + path
}

// Lines splits text into lines without their endings, LF or CRLF, and without a byte-order mark.
func Lines(text string) []string {
	var lines []string
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}

// Hunks gives the lines that differ, in order. Line endings make no difference.
func (f File) Hunks() []Hunk {
	before, after := Lines(f.Before), Lines(f.After)
	// The search has a bounded depth. Leaving out the lines that cannot match keeps large edits within it.
	a, aIndex := shared(before, after)
	b, bIndex := shared(after, before)
	var hunks []Hunk
	var i, j, at, newAt int
	upTo := func(end, newEnd int) {
		if end > at || newEnd > newAt {
			hunks = append(hunks, Hunk{At: at, NewAt: newAt, Removed: before[at:end], Added: after[newAt:newEnd]})
		}
		at, newAt = end+1, newEnd+1
	}
	for _, edit := range append(lcs.DiffLines(a, b), lcs.Diff{Start: len(a), End: len(a), ReplEnd: len(b)}) {
		for ; i < edit.Start; i, j = i+1, j+1 {
			upTo(aIndex[i], bIndex[j])
		}
		i, j = edit.End, edit.ReplEnd
	}
	upTo(len(before), len(after))
	return hunks
}

// shared gives those of lines that other has too, and their positions.
func shared(lines, other []string) (kept []string, index []int) {
	has := Count(other)
	for i, line := range lines {
		if has[line] > 0 {
			kept, index = append(kept, line), append(index, i)
		}
	}
	return kept, index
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
