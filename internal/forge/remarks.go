package forge

import (
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

const longestPlace = 300

// PlaceRemarks splits a review's remarks for PostReview. Those that cannot open a thread join the body, before its last line.
func PlaceRemarks(body string, remarks []review.Remark, canPlace func(review.Remark) bool) (fullBody string, inline []review.Remark) {
	var b strings.Builder
	last := strings.LastIndexByte(body, '\n') + 1
	b.WriteString(body[:last])
	for _, remark := range remarks {
		if canPlace(remark) {
			inline = append(inline, remark)
			continue
		}
		if remark.Path != "" {
			b.WriteString("**" + text.Inert(text.Place(remark.Path, remark.Line), longestPlace) + "**\n\n")
		}
		b.WriteString(remark.Text + "\n\n")
	}
	return b.String() + body[last:], inline
}
