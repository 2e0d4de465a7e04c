package store

import (
	"context"
	"errors"
	"sync"
	"time"
)

// ErrStopRequested is the cause with which KeepAlive's context ends after RequestStop.
var ErrStopRequested = errors.New("stopped on request")

// KeepAlive renews a lease six times in each ttl of real time, until stop is called, and tells renewed of each success.
// The context ends, with the reason as its cause, if the lease is lost or a stop is requested.
func (s *Store) KeepAlive(ctx context.Context, lease Lease, ttl time.Duration, now func() time.Time, renewed func(at time.Time)) (alive context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	var running sync.WaitGroup
	every := func(interval time.Duration, do func()) {
		running.Go(func() {
			for ticks := time.Tick(interval); ; do() {
				select {
				case <-ctx.Done():
					return
				case <-ticks:
				}
			}
		})
	}
	every(ttl/6, func() {
		// A failure may pass, and every write is fenced anyway.
		if at := now(); s.Renew(ctx, lease, at, ttl) == nil {
			renewed(at)
		}
	})
	every(min(ttl/6, time.Second), func() {
		switch pr, err := s.PR(ctx, lease.Ref); {
		case err != nil:
		case pr.Epoch != lease.Epoch:
			cancel(ErrLeaseLost)
		case pr.StopRequested:
			cancel(ErrStopRequested)
		}
	})
	return ctx, func() { cancel(nil); running.Wait() }
}
