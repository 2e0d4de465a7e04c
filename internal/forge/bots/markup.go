package bots

import "strings"

// tokenizer splits a line into text, layout tags and HTML comments. Code spans are text, and so is
// any other tag, since findings speak of List<T> and <script>.
type tokenizer struct {
	rest string
	// A search that has failed is not made again, which keeps the cost linear.
	noTagEnd, noCommentEnd bool
	noSpanEnd              [4]bool
}

const commentTag = "!--"

// next gives the next token and, unless it is text, its tag's name, with the slash of a closing one.
func (t *tokenizer) next() (token, tag string) {
	var size int
	switch t.rest[0] {
	case '`':
		size = t.span()
	case '<':
		size, tag = t.tag()
	case '\\':
		size = min(2, len(t.rest))
	default:
		if size = strings.IndexAny(t.rest, "`<\\"); size < 0 {
			size = len(t.rest)
		}
	}
	token, t.rest = t.rest[:size], t.rest[size:]
	return token, tag
}

func (t *tokenizer) span() int {
	ticks := len(t.rest) - len(strings.TrimLeft(t.rest, "`"))
	if ticks >= len(t.noSpanEnd) || t.noSpanEnd[ticks] {
		return ticks
	}
	inside := strings.Index(t.rest[ticks:], t.rest[:ticks])
	if t.noSpanEnd[ticks] = inside < 0; inside < 0 {
		return ticks
	}
	return inside + 2*ticks
}

func (t *tokenizer) tag() (size int, name string) {
	if strings.HasPrefix(t.rest[1:], commentTag) && !t.noCommentEnd {
		if end := strings.Index(t.rest, "-->"); end >= 0 {
			return end + len("-->"), commentTag
		}
		t.noCommentEnd = true
	}
	const longestName = len("</relative-time>")
	head := t.rest[1:min(len(t.rest), longestName)]
	nameEnd := strings.IndexAny(head, " >")
	if nameEnd < 0 || t.noTagEnd {
		return 1, ""
	}
	name = strings.TrimSuffix(head[:nameEnd], "/")
	if !isLayout(strings.TrimPrefix(name, "/")) {
		return 1, ""
	}
	end := strings.IndexByte(t.rest, '>')
	if t.noTagEnd = end < 0; end < 0 {
		return 1, ""
	}
	return end + 1, name
}

func isLayout(name string) bool {
	switch name {
	case "details", "summary", "blockquote", "dl", "dd", "div", "p", "br", "hr", "h1", "h2", "h3", "h4",
		"a", "picture", "source", "img", "sub", "sup", "b", "i", "strong", "em", "code", "relative-time":
		return true
	}
	return false
}
