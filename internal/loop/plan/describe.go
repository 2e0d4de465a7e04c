package plan

import (
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

func (p *planner) describe() *step {
	due := p.st.At(review.StageToDescribe)
	if len(due) == 0 {
		return nil
	}
	point := due[0]
	body := withoutNewMentions(point.Ruling.Text, p.pr.Body)
	switch {
	case sameText(review.Unmarked(body), review.Unmarked(p.pr.Body)):
		return record(review.Described{Point: point.ID})
	case point.Description != review.Digest(p.pr.Body):
		return record(review.Described{Point: point.ID, Stale: true})
	}
	return p.act(Describe{point.ID, review.Signed(body)}, "rewrite the description", "you chose the draft")
}

// withoutNewMentions disarms the lines that a model wrote, and leaves the author's alone.
func withoutNewMentions(draft, original string) string {
	own := map[string]bool{}
	for line := range strings.Lines(original) {
		own[strings.TrimSpace(line)] = true
	}
	var b strings.Builder
	for line := range strings.Lines(draft) {
		if !own[strings.TrimSpace(line)] {
			line = text.Unmention(line)
		}
		b.WriteString(line)
	}
	return b.String()
}

// sameText allows for the forge's handling of line ends.
func sameText(a, b string) bool {
	tidy := func(s string) string { return strings.TrimSpace(strings.ReplaceAll(s, "\r\n", "\n")) }
	return tidy(a) == tidy(b)
}
