package gitstore

import (
	"slices"
	"strings"
)

// Lines splits a file, keeping the line ends. A deleted file has none.
func Lines(text string) []string {
	if text == Deleted {
		return nil
	}
	return slices.Collect(strings.Lines(text))
}

// Match gives, for each line of a, its index in b, or -1 if it is gone.
// It keeps a longest common subsequence (Hunt and Szymanski's method).
func Match(a, b []string) []int {
	type link struct {
		a, b int
		prev *link
	}
	places := map[string][]int{}
	for j, line := range b {
		places[line] = append(places[line], j)
	}
	var tails []*link
	match := make([]int, len(a))
	for i, line := range a {
		match[i] = -1
		for _, j := range slices.Backward(places[line]) {
			k, taken := slices.BinarySearchFunc(tails, j, func(l *link, j int) int { return l.b - j })
			if taken {
				continue
			}
			next := &link{a: i, b: j}
			if k > 0 {
				next.prev = tails[k-1]
			}
			if k == len(tails) {
				tails = append(tails, nil)
			}
			tails[k] = next
		}
	}
	if len(tails) > 0 {
		for l := tails[len(tails)-1]; l != nil; l = l.prev {
			match[l.a] = l.b
		}
	}
	return match
}

// mergeText merges three versions of a file. As in git, edits to neighbouring lines conflict.
func mergeText(base, ours, theirs string) (string, bool) {
	if text, ok := pick(base, ours, theirs); ok {
		return text, true
	}
	if ours == Deleted || theirs == Deleted {
		return "", false
	}
	b, o, t := Lines(base), Lines(ours), Lines(theirs)
	inOurs, inTheirs := append(Match(b, o), len(o)), append(Match(b, t), len(t))
	var merged strings.Builder
	var bi, oi, ti int
	for i := range inOurs {
		if inOurs[i] < 0 || inTheirs[i] < 0 {
			continue
		}
		text, ok := pick(strings.Join(b[bi:i], ""), strings.Join(o[oi:inOurs[i]], ""), strings.Join(t[ti:inTheirs[i]], ""))
		if !ok {
			return "", false
		}
		merged.WriteString(text)
		if i < len(b) {
			merged.WriteString(b[i])
		}
		bi, oi, ti = i+1, inOurs[i]+1, inTheirs[i]+1
	}
	return merged.String(), true
}

func pick(base, ours, theirs string) (string, bool) {
	if ours == base {
		return theirs, true
	}
	return ours, theirs == base || theirs == ours
}
