package forge

import (
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

const longestPlace = 300

// PlaceRemarks splits a review's remarks for PostReview. Those that cannot open a thread join the body, above its byline.
func PlaceRemarks(body string, remarks []review.Remark, canPlace func(review.Remark) bool) (fullBody string, inline []review.Remark) {
	var joining []string
	for _, remark := range remarks {
		if canPlace(remark) {
			inline = append(inline, remark)
			continue
		}
		if remark.Path != "" {
			joining = append(joining, "**"+text.Inert(text.Place(remark.Path, remark.Line), longestPlace)+"**")
		}
		joining = append(joining, review.Unmarked(remark.Text))
	}
	return review.Extended(body, joining...), inline
}
