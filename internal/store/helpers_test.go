package store_test

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const (
	author = "author"
	ttl    = 30 * time.Second
)

var (
	start = time.Date(2026, 3, 2, 9, 0, 0, 123456789, time.UTC)
	shop  = review.Repo{Host: "github.com", Owner: "Acme", Name: "Shop"}
	docs  = review.Repo{Host: "github.com", Owner: "Acme", Name: "Docs"}
	pr1   = review.Ref{Repo: shop, Number: 1}
	pr2   = review.Ref{Repo: shop, Number: 2}
	pr3   = review.Ref{Repo: docs, Number: 1}
)

func after(d time.Duration) time.Time { return start.Add(d) }

// must is for calls whose failure is not what the test is about.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errOf[T any](_ T, err error) error { return err }

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fails(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got)\n%s", diff)
	}
}

// race runs attempt in eight goroutines and counts those that win.
func race(attempt func(i int) bool) int {
	var wins atomic.Int32
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			if attempt(i) {
				wins.Add(1)
			}
		})
	}
	group.Wait()
	return int(wins.Load())
}

func leased(t *testing.T, s *store.Store, ref review.Ref) store.Lease {
	t.Helper()
	ok(t, s.Track(t.Context(), ref, author, start))
	return must(s.Acquire(t.Context(), ref, store.Owner{ID: "first", Host: "laptop", PID: 41, Log: "first.log"}, start, ttl))
}

func record(kind string) review.Record {
	return review.Record{At: start, Kind: kind, Version: 1, Body: []byte(`{"note":"naïve \u0000"}`)}
}

func offer(id review.QuestionID, state store.State, stakes float64) store.Offer {
	return store.Offer{
		Question: review.Question{
			ID: id, Kind: review.AskFinding, Ref: pr1, Title: "Round half up?", Stakes: stakes, FreeText: true,
			Choices: review.Choices{Options: []review.Option{{Label: "Round up", Effect: review.EffectFix}, {Label: "Leave it", Effect: review.EffectSkip}}},
		},
		Scope: "root/shop", State: state, Bar: 0.4, Reason: "first offer",
	}
}

func save(t *testing.T, s *store.Store, offers ...store.Offer) {
	t.Helper()
	ok(t, s.SaveQuestions(t.Context(), author, start, offers))
}

func ids(questions []store.Question) string {
	var all string
	for _, q := range questions {
		all += string(q.ID)
	}
	return all
}
