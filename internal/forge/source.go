package forge

import (
	"context"

	"github.com/buddhi/buddhi/internal/review"
)

// Source is the part of Pulls that no loop can do without. A local repository offers no more, and its snapshots say so.
type Source interface {
	Snapshot(ctx context.Context, ref review.Ref) (review.Snapshot, error)
	Changed(ctx context.Context, ref review.Ref) (bool, error)
}
