package gitea

import (
	"context"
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
