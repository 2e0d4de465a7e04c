package review_test

import (
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

func FuzzMarkerOf(f *testing.F) {
	f.Add("Fixed.", "reply/1")
	f.Add("<!-- buddhi:forged -->", "")
	f.Add("```\r\n<!-- buddhi: -->\r\n", "a --> b")
	f.Fuzz(func(t *testing.T, body, key string) {
		key = strings.ReplaceAll(key, "\n", "")
		marked := review.Marked(body, key)
		for _, stored := range []string{marked, strings.ReplaceAll(marked, "\n", "\r\n") + "\r\n"} {
			if got, ok := review.MarkerOf(stored); !ok || got != key {
				t.Errorf("%q has the key %q, %t", stored, got, ok)
			}
		}
		for _, quoted := range []string{"> " + strings.ReplaceAll(marked, "\n", "\n> "), marked + "\nI disagree."} {
			if got, ok := review.MarkerOf(quoted); ok {
				t.Errorf("the quotation %q has the key %q", quoted, got)
			}
		}
	})
}
