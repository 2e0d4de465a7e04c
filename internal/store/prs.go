package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store/internal/dbsql"
)

// PR is a tracked pull request.
type PR struct {
	Ref review.Ref
	// Person is whose attention its questions spend.
	Person string
	Status review.Status
	Launch Launch

	// Owner has the lease, or had it last. LeaseUntil is zero once it is released.
	Owner      Owner
	LeaseSince time.Time
	LeaseUntil time.Time
	Epoch      int64

	// Wanted counts wakes, and Seen those that a finished run had seen when it began.
	Wanted, Seen  int64
	WakeAt        time.Time
	StopRequested bool
	UpdatedAt     time.Time

	// Tally is as of the last [Store.Recount].
	Tally review.Tally
}

// Leased reports whether someone has a live lease.
func (p PR) Leased(now time.Time) bool { return p.LeaseUntil.After(now) }

// Launch is how the command line starts a pull request's loop again.
type Launch struct {
	Args []string `json:"args,omitempty"`
	Dir  string   `json:"dir,omitempty"`
}

// PRFilter narrows PRs. Zero fields let everything through.
type PRFilter struct {
	Person string
	Repo   review.Repo
	// Unfinished leaves out those that are merged or closed, and Finished the others.
	Unfinished, Finished bool
	// Since leaves out those whose status was last saved before it.
	Since time.Time
	Limit int
}

// Track adds a pull request, due at once. For one that is tracked already it sets only the person.
func (s *Store) Track(ctx context.Context, ref review.Ref, person string, now time.Time) error {
	spelled, err := json.Marshal(ref)
	if err != nil {
		return err
	}
	return about(ref, s.q.TrackPR(ctx, dbsql.TrackPRParams{
		PR: ref.Key(), Repo: ref.Repo.Key(), Ref: string(spelled), Person: person, Now: nanos(now),
	}))
}

// PR gives one pull request, or ErrNotFound.
func (s *Store) PR(ctx context.Context, ref review.Ref) (PR, error) {
	row, err := s.q.GetPR(ctx, ref.Key())
	if err != nil {
		return PR{}, about(ref, err)
	}
	return decodePR(row)
}

// PRs lists pull requests, the most recently updated first. It reads none that the filter leaves out, but for those of other people.
func (s *Store) PRs(ctx context.Context, filter PRFilter) ([]PR, error) {
	var all []dbsql.PullRequest
	for _, finished := range []bool{false, true} {
		var rows []dbsql.PullRequest
		var err error
		switch since, most := nanos(filter.Since), rowLimit(filter.Limit); {
		case finished && filter.Unfinished, !finished && filter.Finished:
		case filter.Repo == review.Repo{}:
			rows, err = s.q.ListPRs(ctx, dbsql.ListPRsParams{Finished: finished, Since: since, Person: filter.Person, Most: most})
		default:
			rows, err = s.q.ListPRsOfRepo(ctx, dbsql.ListPRsOfRepoParams{Repo: filter.Repo.Key(), Finished: finished, Since: since, Person: filter.Person, Most: most})
		}
		if err != nil {
			return nil, about("listing pull requests", err)
		}
		all = append(all, rows...)
	}
	slices.SortFunc(all, func(a, b dbsql.PullRequest) int {
		return cmp.Or(cmp.Compare(b.UpdatedAt, a.UpdatedAt), cmp.Compare(a.PR, b.PR))
	})
	// One that finished between the two reads is in both.
	seen := map[string]bool{}
	all = slices.DeleteFunc(all, func(row dbsql.PullRequest) (again bool) {
		again, seen[row.PR] = seen[row.PR], true
		return again
	})
	return decodeAll(all[:min(int64(len(all)), rowLimit(filter.Limit))], decodePR)
}

