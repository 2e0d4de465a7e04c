package review

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
)

// FollowUp is a real defect that a pull request neither made nor made worse, in the words that an issue would have.
type FollowUp struct {
	// Key is the same each time that the defect is raised in one repository.
	Key    string `json:"key"`
	Title  string `json:"title"`
	Reason string `json:"reason,omitempty"`
	// Said is what its authors wrote.
	Said string `json:"said,omitempty"`
}

// The options for a defect outside the pull request.
var (
	LeaveAsFollowUp = Option{Label: "Leave it as a follow-up", Effect: EffectSkip, FollowUp: true}
	FixHere         = Option{Label: "Fix it in this change", Effect: EffectFix, Text: "Do what the finding asks, although the defect is older than this change."}
)

// Defect reports whether the label says that the code should change.
func (l Label) Defect() bool { return l == Substantive || l == Cosmetic }

// OutOfScope reports whether the verdict is a defect outside the pull request, by the model's word and by the diff.
func (v Verdict) OutOfScope() bool { return v.Outside && v.Untouched && v.Label.Defect() }

// FollowUp reports whether the point has ended as a follow-up.
func (p *Point) FollowUp() bool {
	if p.Stage != StageSkipped || !p.OutOfScope() || p.FixedByHand || p.moot {
		return false
	}
	if p.Ruling != nil {
		return p.Ruling.FollowUp
	}
	return p.Decision().Disposition != dispositionResolved
}

// LeftEarlier reports whether the point has taken over an earlier answer to leave it as a follow-up.
func (p *Point) LeftEarlier() bool { return p.Inherited && p.Ruling != nil && p.Ruling.FollowUp }

// FollowUpKey names the follow-up that a point is, or would fix. It is empty for any other point.
func (p *Point) FollowUpKey() string {
	switch {
	case p.OutOfScope():
		return cmp.Or(p.SameFollowUp, Digest(append(plainWords(p.Title), p.Path, strconv.Itoa(p.Line))...))
	case p.Label.Defect():
		return p.SameFollowUp
	}
	return ""
}

// Reach is what a forge or a bot says of a comment's place, beyond its one line.
type Reach struct {
	// OtherEnd is set for a comment on several lines. It may lie before the line, or after it.
	OtherEnd int `json:"other_end,omitempty"`
	// Removed is true for a comment on the old side of the diff, whose line is the base's.
	Removed bool `json:"removed,omitempty"`
}

// Span is a run of lines, with both ends.
type Span struct{ First, Last int }

// Changes gives each file that a pull request changes, with the lines of the head that it wrote or that lie beside a removal.
// A file with no spans counts as changed all over. So does every file, if Changes is nil.
type Changes map[string][]Span

// Spare reports whether the pull request is known to leave some lines alone. Line 0 stands for the whole file.
func (c Changes) Spare(file string, lines Span) bool {
	spans, changed := c[file]
	if c == nil || file == "" || !changed {
		return c != nil && file != ""
	}
	return lines.First > 0 && len(spans) > 0 && !slices.ContainsFunc(spans, func(s Span) bool { return s.First <= lines.Last && lines.First <= s.Last })
}

// Untouched reports whether the diff bears out that every finding of a verdict is about code that the pull request leaves alone.
// A place that only the model gives counts if an author's own text names it.
func (r ClassifyRequest) Untouched(v Verdict) bool {
	placed, named := false, false
	for _, f := range r.Findings {
		switch {
		case !slices.Contains(v.Findings, f.ID):
		case f.Origin == FromCI, f.Path != "" && !r.Survey.Excerpts[f.ID].Untouched:
			return false
		case f.Path != "":
			placed = true
		default:
			named = named || r.Survey.Changes.spareNamed(v.Path, v.Line, f.Text)
		}
	}
	return placed || named
}

// spareNamed is Spare for a place that some words must name well enough to tell it from the pull request's own lines.
func (c Changes) spareNamed(file string, line int, words string) bool {
	if _, changed := c[file]; changed && !slices.Contains(plainWords(words), strconv.Itoa(line)) {
		return false
	}
	name := path.Base(file)
	for other := range c {
		switch {
		case other == file:
		case strings.HasSuffix(other, file):
			return false
		case strings.HasSuffix(other, path.Base(file)):
			name = file
		}
	}
	return c.Spare(file, Span{line, line}) && strings.Contains(words, name)
}
