package demoworld

import (
	"context"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
)

// Brisk is a virtual clock that can be watched: a minute on it takes a second.
type Brisk struct {
	*clock.Virtual
	// Hold, if set, stops the clock for as long as it reports true.
	Hold func(context.Context) bool
}

// NewBrisk starts one at the present time.
func NewBrisk() *Brisk { return &Brisk{Virtual: clock.NewVirtual(time.Now())} }

// Sleep implements clock.Clock.
func (b *Brisk) Sleep(ctx context.Context, d time.Duration) error {
	const speed, glance = 60, 50 * time.Millisecond
	err := clock.System{}.Sleep(ctx, d/speed)
	for err == nil && b.Hold != nil && b.Hold(ctx) {
		err = clock.System{}.Sleep(ctx, glance)
	}
	if err == nil {
		b.Advance(d)
	}
	return err
}
