package fix

import (
	"context"
	"errors"
	"slices"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/internal/work/tripwire"
)

// maxVerified bounds the diffs that share one launch of the verifier.
const maxVerified = 128 << 10

// confirm gives the changes that need no verifier, and those that it confirms. They are good even beside an error.
func (j *job) confirm(ctx context.Context, changes []*candidate) (_ []*candidate, stop error) {
	var calls [][]*candidate
	size := maxVerified
	for _, c := range changes {
		if c.approved || j.Verify == VerifyOff || j.Verify != VerifyOn && !c.risky() && c.doubts == nil {
			continue
		}
		n := len(c.kept.String())
		if size += n; size > maxVerified {
			calls, size = append(calls, nil), n
		}
		calls[len(calls)-1] = append(calls[len(calls)-1], c)
	}
	unread := map[*candidate]bool{}
	for _, some := range calls {
		if stop == nil {
			stop = j.verifyTogether(ctx, some)
		}
		for _, c := range some {
			unread[c] = stop != nil
		}
	}
	return slices.DeleteFunc(slices.Clone(changes), func(c *candidate) bool { return c.failure != nil || unread[c] }), stop
}

// verifyTogether marks the changes that the verifier does not confirm. One with a doubt is held, since a person may still clear it.
func (j *job) verifyTogether(ctx context.Context, changes []*candidate) error {
	var call agent.VerifyCall
	for _, c := range changes {
		call.Tasks, call.Diff = append(call.Tasks, c.fixed...), call.Diff+c.kept.String()
		for _, doubt := range c.doubts {
			call.Doubts = append(call.Doubts, doubt.String())
		}
	}
	err := j.askVerifier(ctx, call)
	rejected, failed := errors.AsType[*attemptError](err)
	if !failed {
		return err
	}
	for _, c := range changes {
		if c.failure = rejected.about(c.fixed); c.failure != nil && c.doubts != nil {
			c.failure.why = tripwire.Explain(c.doubts) + ", and " + c.failure.why
			c.failure.approvable, c.failure.trips = true, c.doubts
		}
	}
	return nil
}

// about gives the part of a verifier's failure that concerns some tasks, or nil.
func (s *attemptError) about(tasks []review.Task) *attemptError {
	if s.suspects == nil {
		return &attemptError{why: s.why}
	}
	var own attemptError
	for _, task := range tasks {
		if why, rejected := s.reasons[task.Point]; rejected {
			own.why, own.suspects = why, append(own.suspects, task.Point)
		}
	}
	if own.suspects == nil {
		return nil
	}
	return &own
}
