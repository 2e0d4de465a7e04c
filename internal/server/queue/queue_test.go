package queue

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/store/dbtest"
)

// patience only ends a test that would hang.
const patience = 2 * time.Minute

func pull(n int) review.Ref {
	return review.Ref{Repo: review.Repo{Host: "github.example", Owner: "acme", Name: "shop"}, Number: n}
}

// A call is a step that waits for the test to end it.
type call struct {
	ctx   context.Context
	pr    store.PR
	lease store.Lease
	end   chan time.Time
}

type worker struct {
	calls      chan call
	considered chan review.Ref
	step       func(context.Context, store.PR, store.Lease) (time.Time, error)
}

func (*worker) Owns(pr store.PR) bool { return pr.Person != "someone else" }

func (w *worker) Consider(_ context.Context, ref review.Ref) error {
	w.considered <- ref
	return nil
}

func (w *worker) Step(ctx context.Context, pr store.PR, lease store.Lease) (time.Time, error) {
	if w.step != nil {
		return w.step(ctx, pr, lease)
	}
	c := call{ctx, pr, lease, make(chan time.Time)}
	w.calls <- c
	select {
	case at := <-c.end:
		return at, nil
	case <-ctx.Done():
		return time.Time{}, context.Cause(ctx)
	}
}

// A site is one database, which any number of queues share.
type site struct {
	*testing.T
	*worker
	url, file string
	lease     time.Duration
	agents    int
}

func onBoth(t *testing.T, test func(*site)) {
	t.Parallel()
	for _, dialect := range []store.Dialect{store.SQLite, store.Postgres} {
		t.Run(string(dialect), func(t *testing.T) {
			t.Parallel()
			s := &site{T: t, worker: &worker{calls: make(chan call, 100), considered: make(chan review.Ref, 100)}, lease: time.Hour}
			if s.file = filepath.Join(t.TempDir(), "buddhi.db"); dialect == store.Postgres {
				s.url = dbtest.PostgresURL(t)
			}
			test(s)
		})
	}
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) tryOpen() (*Queue, error) {
	open, where := store.OpenSQLite, s.file
	if s.url != "" {
		open, where = store.OpenPostgres, s.url
	}
	db, err := open(s.Context(), where)
	if err != nil {
		return nil, err
	}
	s.Cleanup(func() { _ = db.Close() })
	q, err := Open(s.Context(), Config{Store: db, PostgresURL: s.url, Worker: s.worker, Log: slog.New(slog.DiscardHandler), Agents: s.agents, Lease: s.lease, Grace: time.Millisecond})
	if err == nil {
		s.Cleanup(q.Close)
	}
	return q, err
}

func (s *site) open() *Queue {
	q, err := s.tryOpen()
	s.must(err)
	return q
}

func (s *site) run(q *Queue) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { q.Run(ctx) })
	stop = func() { cancel(); running.Wait() }
	s.Cleanup(stop)
	return stop
}

// track dates the pull request ahead, so that only a wake makes it due.
func (s *site) track(q *Queue, n int) review.Ref {
	s.must(q.db.Track(s.Context(), pull(n), "ana", time.Now().Add(24*time.Hour)))
	return pull(n)
}

func receive[T any](s *site, from <-chan T) (value T) {
	s.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		s.Fatal("it never came")
	}
	return value
}

func (s *site) unfinished(q *Queue) []*rivertype.JobRow {
	list, err := q.river.JobList(s.Context(), river.NewJobListParams().States(oneUnfinished().ByState...).First(1000))
	s.must(err)
	return list.Jobs
}

// fetch marks the only job as running, as a server does before it works on it.
func (s *site) fetch(q *Queue) int64 {
	job := s.unfinished(q)[0]
	_, err := q.db.DB().ExecContext(s.Context(), "UPDATE river_job SET state = 'running', attempt = 1, attempted_at = scheduled_at")
	s.must(err)
	return job.ID
}

func (s *site) sweepLater(q *Queue) {
	sweeper := sweeper{Queue: q}
	for range 2 {
		s.must(sweeper.sweep(s.Context(), time.Now().Add(2*s.lease)))
	}
}

