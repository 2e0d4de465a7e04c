package fix

import (
	"context"

	"github.com/buddhi/buddhi/internal/review"
)

// Merged gives the commit by which the base has gained the head's changes since it was at onto, or "". It goes by content, so any method shows.
func (w *Workspace) Merged(ctx context.Context, pr review.PullRequest, onto review.SHA) (review.SHA, error) {
	clone, err := w.open(ctx, pr, pr.Head)
	if err != nil {
		return "", err
	}
	defer clone.Close()
	tip, err := clone.BaseTip(ctx)
	if err != nil {
		return "", err
	}
	return clone.Absorbed(ctx, pr.Head, onto, tip)
}
