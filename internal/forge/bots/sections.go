package bots

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// strip marks the folds and removes the text that the rules call bulk.
func (r *rules) strip(d *document) {
	bulkUntil := 0
	for i := range d.lines {
		l := &d.lines[i]
		if i >= bulkUntil && l.rank == foldTitle && r.stripFolds.match(newSubject(l.words())) {
			bulkUntil = d.foldEnd(i)
		}
		l.bulk = i < bulkUntil
		if l.bulk || l.code || l.text == "" {
			continue
		}
		seen := l.source
		if l.text != seen.s {
			seen = newSubject(strings.TrimSpace(l.text))
		}
		if rest := r.stripped.remove(seen); rest != seen {
			l.text = strings.TrimSpace(rest.s)
			// Emphasis that began with a badge goes with it.
			if strings.HasPrefix(l.text, "**") && !strings.HasPrefix(seen.s, l.text[:min(len(l.text), 3)]) {
				l.text = strings.TrimSpace(strings.Replace(l.text, "**", "", 2))
			}
		}
	}
}

// folded is what the sections of a body hold.
type folded struct {
	findings []listed
	// unread holds the sections that announce more than the rules could take from them.
	unread []string
}

var countedTitle = text.Pattern(`\(0*[1-9]\d*\)\W*$`)

// unfold takes the findings out of a body's sections, and marks their lines as claimed.
func (r *rules) unfold(d *document) folded {
	var out folded
	for i := 0; i < len(d.lines); i++ {
		l := d.lines[i]
		if l.rank == 0 {
			continue
		}
		title := newSubject(l.words())
		rule, announced := r.sectionTitled(title)
		counted := strings.Contains(title.s, "(") && countedTitle().MatchString(title.s) || l.rank == foldTitle && number(title.s) > 0
		if rule == nil && (l.bulk || !counted) {
			continue
		}
		end := d.sectionEnd(i)
		var found []listed
		if rule != nil {
			found = r.items(d, rule, i, end)
		}
		if len(found) >= announced {
			out.findings = append(out.findings, found...)
		} else {
			out.unread = append(out.unread, render(d.lines[i:end], substance))
		}
		claim(d.lines[i:end])
		i = end - 1
	}
	for i := range r.sections {
		if rule := &r.sections[i]; len(rule.title) == 0 {
			out.findings = append(out.findings, r.items(d, rule, 0, len(d.lines))...)
		}
	}
	if torn := r.tornSection(d); torn != "" {
		out.unread = append(out.unread, torn)
	}
	return out
}

// sectionTitled gives the rule for a title, and how many findings the title promises.
func (r *rules) sectionTitled(title subject) (rule *sectionRule, announced int) {
	for i := range r.sections {
		var got captures
		if r.sections[i].title.capture(title, &got) {
			return &r.sections[i], number(cmp.Or(got.count, "1"))
		}
	}
	return nil, 1
}

// tornSection gives the rest of a body in which a broken code fence has swallowed a section's title.
func (r *rules) tornSection(d *document) string {
	for i, l := range d.lines {
		if !l.code {
			continue
		}
		if _, title, ok := strings.Cut(l.text, "<summary>"); ok {
			for _, inner := range parse(title).lines {
				if rule, _ := r.sectionTitled(newSubject(inner.words())); rule != nil {
					return render(d.lines[i:], anyLine)
				}
			}
		}
	}
	return ""
}

// strays gives what a review holds beside its verdict and may be a finding that no rule took: a fold
// that is neither a section nor bulk, and whatever starts like a section's item but stands under no known title.
func (r *rules) strays(d *document) string {
	first := slices.IndexFunc(d.lines, func(l line) bool {
		return ownWords(l) && l.source.s != "" && slices.ContainsFunc(r.sections, func(s sectionRule) bool { return s.item.match(l.source) })
	})
	if first >= 0 {
		return render(d.lines[first:], ownWords)
	}
	folded := func(l line) bool { return ownWords(l) && l.fold != noFold }
	if slices.ContainsFunc(d.lines, func(l line) bool { return folded(l) && l.rank != foldTitle && !l.blank() }) {
		return render(d.lines, folded)
	}
	return ""
}

// items splits lines into findings. Each runs to the next, or to the end of the fold that it starts in.
func (r *rules) items(d *document, rule *sectionRule, from, to int) []listed {
	if len(rule.item) == 0 {
		return []listed{r.remark(d.lines[from:to], rule, captures{})}
	}
	var (
		found       []listed
		file, where captures
		start       = -1
	)
	finish := func(end int) {
		if start >= 0 {
			lines := d.lines[start:min(end, d.foldEnd(start))]
			if where.line != "" || where.path != "" {
				lines[0].text = strings.Replace(lines[0].text, where.whole, "", 1)
			}
			where.path = cmp.Or(where.path, file.path)
			found = append(found, r.remark(lines, rule, where))
			claim(lines)
		}
		start = -1
	}
	for i := from; i < to; i++ {
		l := d.lines[i]
		if l.source.s == "" || l.claimed {
			continue
		}
		var got captures
		// A fold within a finding may have a title that looks like a file's.
		inside := start >= 0 && i < d.foldEnd(start) && d.lines[start].fold != d.lines[from].fold
		if !inside && i > from && rule.file.capture(l.source, &got) {
			finish(i)
			file = got
		} else if rule.item.capture(l.source, &got) {
			finish(i)
			start, where = i, got
		}
	}
	finish(to)
	return found
}

// listed is a finding in a body. Last ends its range of lines, if it has one.
type listed struct {
	review.Remark
	last int
}

const longestPath = 1024

func (r *rules) remark(lines []line, rule *sectionRule, where captures) listed {
	for i := 0; where.path == "" && i < len(lines); i++ {
		rule.location.capture(lines[i].source, &where)
	}
	return listed{last: number(where.last), Remark: review.Remark{
		// Copilot lets long paths wrap by putting zero-width spaces in them.
		Path:     text.Line(strings.ReplaceAll(where.path, "\u200b", ""), longestPath),
		Line:     number(where.line),
		Severity: cmp.Or(r.severityOf(lines), rule.severity),
		Text:     findingText(lines),
	}}
}

// findingText keeps the bulk of a finding that has nothing else.
func findingText(lines []line) string {
	if words := render(lines, substance); words != "" {
		return words
	}
	return render(lines, anyLine)
}

// severityOf looks for a mark in a finding's first lines only: further down it would be a quotation.
func (r *rules) severityOf(lines []line) review.Severity {
	left := 3
	for _, l := range lines {
		if l.source.s == "" {
			continue
		}
		for _, level := range severities {
			if r.severity[level].match(l.source) {
				return level
			}
		}
		if left--; left == 0 {
			break
		}
	}
	return ""
}

func claim(lines []line) {
	for i := range lines {
		lines[i].claimed = true
	}
}

// number reads the first word as a count. One that is too large to hold stays very large.
func number(s string) int {
	word, _, _ := strings.Cut(s, " ")
	n, _ := strconv.ParseInt(word, 10, 32)
	return int(max(n, 0))
}
