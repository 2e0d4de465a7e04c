package serve

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/review"
)

func TestOneCancelledCallerFailsNoOtherReadOfTheSettings(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reads, answer := 0, make(chan struct{})
		p := newPolicies(clock.System{}, func(ctx context.Context, _ review.Repo, base string) (app.Review, error) {
			reads++
			select {
			case <-ctx.Done():
				return app.Review{}, ctx.Err()
			case <-answer:
				return app.Review{Base: base}, nil
			}
		})
		stopped, stop := context.WithCancel(t.Context())
		go func() { _, _ = p.get(stopped, review.Repo{}, "main") }()
		synctest.Wait()
		for range 3 {
			go func() {
				if got, err := p.get(t.Context(), review.Repo{}, "main"); err != nil || got.Base != "main" {
					t.Errorf("got the settings of %q, and %v", got.Base, err)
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
