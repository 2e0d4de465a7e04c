package store_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/store/dbtest"
)

func TestAnUndoLeavesTheQuestionAsItWas(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		ctx, answer := t.Context(), review.Answer{Option: 2, At: after(time.Minute)}
		ok(t, s.Track(ctx, pr1, author, start))
		for _, state := range []store.State{store.Asked, store.Deferred, store.Incomplete, store.WentAhead} {
			o, give := offer(review.QuestionID(state), state, 0.5), s.Answer
			if o.Question.Remember = true; state == store.WentAhead {
				give = s.Overrule
			}
			save(t, s, o)
			before := must(s.Question(ctx, o.Question.ID))
			ok(t, give(ctx, before.ID, answer))
			equal(t, len(must(s.AllRulings(ctx))), 1)
			stale := s.Undo(ctx, before.ID, review.Answer{Option: 2, At: start})
			equal(t, errors.As(stale, new(*store.UndoError)), true)
			ok(t, s.Undo(ctx, before.ID, answer))
			equal(t, must(s.Question(ctx, before.ID)), before)
			equal(t, len(must(s.AllRulings(ctx))), 0)
		}
		equal(t, must(s.PR(ctx, pr1)).Wanted, 8)
	})
}

func TestAProgramGetsAnAnswerOnlyOnceItIsDueAndThenItStands(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		ctx, o := t.Context(), offer("a", store.Asked, 0.5)
		o.Question.Ref, o.Question.Source = review.Ref{}, "cron"
		save(t, s, o)
		answer := review.Answer{Option: 2, At: start, Due: after(time.Second)}
		ok(t, s.Answer(ctx, "a", answer))
		read := must(s.Question(ctx, "a"))
		equal(t, must(s.Collect(ctx, read, start)).State, store.Asked)
		ok(t, s.Undo(ctx, "a", answer))
		equal(t, must(s.Collect(ctx, read, answer.Due)).State, store.Asked)

		ok(t, s.Answer(ctx, "a", answer))
		equal(t, must(s.Collect(ctx, read, answer.Due)).Answer, answer)
		equal(t, s.Undo(ctx, "a", answer).Error(), "the answer to question 1 cannot be taken back: cron has been given it")
	})
}

func TestEitherTheUndoOrThePushWins(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		ctx, answer := t.Context(), review.Answer{Option: 1, At: start}
		for n := range 12 {
			o := offer(review.QuestionID(fmt.Sprint(n)), store.Asked, 0.5)
			o.Question.Ref.Number += n
			id, lease := o.Question.ID, leased(t, s, o.Question.Ref)
			save(t, s, o)
			ok(t, s.Answer(ctx, id, answer))
			records := must(review.Encode([]review.Event{
				review.HeadSeen{Head: "head"},
				review.Classified{Classification: review.Classification{Verdicts: []review.Verdict{{}}}},
				review.Decided{Decisions: []review.Decision{{Point: "p1", Question: &o.Question}}},
				review.Answered{Question: id, Answer: answer},
				review.Fixed{Tip: "fix", Results: []review.FixResult{{Point: "p1", Outcome: review.FixApplied, Commit: "fix"}}},
			}, 0, start))
			ok(t, s.Append(ctx, lease, 0, records))
			st := review.Fold(must(review.Decode(records)))
			intent := must(review.Encode([]review.Event{review.Began{Action: review.ActPush}}, st.Seq, start))

			var undone, begun error
			var both sync.WaitGroup
			// They take turns at going first, and in every third round they race.
			acts := []func(){func() { undone = s.Undo(ctx, id, answer) }, func() { begun = s.Begin(ctx, lease, st, intent) }}
			if both.Go(acts[n%2]); n%3 > 0 {
				both.Wait()
			}
			both.Go(acts[1-n%2])
			both.Wait()
			if undone == nil {
				fails(t, begun, store.ErrUndone)
			} else {
				ok(t, begun)
				equal(t, undone.Error(), fmt.Sprintf("the answer to question %d cannot be taken back: its effect is being pushed", n+1))
			}
		}
	})
}

func TestAnOverrulingThatIsUndoneStaysOutOfTheJournal(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		ctx, lease, o := t.Context(), leased(t, s, pr1), offer("a", store.WentAhead, 0.5)
		save(t, s, o)
		answer := review.Answer{Option: 2, At: start}
		events := []review.Event{review.Reconsidered{Question: o.Question, Answer: answer}}
		records := must(review.Encode(events, 0, start))
		ok(t, s.Overrule(ctx, "a", answer))
		ok(t, s.Undo(ctx, "a", answer))
		fails(t, s.Record(ctx, lease, 0, events, records), store.ErrUndone)

		ok(t, s.Overrule(ctx, "a", answer))
		ok(t, s.Record(ctx, lease, 0, events, records))
		equal(t, errors.As(s.Undo(ctx, "a", answer), new(*store.UndoError)), true)
	})
}
