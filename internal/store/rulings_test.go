package store_test

import (
	"testing"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/store/dbtest"
)

func TestOneOfManyEqualHouseRulesIsAdded(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		rule := review.HouseRule{Repo: shop, Text: "Use tabs"}
		equal(t, race(func(int) bool { return errOf(s.AddHouseRule(t.Context(), rule, start)) == nil }), 1)
		equal(t, must(s.Rulings(t.Context(), shop)), []store.Ruling{{Number: 1, Ruling: review.Ruling{Rule: rule, Answer: review.Answer{At: start}}}})
	})
}

func TestAFollowUpStandsUntilItIsTakenUp(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, s *store.Store) {
		ctx := t.Context()
		leased(t, s, pr1)
		raise := func(id review.QuestionID, key string, state store.State, ref review.Ref) {
			o := offer(id, state, 0.5)
			o.Question.Ref, o.Question.FollowUp.Key, o.Question.Options = ref, key, []review.Option{review.LeaveAsFollowUp, review.FixHere}
			save(t, s, o)
		}
		want := func(repo review.Repo, listed ...review.QuestionID) {
			t.Helper()
			var got []review.QuestionID
			for _, one := range must(s.FollowUps(ctx, store.FollowUpFilter{Person: author, Repo: repo})) {
				got = append(got, one.ID)
			}
			equal(t, got, listed)
		}
		raise("first", "a", store.WentAhead, pr1)
		raise("again", "a", store.WentAhead, pr1)
		raise("grave", "b", store.Asked, pr1)
		raise("elsewhere", "a", store.WentAhead, review.Ref{Repo: docs, Number: 1})
		want(shop, "again")
		want(review.Repo{}, "elsewhere", "again")
		ok(t, s.Answer(ctx, "grave", review.Answer{Option: 1, At: start}))
		want(shop, "grave", "again")
		overruling := review.Answer{Option: 2, At: start}
		ok(t, s.Overrule(ctx, "again", overruling))
		want(shop, "grave")
		ok(t, s.Undo(ctx, "again", overruling))
		want(shop, "grave", "again")
	})
}
