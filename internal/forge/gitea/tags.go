package gitea

import (
	"strings"

	"github.com/buddhi/buddhi/internal/review"
)

// A tag is a hidden line that says what one of Buddhi's comments is, which Gitea has no field for.
// It goes last, or just before the marker, and a snapshot takes it out again.
type tag struct {
	kind tagKind
	of   string
}

type tagKind string

const (
	tagReply  tagKind = "reply"  // of: the thread
	tagRemark tagKind = "remark" // of: the commit
	tagReview tagKind = "review" // of: the commit; on a top-level comment that stands for a review
)

const tagOpen, tagClose = "\n\n<!-- buddhi-", " -->"

// splitMarker parts a body from the marker that ends it, if one does.
func splitMarker(body string) (words, marker string) {
	body = strings.TrimRight(body, " \r\n")
	if _, marked := review.MarkerOf(body); !marked {
		return body, ""
	}
	last := strings.LastIndexByte(body, '\n') + 1
	return strings.TrimRight(body[:last], "\r\n"), "\n\n" + body[last:]
}

// tagged adds a tag to a body, after a line for people, which may be empty.
func tagged(body, line string, t tag) string {
	if line != "" {
		body = review.Extended(body, line)
	}
	words, marker := splitMarker(body)
	return words + tagOpen + string(t.kind) + ":" + t.of + tagClose + marker
}

// untagged gives a body's tag, and the body without it. A tag anywhere else, as in a quotation, is mere text.
func untagged(body string) (string, tag) {
	words, marker := splitMarker(strings.ReplaceAll(body, "\r\n", "\n"))
	start := strings.LastIndex(words, tagOpen)
	if start < 0 {
		return body, tag{}
	}
	inner, closed := strings.CutSuffix(words[start+len(tagOpen):], tagClose)
	kind, of, _ := strings.Cut(inner, ":")
	if !closed || of == "" || strings.ContainsAny(inner, " \n") {
		return body, tag{}
	}
	return words[:start] + marker, tag{tagKind(kind), of}
}
