package reconcile

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/buddhi/buddhi/internal/loop/plan"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// manyThreads is more than one page of a snapshot.
const manyThreads = 100

// reply writes to threads. The forge lets only a few hundred replies through in an hour. A small pull request rests until it
// may go on. A large one waits here, since to read all its threads again after every few replies would cost their square.
func (s *Session) reply(ctx context.Context, work plan.Reply) error {
	for told := false; ; told = true {
		left, err := s.writeThreads(ctx, work)
		limit, limited := errors.AsType[*review.LimitError](err)
		stuck := len(left.Writes) == len(work.Writes)
		if !limited || stuck || len(s.snapshot.Threads) <= manyThreads || s.hasNewAnswer(ctx) {
			return err
		}
		if work = left; !told {
			note := fmt.Sprintf("%s is reached; the other %d threads are answered as fast as it allows", limit.What, len(work.Writes))
			if err := s.append(ctx, review.Noted{Text: note}); err != nil {
				return err
			}
		}
		if err := s.loop.Decider.Clock.Sleep(ctx, limit.Until.Sub(s.now())); err != nil {
			return err
		}
	}
}

// writeThreads journals what the forge confirmed, and gives what a rate limit kept from being sent.
func (s *Session) writeThreads(ctx context.Context, work plan.Reply) (left plan.Reply, failure error) {
	var done review.Replied
	var limit error
	for i, written := range s.loop.Forge.WriteThreads(ctx, s.snapshot.PR, work.Writes) {
		write := work.Writes[i]
		if written.Replied {
			done.Keys, write.Body = append(done.Keys, work.Keys[i]...), ""
		}
		if written.Resolved {
			done.Resolved = append(done.Resolved, write.Thread)
		}
		switch _, limited := errors.AsType[*review.LimitError](written.Err); {
		case limited:
			limit, left.Writes, left.Keys = written.Err, append(left.Writes, write), append(left.Keys, work.Keys[i])
		// A failure that may pass outranks a refusal, whose thread may simply be gone by the next snapshot.
		case written.Err != nil && (failure == nil || refused(failure)):
			failure = written.Err
		}
	}
	if err := s.append(ctx, done); err != nil {
		return left, err
	}
	if failure == nil || limit != nil && refused(failure) {
		failure = limit
	}
	return left, failure
}

// hasNewAnswer counts an undo too, and errs on the side of a fresh look.
func (s *Session) hasNewAnswer(ctx context.Context) bool {
	questions, err := s.db.Questions(ctx, store.QuestionFilter{Ref: s.lease.Ref})
	return err != nil || slices.ContainsFunc(questions, func(q store.Question) bool { return q.Behind(s.state) })
}
