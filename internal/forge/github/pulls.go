package github

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	branchPullsQuery = `query BranchPulls($owner: String!, $name: String!, $branch: String!, $after: String) {
repository(owner: $owner, name: $name) { pullRequests(states: [OPEN], headRefName: $branch, first: 100, after: $after) { ` + pageFields + `
  nodes { number url isCrossRepository headRepositoryOwner { login } } } } }`
	openPullsQuery = `query OpenPulls($owner: String!, $name: String!, $after: String) {
repository(owner: $owner, name: $name) { pullRequests(states: [OPEN], first: 50, after: $after) { ` + pageFields + `
  nodes { number isDraft isCrossRepository headRefOid updatedAt author ` + actorFields + `
    labels(first: 100) { nodes { name } } comments(last: 10) { nodes { ` + messageFields + ` } } } } } }`
)

type listedPull struct {
	pullNode
	Number              int
	UpdatedAt           time.Time
	HeadRepositoryOwner actorNode
}

func (c *Client) listPulls(ctx context.Context, repo review.Repo, document string, vars variables) ([]*listedPull, error) {
	type reply struct {
		Repository struct{ PullRequests *page[listedPull] }
	}
	r := request{what: "list the pull requests of " + repo.String(), repo: repo}
	return listNodes(ctx, c, r, document, vars, func(reply *reply) *page[listedPull] { return reply.Repository.PullRequests })
}

// PRForBranch finds the open pull request whose head is BRANCH, or a fork's OWNER:BRANCH.
func (c *Client) PRForBranch(ctx context.Context, repo review.Repo, head string) (link forge.Link, found bool, err error) {
	owner, branch, forked := strings.Cut(head, ":")
	if !forked {
		branch = head
	}
	nodes, err := c.listPulls(ctx, repo, branchPullsQuery, repoVariables(repo).with("branch", branch))
	if err != nil {
		return forge.Link{}, false, err
	}
	for _, n := range nodes {
		// A stranger's fork can have a branch of the same name.
		if forked && strings.EqualFold(n.HeadRepositoryOwner.Login, owner) || !forked && !n.IsCrossRepository {
			return forge.Link{Ref: review.Ref{Repo: repo, Number: n.Number}, URL: n.URL}, true, nil
		}
	}
	return forge.Link{}, false, nil
}

// CreatePR opens a pull request.
func (c *Client) CreatePR(ctx context.Context, repo review.Repo, pr forge.NewPR) (forge.Link, error) {
	var created struct {
		Number int
		URL    string `json:"html_url"`
	}
	r := request{
		what: "open a pull request in " + repo.String(), repo: repo, write: true, content: 1,
		method: http.MethodPost, path: forge.RepoPath(repo, "pulls"), body: pr,
		cure: "check that both branches are pushed and differ, and that no pull request is open for them",
	}
	if err := c.rest(ctx, r, &created); err != nil {
		return forge.Link{}, err
	}
	if created.Number == 0 {
		return forge.Link{}, r.unanswered()
	}
	return forge.Link{Ref: review.Ref{Repo: repo, Number: created.Number}, URL: created.URL}, nil
}

// OpenPRs lists all of a repository's open pull requests, at one point for each fifty.
func (c *Client) OpenPRs(ctx context.Context, repo review.Repo) ([]forge.OpenPR, error) {
	nodes, err := c.listPulls(ctx, repo, openPullsQuery, repoVariables(repo))
	if err != nil {
		return nil, err
	}
	var open []forge.OpenPR
	for _, n := range nodes {
		pr := forge.OpenPR{
			Ref: review.Ref{Repo: repo, Number: n.Number}, Author: n.Author.actor(), Labels: names(n.Labels.present()),
			Draft: n.IsDraft, Fork: n.IsCrossRepository, Head: n.HeadRefOid, UpdatedAt: n.UpdatedAt,
		}
		for _, comment := range n.Comments.present() {
			pr.Comments = append(pr.Comments, comment.comment(actorNode.actor))
		}
		open = append(open, pr)
	}
	return open, nil
}
