package queue

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivertype"

	"github.com/buddhi/buddhi/internal/review"
)

// A priority is River's: the lowest goes first.
type priority int

const (
	urgent priority = iota + 1
	routine
)

func (p priority) queue() string {
	if p == routine {
		return "routine"
	}
	return river.QueueDefault
}

// oneUnfinished allows one job for its arguments. River's default would count a completed one too.
func oneUnfinished() river.UniqueOpts {
	return river.UniqueOpts{ByArgs: true, ByState: []rivertype.JobState{
		rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRetryable,
		rivertype.JobStateRunning, rivertype.JobStateScheduled,
	}}
}

type stepArgs struct {
	Key string     `json:"key" river:"unique"`
	Ref review.Ref `json:"ref"`
}

func (stepArgs) Kind() string { return "step" }

type considerArgs struct {
	Ref   review.Ref `json:"ref"`
	Cause string     `json:"cause"`
}

func (considerArgs) Kind() string { return "consider" }

// InsertOpts gives up after about an hour of tries, by when the poll has had its say.
func (considerArgs) InsertOpts() river.InsertOpts {
	return river.InsertOpts{MaxAttempts: 8, UniqueOpts: oneUnfinished()}
}

// schedule sees that a pull request has a job by the given time; zero is now.
// A running job is left alone, since it schedules its own successor.
func (q *Queue) schedule(ctx context.Context, tx *sql.Tx, ref review.Ref, p priority, at time.Time) error {
	args := stepArgs{Key: ref.Key(), Ref: ref}
	opts := &river.InsertOpts{Priority: int(p), Queue: p.queue(), ScheduledAt: at, UniqueOpts: oneUnfinished()}
	result, err := q.river.InsertTx(ctx, tx, args, opts)
	if err != nil || !result.UniqueSkippedAsDuplicate {
		return err
	}
	old := result.Job
	soonEnough := old.State == rivertype.JobStateAvailable && !old.ScheduledAt.After(time.Now()) || !old.ScheduledAt.After(at)
	if old.State == rivertype.JobStateRunning || soonEnough && old.Priority <= int(p) {
		return nil
	}
	// Retrying the old job would bring it forward too, but would keep its priority.
	if _, err := q.river.JobDeleteTx(ctx, tx, old.ID); err != nil {
		return err
	}
	p = min(p, priority(old.Priority))
	opts.Priority, opts.Queue = int(p), p.queue()
	_, err = q.river.InsertTx(ctx, tx, args, opts)
	return err
}

// complete ends a job if it is still running. River's own JobCompleteTx serves only the job's worker, and not the sweeper.
func (q *Queue) complete(ctx context.Context, tx *sql.Tx, id int64) error {
	now := time.Now().UTC()
	_, err := q.river.Driver().UnwrapExecutor(tx).JobSetStateIfRunningMany(ctx, &riverdriver.JobSetStateIfRunningManyParams{
		ID: []int64{id}, State: []rivertype.JobState{rivertype.JobStateCompleted}, FinalizedAt: []*time.Time{&now},
		Attempt: []*int{nil}, ErrData: [][]byte{nil}, MetadataDoMerge: []bool{false}, MetadataUpdates: [][]byte{nil}, ScheduledAt: []*time.Time{nil},
	})
	if errors.Is(err, rivertype.ErrNotFound) {
		return nil
	}
	return err
}
