package app

import (
	"context"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/review"
)

// ForgetCommits lets git collect a finished pull request's commits in Buddhi's clone.
// It keeps them if some fixes were never pushed, since the clone then has the only copy.
func (a *App) ForgetCommits(ctx context.Context, client forge.Forge, ref review.Ref) error {
	db, err := a.Store(ctx)
	if err != nil {
		return err
	}
	state, err := reconcile.Load(ctx, db, ref)
	if err != nil || state.Branch.Unpushed != nil {
		return err
	}
	clones, err := a.Clones(client)
	if err != nil {
		return err
	}
	return clones.Forget(ctx, ref)
}
