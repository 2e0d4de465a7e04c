package demoworld

import (
	"context"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
)

// FastClock is a virtual clock that can be watched: a minute on it takes a second.
type FastClock struct {
	*clock.Virtual
	// Paused, if set, stops the clock for as long as it reports true.
	Paused func(context.Context) bool
}

// NewFastClock starts one at the present time.
func NewFastClock() *FastClock { return &FastClock{Virtual: clock.NewVirtual(time.Now())} }

// Sleep implements clock.Clock.
func (c *FastClock) Sleep(ctx context.Context, d time.Duration) error {
	const speed, glance = 60, 50 * time.Millisecond
	err := clock.System{}.Sleep(ctx, d/speed)
	for err == nil && c.Paused != nil && c.Paused(ctx) {
		err = clock.System{}.Sleep(ctx, glance)
	}
	if err == nil {
		c.Advance(d)
	}
	return err
}
