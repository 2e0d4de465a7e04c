package queue

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/buddhi/buddhi/internal/store"
)

const (
	sweepEvery = time.Second
	// overdue is how late a timer may be before the sweeper steps in. River's scheduler runs every 5 s, while it has a leader.
	overdue = 7 * time.Second
	// requeueAfter covers a job that was dropped by a server whose settings do not allow its repository.
	requeueAfter = 5 * time.Minute
	// mostRunning is River's largest page, and enough for 400 servers.
	mostRunning = 10_000
)

// A sweeper gives a job to every pull request that should have one and may not.
type sweeper struct {
	*Queue
	// queued holds the due pull requests that it has seen to, so that a backlog is not queued again at each sweep.
	queued   map[string]progress
	forgetAt time.Time
	// suspects holds the jobs that the last sweep found running with no lease. One sighting proves nothing:
	// a live server lets go of the lease a moment before it ends the job.
	suspects map[int64]bool
}

type progress struct{ wanted, epoch int64 }

func (q *Queue) sweepUntilDone(ctx context.Context) {
	s := sweeper{Queue: q}
	for {
		began := time.Now()
		if err := s.sweep(ctx, began); err != nil && ctx.Err() == nil {
			q.config.Log.Warn("sweep failed", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(min(max(sweepEvery, 10*time.Since(began)), overdue)): // a backlog needs the processor more
		}
	}
}

func (s *sweeper) sweep(ctx context.Context, now time.Time) error {
	return errors.Join(s.rescueRunning(ctx, now), s.queueDue(ctx, now))
}

// rescueRunning starts from the jobs and not from expired leases, since a server can die before it has taken the lease.
func (s *sweeper) rescueRunning(ctx context.Context, now time.Time) error {
	running, err := s.river.JobList(ctx, river.NewJobListParams().States(rivertype.JobStateRunning).First(mostRunning))
	if err != nil {
		return err
	}
	suspected := s.suspects
	s.suspects = map[int64]bool{}
	for _, job := range running.Jobs {
		switch {
		case job.AttemptedAt == nil || now.Sub(*job.AttemptedAt) < s.config.Lease:
		case job.Kind == (considerArgs{}).Kind():
			err = errors.Join(err, s.rescueConsider(ctx, job))
		default:
			err = errors.Join(err, s.rescueStep(ctx, job, now, suspected[job.ID]))
		}
	}
	return err
}

func (s *sweeper) rescueStep(ctx context.Context, job *rivertype.JobRow, now time.Time, suspected bool) error {
	var args stepArgs
	if err := json.Unmarshal(job.EncodedArgs, &args); err != nil {
		return err
	}
	pr, err := s.db.PR(ctx, args.Ref)
	if err != nil || pr.Leased(now) {
		return err
	}
	if pr.LeaseUntil.IsZero() && !suspected {
		s.suspects[job.ID] = true
		return nil
	}
	// From here on the old owner can write nothing, should it be only asleep.
	if err := s.db.Evict(ctx, pr.Ref, pr.Epoch); err != nil {
		return err
	}
	return s.rescued(pr.Ref.String(), s.db.Transact(ctx, func(tx *sql.Tx) error {
		if err := s.db.InTx(tx).Wake(ctx, pr.Ref); err != nil {
			return err
		}
		if err := s.complete(ctx, tx, job.ID); err != nil {
			return err
		}
		return s.schedule(ctx, tx, pr.Ref, urgent, time.Time{})
	}))
}

func (s *sweeper) rescueConsider(ctx context.Context, job *rivertype.JobRow) error {
	var args considerArgs
	if err := json.Unmarshal(job.EncodedArgs, &args); err != nil {
		return err
	}
	return s.rescued(args.Ref.String(), s.db.Transact(ctx, func(tx *sql.Tx) error {
		err := s.complete(ctx, tx, job.ID)
		if err == nil {
			_, err = s.river.InsertTx(ctx, tx, args, nil)
		}
		return err
	}))
}

func (s *sweeper) rescued(pr string, err error) error {
	if err != nil {
		return err
	}
	s.config.Log.Warn("took over from a server that has gone quiet", "pr", pr)
	if s.config.OnRescue != nil {
		s.config.OnRescue()
	}
	return nil
}

// queueDue covers wakes that came through the store alone, as an answer's does, and timers that River has not fired.
func (s *sweeper) queueDue(ctx context.Context, now time.Time) error {
	due, err := s.db.Due(ctx, now, 0)
	if err != nil {
		return err
	}
	if now.After(s.forgetAt) {
		s.queued, s.forgetAt = nil, now.Add(requeueAfter)
	}
	queued := make(map[string]progress, len(due))
	for _, pr := range due {
		p, needed := priorityOf(pr, now)
		if !needed || !s.config.Worker.Owns(pr) {
			continue
		}
		key, state := pr.Ref.Key(), progress{pr.Wanted, pr.Epoch}
		if last, seen := s.queued[key]; !seen || last != state {
			if err := s.db.Transact(ctx, func(tx *sql.Tx) error { return s.scheduleIfStill(ctx, tx, pr, p) }); err != nil {
				return err
			}
		}
		queued[key] = state
	}
	s.queued = queued
	return nil
}

func (s *sweeper) scheduleIfStill(ctx context.Context, tx *sql.Tx, pr store.PR, p priority) error {
	current, err := s.db.InTx(tx).Lock(ctx, pr.Ref)
	if err != nil || current.Epoch != pr.Epoch || current.Seen != pr.Seen || !current.WakeAt.Equal(pr.WakeAt) {
		return err // it has been stepped since it was listed
	}
	return s.schedule(ctx, tx, pr.Ref, p, time.Time{})
}

func priorityOf(due store.PR, now time.Time) (p priority, needed bool) {
	if due.Wanted > due.Seen || !due.LeaseUntil.IsZero() {
		return urgent, true
	}
	return routine, now.Sub(due.WakeAt) > overdue
}
