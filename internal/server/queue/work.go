package queue

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// retryAfter is the wait after a failed step, or for a lease that someone else holds.
const retryAfter = 3 * time.Second

var errStopRequested = errors.New("stopped on request")

func (q *Queue) consider(ctx context.Context, job *river.Job[considerArgs]) error {
	ctx, cancel := context.WithTimeout(ctx, q.config.Lease) // after that the sweeper takes it for dead
	defer cancel()
	return q.config.Worker.Consider(ctx, job.Args.Ref)
}

// step never fails its job, since River's back-off grows to days.
func (q *Queue) step(ctx context.Context, job *river.Job[stepArgs]) error {
	ref := job.Args.Ref
	err := q.stepAndFinish(ctx, job.ID, ref)
	switch {
	case err == nil, errors.Is(err, store.ErrNotFound):
		return nil
	case errors.Is(err, store.ErrLeaseLost):
		q.config.Log.Warn("lost the lease", "pr", ref.String())
	case ctx.Err() == nil && !errors.As(err, new(*store.LeasedError)):
		q.config.Log.Warn("step will be retried", "pr", ref.String(), "error", err)
	}
	// If the sweeper has replaced this job, this does nothing.
	return river.JobSnooze(retryAfter)
}

func (q *Queue) stepAndFinish(ctx context.Context, job int64, ref review.Ref) error {
	// The counter is read before GitHub is, so that a wake which comes during the step is not taken as seen.
	pr, err := q.db.PR(ctx, ref)
	if err != nil || !q.config.Worker.Owns(pr) {
		return err
	}
	lease, err := q.db.Acquire(ctx, ref, q.config.Owner, time.Now(), q.config.Lease)
	if err != nil {
		return err
	}
	held, stop := q.keep(ctx, lease)
	wakeAt, err := q.config.Worker.Step(held, pr, lease)
	if err != nil && errors.Is(context.Cause(held), errStopRequested) {
		wakeAt, err = time.Time{}, nil
	}
	stop()

	// A server that is stopping still hands its pull requests back.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), q.config.Lease)
	defer cancel()
	if err := errors.Join(err, q.db.Release(ctx, lease)); err != nil {
		return err
	}
	return q.finish(ctx, job, lease, pr.Wanted, wakeAt)
}

// finish is one transaction, or a wake could fall between the look at the counter and the job's end.
func (q *Queue) finish(ctx context.Context, job int64, lease store.Lease, seen int64, wakeAt time.Time) error {
	return q.db.Transact(ctx, func(tx *sql.Tx) error {
		woken, err := q.db.InTx(tx).Finish(ctx, lease, seen, wakeAt)
		if err == nil {
			err = q.complete(ctx, tx, job)
		}
		switch {
		case err != nil:
			return err
		case woken:
			return q.schedule(ctx, tx, lease.Ref, urgent, time.Time{})
		case wakeAt.IsZero():
			return nil
		}
		return q.schedule(ctx, tx, lease.Ref, routine, wakeAt)
	})
}

// keep renews a lease until stop is called. The context ends if the lease is lost or a stop is requested.
// It also ends just before a lease that cannot be renewed runs out, since no epoch fences a write to GitHub.
func (q *Queue) keep(ctx context.Context, lease store.Lease) (held context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	done, safe := make(chan struct{}), q.config.Lease*5/6
	expiry := time.AfterFunc(safe, func() { cancel(store.ErrLeaseLost) })
	go func() {
		defer close(done)
		defer expiry.Stop()
		ticker := time.NewTicker(q.renewEvery)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
			}
			now := time.Now()
			switch err := q.db.Renew(ctx, lease, now, q.config.Lease); {
			case err == nil:
				expiry.Reset(safe - time.Since(now))
			case errors.Is(err, store.ErrLeaseLost):
				cancel(err)
			}
			if pr, err := q.db.PR(ctx, lease.Ref); err == nil && pr.StopRequested {
				cancel(errStopRequested)
			}
		}
	}()
	return ctx, func() { cancel(nil); <-done }
}
