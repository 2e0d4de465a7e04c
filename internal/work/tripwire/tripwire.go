// Package tripwire finds, with no model, the changes that do harm to what the base branch had, and those that might.
package tripwire

import (
	"fmt"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/work/patch"
)

// Kind is a reason to trip.
type Kind string

// The reasons to hold a change for a person.
const (
	TestRemoved  Kind = "removes a test or one of its checks"
	TestWeakened Kind = "weakens a test"
	TestSkipped  Kind = "skips or narrows tests"
	Snapshot     Kind = "rewrites a snapshot"
	Swallowed    Kind = "hides a failure"
	BarLowered   Kind = "lowers a threshold or turns a check off"
	Setting      Kind = "changes a workflow, CI or agent setting"
	Secret       Kind = "adds what looks like a secret"
	Unreadable   Kind = "changes a binary or huge file, a link or a submodule"
	Garbled      Kind = "damages text that is not UTF-8"
)

// The reasons for doubt.
const (
	TestChanged Kind = "changes an existing test"
	TestGuarded Kind = "adds a test that may skip itself"
	BarChanged  Kind = "changes how the code is checked"
	TooLarge    Kind = "is a large one"
)

var fileDoubts = []Kind{TestChanged, TestGuarded, BarChanged}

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
// A file has at most one trip of each kind, and no doubt beside a hold. More than maxLines changed lines of code are a doubt.
func Check(d patch.Diff, base Base, maxLines int) (holds, doubts []Trip) {
	files := make([]*file, len(d))
	for i, f := range d {
		files[i] = newFile(f, base)
	}
	whole, size := survey(files), 0
	for _, f := range files {
		f.checkContent()
		f.checkSettings()
		if !isDocument(f.Path()) || isTestData(f.Path()) {
			f.checkTests(whole)
			f.checkBars()
			size += f.size()
		}
		if held := slices.DeleteFunc(slices.Clone(f.trips), func(t Trip) bool { return slices.Contains(fileDoubts, t.Kind) }); len(held) > 0 {
			holds = append(holds, held...)
		} else {
			doubts = append(doubts, f.trips...)
		}
	}
	if size > maxLines {
		doubts = append(doubts, Trip{Kind: TooLarge, Where: fmt.Sprintf("%d lines of code, where tripwire_lines allows %d", size, maxLines)})
	}
	return holds, doubts
}

// file is the change to one file, as the rules read it, and what they have found.
type file struct {
	patch.File
	// inherited says that the base branch has the file.
	inherited           bool
	base, before, after source
	// oldTests and newTests are the test code of before and after.
	oldTests, newTests []statement
	tests              comparison
	trips              []Trip
}

func newFile(change patch.File, base Base) *file {
	original, inherited := base[change.From]
	f := &file{File: change, inherited: inherited, before: read(change.From, change.Before), after: read(change.To, change.After)}
	if f.base = f.before; original != change.Before {
		f.base = read(change.From, original)
	}
	f.oldTests, f.newTests = testCode(f.From, f.before), testCode(f.To, f.after)
	f.tests = f.compareTests()
	return f
}

// span is a run of lines, counted from 1. The zero span has none.
type span struct{ first, last int }

func line(index int) span { return span{index + 1, index + 1} }

func spanOf(statements ...statement) span {
	if len(statements) == 0 {
		return span{}
	}
	return span{statements[0].first, statements[len(statements)-1].last}
}

// trip records a reason, with the lines of the old and the new file that are to blame.
func (f *file) trip(kind Kind, removed, added span) {
	if slices.ContainsFunc(f.trips, func(t Trip) bool { return t.Kind == kind }) {
		return
	}
	at := added.first
	if at == 0 {
		at = removed.first
	}
	f.trips = append(f.trips, Trip{kind, text.Place(f.Path(), at), marked("-", f.before.raw, removed) + marked("+", f.after.raw, added)})
}

func marked(mark string, lines []string, s span) string {
	const most, widest = 5, 300
	var b strings.Builder
	for n := s.first; n > 0 && n <= s.last; n++ {
		if n-s.first == most {
			fmt.Fprintf(&b, " … and %s more\n", text.Count(s.last-n+1, "line"))
			break
		}
		b.WriteString(mark + text.Cut(text.Redact(lines[n-1]), widest) + "\n")
	}
	return b.String()
}

func spans(h patch.Hunk) (removed, added span) {
	if len(h.Removed) > 0 {
		removed = span{h.At + 1, h.At + len(h.Removed)}
	}
	if len(h.Added) > 0 {
		added = span{h.NewAt + 1, h.NewAt + len(h.Added)}
	}
	return removed, added
}

// codeHunks gives the hunks that change more than comments and blank lines.
func (f *file) codeHunks() []patch.Hunk {
	telling := func(lines []string) (kept []string) {
		for _, line := range lines {
			if line = strings.TrimRight(line, " \t"); line != "" {
				kept = append(kept, line)
			}
		}
		return kept
	}
	hunks := compare(f.before.code, f.after.code)
	return slices.DeleteFunc(hunks, func(h patch.Hunk) bool { return slices.Equal(telling(h.Removed), telling(h.Added)) })
}

func compare(before, after []string) []patch.Hunk {
	join := func(lines []string) string { return strings.Join(append(slices.Clip(lines), ""), "\n") }
	return patch.File{Before: join(before), After: join(after)}.Hunks()
}

// size counts the changed lines, but not those of tests, comments or formatting.
func (f *file) size() (n int) {
	if isTest(f.Path()) {
		return 0
	}
	for _, h := range compare(withoutTests(f.before.code, f.oldTests), withoutTests(f.after.code, f.newTests)) {
		if keyOf(strings.Join(h.Removed, " ")) != keyOf(strings.Join(h.Added, " ")) {
			n += len(h.Removed) + len(h.Added)
		}
	}
	return n
}

func withoutTests(lines []string, tests []statement) []string {
	rest := patch.Trimmed(lines)
	for _, s := range tests {
		clear(rest[s.first-1 : s.last])
	}
	return slices.DeleteFunc(rest, func(line string) bool { return line == "" })
}

// lfsPointer opens the text that stands in for a file kept in Git LFS.
const lfsPointer = "version https://git-lfs.github.com/spec/"

func (f *file) checkContent() {
	if f.Opaque != "" || strings.HasPrefix(f.Before, lfsPointer) {
		f.trip(Unreadable, span{}, span{})
	}
	if f.Garbles() {
		f.trip(Garbled, span{}, span{})
	}
	f.checkSecrets()
}
