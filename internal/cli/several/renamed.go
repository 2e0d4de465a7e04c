package several

import (
	"context"
	"errors"
	"slices"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// keepOldNames gives a listed pull request the name that it was tracked under, if its repository has been renamed since.
// Under the new one it would have an empty journal, without the user's stop or order not to merge.
func (g *group) keepOldNames(ctx context.Context, own []forge.OwnPR) error {
	tracked, _ := g.db.PRs(ctx, store.PRFilter{Person: app.Me, Unfinished: true}) // a broken store fails every loop, which says so
	listed, known := map[string]bool{}, map[string]bool{}
	for _, pr := range own {
		listed[pr.Ref.Key()] = true
	}
	for _, pr := range tracked {
		known[pr.Ref.Key()] = true
	}
	tracked = slices.DeleteFunc(tracked, func(pr store.PR) bool { return listed[pr.Ref.Key()] || pr.Ref.Host != g.client.Host() })
	for i, now := range own {
		for _, old := range tracked {
			if known[now.Ref.Key()] || old.Ref.Number != now.Ref.Number {
				continue
			}
			if same, err := g.isRenamed(ctx, old.Ref, now.Ref); err != nil {
				return err
			} else if same {
				own[i].Ref = old.Ref
			}
		}
	}
	return nil
}

// isRenamed asks the forge once a day for each pair.
func (g *group) isRenamed(ctx context.Context, old, now review.Ref) (bool, error) {
	return g.renames.Load(ctx, old.Key()+" "+now.Key(), func() (bool, error) {
		snapshot, err := g.client.Snapshot(ctx, old)
		if errors.As(err, new(*review.RefusedError)) { // it is gone, so it is another
			return false, nil
		}
		snapshot.PR.Ref = old
		repo, renamed := forge.Renamed(snapshot.PR)
		return renamed && repo.Key() == now.Repo.Key(), err
	})
}
