package clock

import (
	"context"
	"testing"
	"time"
)

func TestWaitsSideBySideOverlap(t *testing.T) {
	v := NewVirtual(time.Time{})
	waits := [][]time.Duration{{1, 1, 1}, {5}, {2, 4}, nil}
	Together(t.Context(), len(waits), func(ctx context.Context, i int) {
		for _, d := range waits[i] {
			_ = v.Sleep(ctx, d)
		}
	})
	_ = v.Sleep(t.Context(), 10)
	if got := v.Now().Sub(time.Time{}); got != 16 {
		t.Errorf("%d passed, want the longest lane's 6 and then 10", got)
	}
}
