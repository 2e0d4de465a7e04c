package reconcile

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

const (
	// freshFor is how old a snapshot may be when an act is planned from it.
	freshFor = 15 * time.Second
	// slowLook is longer than a snapshot takes with one short pause for a rate limit.
	slowLook = 75 * time.Second
)

// refresh takes a snapshot if the last is out of date. A look that waited out rate limits half way
// is old by its end, so it is taken once more.
func (s *Session) refresh(ctx context.Context) error {
	if !s.observedAt.IsZero() {
		return nil
	}
	began := s.now()
	if err := s.observe(ctx); err != nil || s.observedAt.Sub(began) <= slowLook {
		return err
	}
	return s.observe(ctx)
}

// aged reports whether the snapshot is too old to plan an act from.
func (s *Session) aged() bool { return s.now().Sub(s.observedAt) > freshFor }

// observe fetches a snapshot. A failure that may pass becomes a gap in the last one, which the planner waits out.
func (s *Session) observe(ctx context.Context) error {
	snapshot, err := s.loop.source().Snapshot(ctx, s.lease.Ref)
	s.observedAt, s.readAfter = s.now(), time.Time{}
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.As(err, new(*review.RefusedError)):
		return err
	case err != nil:
		snapshot.Gaps = []string{err.Error()}
		if limit, ok := errors.AsType[*review.LimitError](err); ok {
			s.readAfter = limit.Until
		}
	}
	if len(snapshot.Gaps) == 0 {
		if err := s.followBase(ctx, snapshot.PR); err != nil {
			snapshot.Gaps = []string{fmt.Sprintf("the settings of its new base, %s: %v", snapshot.PR.BaseBranch, err)}
		}
	}
	if len(snapshot.Gaps) > 0 {
		s.snapshot.PR.Ref, s.snapshot.Gaps = s.lease.Ref, snapshot.Gaps
		return nil
	}
	// The store knows the pull request by the name that it was tracked under, even after a rename.
	snapshot.PR.Ref, snapshot.PR.Commits = s.lease.Ref, snapshot.CommitRules()
	s.snapshot, s.observation = snapshot, s.loop.Reader.Observe(snapshot, s.loop.Policy.Panel)
	if s.loop.Settled != nil {
		if s.settled, err = s.loop.Settled(ctx, snapshot); err != nil {
			return err
		}
		s.loop.Settled = nil
	}
	return nil
}

// followBase keeps a pull request from going on under the settings of a branch that it no longer targets.
func (s *Session) followBase(ctx context.Context, pr review.PullRequest) error {
	l := &s.loop
	if l.ForBase == nil || pr.BaseBranch == l.Base || pr.State != review.PROpen {
		return nil
	}
	next, err := l.ForBase(ctx, pr.BaseBranch)
	if err == nil {
		l.Workspace.Cool(ctx)
		l.Base, l.Policy, l.Reader, l.Workspace = next.Base, next.Policy, next.Reader, next.Workspace
	}
	return err
}
