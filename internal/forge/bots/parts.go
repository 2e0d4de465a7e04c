package bots

import (
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

var regionMark = text.Pattern(`^<!-- (\w[\w ]*)[_: ](start|end) -->$`)

// mark reads a line such as <!-- walkthrough_start -->. The name is empty for any other.
func (l line) mark() (name string, start bool) {
	if l.text != "" {
		return "", false
	}
	if got := regionMark().FindStringSubmatch(l.source.s); got != nil {
		return got[1], got[2] == "start"
	}
	return "", false
}

// stripRegions marks the regions that the rules call bulk, but for any other region within one.
// A region that never ends is not bulk, since it would hide all below it.
func (r *rules) stripRegions(d *document) {
	if len(r.stripRegion) == 0 {
		return
	}
	open, ends := map[string]int{}, map[int]int{}
	for i, l := range d.lines {
		if name, start := l.mark(); start {
			open[name] = i
		} else if from, ok := open[name]; ok {
			ends[from] = i
			delete(open, name)
		}
	}
	bulkUntil, keptUntil := 0, 0
	for i := range d.lines {
		l := &d.lines[i]
		if end, starts := ends[i]; starts {
			if name, _ := l.mark(); r.stripRegion.match(newSubject(name)) {
				bulkUntil = max(bulkUntil, end)
			} else if i < bulkUntil {
				keptUntil = max(keptUntil, end)
			}
		}
		l.bulk = i >= keptUntil && (l.bulk || i < bulkUntil)
	}
}

// startsPart reports whether a line is a heading, a fold's title, or bold text that stands for a heading.
func (l line) startsPart() bool {
	bold := strings.TrimSuffix(l.text, ":")
	return l.rank != 0 || !l.code && strings.HasPrefix(bold, "**") && strings.HasSuffix(bold, "**") && strings.Count(bold, "**") == 2
}

// unknown gives what is left of a body's own words, from one line on, without its verdict and all that the rules know.
func (p page) unknown(from int, v verdict) string {
	var (
		left []line
		// The current part is known, or has an unknown title and so is read whole, or is neither.
		known, strange bool
		partFold       = noFold
	)
	for i, l := range p.lines {
		if name, start := l.mark(); name != "" && (!start || l.fold == noFold) || l.fold != partFold || l.startsPart() {
			known, strange, partFold = false, false, l.fold
		}
		if !ownWords(l) || l.blank() {
			left = append(left, line{})
			continue
		}
		words := newSubject(l.words())
		if !l.code && p.rules.knownParts.match(words) {
			known, strange = true, false
		}
		v.opened--
		switch {
		case i < from, v.opened >= 0, v.rule != nil && v.rule.states(l, i == p.lastAt):
		case known && !p.rules.knownUnless.match(words):
		case !strange && !l.code && (words.s == "" || p.rules.knownLines.match(words)):
		default:
			left, strange = append(left, l), strange || l.startsPart()
		}
	}
	if !slices.ContainsFunc(left, func(l line) bool { return !l.blank() && l.rank != foldTitle }) {
		return ""
	}
	return render(left, anyLine)
}

// states reports whether a line is one of those by which a rule knows its verdict.
func (rule *signalRule) states(l line, last bool) bool {
	return last && len(rule.last) > 0 || rule.has.match(l.source) || rule.each.match(l.source)
}

// retelling is the most lines that only retell findings which are in view: a title, a verdict and a sentence.
const retelling = 3

// whole reports whether a rule accounts for all of a message that has so many lines.
func (rule *signalRule) whole(lines int) bool {
	return rule.Whole || rule.Prose && lines <= retelling || rule.MaxLines > 0 || len(rule.opens)+len(rule.last)+len(rule.has) == 0
}

// aside gives the parts of a message that stand beside its verdict, and may name a defect.
func (p page) aside(v, lingering verdict) string {
	switch {
	case v.kind.Refusal() || v.kind == review.KindWorking:
		// A notice has its own wording, but may stand on top of an earlier review.
		below := slices.IndexFunc(p.lines, func(l line) bool {
			_, start := l.mark()
			return start || lingering.rule != nil && lingering.rule.has.match(l.source)
		})
		if below < 0 {
			return ""
		}
		return p.unknown(below, lingering)
	case v.kind == "", v.rule != nil && v.rule.whole(p.count):
		return ""
	}
	return p.unknown(0, v)
}

// linesOpened counts the lines of its own words that the first size bytes of a page's opening reach.
func (p page) linesOpened(size int) (count int) {
	for _, l := range p.lines {
		if size > 0 && ownWords(l) && !l.blank() {
			count++
			if words := text.Line(l.words(), openingSize); words != "" {
				size -= len(words) + 1
			}
		}
	}
	return count
}
