package desk

import (
	"context"
	"errors"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/store"
)

// Tend offers the deferred questions again, and then pings for those that are admitted and have not pinged, as one notification.
// Call it after asking, and every minute or so. A question pings twice only if the process dies between Notify and its record.
func (d *Desk) Tend(ctx context.Context) error {
	return errors.Join(d.Reoffer(ctx), d.courier.Deliver(ctx, d.person))
}

// channel is a program's Notify as one more of the person's notifiers.
type channel struct {
	desk *Desk
	send func(context.Context, []Question) error
}

func (c channel) Name() string { return "desk " + c.desk.name }

func (c channel) Notify(ctx context.Context, saved []store.Question) (retry bool, err error) {
	if own := c.desk.views(saved); len(own) > 0 {
		err = c.send(ctx, own)
	}
	return true, err
}

type kernelClock struct {
	clock.System
	now func() time.Time
}

func (c kernelClock) Now() time.Time { return c.now() }
