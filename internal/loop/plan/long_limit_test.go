package plan

import (
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

func TestAMonthlyLimitIsTriedAgainLongBeforeItsReset(t *testing.T) {
	at := time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)
	for lasts, want := range map[time.Duration]time.Duration{5 * time.Hour: 5 * time.Hour, 27 * 24 * time.Hour: time.Hour} {
		if got := retryAt(review.Try{At: at, Count: 1, Failure: &review.Failed{Until: at.Add(lasts)}}).Sub(at); got != want {
			t.Errorf("a limit of %s is tried again after %s, want %s", lasts, got, want)
		}
	}
}