// Repos lists the repositories that have a tracked pull request. It reads one row of each.
func (s *Store) Repos(ctx context.Context) (repos []review.Repo, err error) {
	for after := ""; ; {
		row, err := s.q.NextRepo(ctx, after)
		if err != nil {
			return repos, about("listing repositories", allowMissing(err))
		}
		var ref review.Ref
		if err := json.Unmarshal([]byte(row.Ref), &ref); err != nil {
			return nil, about(row.PR, err)
		}
		repos, after = append(repos, ref.Repo), row.Repo
	}
}

// Due lists unfinished pull requests with no live lease that were woken, whose wake time has come,
// or whose owner let the lease run out. One that was asked to stop is listed only if woken.
// A limit of 0 lists them all.
func (s *Store) Due(ctx context.Context, now time.Time, limit int) ([]PR, error) {
	rows, err := s.q.DuePRs(ctx, dbsql.DuePRsParams{Now: nanos(now), Most: rowLimit(limit)})
	if err != nil {
		return nil, about("listing due pull requests", err)
	}
	return decodeAll(rows, decodePR)
}

// SetLaunch records how to start the loop again.
func (s *Store) SetLaunch(ctx context.Context, ref review.Ref, launch Launch) error {
	body, err := json.Marshal(launch)
	if err != nil {
		return err
	}
	return about(ref, matched(s.q.SetLaunch(ctx, dbsql.SetLaunchParams{PR: ref.Key(), Launch: string(body)})))
}

// Wake says that there is something new to look at, by raising Wanted.
func (s *Store) Wake(ctx context.Context, ref review.Ref) error { return Tx{s.q}.Wake(ctx, ref) }

// RequestStop asks the owner to stop. The next Acquire clears the request.
func (s *Store) RequestStop(ctx context.Context, ref review.Ref) error {
	return about(ref, matched(s.q.RequestStop(ctx, ref.Key())))
}

// Tx writes a pull request's row inside a job queue's transaction. Call it before touching
// any job: the row's lock is what puts a wake and the end of a run in order.
type Tx struct{ q *dbsql.Queries }

// InTx joins a transaction that the caller began on DB, and will end.
func (s *Store) InTx(tx *sql.Tx) Tx { return Tx{s.q.WithTx(tx)} }

// Lock gives the pull request, which nobody else can write until the transaction ends.
func (t Tx) Lock(ctx context.Context, ref review.Ref) (PR, error) {
	row, err := t.q.LockPR(ctx, ref.Key())
	if err != nil {
		return PR{}, about(ref, err)
	}
	return decodePR(row)
}

// Wake is [Store.Wake].
func (t Tx) Wake(ctx context.Context, ref review.Ref) error {
	return about(ref, matched(t.q.WakePR(ctx, ref.Key())))
}

// Finish ends a run that began when Wanted was seen, and reports whether a wake has come since.
// The lease may have been released; if another has been granted since, the error is ErrLeaseLost.
func (t Tx) Finish(ctx context.Context, lease Lease, seen int64, wakeAt time.Time) (woken bool, err error) {
	wanted, err := t.q.FinishRun(ctx, dbsql.FinishRunParams{
		PR: lease.Ref.Key(), Epoch: lease.Epoch, Seen: seen, WakeAt: nanos(wakeAt),
	})
	return wanted > seen, lease.fenced(err)
}

func decodePR(row dbsql.PullRequest) (PR, error) {
	pr := PR{
		Person:     row.Person,
		LeaseSince: instant(row.LeaseSince), LeaseUntil: instant(row.LeaseUntil), Epoch: row.Epoch,
		Wanted: row.Wanted, Seen: row.Seen, WakeAt: instant(row.WakeAt),
		StopRequested: row.StopRequested, UpdatedAt: instant(row.UpdatedAt),
	}
	err := errors.Join(
		json.Unmarshal([]byte(row.Ref), &pr.Ref),
		json.Unmarshal([]byte(row.Status), &pr.Status),
		json.Unmarshal([]byte(row.Launch), &pr.Launch),
		json.Unmarshal([]byte(row.Holder), &pr.Owner),
		json.Unmarshal([]byte(row.Tally), &pr.Tally),
	)
	return pr, about(row.PR, err)
}