func TestWakesBeforeAStepShareIt(t *testing.T) {
	onBoth(t, func(s *site) {
		q := s.open()
		ref := s.track(q, 1)
		for range 5 {
			s.must(q.Wake(s.Context(), ref))
		}
		if jobs := s.unfinished(q); len(jobs) != 1 {
			s.Fatalf("five wakes made %d jobs", len(jobs))
		}
		s.run(q)
		if c := receive(s, s.calls); c.pr.Wanted != 5 {
			s.Errorf("the step saw %d wakes, want 5", c.pr.Wanted)
		}
	})
}

func TestAWakeDuringAStepIsNotLost(t *testing.T) {
	onBoth(t, func(s *site) {
		q := s.open()
		ref := s.track(q, 1)
		s.must(q.Wake(s.Context(), ref))
		// With no sweeper, which would make up for a fault in finish.
		s.must(q.river.Start(s.Context()))
		s.Cleanup(func() { <-q.river.Stopped() })
		first := receive(s, s.calls)
		s.must(q.Wake(s.Context(), ref))
		first.end <- time.Now().Add(time.Hour)
		if second := receive(s, s.calls); second.pr.Wanted != 2 || second.pr.Seen != 1 {
			s.Errorf("the second step began with %d wanted and %d seen, want 2 and 1", second.pr.Wanted, second.pr.Seen)
		}
	})
}

func TestAWakeOvertakesTimersAndRoutineWork(t *testing.T) {
	onBoth(t, func(s *site) {
		q := s.open()
		s.must(q.Add(s.Context(), s.track(q, 1)))
		s.must(q.db.Transact(s.Context(), func(tx *sql.Tx) error {
			return q.schedule(s.Context(), tx, pull(2), routine, time.Now().Add(time.Hour))
		}))
		s.must(q.Wake(s.Context(), pull(1)))
		s.must(q.Wake(s.Context(), s.track(q, 2)))
		jobs := s.unfinished(q)
		for _, job := range jobs {
			if len(jobs) != 2 || job.State != rivertype.JobStateAvailable || job.Priority != int(urgent) {
				s.Errorf("one of %d jobs is %s with priority %d", len(jobs), job.State, job.Priority)
			}
		}
	})
}

func TestAddingBringsATimerForwardButNotAheadOfWakes(t *testing.T) {
	onBoth(t, func(s *site) {
		q := s.open()
		ref := s.track(q, 1)
		s.must(q.db.Transact(s.Context(), func(tx *sql.Tx) error {
			return q.schedule(s.Context(), tx, ref, routine, time.Now().Add(time.Hour))
		}))
		s.must(q.Add(s.Context(), ref))
		s.sweepLater(q)
		if jobs := s.unfinished(q); len(jobs) != 1 || jobs[0].State != rivertype.JobStateAvailable || jobs[0].Priority != int(routine) {
			s.Errorf("jobs: %+v", jobs)
		}
	})
}

func TestAPausedWorkerThatLostItsLeaseCannotWrite(t *testing.T) {
	onBoth(t, func(s *site) {
		ctx, sleeper, other := s.Context(), s.open(), s.open()
		ref := s.track(sleeper, 1)
		s.must(sleeper.Wake(ctx, ref))
		job, woke := s.fetch(sleeper), make(chan error)
		go func() { woke <- sleeper.stepAndFinish(ctx, job, ref) }()
		paused := receive(s, s.calls)

		s.sweepLater(other)
		s.run(other)
		replacement := receive(s, s.calls)

		record := []review.Record{{Kind: "note", Version: 1, Body: []byte("{}")}}
		for what, err := range map[string]error{
			"journal": sleeper.db.Append(ctx, paused.lease, 0, record),
			"status":  sleeper.db.SetStatus(ctx, paused.lease, review.Status{Phase: review.PhaseMerged}, time.Time{}, time.Now()),
			"renewal": sleeper.db.Renew(ctx, paused.lease, time.Now(), time.Hour),
			"finish":  sleeper.finish(ctx, job, paused.lease, 99, time.Time{}),
		} {
			if !errors.Is(err, store.ErrLeaseLost) {
				s.Errorf("the paused worker's %s gave %v", what, err)
			}
		}
		paused.end <- time.Time{}
		if err := receive(s, woke); !errors.Is(err, store.ErrLeaseLost) {
			s.Errorf("the paused worker ended with %v", err)
		}
		s.must(other.db.Append(ctx, replacement.lease, 0, record))
		if pr, err := other.db.PR(ctx, ref); err != nil || !pr.Leased(time.Now()) || pr.Seen != 0 || pr.Status.Phase != "" {
			s.Errorf("the paused worker left its mark: %+v, %v", pr, err)
		}
	})
}

