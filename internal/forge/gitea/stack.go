package gitea

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/buddhi/buddhi/internal/review"
)

// Retarget implements forge.Pulls.
func (c *Client) Retarget(ctx context.Context, pr review.PullRequest, base string) error {
	r := onPull(pr.Ref, "change the base of", "pulls").write(http.MethodPatch, fields{"base": base})
	r.cure = "check that the branch exists, and that the token may edit the pull request"
	return c.do(ctx, r)
}

// addStack finds the pull requests that this one is or was stacked on, those that are stacked on it, and those that share its branch.
func (c *Client) addStack(ctx context.Context, pr *review.PullRequest, p pull, change event) (err error) {
	if !pr.BranchGone {
		above, err := c.openPulls(ctx, p.Head.Repo.repo(c.Host()), pr.HeadBranch)
		if err != nil && (!pr.Fork || !hidden(err)) { // a fork may be private, or take no pull requests
			return err
		}
		pr.Above = len(above)
	}
	if pr.State != review.PROpen {
		return nil
	}
	if !slices.Contains([]string{"", pr.BaseBranch, p.Base.Repo.DefaultBranch}, change.OldRef) {
		former, err := c.endedSince(ctx, *pr, change.OldRef)
		if err != nil {
			return err
		}
		pr.Former = former.lower()
		pr.Former.Deleted = former.branchGone() && !change.CreatedAt.Before(former.ClosedAt)
	}
	onDefault := pr.BaseBranch == p.Base.Repo.DefaultBranch
	mayUpdate := pr.MergeState == review.MergeDirty || pr.MergeState == review.MergeBehind || pr.LacksBase || pr.Former.Merged()
	if onDefault && !mayUpdate { // no list can be filtered by head, and the whole one is long
		return nil
	}
	// The open ones are read first, so that one which ends meanwhile is in either list.
	open, err := c.openPulls(ctx, pr.Ref.Repo, "")
	if pr.Beside = p.beside(open); onDefault {
		return err
	}
	for _, other := range open {
		if !other.fork() && other.Head.Branch == pr.BaseBranch && !pr.IsFrom(other.Base.Ref) {
			pr.Below = append(pr.Below, other.Number)
		}
	}
	if err != nil || len(pr.Below) > 0 {
		return err
	}
	if pr.Lower, err = c.endedAtTip(ctx, *pr); err == nil && pr.Lower.Number == 0 {
		var last pull
		last, err = c.endedSince(ctx, *pr, pr.BaseBranch)
		pr.Lower = last.lower()
		pr.Lower.Moved = last.Number != 0 && last.Head.SHA != pr.Base
	}
	return err
}

// lastRetarget gives the last change of base. Gitea makes one by itself when the base is deleted, whether or not that was merged.
func (t talk) lastRetarget() event {
	for _, e := range slices.Backward(t.events) {
		if e.Type == eventRetarget {
			return e
		}
	}
	return event{}
}

// beside picks the other pull requests from this one's branch.
func (p pull) beside(open []pull) (others []int) {
	for _, other := range open {
		if other.Number != p.Number && other.Head.Repo.ID == p.Head.Repo.ID && other.Head.Branch == p.Head.Branch {
			others = append(others, other.Number)
		}
	}
	return others
}

func (p pull) endedFrom(branch string) bool {
	return p.state() != review.PROpen && !p.fork() && p.Head.Branch == branch
}

func (p pull) lower() review.Lower {
	return review.Lower{Number: p.Number, Head: p.Head.SHA, Branch: p.Head.Branch, Into: p.Base.Ref, Commit: p.MergeCommit, EndedAt: p.ClosedAt}
}

// endedAtTip finds the last pull request that ended with the base as it is, however long ago.
// No list can be filtered by head, but each pull request has a ref.
func (c *Client) endedAtTip(ctx context.Context, pr review.PullRequest) (last review.Lower, err error) {
	repo := pr.Ref.Repo
	refs, err := call[[]gitRef](ctx, c, about(repo, "list the pull requests' heads in "+repo.String(), "git", "refs", "pull"))
	for _, ref := range refs {
		other := review.Ref{Repo: repo}
		if _, err := fmt.Sscanf(ref.Ref, "refs/pull/%d/head", &other.Number); err != nil || ref.Object.SHA != pr.Base {
			continue
		}
		switch p, err := call[pull](ctx, c, onPull(other, "read", "pulls")); {
		case err != nil && !missing(err):
			return last, err
		case err == nil && p.endedFrom(pr.BaseBranch) && p.Number > last.Number:
			last = p.lower()
		}
	}
	return last, err
}

// endedSince finds the last pull request from a branch, looking back to the opening of pr.
func (c *Client) endedSince(ctx context.Context, pr review.PullRequest, branch string) (pull, error) {
	repo := pr.Ref.Repo
	r := about(repo, "list the closed pull requests of "+repo.String(), "pulls").with("state", "closed").with("sort", "recentupdate")
	for page := 1; page <= maxPages; page++ {
		pulls, err := call[[]pull](ctx, c, r.page(page))
		if err != nil || len(pulls) == 0 {
			return pull{}, err
		}
		if i := slices.IndexFunc(pulls, func(p pull) bool { return p.endedFrom(branch) }); i >= 0 {
			return c.pull(ctx, review.Ref{Repo: repo, Number: pulls[i].Number}) // a list gives the branch's tip as the head
		}
		if pulls[len(pulls)-1].UpdatedAt.Before(pr.CreatedAt) {
			return pull{}, nil
		}
	}
	return pull{}, r.tooLong()
}
