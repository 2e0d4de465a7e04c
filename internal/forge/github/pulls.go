package github

import (
	"context"
	"net/http"
	"strings"
	"time"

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

// Link names a pull request and its page.
type Link struct {
	Ref review.Ref
	URL string
}

// NewPR describes a pull request to open.
type NewPR struct {
	Title string `json:"title"`
	Body  string `json:"body"`
	Head  string `json:"head"` // BRANCH, or OWNER:BRANCH for a fork
	Base  string `json:"base"`
	Draft bool   `json:"draft"`
}

// OpenPR is an open pull request in brief. No Actor in it has Writer set: ask Permission about those who matter.
type OpenPR struct {
	Ref       review.Ref
	Author    review.Actor
	Labels    []string
	Draft     bool
	Fork      bool
	Head      review.SHA
	UpdatedAt time.Time
	Comments  []review.Comment // the last ten, oldest first
}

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
func (c *Client) PRForBranch(ctx context.Context, repo review.Repo, head string) (link Link, found bool, err error) {
	owner, branch, forked := strings.Cut(head, ":")
	if !forked {
		branch = head
	}
	nodes, err := c.listPulls(ctx, repo, branchPullsQuery, repoVariables(repo).with("branch", branch))
	if err != nil {
		return Link{}, false, err
	}
	for _, n := range nodes {
		// A stranger's fork can have a branch of the same name.
		if forked && strings.EqualFold(n.HeadRepositoryOwner.Login, owner) || !forked && !n.IsCrossRepository {
			return Link{review.Ref{Repo: repo, Number: n.Number}, n.URL}, true, nil
		}
	}
	return Link{}, false, nil
}

// CreatePR opens a pull request.
func (c *Client) CreatePR(ctx context.Context, repo review.Repo, pr NewPR) (Link, error) {
	var created struct {
		Number int
		URL    string `json:"html_url"`
	}
	r := request{
		what: "open a pull request in " + repo.String(), repo: repo, write: true, content: 1,
		method: http.MethodPost, path: repoPath(repo, "pulls"), body: pr,
		cure: "check that both branches are pushed and differ, and that no pull request is open for them",
	}
	if err := c.rest(ctx, r, &created); err != nil {
		return Link{}, err
	}
	if created.Number == 0 {
		return Link{}, r.unanswered()
	}
	return Link{review.Ref{Repo: repo, Number: created.Number}, created.URL}, nil
}

// OpenPRs lists all of a repository's open pull requests, at one point for each fifty.
func (c *Client) OpenPRs(ctx context.Context, repo review.Repo) ([]OpenPR, error) {
	nodes, err := c.listPulls(ctx, repo, openPullsQuery, repoVariables(repo))
	if err != nil {
		return nil, err
	}
	var open []OpenPR
	for _, n := range nodes {
		pr := OpenPR{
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
