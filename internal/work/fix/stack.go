package fix

import (
	"context"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/git"
)

// incoming gives the commit to merge into the head in order to get the base's files, or "" if no update is called for.
func incoming(ctx context.Context, clone *git.Clone, pr review.PullRequest, lower review.Lower) (review.SHA, error) {
	if current, err := clone.Contains(ctx, pr.Head, pr.Base); err != nil || current {
		return "", err
	}
	if !lower.Merged() {
		return pr.Base, nil
	}
	// The base has just been fetched, so a commit that the clone lacks is not in it.
	if missing, err := clone.Missing(ctx, lower.Commit); err != nil || len(missing) > 0 {
		return "", err
	}
	// On a base that lacks the lower's merge, a graft would take the lower's changes out.
	if landed, err := clone.Contains(ctx, pr.Base, lower.Commit); err != nil || !landed {
		return "", err
	}
	if followed, err := clone.Contains(ctx, pr.Head, lower.Commit); err != nil || followed {
		return "", err
	}
	if err := clone.Need(ctx, lower.Head); err != nil {
		return pr.Base, unlessGone(err)
	}
	return clone.Graft(ctx, pr.Base, lower.Head)
}

// sameDiff is false in any doubt, which costs only a review.
func sameDiff(ctx context.Context, clone *git.Clone, reviewed, now review.Proposal) bool {
	if reviewed.Head == "" {
		return false
	}
	same, err := clone.SameDiff(ctx, reviewed, now)
	return err == nil && same
}
