package reviewpr

import (
	"context"
	"errors"
	"slices"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// overrideMerging lets a flag that was just typed replace an earlier order on merging. A restart's flags are older than the order.
// --mine names no pull request, so it turns merging on for none that was exempted. own is this command's group, if it has one.
func (c command) overrideMerging(ctx context.Context, own background.Group) error {
	merge, ref := c.layer.AutoMerge, c.pr.Ref
	if merge == nil || c.DryRun || c.mine && *merge || !c.mine && c.inBackground {
		return nil
	}
	db, err := c.app.Store(ctx)
	if err != nil {
		return err
	}
	folders, err := c.app.Folders()
	if err != nil {
		return err
	}
	// Another group that is running may have been told to merge, and only an order outranks that.
	exempt := !*merge && !c.mine && slices.ContainsFunc(background.Groups(folders), func(g background.Group) bool { return g != own })
	state, _, err := reconcile.Expect(ctx, db, ref)
	if err != nil || state.Orders.Merges(*merge || exempt) == *merge {
		return err
	}
	order := review.Order{Kind: review.OrderMergeOff, At: c.app.Clock.Now()}
	if *merge {
		order.Kind = review.OrderMergeOn
	}
	if err := db.Order(ctx, ref, order); !errors.Is(err, store.ErrNotFound) {
		return err
	}
	// No loop has had it yet. The look keeps a mistyped number from being tracked.
	if _, err := c.pr.Client.Snapshot(ctx, ref); err != nil {
		return err
	}
	if err := db.Track(ctx, ref, app.Me, order.At); err != nil {
		return err
	}
	return db.Order(ctx, ref, order)
}
