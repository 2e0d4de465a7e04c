package cache

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
)

func TestOneCancelledCallerFailsNoOtherLoad(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reads, answer := 0, make(chan struct{})
		c := New[string](clock.System{}, time.Minute)
		load := func(ctx context.Context) (string, error) {
			return c.Load(ctx, "key", func() (string, error) {
				reads++
				select {
				case <-ctx.Done():
					return "", ctx.Err()
				case <-answer:
					return "value", nil
				}
			})
		}
		stopped, stop := context.WithCancel(t.Context())
		go func() { _, _ = load(stopped) }()
		synctest.Wait()
		for range 3 {
			go func() {
				if got, err := load(t.Context()); err != nil || got != "value" {
					t.Errorf("got %q, and %v", got, err)
				}
			}()
		}
		synctest.Wait()
		stop()
		synctest.Wait()
		close(answer)
		synctest.Wait()
		if reads != 2 {
			t.Errorf("%d reads, want the cancelled one and one for all the others", reads)
		}
	})
}
