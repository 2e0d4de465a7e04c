package app

import (
	"context"
	"slices"

	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/forge/bots"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/work/git"
)

// LocalReview is Review for local work, given the base's config.RepoFile. The panel is the local reviewers, or else the user's agent.
func (a *App) LocalReview(repo review.Repo, repoFile []byte, flags config.Layer) (r Review, err error) {
	source, err := a.Source()
	if err != nil {
		return r, err
	}
	s := &r.Settings
	if *s, err = source.Resolve(repo, repoFile, flags); err != nil {
		return r, err
	}
	if s.AutoMerge = false; len(s.LocalReviewers) == 0 {
		s.LocalReviewers = []config.LocalReviewer{{Agent: s.Agent}}
	}
	if r.Catalog, err = bots.Load(s.ReviewerRules); err != nil {
		return r, err
	}
	r.Panel, err = s.Panel(r.Catalog, nil)
	for i := range r.Panel {
		r.Panel[i].Fallback = false
	}
	return r, err
}

// LocalLoop is Loop for local work. It has no forge and no token.
func (a *App) LocalLoop(ctx context.Context, source forge.Source, r Review) (reconcile.Loop, error) {
	folders, err := a.Folders()
	if err != nil {
		return reconcile.Loop{}, err
	}
	loop, err := a.loop(ctx, Me, r, git.NewCache(git.Config{Dir: folders.Cache, Environ: a.Environ(), Checkout: r.Checkout}), nil)
	loop.Local = source
	return loop, err
}

// LocalReviews lists the reviews of local work, the most recently updated first.
func (a *App) LocalReviews(ctx context.Context) ([]store.PR, error) {
	db, err := a.Store(ctx)
	if err != nil {
		return nil, err
	}
	all, err := db.PRs(ctx, store.PRFilter{Person: Me})
	return slices.DeleteFunc(all, func(pr store.PR) bool { return !pr.Ref.Local() }), err
}
