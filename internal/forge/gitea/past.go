package gitea

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// Each commit's checks cost a request.
const pastCommits, pastClosed = 5, 20

// past asks once for each pull request and base. The loop's journal knows the heads that come later.
func (c *Client) past(ctx context.Context, pr review.PullRequest) (review.PastChecks, error) {
	return c.pasts.Load(ctx, pr.Ref.Key()+":"+pr.BaseBranch, func() (past review.PastChecks, err error) {
		if past.Earlier, err = c.earlierChecks(ctx, pr); err == nil {
			past.Merged, err = c.mergedChecks(ctx, pr.Ref.Repo, pr.BaseBranch)
		}
		return past, err
	})
}

func (c *Client) earlierChecks(ctx context.Context, pr review.PullRequest) (all []review.Check, err error) {
	r := onPull(pr.Ref, "read the commits of", "pulls", "commits").with("verification", "false").with("files", "false")
	commits, err := call[[]struct{ SHA review.SHA }](ctx, c, r.with("page", "1").with("limit", strconv.Itoa(pastCommits))) // newest first
	if err != nil {
		return nil, err
	}
	for _, commit := range commits[:min(len(commits), pastCommits)] {
		if commit.SHA == pr.Head {
			continue
		}
		checks, err := c.checks(ctx, pr.Ref.Repo, commit.SHA)
		if err != nil {
			return nil, err
		}
		all = append(all, checks...)
	}
	return all, nil
}

func (c *Client) mergedChecks(ctx context.Context, repo review.Repo, base string) (all [][]review.Check, err error) {
	r := about(repo, "list the merged pull requests of "+repo.String(), "pulls").with("state", "closed").with("sort", "recentupdate")
	pulls, err := call[[]pull](ctx, c, r.with("base_branch", base).with("page", "1").with("limit", strconv.Itoa(pastClosed)))
	if err != nil {
		return nil, err
	}
	pulls = slices.DeleteFunc(pulls, func(p pull) bool { return !p.Merged || p.Base.Ref != base || p.Head.SHA == "" })
	slices.SortStableFunc(pulls, func(a, b pull) int { return b.MergedAt.Compare(a.MergedAt) })
	for _, p := range pulls[:min(len(pulls), forge.PastPulls)] {
		checks, err := c.checks(ctx, repo, p.Head.SHA)
		if errors.As(err, new(*review.RefusedError)) { // a fork's branch may have moved on to a commit that is not here
			continue
		} else if err != nil {
			return nil, err
		}
		// What the merge itself set off is on the same commit.
		all = append(all, slices.DeleteFunc(checks, func(check review.Check) bool { return check.At.After(p.MergedAt) }))
	}
	return all, nil
}
