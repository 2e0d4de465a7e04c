package followup

import (
	"fmt"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	titleLimit  = 150 // leaves room for what disarms it, under the forges' 255
	reasonLimit = 2000
)

func marker(q review.Question) string { return "follow-up:" + q.FollowUp.Key }

// Words gives the issue for a question's follow-up. All that a reviewer, a model or the code wrote stays text.
func Words(q review.Question) (title, body string) {
	inert := func(s string, limit int) string { return text.Unreference(text.Inert(s, limit)) }
	block := func(s string) string { return text.Unreference(text.Fenced("text", strings.TrimRight(s, "\n"))) }
	parts := []string{inert(q.FollowUp.Reason, reasonLimit)}
	switch place := inert(text.Place(q.Path, q.Line), reasonLimit); {
	case place == "":
	case q.Ref.Local() || q.Code == "": // local work is not published, and the code around the defect may be part of it
		parts = append(parts, "It is in "+place+".")
	default:
		parts = append(parts, fmt.Sprintf("In %s, as of %s:", place, q.Commit), block(q.Code))
	}
	where := fmt.Sprintf("the review of #%d", q.Ref.Number)
	if q.Ref.Local() {
		where = "a review of local work"
	} else if q.URL != "" && !strings.ContainsAny(q.URL, "<> \t\r\n") {
		where += " (<" + q.URL + ">)"
	}
	parts = append(parts, "It came up in "+where+", and was left as outside that change.", block(q.FollowUp.Said))
	title = text.Cut(text.Unreference(text.Unmention(text.Line(text.Clean(q.FollowUp.Title), titleLimit))), 250)
	return title, review.Marked(strings.TrimSpace(strings.Join(parts, "\n\n")), marker(q))
}
