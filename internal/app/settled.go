package app

import (
	"context"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/work/publish"
)

// settledFor is how long before a pull request a local review may be about the same work. Branches' names are used again.
const settledFor = 30 * 24 * time.Hour

// settled makes reconcile.Loop.Settled. A checkout ties its reviews together even if its remotes have changed, as after a fork.
func (a *App) settled(r Review) func(context.Context, review.Snapshot) ([]review.Ruling, error) {
	if r.Shared {
		return nil
	}
	return func(ctx context.Context, snapshot review.Snapshot) ([]review.Ruling, error) {
		reviews, err := a.LocalReviews(ctx)
		if err != nil {
			return nil, err
		}
		pr, here := snapshot.PR, ""
		if r.Checkout != "" {
			here, _ = publish.Checkout{Dir: r.Checkout, Env: a.Environ()}.ID(ctx) // it may have been removed
		}
		reviews = slices.DeleteFunc(reviews, func(l store.PR) bool {
			return l.Ref.Key() == pr.Ref.Key() || l.Ref.Work.Checkout != here && l.Ref.Repo.Key() != pr.Ref.Repo.Key()
		})
		db, err := a.Store(ctx)
		if err != nil {
			return nil, err
		}
		all, err := rulingsElsewhere(ctx, db, reviews, here, pr.Ref.Repo)
		if err != nil || pr.Author.Login != snapshot.Viewer {
			return all, err
		}
		for _, earlier := range sameWork(reviews, pr) {
			settled, err := settledIn(ctx, db, earlier)
			if err != nil {
				return nil, err
			}
			all = append(all, settled...)
		}
		return all, nil
	}
}

// rulingsElsewhere gives the rulings that some reviews made while their checkout belonged to another repository, or to none,
// and the house rules that this checkout got while it was on no forge.
func rulingsElsewhere(ctx context.Context, db *store.Store, reviews []store.PR, checkout string, repo review.Repo) (elsewhere []review.Ruling, _ error) {
	reviewed := map[string]bool{}
	for _, earlier := range reviews {
		reviewed[earlier.Ref.Key()] = true
	}
	all, err := db.AllRulings(ctx)
	for _, r := range all {
		ownRule := r.Rule.Repo.Host == review.NoHost && r.Rule.Repo.Owner == checkout
		if r.Repo().Key() != repo.Key() && (ownRule || reviewed[r.Question.Ref.Key()]) {
			elsewhere = append(elsewhere, r.Ruling)
		}
	}
	return elsewhere, err
}

// sameWork picks the reviews of a pull request's branch. If there are none, the work may have been
// reviewed before it had a branch: on the base, or on a detached head.
func sameWork(reviews []store.PR, pr review.PullRequest) (same []review.Ref) {
	var unbranched []review.Ref
	for _, earlier := range reviews {
		switch branch := earlier.Ref.Work.Branch; {
		case earlier.UpdatedAt.Before(pr.CreatedAt.Add(-settledFor)):
		case branch == pr.HeadBranch:
			same = append(same, earlier.Ref)
		case (branch == "" || branch == pr.BaseBranch) && !earlier.UpdatedAt.After(pr.CreatedAt.Add(time.Minute)) && !earlier.Status.Phase.Final():
			unbranched = append(unbranched, earlier.Ref)
		}
	}
	if len(same) > 0 || pr.Ref.Local() {
		return same
	}
	return unbranched[:min(len(unbranched), 1)]
}

// settledIn leaves out a point on which the user has spoken since its loop last ran.
func settledIn(ctx context.Context, db *store.Store, ref review.Ref) ([]review.Ruling, error) {
	state, err := reconcile.Load(ctx, db, ref)
	if err != nil {
		return nil, err
	}
	questions, err := db.Questions(ctx, store.QuestionFilter{Ref: ref})
	inDoubt := map[review.PointID]bool{}
	for _, q := range questions {
		switch asked := state.Questions.ByID[q.ID]; {
		case !q.Behind(state):
		case asked != nil && asked.Open() && q.State == store.Answered:
			state.Apply(review.Entry{At: q.Answer.At, Event: review.Answered{Question: q.ID, Answer: q.Answer}})
		case asked != nil && asked.Point != nil:
			inDoubt[asked.Point.ID] = true
		default:
			inDoubt[q.Point] = true
		}
	}
	return state.Settled(ref, inDoubt), err
}
