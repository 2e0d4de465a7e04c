// Package patch describes a change as the whole text of each file, before and after, and the lines that differ.
// It is pure, so the same judgments run on git's trees and on trees in memory.
package patch

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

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
	// Mode is the file's new mode, as git writes it, if that has changed.
	Mode string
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
		parts = append(parts, f.From, f.To, f.Opaque+f.Mode)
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
		if f.Mode != "" {
			fmt.Fprintf(&b, "new mode %s of %s\n", f.Mode, to)
		}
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
