package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store/internal/dbsql"
)

// ErrLeaseLost refuses a write from an owner whose view of the pull request is out of date.
var ErrLeaseLost = errors.New("this loop no longer holds the pull request")

// Owner is a process that works on a pull request.
type Owner struct {
	ID   string `json:"id"`
	Host string `json:"host,omitempty"`
	PID  int    `json:"pid,omitempty"`
	Log  string `json:"log,omitempty"` // the path of its log
}

// Lease is the right to write one pull request's journal and status. It stays good past its expiry
// until someone else acquires one, so a laptop that wakes from sleep carries on.
type Lease struct {
	Ref   review.Ref
	Epoch int64
}

func (l Lease) fenced(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrLeaseLost
	}
	return about(l.Ref, err)
}

// LeasedError says who has the lease that Acquire asked for.
type LeasedError struct {
	Ref          review.Ref
	Owner        Owner
	Epoch        int64
	Since, Until time.Time
}

// LeasedError gives the error that names the pull request's owner.
func (p PR) LeasedError() error {
	return &LeasedError{Ref: p.Ref, Owner: p.Owner, Epoch: p.Epoch, Since: p.LeaseSince, Until: p.LeaseUntil}
}

func (e *LeasedError) Error() string {
	return fmt.Sprintf("%s has been held by process %d on %s since %s",
		e.Ref, e.Owner.PID, e.Owner.Host, e.Since.Local().Format("Jan 2 15:04:05 MST"))
}

// Acquire takes the lease of a tracked pull request and raises its epoch.
// While any lease is live, the owner's own included, the error is a *LeasedError.
func (s *Store) Acquire(ctx context.Context, ref review.Ref, owner Owner, now time.Time, ttl time.Duration) (Lease, error) {
	who, err := json.Marshal(owner)
	if err != nil {
		return Lease{}, err
	}
	var before PR
	err = s.transact(ctx, func(q *dbsql.Queries) error {
		row, err := q.LockPR(ctx, ref.Key())
		if err != nil {
			return err
		}
		if before, err = decodePR(row); err != nil || before.Leased(now) {
			return err
		}
		return q.AcquireLease(ctx, dbsql.AcquireLeaseParams{
			PR: ref.Key(), Epoch: before.Epoch + 1, Holder: string(who), Since: nanos(now), Until: nanos(now.Add(ttl)),
		})
	})
	if err != nil {
		return Lease{}, about(ref, err)
	}
	if before.Leased(now) {
		return Lease{}, before.LeasedError()
	}
	return Lease{Ref: ref, Epoch: before.Epoch + 1}, nil
}

// Evict frees the lease of an owner known to be dead. It does nothing if the epoch has moved on.
func (s *Store) Evict(ctx context.Context, ref review.Ref, epoch int64) error {
	return about(ref, s.q.EvictLease(ctx, dbsql.EvictLeaseParams{PR: ref.Key(), Epoch: epoch}))
}

// Renew extends a lease to now plus ttl.
func (s *Store) Renew(ctx context.Context, lease Lease, now time.Time, ttl time.Duration) error {
	return s.setExpiry(ctx, lease, now.Add(ttl))
}

// Release gives a lease up.
func (s *Store) Release(ctx context.Context, lease Lease) error {
	return s.setExpiry(ctx, lease, time.Time{})
}

func (s *Store) setExpiry(ctx context.Context, lease Lease, until time.Time) error {
	return lease.fenced(matched(s.q.SetLeaseExpiry(ctx, dbsql.SetLeaseExpiryParams{
		PR: lease.Ref.Key(), Epoch: lease.Epoch, Until: nanos(until),
	})))
}

// SetStatus saves where the pull request stands, and when to look again (zero for never).
func (s *Store) SetStatus(ctx context.Context, lease Lease, status review.Status, wakeAt, now time.Time) error {
	body, err := json.Marshal(status)
	if err != nil {
		return err
	}
	return lease.fenced(matched(s.q.SetStatus(ctx, dbsql.SetStatusParams{
		PR: lease.Ref.Key(), Epoch: lease.Epoch,
		Status: string(body), Finished: status.Phase.Final(), WakeAt: nanos(wakeAt), Now: nanos(now),
	})))
}
