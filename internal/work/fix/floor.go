package fix

import (
	"context"
	"errors"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/internal/work/patch"
	"github.com/buddhi/buddhi/internal/work/tripwire"
)

// base gives what the base branch had of the files that d changes in a commit.
func (j *job) base(ctx context.Context, commit review.SHA, d patch.Diff) (tripwire.Base, error) {
	if j.Inherited == nil {
		return tripwire.Everything(d), nil
	}
	return j.Inherited(ctx, commit, d.Paths())
}

// trips runs the tripwire. Where there is no verifier to settle a doubt, a person must.
func (j *job) trips(d patch.Diff, base tripwire.Base, maxLines int) (holds, doubts []tripwire.Trip) {
	holds, doubts = tripwire.Check(d, base, maxLines)
	if j.Verify == VerifyOff {
		return append(holds, doubts...), nil
	}
	return holds, doubts
}

// verify has a second launch check a commit's change, if the mode calls for it.
// A doubtful change that the verifier does not clear is held, since a person still may.
func (j *job) verify(ctx context.Context, tasks []review.Task, commit review.SHA, d patch.Diff, risky bool, doubts []tripwire.Trip) error {
	if j.Verify == VerifyOff || j.Verify != VerifyOn && !risky && doubts == nil {
		return nil
	}
	call := agent.VerifyCall{Tasks: tasks, Diff: d.String()}
	for _, doubt := range doubts {
		call.Doubts = append(call.Doubts, doubt.String())
	}
	err := j.askVerifier(ctx, call)
	if failure, failed := errors.AsType[*attemptError](err); failed && doubts != nil {
		failure.why = tripwire.Explain(doubts) + ", and " + failure.why
		failure.pending = j.pendingFix(commit, d, doubts)
	}
	return err
}
