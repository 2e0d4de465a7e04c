package web

import (
	"context"
	"sync"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const (
	// A list of this many pull requests is read once for all who look, and kept for a while that grows with it.
	largeFleet = 500
	keptPerPR  = time.Millisecond
)

// fleet is the list of all pull requests, as last read.
type fleet struct {
	mu    sync.Mutex
	prs   []store.PR
	until time.Time
}

func (f *fleet) read(ctx context.Context, db *store.Store, now time.Time) ([]store.PR, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.prs) >= largeFleet && now.Before(f.until) {
		return f.prs, nil
	}
	prs, err := db.PRs(ctx, store.PRFilter{})
	f.prs, f.until = prs, now.Add(time.Duration(len(prs))*keptPerPR)
	return prs, err
}

// visiblePRs lists what the person may see, the most recently updated first. The pull requests are shared: do not change them.
func (h *Handler) visiblePRs(v *visit) ([]*store.PR, error) {
	all, err := h.fleet.read(v.ctx(), h.o.Store, h.o.Clock.Now())
	repos := map[string]review.Repo{}
	for i := range all {
		repos[all[i].Ref.Repo.Key()] = all[i].Ref.Repo
	}
	h.readAccess(v, repos)
	var visible []*store.PR
	for i := range all {
		if h.sees(v, all[i].Ref.Repo) {
			visible = append(visible, &all[i])
		}
	}
	return visible, err
}
