package createpr

import (
	"context"
	"slices"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/work/publish"
)

// recentReviews bounds the search for a pull request that has the checkout's work.
const recentReviews = 20

// findLanded looks for a merged pull request that a loop here took from this very commit. After a squash the commit
// still looks new, so the same command, run again after a crash, would propose it a second time.
func (c *command) findLanded(ctx context.Context, state publish.State) error {
	published := state.Gone || state.RemoteBranches[state.Branch] != ""
	if !published || c.link.URL != "" || len(state.Changes) > 0 || c.request.Branch != "" && c.request.Branch != state.Branch {
		return nil
	}
	db, err := c.app.Store(ctx)
	if err != nil {
		return err
	}
	prs, err := db.PRs(ctx, store.PRFilter{Repo: c.repo, Limit: recentReviews})
	if err != nil {
		return err
	}
	for _, pr := range slices.DeleteFunc(prs, func(pr store.PR) bool { return pr.Ref.Local() }) {
		if saw, err := sawHead(ctx, db, pr.Ref, state.Head); err != nil {
			return err
		} else if !saw {
			continue
		}
		snapshot, err := c.client.Snapshot(ctx, pr.Ref)
		if err != nil {
			return err
		}
		if now := snapshot.PR; now.State == review.PRMerged && now.HeadBranch == state.Branch && (c.request.Base == "" || c.request.Base == now.BaseBranch) {
			c.link, c.landed = forge.Link{Ref: pr.Ref, URL: now.URL}, true
			return nil
		}
	}
	return nil
}

func sawHead(ctx context.Context, db *store.Store, ref review.Ref, head review.SHA) (bool, error) {
	entries, err := reconcile.History(ctx, db, ref)
	return slices.ContainsFunc(entries, func(e review.Entry) bool {
		seen, ok := e.Event.(review.HeadSeen)
		return ok && seen.Head == head
	}), err
}