func TestAStepIsCancelledWhenItsLeaseIsLostOrAStopIsRequested(t *testing.T) {
	onBoth(t, func(s *site) {
		q := s.open()
		for want, end := range map[error]func(store.Lease) error{
			store.ErrLeaseLost:     func(l store.Lease) error { return q.db.Evict(s.Context(), l.Ref, l.Epoch) },
			store.ErrStopRequested: func(l store.Lease) error { return q.db.RequestStop(s.Context(), l.Ref) },
		} {
			ref, done := s.track(q, len(want.Error())), make(chan error)
			go func() { done <- q.stepAndFinish(s.Context(), 0, ref) }()
			c := receive(s, s.calls)
			s.must(end(c.lease))
			_ = receive(s, done)
			if cause := context.Cause(c.ctx); !errors.Is(cause, want) {
				s.Errorf("the step ended because of %v, want %v", cause, want)
			}
		}
	})
}

func TestAStepIsCancelledWhenItsLeaseCannotBeRenewed(t *testing.T) {
	onBoth(t, func(s *site) {
		s.lease = 60 * time.Millisecond
		q := s.open()
		lease, err := q.db.Acquire(s.Context(), s.track(q, 1), store.Owner{}, time.Now(), s.lease)
		s.must(err)
		s.must(q.db.Close())
		held, stop := q.keep(s.Context(), lease)
		defer stop()
		if receive(s, held.Done()); !errors.Is(context.Cause(held), store.ErrLeaseLost) {
			s.Errorf("the step ended because of %v", context.Cause(held))
		}
	})
}

func TestTheSweeperRescuesJobsThatDiedBeforeAnyLease(t *testing.T) {
	onBoth(t, func(s *site) {
		q := s.open()
		s.must(q.Add(s.Context(), s.track(q, 1)))
		s.must(q.Suggest(s.Context(), pull(2), "a label"))
		s.fetch(q)
		s.sweepLater(q)
		s.run(q)
		if c, ref := receive(s, s.calls), receive(s, s.considered); c.pr.Ref != pull(1) || ref != pull(2) {
			s.Errorf("it stepped %s and considered %s", c.pr.Ref, ref)
		}
	})
}

func TestTheSweeperLeavesALiveLeaseAlone(t *testing.T) {
	onBoth(t, func(s *site) {
		q := s.open()
		ref := s.track(q, 1)
		s.must(q.Wake(s.Context(), ref))
		job := s.fetch(q)
		lease, err := q.db.Acquire(s.Context(), ref, store.Owner{}, time.Now(), 3*s.lease)
		s.must(err)
		s.sweepLater(q)
		s.must(q.db.Renew(s.Context(), lease, time.Now(), time.Hour))
		if jobs := s.unfinished(q); len(jobs) != 1 || jobs[0].ID != job {
			s.Errorf("the long job was replaced: %+v", jobs)
		}
	})
}

func TestTheSweeperLetsALongStepEndItsOwnJob(t *testing.T) {
	onBoth(t, func(s *site) {
		ctx, q := s.Context(), s.open()
		ref := s.track(q, 1)
		s.must(q.Add(ctx, ref))
		job := s.fetch(q)
		lease, err := q.db.Acquire(ctx, ref, store.Owner{}, time.Now(), time.Hour)
		s.must(err)
		s.must(q.db.Release(ctx, lease))
		s.must((&sweeper{Queue: q}).sweep(ctx, time.Now().Add(2*s.lease)))
		s.must(q.finish(ctx, job, lease, 0, time.Time{}))
		if jobs := s.unfinished(q); len(jobs) > 0 {
			s.Errorf("it was taken for dead, and has %d more jobs", len(jobs))
		}
	})
}

