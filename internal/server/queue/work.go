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
	leased, stop := q.keep(ctx, lease)
	wakeAt, err := q.config.Worker.Step(leased, pr, lease)
	if err != nil && errors.Is(context.Cause(leased), store.ErrStopRequested) {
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

// keep renews a lease until stop is called. Its context also ends just before a lease that cannot be renewed
// runs out, since no epoch fences a write to the forge.
func (q *Queue) keep(ctx context.Context, lease store.Lease) (leased context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	safe := q.config.Lease * 5 / 6
	expiry := time.AfterFunc(safe, func() { cancel(store.ErrLeaseLost) })
	leased, stopRenewing := q.db.KeepAlive(ctx, lease, q.config.Lease, time.Now, func(at time.Time) { expiry.Reset(safe - time.Since(at)) })
	return leased, func() { stopRenewing(); expiry.Stop(); cancel(nil) }
}
