package store_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/store/dbtest"
)

func TestOnlyADeferredQuestionChangesStateWhenOfferedAgain(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		save(t, s, offer("a", store.Asked, 0.5), offer("b", store.Deferred, 0.5), offer("c", store.Incomplete, 0.5),
			offer("d", store.Asked, 0.5), offer("e", store.Asked, 0.5))
		answer := review.Answer{Option: 2, By: author, At: after(time.Minute)}
		ok(t, s.Answer(ctx, "d", answer))
		ok(t, s.CloseQuestions(ctx, []review.QuestionID{"e", "d", "unknown"}, "the thread was resolved", after(2*time.Minute)))

		again := []store.Offer{offer("a", store.Deferred, 0.5), offer("b", store.Asked, 0.5), offer("c", store.Asked, 0.5),
			offer("d", store.Asked, 0.5), offer("e", store.Asked, 0.5), offer("f", store.Deferred, 0.5)}
		for i := range again {
			again[i].Bar, again[i].Reason, again[i].Question.Title = 0.2, "second offer", "Reworded"
		}
		ok(t, s.SaveQuestions(ctx, author, after(time.Hour), again))

		want := []store.Question{
			{Question: again[0].Question, State: store.Asked, Bar: 0.4, Reason: "first offer", CreatedAt: start, AskedAt: start},
			{Question: again[1].Question, State: store.Asked, Bar: 0.2, Reason: "second offer", CreatedAt: start, AskedAt: after(time.Hour)},
			{Question: again[2].Question, State: store.Incomplete, Bar: 0.4, Reason: "first offer", CreatedAt: start},
			{Question: offer("d", "", 0.5).Question, State: store.Answered, Bar: 0.4, Reason: "first offer", CreatedAt: start, AskedAt: start,
				EndedAt: answer.At, Answer: answer, Custody: store.Custody{Was: store.Asked}},
			{Question: offer("e", "", 0.5).Question, State: store.Closed, Bar: 0.4, Reason: "first offer", CreatedAt: start, AskedAt: start,
				EndedAt: after(2 * time.Minute), ClosedWhy: "the thread was resolved"},
			{Question: again[5].Question, State: store.Deferred, Bar: 0.2, Reason: "second offer", CreatedAt: after(time.Hour)},
		}
		for i := range want {
			want[i].Number, want[i].Person, want[i].Scope = int64(i+1), author, "root/shop"
		}
		equal(t, must(s.Questions(ctx, store.QuestionFilter{})), want)
		equal(t, must(s.QuestionByNumber(ctx, 4)), want[3])
		equal(t, must(s.Question(ctx, "b")), want[1])
		fails(t, errOf(s.QuestionByNumber(ctx, 7)), store.ErrNotFound)
		fails(t, errOf(s.Question(ctx, "g")), store.ErrNotFound)
	})
}

func TestABadOfferSavesNothing(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		for _, bad := range []store.Offer{offer("", store.Asked, 0.5), offer("b", store.Answered, 0.5), offer("b", "", 0.5)} {
			if s.SaveQuestions(t.Context(), author, start, []store.Offer{offer("a", store.Asked, 0.5), bad}) == nil {
				t.Errorf("saved %+v", bad)
			}
		}
		equal(t, ids(must(s.Questions(t.Context(), store.QuestionFilter{}))), "")
	})
}

func TestNumbersStayShortWhenSavesRace(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		saved := race(func(i int) bool {
			own := offer(review.QuestionID(fmt.Sprint(i)), store.Asked, 0.5)
			return s.SaveQuestions(t.Context(), author, start, []store.Offer{own, offer("shared", store.Asked, 0.5), own}) == nil
		})
		equal(t, saved, 8)
		for number := range int64(9) {
			ok(t, errOf(s.QuestionByNumber(t.Context(), number+1)))
		}
	})
}

func TestQuestionFilters(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		agent, other := offer("Z", store.Incomplete, 0.5), offer("d", store.Asked, 0.7)
		agent.Question.Ref, other.Question.Ref = review.Ref{}, pr2
		save(t, s, offer("a", store.Asked, 0.5), offer("b", store.Deferred, 0.9), offer("c", store.Asked, 0.3), agent)
		ok(t, s.SaveQuestions(t.Context(), "maintainer", start, []store.Offer{other}))
		ok(t, s.Answer(t.Context(), "c", review.Answer{Option: 1, At: start}))
		for filter, want := range map[store.QuestionFilter]string{
			{}:                           "bdaZc",
			{Person: author}:             "baZc",
			{Open: true}:                 "bdaZ",
			{Person: author, Open: true}: "baZ",
			{Ref: pr1}:                   "bac",
			{Ref: pr1, Open: true}:       "ba",
			{Ref: pr2, Person: author}:   "",
			{State: store.Asked}:         "da",
			{State: store.Answered}:      "c",
		} {
			if got := ids(must(s.Questions(t.Context(), filter))); got != want {
				t.Errorf("%+v lists %q, want %q", filter, got, want)
			}
		}
	})
}