func TestAWakeThroughTheStoreAloneIsSeenButNotOnAnothersPullRequest(t *testing.T) {
	onBoth(t, func(s *site) {
		q := s.open()
		s.must(q.db.Track(s.Context(), pull(1), "someone else", time.Now()))
		s.must(q.db.Wake(s.Context(), pull(1)))
		s.must(q.db.Wake(s.Context(), s.track(q, 2)))
		s.sweepLater(q)
		if jobs := s.unfinished(q); len(jobs) != 1 {
			s.Fatalf("the sweep made %d jobs, want 1", len(jobs))
		}
		s.run(q)
		if c := receive(s, s.calls); c.pr.Ref != pull(2) {
			s.Errorf("it stepped %s", c.pr.Ref)
		}
	})
}

func TestAJobThatWasDroppedIsQueuedAgain(t *testing.T) {
	onBoth(t, func(s *site) {
		q, now := s.open(), time.Now()
		s.must(q.db.Wake(s.Context(), s.track(q, 1)))
		sweeper := &sweeper{Queue: q}
		s.must(sweeper.sweep(s.Context(), now))
		job := s.fetch(q)
		s.must(q.db.Transact(s.Context(), func(tx *sql.Tx) error { return q.complete(s.Context(), tx, job) }))
		s.must(sweeper.sweep(s.Context(), now.Add(2*requeueAfter)))
		if jobs := s.unfinished(q); len(jobs) != 1 {
			s.Errorf("it has %d jobs", len(jobs))
		}
	})
}

func TestStepsThatWaitForAgentsLeaveRoomForOthers(t *testing.T) {
	onBoth(t, func(s *site) {
		s.agents = stepsAtOnce
		q := s.open()
		for n := range s.agents + 1 {
			s.must(q.Wake(s.Context(), s.track(q, n+1)))
		}
		s.run(q)
		for range s.agents + 1 {
			receive(s, s.calls)
		}
	})
}

// A bell passes on the log lines that it has room for.
type bell chan string

func (b bell) Write(p []byte) (int, error) {
	select {
	case b <- string(p):
	default:
	}
	return len(p), nil
}

func TestAQueueThatCannotStartKeepsTrying(t *testing.T) {
	onBoth(t, func(s *site) {
		q, warned := s.open(), make(bell, 2)
		q.config.Log = slog.New(slog.NewTextHandler(warned, nil))
		s.must(q.db.Close())
		s.run(q)
		for range 2 {
			if line := receive(s, warned); !strings.Contains(line, "cannot start yet") {
				s.Error(line)
			}
		}
	})
}

func TestAStoppingQueueHandsItsStepsBack(t *testing.T) {
	onBoth(t, func(s *site) {
		q := s.open()
		s.must(q.Wake(s.Context(), s.track(q, 1)))
		stop := s.run(q)
		receive(s, s.calls)
		stop()
		s.run(s.open())
		// The lease would outlast the test's patience.
		if c := receive(s, s.calls); c.pr.Wanted == c.pr.Seen {
			s.Error("the step that was cut short counted as done")
		}
	})
}

func TestServersThatStartTogetherNeitherOverlapNorMissAWake(t *testing.T) {
	onBoth(t, func(s *site) {
		const servers, pulls, wakes = 3, 6, 6
		var inStep [pulls]atomic.Bool
		caughtUp := make(chan struct{}, 10*pulls)
		var once [pulls]sync.Once
		s.step = func(_ context.Context, pr store.PR, _ store.Lease) (time.Time, error) {
			n := pr.Ref.Number
			if inStep[n].Swap(true) {
				s.Errorf("two steps at once on %s", pr.Ref)
			}
			defer inStep[n].Store(false)
			if pr.Wanted >= servers*wakes {
				once[n].Do(func() { caughtUp <- struct{}{} })
			}
			return time.Now().Add(time.Hour), nil
		}
		var all sync.WaitGroup
		for range servers {
			all.Go(func() {
				q, err := s.tryOpen()
				if err != nil {
					s.Error(err)
					return
				}
				s.run(q)
				for i := range pulls * wakes {
					ref := pull(i % pulls)
					if err := errors.Join(q.db.Track(s.Context(), ref, "ana", time.Now()), q.Wake(s.Context(), ref)); err != nil {
						s.Error(err)
					}
				}
			})
		}
		all.Wait()
		for range pulls {
			receive(s, caughtUp)
		}
	})
}
