package app

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/loop/plan"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// machine names this installation by where its database is, and not by anything in it, so that it is known again after a loss.
func (a *App) machine(db *store.Store) string {
	host, _ := os.Hostname()  // without one, the folder still tells users apart
	folders, _ := a.Folders() // a server may have none
	return fmt.Sprintln(host, folders.Database(), db.Dialect())
}

// HandOver ends the claim of a loop that is not running, and reports whether it had one. It needs no lease:
// a loop that starts meanwhile sees the edit, and claims again.
func (a *App) HandOver(ctx context.Context, client forge.Forge, ref review.Ref, st *review.State) (bool, error) {
	db, err := a.Store(ctx)
	if err != nil {
		return false, err
	}
	snapshot, err := client.Snapshot(ctx, ref)
	if err != nil {
		return false, err
	}
	if len(snapshot.Gaps) > 0 {
		return false, fmt.Errorf("could not read all of it: %s", strings.Join(snapshot.Gaps, "; "))
	}
	act, due := plan.Leave(plan.Inputs{Snapshot: snapshot, State: st, Policy: review.Policy{Machine: a.machine(db)}, Now: a.Clock.Now()})
	if summary, ok := act.Work.(plan.Summarize); ok {
		err = client.PostComment(ctx, snapshot.PR, summary.Comment, summary.Body)
	}
	return due && err == nil, err
}
