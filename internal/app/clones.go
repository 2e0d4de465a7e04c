package app

import (
	"context"
	"errors"
	"time"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/git"
)

// Clones gives Buddhi's own clones.
func (a *App) Clones(client forge.Forge) (*git.Cache, error) { return a.clones(client, "") }

func (a *App) clones(client forge.Forge, checkout string) (*git.Cache, error) {
	folders, err := a.Folders()
	how := git.Config{Dir: folders.Cache, Token: client.Token, Environ: a.Environ(), Checkout: checkout}
	if g, ok := client.(*giteaForge); ok {
		how.Site = g.url
	}
	return git.NewCache(how), err
}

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

// KeepUnused is how long the command line keeps what has gone out of use.
const KeepUnused = 30 * 24 * time.Hour

// Clean removes the clones and the rows that have been out of use for so long, and the folders of killed fixes. It compacts the other clones.
func (a *App) Clean(ctx context.Context, unusedFor time.Duration) error {
	folders, err := a.Folders()
	if err != nil {
		return err
	}
	db, err := a.Store(ctx)
	if err != nil {
		return err
	}
	before := a.Clock.Now().Add(-unusedFor)
	return errors.Join(git.NewCache(git.Config{Dir: folders.Cache, Environ: a.Environ()}).Clean(ctx, before), db.Prune(ctx, before))
}
