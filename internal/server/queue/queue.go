// Package queue shares pull requests out among servers, with one step at a time for each.
//
// River dispatches and keeps timers. What must be right lives in the pull request's row: a counter of wakes,
// a lease and its epoch. Every transaction here writes that row before it touches a job, which puts them in order.
package queue

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"time"

	"github.com/riverqueue/river"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Worker does what the jobs stand for.
type Worker interface {
	// Owns reports whether a tracked pull request is the servers' business.
	Owns(pr store.PR) bool
	// Step works on a pull request under its lease, and says when to come back: zero is only when woken.
	// After an error the step is tried again within seconds.
	Step(ctx context.Context, pr store.PR, lease store.Lease) (wakeAt time.Time, err error)
	// Consider decides whether to track a pull request.
	Consider(ctx context.Context, ref review.Ref) error
}

// Config says where the jobs are and who does them.
type Config struct {
	Store *store.Store
	// PostgresURL is Store's own, for a connection that listens for new jobs. SQLite needs none.
	PostgresURL string
	Worker      Worker
	Owner       store.Owner
	Log         *slog.Logger
	// Agents is how many steps may be waiting for an agent, for minutes each. They get workers of their own.
	Agents int
	// Lease is how long a dead server keeps the others from a pull request.
	Lease time.Duration
	// Grace is how long running steps may go on once the queue is stopping.
	Grace time.Duration
	// OnRescue is told of each job that is taken from a dead server. It may be nil.
	OnRescue func()
}

// Queue is one server's share of the work. It is safe for concurrent use.
type Queue struct {
	config Config
	db     *store.Store
	river  *river.Client[*sql.Tx]
	close  func()
}

const (
	// Steps mostly wait for GitHub, which allows an account 100 requests at once.
	stepsAtOnce = 24
	// Routine steps cause urgent ones. With few workers of their own, a backlog of them cannot keep a webhook waiting.
	routineAtOnce = 4
	// A step is bounded by its agents' and tests' own limits, and the sweeper finds a dead one by its lease.
	stepTimeout = 24 * time.Hour
	// River drops a notification that follows another within the cooldown. The poll makes up for it.
	fetchCooldown = 10 * time.Millisecond
	fetchPoll     = 250 * time.Millisecond
	keepFinished  = time.Minute
)

// Open creates or migrates the job tables. It works on no job until Run.
func Open(ctx context.Context, config Config) (*Queue, error) {
	driver, closeDriver, err := connect(ctx, config.Store, config.PostgresURL)
	if err != nil {
		return nil, fmt.Errorf("prepare the job queue: %w", err)
	}
	q := &Queue{config: config, db: config.Store, close: closeDriver}
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(q.step))
	river.AddWorker(workers, river.WorkFunc(q.consider))
	room := func(steps int) river.QueueConfig {
		return river.QueueConfig{MaxWorkers: min(steps+config.Agents, river.QueueNumWorkersMax)}
	}
	q.river, err = river.NewClient(driver, &river.Config{
		Workers: workers, Queues: map[string]river.QueueConfig{urgent.queue(): room(stepsAtOnce), routine.queue(): room(routineAtOnce)},
		FetchCooldown: fetchCooldown, FetchPollInterval: fetchPoll, PollOnly: config.Store.Dialect() == store.SQLite,
		JobTimeout: stepTimeout, RescueStuckJobsAfter: 2 * stepTimeout, SoftStopTimeout: config.Grace,
		CompletedJobRetentionPeriod: keepFinished, CancelledJobRetentionPeriod: keepFinished,
		Logger: slog.New(warningsOnly{config.Log.Handler()}),
	})
	if err != nil {
		closeDriver()
		return nil, err
	}
	return q, nil
}

// Close releases what Open took. It leaves the store open.
func (q *Queue) Close() { q.close() }

// Run works until ctx ends, and then until the running steps have finished or been handed back.
// It waits for a database that has gone away since Open.
func (q *Queue) Run(ctx context.Context) {
	for err := q.river.Start(ctx); err != nil; err = q.river.Start(ctx) {
		if ctx.Err() == nil {
			q.config.Log.Warn("the job queue cannot start yet", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(sweepEvery):
		}
	}
	q.sweepUntilDone(ctx)
	<-q.river.Stopped()
}

// Wake has a tracked pull request stepped as soon as can be, even if a step is running now.
// Once it returns, no crash loses the wake. Wakes that come before the step begins share it.
func (q *Queue) Wake(ctx context.Context, ref review.Ref) error {
	return q.db.Transact(ctx, func(tx *sql.Tx) error {
		if err := q.db.InTx(tx).Wake(ctx, ref); err != nil {
			return err
		}
		return q.schedule(ctx, tx, ref, urgent, time.Time{})
	})
}

// Add gives a tracked pull request a step after all those that were woken.
func (q *Queue) Add(ctx context.Context, ref review.Ref) error {
	return q.db.Transact(ctx, func(tx *sql.Tx) error { return q.schedule(ctx, tx, ref, routine, time.Time{}) })
}

// Suggest has the worker consider a pull request. Suggestions for the same cause share a job.
func (q *Queue) Suggest(ctx context.Context, ref review.Ref, cause string) error {
	_, err := q.river.Insert(ctx, considerArgs{Ref: ref, Cause: cause}, nil)
	return err
}

// warningsOnly keeps River's account of its own routine out of the log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
