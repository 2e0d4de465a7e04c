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

// Trip is one reason to ask the user before a change is pushed.
type Trip struct {
	Kind Kind
	// Where is a file, with its line if there is one; for TooLarge, the size.
	Where string
}

// Check gives at most one trip of each kind for each file, and one if more than maxLines lines are removed or added.
func Check(d patch.Diff, maxLines int) []Trip {
	var trips []Trip
	size := 0
	for _, f := range d {
		hunks := f.Hunks()
		for _, rule := range rules {
			if line, tripped := rule.find(f, hunks); tripped {
				trips = append(trips, Trip{rule.kind, text.Place(f.Path(), line)})
			}
		}
		for _, h := range hunks {
			size += len(h.Removed) + len(h.Added)
		}
	}
	if size > maxLines {
		trips = append(trips, Trip{TooLarge, fmt.Sprintf("%d lines, where %d are allowed", size, maxLines)})
	}
	return trips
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

// Explain gives the trips as one sentence.
func Explain(trips []Trip) string {
	const most = 5
	var parts []string
	for _, t := range trips[:min(len(trips), most)] {
		parts = append(parts, fmt.Sprintf("%s (%s)", t.Kind, t.Where))
	}
	if len(trips) > most {
		parts = append(parts, fmt.Sprintf("and %d more", len(trips)-most))
	}
	return "the fix " + strings.Join(parts, "; ")
}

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
