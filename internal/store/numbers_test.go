package store_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/store/dbtest"
)

func TestVerdictsLeaveTheShortNumbersToQuestions(t *testing.T) {
	db := dbtest.Memory(t)
	verdict := store.Offer{Question: review.Question{ID: "verdict", Point: "p1"}, State: store.WentAhead, Unasked: true}
	var questions []store.Offer
	for n := range 1001 {
		questions = append(questions, store.Offer{Question: review.Question{ID: review.QuestionID(fmt.Sprint("q", n+1))}, State: store.Asked})
	}
	for _, offers := range [][]store.Offer{{verdict}, {verdict}, questions} {
		if err := db.SaveQuestions(t.Context(), store.Me, time.Unix(1, 0), offers); err != nil {
			t.Fatal(err)
		}
	}
	for id, want := range map[review.QuestionID]int64{"verdict": 1001, "q1": 1, "q1000": 1000, "q1001": 1002} {
		if q, err := db.Question(t.Context(), id); err != nil || q.Number != want {
			t.Errorf("%s has the number %d, want %d (%v)", id, q.Number, want, err)
		}
	}
}
