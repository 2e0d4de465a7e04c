package notify

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/store"
)

const (
	sendTimeout = 20 * time.Second
	markTimeout = 35 * time.Second
	// A claim outlasts the sending and the marking, so only a crash lets one expire.
	claimTTL = 2 * time.Minute

	firstRetry = 30 * time.Second
	lastRetry  = time.Hour
)

// Courier delivers saved questions. Any number may share a store, in any number of processes.
type Courier struct {
	Store     *store.Store
	Notifiers []Notifier
	Clock     clock.Clock
	// Quiet, if set, says when pings must wait.
	Quiet func(time.Time) bool
}

// Deliver sends whatever is due to a person, as one notification on each channel, all channels at once.
// Call it after saving questions, and now and then for retries and the end of quiet hours.
// The error is only for showing: what failed is already set to be tried again.
func (c Courier) Deliver(ctx context.Context, person string) error {
	if c.Quiet != nil && c.Quiet(c.Clock.Now()) {
		return nil
	}
	errs := make([]error, len(c.Notifiers))
	var channels sync.WaitGroup
	for i, n := range c.Notifiers {
		channels.Go(func() {
			if err := c.deliver(ctx, person, n); err != nil {
				errs[i] = fmt.Errorf("%s notification: %w", n.Name(), err)
			}
		})
	}
	channels.Wait()
	return errors.Join(errs...)
}

func (c Courier) deliver(ctx context.Context, person string, n Notifier) error {
	claim, err := c.Store.ClaimUndelivered(ctx, person, n.Name(), c.Clock.Now(), claimTTL)
	if err != nil || len(claim.Questions) == 0 {
		return err
	}
	sending, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	retry, err := n.Notify(sending, claim.Questions)

	// Record the outcome even during a shutdown, or the next run would ping again.
	marking, cancel := context.WithTimeout(context.WithoutCancel(ctx), markTimeout)
	defer cancel()
	if err == nil {
		return c.Store.MarkDelivered(marking, claim)
	}
	wait := backoff(claim.Tries(), retry)
	return errors.Join(
		fmt.Errorf("%w (next try in %s)", err, wait),
		c.Store.MarkFailed(marking, claim, c.Clock.Now().Add(wait)),
	)
}

// backoff never gives up: a fault that will not pass by itself may still be mended.
func backoff(tries int, retry bool) time.Duration {
	if !retry {
		return lastRetry
	}
	wait := firstRetry
	for ; tries > 1 && wait < lastRetry; tries-- {
		wait *= 2
	}
	return min(wait, lastRetry)
}
