package bots

import (
	"strings"
	"unicode"
)

// document is a body as lines, with its code blocks, headings and folds (<details>) marked.
// A Markdown library would not do: bots break their own nesting, and findings must keep their source text.
type document struct {
	lines []line
	folds []fold
}

type line struct {
	source subject // as written, trimmed; empty in a code block
	text   string  // what a reader sees, without tags and comments
	code   bool
	fold   int // the innermost fold, or noFold
	// rank is a heading's level, foldTitle for a fold's summary, or 0.
	rank int
	// bulk and claimed lines are left out of the body's own words.
	bulk, claimed bool
}

type fold struct{ parent, end int }

const (
	noFold    = -1
	foldTitle = -1
)

type scanner struct {
	document
	open  int    // the innermost open fold
	fence string // the marks that opened the current code block
	// quoted is true within a block quote that is only a frame: an alert, or a fold.
	quoted    bool
	inComment bool
	// closable is true while a "-->" is still to come.
	closable bool
}

func parse(body string) *document {
	s := scanner{open: noFold}
	s.lines = make([]line, 0, strings.Count(body, "\n")+1)
	lastClose, offset := strings.LastIndex(body, "-->"), 0
	for raw := range strings.Lines(body) {
		offset += len(raw)
		s.closable = lastClose >= offset
		s.scan(strings.TrimSuffix(raw, "\n"))
	}
	for s.open != noFold {
		s.closeFold()
	}
	return &s.document
}

func (s *scanner) scan(raw string) {
	raw, label := s.unframe(raw)
	trimmed := strings.TrimSpace(raw)
	if s.inComment {
		_, after, closed := strings.Cut(raw, "-->")
		if !closed {
			return
		}
		s.inComment, raw, trimmed = false, after, ""
	}
	// A patch to a Markdown file can leave a fence open. The end of the frame around it still ends it.
	if trimmed == "</blockquote></details>" {
		s.fence = ""
	}
	marks := fenceMarks(trimmed)
	switch {
	case label:
	case s.fence != "" || marks != "":
		if s.fence == "" {
			s.fence = marks
		} else if marks == trimmed && strings.HasPrefix(marks, s.fence) {
			s.fence = ""
		}
		s.lines = append(s.lines, line{text: raw, code: true, fold: s.open})
	default:
		s.scanMarkup(raw)
	}
}

// unframe takes the quote mark off a line of a frame, and says whether the line is an alert's label.
func (s *scanner) unframe(raw string) (inner string, label bool) {
	inner, quote := strings.CutPrefix(raw, ">")
	if !quote {
		if s.quoted {
			s.quoted, s.fence = false, ""
		}
		return raw, false
	}
	inner = strings.TrimPrefix(inner, " ")
	if s.fence == "" {
		label = strings.HasPrefix(inner, "[!") && strings.IndexByte(inner, ']') == len(strings.TrimRight(inner, " "))-1
		s.quoted = s.quoted || label || strings.HasPrefix(inner, "<details")
	}
	if s.quoted {
		return inner, label
	}
	return raw, false
}

func fenceMarks(trimmed string) string {
	if !strings.HasPrefix(trimmed, "```") && !strings.HasPrefix(trimmed, "~~~") {
		return ""
	}
	info := strings.TrimLeft(trimmed, trimmed[:1])
	if strings.Contains(info, "`") {
		return ""
	}
	return trimmed[:len(trimmed)-len(info)]
}

// scanMarkup adds a line of prose. A fold's tags split it, so that every line lies in one fold.
func (s *scanner) scanMarkup(raw string) {
	if !strings.Contains(raw, "<") {
		s.add(raw, raw, 0)
		return
	}
	var seen strings.Builder
	start, rank := 0, 0
	flush := func(end, next int) {
		if strings.TrimSpace(raw[start:end]) != "" {
			s.add(raw[start:end], seen.String(), rank)
		}
		seen.Reset()
		start, rank = next, 0
	}
	tokens, indent := tokenizer{rest: raw}, len(raw)-len(strings.TrimLeft(raw, " \t"))
	for at := 0; at < len(raw); {
		if at == indent && s.closable && strings.HasPrefix(tokens.rest, "<!--") && !strings.Contains(tokens.rest, "-->") {
			s.inComment = true
			break
		}
		token, tag := tokens.next()
		end := at + len(token)
		switch tag {
		case "":
			seen.WriteString(token)
		case "details":
			flush(at, end)
			s.folds = append(s.folds, fold{parent: s.open})
			s.open = len(s.folds) - 1
		case "/details":
			flush(at, end)
			s.closeFold()
		case "summary":
			if s.open != noFold {
				rank = foldTitle
			}
		case "/summary":
			flush(end, end)
		case "br":
			seen.WriteByte(' ')
		case "h1", "h2", "h3", "h4":
			if rank == 0 {
				rank = int(tag[1] - '0')
			}
		}
		at = end
	}
	flush(len(raw), len(raw))
}

func (s *scanner) add(source, text string, rank int) {
	source = strings.TrimSpace(source)
	if title := strings.TrimLeft(source, "#"); rank == 0 && strings.HasPrefix(title, " ") {
		rank = len(source) - len(title)
	}
	text = strings.TrimRightFunc(text, unicode.IsSpace)
	s.lines = append(s.lines, line{source: newSubject(source), text: text, fold: s.open, rank: rank})
}

func (s *scanner) closeFold() {
	if s.open != noFold {
		s.folds[s.open].end = len(s.lines)
		s.open = s.folds[s.open].parent
	}
}

// foldEnd gives the end of the innermost fold around a line.
func (d *document) foldEnd(i int) int {
	if in := d.lines[i].fold; in != noFold {
		return d.folds[in].end
	}
	return len(d.lines)
}

// sectionEnd gives the end of what a title stands over.
func (d *document) sectionEnd(i int) int {
	title, end := d.lines[i], d.foldEnd(i)
	for next := i + 1; title.rank != foldTitle && next < end; next++ {
		if l := d.lines[next]; l.fold == title.fold && l.rank > 0 && l.rank <= title.rank {
			return next
		}
	}
	return end
}

// words gives a line without emphasis, and without the marks and emoji before its first word.
func (l line) words() string {
	words := strings.TrimLeftFunc(l.text, func(r rune) bool {
		// The information sign is an emoji that Unicode files under letters.
		return r == 'ℹ' || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	return strings.ReplaceAll(strings.ReplaceAll(words, "*", ""), "’", "'")
}

func (l line) blank() bool {
	return !l.code && (strings.Trim(l.text, " \t-_*>") == "" || strings.TrimSpace(l.text) == "&nbsp;")
}

// render joins the lines that keep accepts, without rules and blank lines at the ends or in a row.
func render(lines []line, keep func(line) bool) string {
	var out strings.Builder
	size, gap := 0, false
	for i := range lines {
		size += len(lines[i].text) + 1
	}
	out.Grow(size)
	for _, l := range lines {
		if !keep(l) || l.blank() {
			gap = true
			continue
		}
		if out.Len() > 0 {
			out.WriteByte('\n')
			if gap {
				out.WriteByte('\n')
			}
		}
		gap = false
		out.WriteString(l.text)
	}
	return strings.TrimSpace(out.String())
}

func anyLine(line) bool     { return true }
func substance(l line) bool { return !l.bulk }
func ownWords(l line) bool  { return !l.bulk && !l.claimed }
