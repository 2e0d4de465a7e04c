package github

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// CreateIssue opens an issue.
func (c *Client) CreateIssue(ctx context.Context, repo review.Repo, title, body string) (created forge.Issue, err error) {
	r := request{
		what: "open an issue in " + repo.String(), repo: repo, write: true, content: 1,
		method: http.MethodPost, path: forge.RepoPath(repo, "issues"), body: map[string]string{"title": title, "body": body},
	}
	switch err = c.rest(ctx, r, &created); {
	case forge.StatusOf(err) == http.StatusGone:
		err = forge.NoIssues(repo)
	case err == nil && created.Number == 0:
		err = r.unanswered()
	}
	return created, aboutIssues(err)
}

// OwnIssues lists the viewer's issues that were opened or changed since a time.
func (c *Client) OwnIssues(ctx context.Context, repo review.Repo, since time.Time) (own []forge.Issue, err error) {
	viewer, err := c.Viewer(ctx)
	if err != nil {
		return nil, err
	}
	if viewer.Bot {
		viewer.Login += "[bot]"
	}
	type listed struct {
		forge.Issue
		PullRequest *struct{} `json:"pull_request"`
	}
	query := url.Values{"state": {"all"}, "creator": {viewer.Login}, "since": {since.UTC().Format(time.RFC3339)}}
	pages, err := restPages[[]listed](ctx, c, request{what: "list your issues in " + repo.String(), repo: repo, path: forge.RepoPath(repo, "issues") + "?" + query.Encode()})
	if forge.StatusOf(err) == http.StatusGone {
		return nil, nil
	}
	for _, one := range slices.Concat(pages...) {
		if one.PullRequest == nil {
			own = append(own, one.Issue)
		}
	}
	return own, aboutIssues(err)
}

func (r *reading) awaited(pr review.PullRequest) []review.Prerequisite {
	awaited, err := forge.Awaited(pr, func(on review.Ref) (issue forge.IssueState, err error) {
		path := forge.RepoPath(on.Repo, "issues", strconv.Itoa(on.Number))
		err = r.client.rest(r.ctx, request{what: "read " + on.String(), repo: on.Repo, path: path}, &issue)
		return issue, err
	})
	r.note(err)
	return awaited
}

// aboutIssues names the permission that issues need, and that the review loop does not.
func aboutIssues(err error) error {
	if refusal, ok := errors.AsType[*review.RefusedError](err); ok && forge.StatusOf(err) == http.StatusForbidden {
		refusal.Cure = "use a token or an App that may write the repository's issues"
	}
	return err
}
