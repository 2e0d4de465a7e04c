package gitea

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// openPulls lists the open pull requests into a branch, or into any.
func (c *Client) openPulls(ctx context.Context, repo review.Repo, base string) ([]pull, error) {
	return c.pulls(ctx, repo, "open", base)
}

func (c *Client) pulls(ctx context.Context, repo review.Repo, state, base string) ([]pull, error) {
	r := about(repo, "list the pull requests of "+repo.String(), "pulls").with("state", state).with("sort", "oldest")
	pulls, err := list[pull](ctx, c, r.with("base_branch", base))
	// An older server ignores the filter.
	return slices.DeleteFunc(pulls, func(p pull) bool { return base != "" && p.Base.Ref != base }), err
}

// addStack finds the pull requests that this one is stacked on, and those that are stacked on it.
func (c *Client) addStack(ctx context.Context, pr *review.PullRequest, p pull) error {
	if !pr.BranchGone {
		above, err := c.openPulls(ctx, p.Head.Repo.repo(c.Host()), pr.HeadBranch)
		if err != nil && (!pr.Fork || !hidden(err)) { // a fork may be private, or take no pull requests
			return err
		}
		pr.Above = len(above)
	}
	if pr.State != review.PROpen || pr.BaseBranch == p.Base.Repo.DefaultBranch {
		return nil
	}
	open, err := c.openPulls(ctx, pr.Ref.Repo, "")
	if err != nil {
		return err
	}
	for _, other := range open {
		if !other.fork() && other.Head.Branch == pr.BaseBranch {
			pr.Below = append(pr.Below, other.Number)
		}
	}
	pr.BaseMergedIn, err = c.mergedIn(ctx, pr.Ref.Repo, pr.BaseBranch, pr.Base)
	return err
}

// mergedIn finds the pull request that has merged a branch at its tip. No list can be filtered by head, but each pull request has a ref.
func (c *Client) mergedIn(ctx context.Context, repo review.Repo, branch string, tip review.SHA) (int, error) {
	refs, err := call[[]gitRef](ctx, c, about(repo, "list the pull requests' heads in "+repo.String(), "git", "refs", "pull"))
	for _, ref := range refs {
		other := review.Ref{Repo: repo}
		if _, err := fmt.Sscanf(ref.Ref, "refs/pull/%d/head", &other.Number); err != nil || ref.Object.SHA != tip {
			continue
		}
		switch p, err := call[pull](ctx, c, onPull(other, "read", "pulls")); {
		case err != nil && !missing(err):
			return 0, err
		case p.Merged && !p.fork() && p.Head.Branch == branch:
			return p.Number, nil
		}
	}
	return 0, err
}

// PRForBranch implements forge.Repos.
func (c *Client) PRForBranch(ctx context.Context, repo review.Repo, head string) (link forge.Link, found bool, err error) {
	owner, branch, forked := strings.Cut(head, ":")
	if !forked {
		branch = head
	}
	open, err := c.openPulls(ctx, repo, "")
	for _, p := range open {
		// A stranger's fork can have a branch of the same name.
		if p.Head.Branch == branch && (forked && strings.EqualFold(p.Head.Repo.Owner.Login, owner) || !forked && !p.fork()) {
			return c.link(repo, p.Number), true, nil
		}
	}
	return forge.Link{}, false, err
}

// CreatePR implements forge.Repos. A draft is a title that starts with "WIP:".
func (c *Client) CreatePR(ctx context.Context, repo review.Repo, pr forge.NewPR) (forge.Link, error) {
	if title := strings.ToUpper(pr.Title); pr.Draft && !strings.HasPrefix(title, "WIP:") && !strings.HasPrefix(title, "[WIP]") {
		pr.Title = "WIP: " + pr.Title
	}
	r := about(repo, "open a pull request in "+repo.String(), "pulls").write(http.MethodPost, pr)
	r.cure = "check that both branches are pushed and differ, and that no pull request is open for them"
	created, err := call[pull](ctx, c, r)
	// Gitea lists a branch a moment after its push has ended.
	for attempt := 1; missing(err) && attempt < forge.MaxAttempts; attempt++ {
		if err = forge.Backoff(ctx, c.clock, attempt); err == nil {
			created, err = call[pull](ctx, c, r)
		}
	}
	switch {
	case err != nil:
		return forge.Link{}, err
	case created.Number == 0:
		return forge.Link{}, r.unanswered()
	}
	return c.link(repo, created.Number), nil
}

const lastComments = 10

// OpenPRs implements forge.Repos, at one more request for each pull request that has comments.
func (c *Client) OpenPRs(ctx context.Context, repo review.Repo) (open []forge.OpenPR, err error) {
	viewer, err := c.userOf(ctx, c.token)
	if err != nil {
		return nil, err
	}
	pulls, err := c.openPulls(ctx, repo, "")
	for _, p := range pulls {
		pr := forge.OpenPR{
			Ref: review.Ref{Repo: repo, Number: p.Number}, Author: p.User.actor(), Labels: p.labels(),
			Draft: p.Draft, Fork: p.fork(), Head: p.Head.SHA, UpdatedAt: p.UpdatedAt,
		}
		if p.Comments > 0 {
			comments, err := list[event](ctx, c, onPull(pr.Ref, "read the comments of", "issues", "comments"))
			if err != nil {
				return nil, err
			}
			for _, e := range comments[max(len(comments)-lastComments, 0):] {
				comment, _ := talk{viewer: viewer, identify: user.actor}.topLevel(e)
				pr.Comments = append(pr.Comments, comment)
			}
		}
		open = append(open, pr)
	}
	return open, err
}
