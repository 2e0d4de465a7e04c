// Package tripwire finds, with no model, the changes that a person must see before they are pushed.
package tripwire

import (
	"fmt"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/work/patch"
)

// Kind is a reason to trip.
type Kind string

// The reasons.
const (
	TestChanged Kind = "changes an existing test"
	TestRemoved Kind = "removes a test file"
	TestSkipped Kind = "skips or narrows tests"
	Setting     Kind = "changes a workflow, CI or agent setting"
	Secret      Kind = "adds what looks like a secret"
	Unreadable  Kind = "changes a binary or huge file, a link or a submodule"
	Garbled     Kind = "damages text that is not UTF-8"
	TooLarge    Kind = "goes far beyond what was asked"
)

// Base holds the base branch's text of files, by their names before the change. A file that the pull request added is absent.
type Base map[string]string

// Everything is the Base in which all that d changes belongs to the base branch.
func Everything(d patch.Diff) Base {
	base := Base{}
	for _, f := range d {
		if f.From != "" {
			base[f.From] = f.Before
		}
	}
	return base
}

// Check gives the holds, which only a person may clear, and the doubts, which a verifier may.
func Check(d patch.Diff, _ Base, maxLines int) (holds, doubts []Trip) {
	for _, f := range d {
		hunks := f.Hunks()
		for _, rule := range rules {
			if line, tripped := rule.find(f, hunks); tripped {
				holds = append(holds, Trip{Kind: rule.kind, Where: text.Place(f.Path(), line)})
			}
		}
	}
	if size := d.Size(); size > maxLines {
		doubts = append(doubts, Trip{Kind: TooLarge, Where: fmt.Sprintf("%d lines, where %d are allowed", size, maxLines)})
	}
	return holds, doubts
}

// Each rule gives the line at which it trips, or 0 for the whole file.
var rules = []struct {
	kind Kind
	find func(patch.File, []patch.Hunk) (line int, tripped bool)
}{
	{TestRemoved, removedTest},
	{TestChanged, changedTest},
	{TestSkipped, addedSkip},
	{Setting, changedSetting},
	{Secret, addedSecret},
	{Unreadable, func(f patch.File, _ []patch.Hunk) (int, bool) {
		return 0, f.Opaque != "" || strings.HasPrefix(f.Before, lfsPointer)
	}},
	{Garbled, func(f patch.File, _ []patch.Hunk) (int, bool) { return 0, f.Garbles() }},
}

// lfsPointer opens the text that stands in for a file kept in Git LFS.
const lfsPointer = "version https://git-lfs.github.com/spec/"

// firstAdded gives the number of the first added line that matches.
func firstAdded(hunks []patch.Hunk, match func(number int, line string) bool) (int, bool) {
	for _, h := range hunks {
		for i, line := range h.Added {
			if number := h.NewAt + i + 1; match(number, line) {
				return number, true
			}
		}
	}
	return 0, false
}