func TestTheFirstAnswerWinsAndWakesOnce(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		ok(t, s.Track(ctx, pr1, author, start))
		save(t, s, offer("a", store.Deferred, 0.5), offer("b", store.Asked, 0.5))
		var errs [8]error
		equal(t, race(func(i int) bool {
			errs[i] = s.Answer(ctx, "a", review.Answer{Text: fmt.Sprint("use ", i), At: start})
			return errs[i] == nil
		}), 1)
		stands := must(s.Question(ctx, "a")).Answer
		for i, err := range errs {
			if err == nil {
				equal(t, stands.Text, fmt.Sprint("use ", i))
			} else {
				equal(t, err.Error(), "question 1 is already answered: "+stands.Text)
			}
		}

		ok(t, s.CloseQuestions(ctx, []review.QuestionID{"b"}, "merged", start))
		settled, isSettled := errors.AsType[*store.SettledError](s.Answer(ctx, "b", review.Answer{Option: 1}))
		equal(t, isSettled, true)
		equal(t, settled.Error(), "question 2 is closed: merged")
		equal(t, must(s.PR(ctx, pr1)).Wanted, 1)
		equal(t, ids(must(s.Questions(ctx, store.QuestionFilter{State: store.Answered}))), "a")
		equal(t, len(must(s.AllRulings(ctx))), 0)
	})
}

func TestAnUnusableAnswerLeavesTheQuestionOpen(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		strict := offer("b", store.Asked, 0.5)
		strict.Question.FreeText = false
		save(t, s, offer("a", store.Asked, 0.5), strict)
		for _, answer := range []review.Answer{{}, {Text: " \n"}, {Option: 3}, {Option: -1}, {Text: strings.Repeat("x", review.MaxAnswer+1)}} {
			if s.Answer(t.Context(), "a", answer) == nil {
				t.Errorf("took %+v", answer)
			}
		}
		if s.Answer(t.Context(), "b", review.Answer{Text: "words"}) == nil {
			t.Error("took free text")
		}
		fails(t, s.Answer(t.Context(), "c", review.Answer{Option: 1}), store.ErrNotFound)
		equal(t, ids(must(s.Questions(t.Context(), store.QuestionFilter{Open: true}))), "ab")
	})
}

func TestATokenInAnAnswerIsNotKept(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		save(t, s, offer("a", store.Asked, 0.5))
		ok(t, s.Answer(t.Context(), "a", review.Answer{Text: "remove ghp_" + strings.Repeat("a", 36)}))
		equal(t, must(s.Question(t.Context(), "a")).Answer.Text, "remove [secret]")
	})
}

func TestRulingsBelongToARepository(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		here, there := offer("a", store.Asked, 0.5), offer("b", store.Asked, 0.5)
		here.Question.Remember, there.Question.Remember, there.Question.Ref = true, true, pr3
		save(t, s, here, there)
		answer := review.Answer{Option: 2, By: author, At: start}
		ok(t, s.Answer(ctx, "a", answer))
		ok(t, s.Answer(ctx, "b", answer))
		equal(t, must(s.Rulings(ctx, shop)), []store.Ruling{{Number: 1, Ruling: review.Ruling{Question: here.Question, Answer: answer}}})

		ok(t, s.Forget(ctx, 1))
		fails(t, s.Forget(ctx, 1), store.ErrNotFound)
		equal(t, must(s.AllRulings(ctx)), []store.Ruling{{Number: 2, Ruling: review.Ruling{Question: there.Question, Answer: answer}}})
		equal(t, must(s.Question(ctx, "a")).Answer, answer)
	})
}

func TestDeliveriesAreClaimedOnceAndNeverLost(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		claim := func(channel string, d time.Duration, want string) store.Claim {
			t.Helper()
			c := must(s.ClaimUndelivered(ctx, author, channel, after(d), ttl))
			equal(t, ids(c.Questions), want)
			return c
		}
		save(t, s, offer("a", store.Asked, 0.5), offer("b", store.Asked, 0.9), offer("c", store.Deferred, 0.3),
			offer("d", store.Incomplete, 0.5), offer("e", store.Asked, 0.5))
		ok(t, s.SaveQuestions(ctx, "maintainer", start, []store.Offer{offer("f", store.Asked, 0.5)}))
		ok(t, s.Answer(ctx, "e", review.Answer{Option: 1, At: start}))

		equal(t, race(func(int) bool { return len(must(s.ClaimUndelivered(ctx, author, "desktop", start, ttl)).Questions) > 0 }), 1)
		abandoned := claim("slack", 0, "ba")
		claim("slack", ttl-1, "")
		second := claim("slack", ttl, "ba")
		equal(t, second.Tries(), 2)
		ok(t, s.MarkFailed(ctx, abandoned, start))
		claim("slack", ttl, "")

		ok(t, s.MarkFailed(ctx, second, after(time.Hour)))
		claim("slack", time.Hour-1, "")
		ok(t, s.MarkDelivered(ctx, claim("slack", time.Hour, "ba")))
		claim("slack", 2*time.Hour, "")

		save(t, s, offer("c", store.Asked, 0.3))
		claim("slack", 2*time.Hour, "c")
	})
}
