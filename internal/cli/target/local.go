package target

import (
	"context"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/work/publish"
)

// localReview finds a review of local work by its name or, with no name, this checkout's latest.
// Several can have one name: this checkout's come first, and then those that are open.
func (f Flags) localReview(ctx context.Context, a *app.App, name string) (_ store.PR, found bool, _ error) {
	all, err := a.LocalReviews(ctx)
	if err != nil || len(all) == 0 {
		return store.PR{}, false, err
	}
	dir, err := f.Dir(a)
	here, _ := publish.Checkout{Dir: dir, Env: a.Environ()}.ID(ctx) // any folder will do for a name
	all = keep(all, func(pr store.PR) bool {
		return pr.Ref.String() == strings.TrimSpace(name) || name == "" && pr.Ref.Work.Checkout == here
	})
	if err != nil || len(all) == 0 {
		return store.PR{}, false, err
	}
	rank := func(pr store.PR) (rank int) {
		if pr.Ref.Work.Checkout != here {
			rank += 2
		}
		if pr.Status.Phase.Final() {
			rank++
		}
		return rank
	}
	return slices.MinFunc(all, func(a, b store.PR) int { return rank(a) - rank(b) }), true, nil
}
