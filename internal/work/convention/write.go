package convention

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// Fix gives the message of a fix. The title may be empty, and each item is one line. Both must be safe to publish.
func (s Style) Fix(title string, items []string) string {
	subjects := []string{"address review findings", "address review"}
	if title != "" {
		subjects = slices.Insert(subjects, 0, "address review: "+title)
	}
	var body []string
	for _, item := range items {
		body = append(body, wrap(item)...)
	}
	return s.write("fix", subjects, strings.Join(body, "\n"))
}

// Revert gives the message of a commit that takes a fix back, or a part of it.
func (s Style) Revert(fix review.SHA, partly bool) string {
	body := "This reverts commit " + string(fix) + "."
	if partly {
		body = "This reverts a part of commit\n" + string(fix) + "."
	}
	return s.write("revert", []string{"revert review fix " + fix.Short(), "revert a fix"}, body)
}

// Merge gives the message of a merge of the base. The names must be safe to publish.
func (s Style) Merge(base, head string) string {
	return s.write("chore", []string{"merge branch '" + base + "' into " + head, "merge " + base, "merge the base"}, "")
}

// write gives the first message that meets the rules or, if none does, the first of all.
// The trailer goes only where a rule leaves no room for it.
func (s Style) write(kind string, subjects []string, body string) (first string) {
	frames := s.frames
	if frames == nil {
		frames = []frame{{}}
	}
	for _, f := range frames {
		for _, mark := range []string{Trailer, ""} {
			for subject := range s.subjects(f, kind, subjects) {
				for message := range s.messages(subject, body, mark, f.trailer) {
					if review.Unmet(s.rules, message) == nil {
						return message
					}
					first = cmp.Or(first, message)
				}
			}
		}
	}
	return first
}

// subjects gives each wording in a frame, the most fitting first.
func (s Style) subjects(f frame, kind string, wordings []string) iter.Seq[string] {
	models := []frame{f}
	if f.kind != "" {
		models = []frame{f, f, f}
		models[0].kind, models[1].kind = s.kind(kind, f.kind), s.kind("fix", f.kind)
	}
	return func(yield func(string) bool) {
		for _, model := range slices.Compact(models) {
			for _, wording := range wordings {
				room := max(cmp.Or(s.longest, width)-len(model.prefix())-len(f.tail), len("address review"))
				usual, other := shorten(wording, room), capital(shorten(wording, room))
				if !f.lower {
					usual, other = other, usual
				}
				if !yield(model.prefix()+usual+f.tail) || !yield(model.prefix()+other+f.tail) {
					return
				}
			}
		}
	}
}

// Trailer marks each commit that Buddhi makes.
const Trailer = "Generated-by: Buddhi"

// messages gives the whole messages that a subject can head. A rule may forbid a body, want a sign-off, or mind the last newline.
func (s Style) messages(subject, body, mark, ticket string) iter.Seq[string] {
	// Git reads trailers only from one last paragraph, and a sign-off vouches for what stands above it.
	trailers := func(signOff bool) string {
		lines := []string{mark, ticket}
		if signOff {
			lines = append(lines, s.signOffs)
		}
		return joined(lines, "\n")
	}
	return func(yield func(string) bool) {
		for _, body := range []string{body, "", "This follows the review of the pull request."} {
			for _, signOff := range slices.Compact([]bool{s.signOff, true}) {
				if message := paragraphs(subject, body, trailers(signOff)); !yield(message+"\n") || !yield(message) {
					return
				}
			}
		}
		yield(s.withLiterals(subject, trailers(s.signOff)))
	}
}

// withLiterals adds the very words that rules ask for, where they are whole words and not the start of a ticket.
func (s Style) withLiterals(subject, trailers string) string {
	var middle, end string
	for _, rule := range s.rules {
		switch {
		case rule.Negate || strings.HasSuffix(rule.Text, "-") || strings.HasSuffix(rule.Text, "#"):
		case rule.Operator == review.StartsWith && !strings.HasPrefix(subject, rule.Text):
			subject = strings.TrimRight(rule.Text, " ") + " " + subject
		case rule.Operator == review.Contains:
			middle = paragraphs(middle, rule.Text)
		case rule.Operator == review.EndsWith:
			end = rule.Text
		}
	}
	return paragraphs(subject, middle, trailers, end)
}

func paragraphs(parts ...string) string { return joined(parts, "\n\n") }

func joined(parts []string, separator string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func capital(s string) string { return strings.ToUpper(s[:1]) + s[1:] }

// shorten cuts at a word, and leaves no full stop, which linters forbid.
func shorten(s string, limit int) string {
	if len(s) > limit {
		s = s[:max(strings.LastIndex(s[:limit+1], " "), strings.Index(s, " "))]
	}
	return strings.TrimRight(s, " .,:;!?…")
}

// wrap gives the lines of one item of a list.
func wrap(item string) []string {
	lines := []string{"-"}
	for word := range strings.FieldsSeq(item) {
		word = text.Tail(word, width-2)
		if last := len(lines) - 1; len(lines[last])+1+len(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, "  "+word)
		}
	}
	return lines
}
