package review_test

import (
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

func TestACommentIsReadWithOrWithoutAByline(t *testing.T) {
	now := review.Marked("Fixed.", "key")
	for name, c := range map[string]struct {
		body    string
		bylines int
	}{
		"as it is posted":      {now, 1},
		"edited in a browser":  {strings.ReplaceAll(now, "\n", "\r\n") + "\r\n", 1},
		"marked twice":         {review.Marked(review.Marked("Fixed.", "old"), "key"), 1},
		"signed, then marked":  {review.Marked(review.Signed("Fixed."), "key"), 1},
		"by the first release": {"Fixed.\n\n<!-- buddhi:key -->", 0},
	} {
		key, marked := review.MarkerOf(c.body)
		if !marked || key != "key" || review.Unmarked(c.body) != "Fixed." || strings.Count(c.body, review.Byline) != c.bylines {
			t.Errorf("%s: %q has the key %q and the words %q", name, c.body, key, review.Unmarked(c.body))
		}
	}
	if got, want := review.Extended(now, "More."), review.Marked("Fixed.\n\nMore.", "key"); got != want {
		t.Errorf("extended to %q", got)
	}
}
