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
	// recentlyDone is how many merged or closed ones the board reads, until someone searches or asks for them all.
	recentlyDone = 200
)

// fleet is a list of pull requests, as last read.
type fleet struct {
	// mostDone, if set, bounds those that are merged or closed.
	mostDone int
	mu       sync.Mutex
	prs      []store.PR
	cut      bool
	until    time.Time
}

// read also says whether mostDone has left some out.
func (f *fleet) read(ctx context.Context, db *store.Store, now time.Time) (_ []store.PR, cut bool, _ error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.prs) >= largeFleet && now.Before(f.until) {
		return f.prs, f.cut, nil
	}
	prs, err := db.PRs(ctx, store.PRFilter{Unfinished: f.mostDone > 0})
	if f.mostDone > 0 && err == nil {
		var done []store.PR
		done, err = db.PRs(ctx, store.PRFilter{Finished: true, Limit: f.mostDone + 1})
		prs, f.cut = append(prs, done[:min(len(done), f.mostDone)]...), len(done) > f.mostDone
	}
	if err != nil {
		return nil, false, err
	}
	f.prs, f.until = prs, now.Add(time.Duration(len(prs))*keptPerPR)
	return prs, f.cut, nil
}

// visiblePRs lists what the person may see of a fleet. The pull requests are shared: do not change them.
func (h *Handler) visiblePRs(v *visit, of *fleet) (visible []*store.PR, cut bool, err error) {
	all, cut, err := of.read(v.ctx(), h.o.Store, h.o.Clock.Now())
	repos := map[string]review.Repo{}
	for i := range all {
		repos[all[i].Ref.Repo.Key()] = all[i].Ref.Repo
	}
	h.readAccess(v, repos)
	for i := range all {
		if h.sees(v, all[i].Ref.Repo) {
			visible = append(visible, &all[i])
		}
	}
	return visible, cut, err
}
