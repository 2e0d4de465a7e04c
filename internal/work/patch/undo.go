package patch

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Undoes reports whether d takes back some hunk of an earlier change: it restores the lines
// that the hunk removed, and removes the lines that it added. Refining those lines is no undoing.
func (d Diff) Undoes(earlier Diff) bool {
	for _, old := range earlier {
		for _, f := range d {
			if f.Is(old.Path()) && undoes(edits(f), edits(old)) {
				return true
			}
		}
	}
	return false
}

// edit is a hunk's net effect, and its neighbours.
type edit struct {
	removed, added []string
	above, below   string
}

func edits(f File) []edit {
	before := Lines(f.Before)
	var all []edit
	for _, h := range f.Hunks() {
		removed, added := telling(h.Removed), telling(h.Added)
		e := edit{removed: minus(removed, added), added: minus(added, removed)}
		e.above, e.below = neighbours(before, h)
		if len(e.removed)+len(e.added) > 0 {
			all = append(all, e)
		}
	}
	return all
}

func undoes(now, earlier []edit) bool {
	for _, old := range earlier {
		for _, e := range now {
			if len(minus(old.removed, e.added))+len(minus(old.added, e.removed)) > 0 {
				continue
			}
			// A bare insertion or deletion is weak evidence, so it must be mirrored exactly, and in the same place.
			mirrored := len(e.added) == len(old.removed) && len(e.removed) == len(old.added) && (e.above == old.above || e.below == old.below)
			if mirrored || len(old.removed) > 0 && len(old.added) > 0 {
				return true
			}
		}
	}
	return false
}

// LostBetween reports whether one version of the file holds some of f's change that a later version lacks.
// Moving or re-indenting the changed lines loses nothing, and nor does an edit elsewhere.
// Where the later version was built on the change, lines that were rewritten count as refined, unless the old ones are back.
func (f File) LostBetween(had, now string, builtOn bool) bool {
	if had == now {
		return false
	}
	original, hadLines, nowLines := Lines(f.Before), Lines(had), Lines(now)
	toHad, toNow := File{Before: f.After, After: had}.Hunks(), File{Before: had, After: now}.Hunks()
	inHad, inNow := Count(Trimmed(hadLines)), Count(Trimmed(nowLines))
	for _, h := range f.Hunks() {
		for i, line := range Trimmed(h.Added) {
			at, there := Follow(toHad, h.NewAt+i+1)
			if !tells(line) || !there && inHad[line] == 0 {
				continue
			}
			if _, stays := Follow(toNow, at); !stays && inNow[line] < inHad[line] && (!builtOn || !rewrites(toNow, at)) {
				return true
			}
		}
		if restored(original, h, hadLines, nowLines) {
			return true
		}
	}
	return false
}

// rewrites reports whether a hunk replaces a line, and its neighbours, by at least as many others.
func rewrites(hunks []Hunk, line int) bool {
	i, _ := slices.BinarySearchFunc(hunks, line, func(h Hunk, line int) int { return cmp.Compare(h.At+len(h.Removed), line) })
	return i < len(hunks) && hunks[i].At < line && len(hunks[i].Added) >= len(hunks[i].Removed) && slices.ContainsFunc(hunks[i].Added, tells)
}

// restored reports whether the lines that a hunk removed have come back beside one of their old neighbours.
func restored(original []string, h Hunk, had, now []string) bool {
	if len(telling(h.Removed)) == 0 {
		return false
	}
	end := h.At + len(h.Removed)
	for _, old := range [][]string{original[max(h.At-1, 0):end], original[h.At:min(end+1, len(original))]} {
		if occurrences(now, old) > occurrences(had, old) {
			return true
		}
	}
	return occurrences(original, h.Removed) == 1 && occurrences(had, h.Removed) == 0 && occurrences(now, h.Removed) > 0
}

func occurrences(lines, run []string) int {
	// Doubled separators let neighbouring runs count apart.
	join := func(lines []string) string { return "\n" + strings.Join(lines, "\n\n") + "\n" }
	return strings.Count(join(lines), join(run))
}

// neighbours gives the nearest telling line on each side of a hunk.
func neighbours(before []string, h Hunk) (above, below string) {
	for i := h.At - 1; i >= 0 && !tells(above); i-- {
		above = before[i]
	}
	for i := h.At + len(h.Removed); i < len(before) && !tells(below); i++ {
		below = before[i]
	}
	return strings.TrimSpace(above), strings.TrimSpace(below)
}

// tells is false for blank lines and lone brackets, which occur everywhere.
func tells(line string) bool {
	return strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

func telling(lines []string) []string {
	return slices.DeleteFunc(Trimmed(lines), func(line string) bool { return !tells(line) })
}

// Trimmed gives the lines without the space around them.
func Trimmed(lines []string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = strings.TrimSpace(line)
	}
	return out
}

// minus gives the lines of a that b does not account for.
func minus(a, b []string) []string {
	left := Count(b)
	var rest []string
	for _, line := range a {
		if left[line]--; left[line] < 0 {
			rest = append(rest, line)
		}
	}
	return rest
}
