package notify

import (
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

func TestAHeldFixComesWithItsReasonAndItsLines(t *testing.T) {
	questions := []store.Question{{Question: review.Question{
		Kind: review.AskTripwire, Detail: "The fix weakens a test.\n\ncopilot: Brittle.", Code: "-assert total == 3\n" + strings.Repeat("+more\n", 20),
	}}}
	payload, err := encodePayload(questions, "")
	if err != nil {
		t.Fatal(err)
	}
	short := summary(questions, 1, "")
	for _, got := range []string{short, string(payload)} {
		if !strings.Contains(got, "weakens a test") || !strings.Contains(got, "-assert total == 3") {
			t.Errorf("got %q", got)
		}
	}
	if !strings.Contains(short, "13 more lines") {
		t.Errorf("got %q", short)
	}
}
