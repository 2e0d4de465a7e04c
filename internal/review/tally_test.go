package review_test

import (
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

func TestMedianDelay(t *testing.T) {
	for want, delays := range map[float64]map[int]int{0: nil, 7: {7: 1}, 15: {10: 1, 20: 1}, 10: {10: 3, 900: 2}, 20.5: {1: 1, 20: 2, 21: 3}} {
		if got := (review.ReviewerTally{Delays: delays}).MedianDelay(); got != want {
			t.Errorf("%v: got %v, want %v", delays, got, want)
		}
	}
}
