package gitea

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

type issue struct {
	row
	forge.Issue
}

// takesIssues is asked first, since the server answers a bare 404 where issues are off.
func (c *Client) takesIssues(ctx context.Context, repo review.Repo) (bool, error) {
	settings, err := c.repository(ctx, repo)
	return settings.HasIssues && settings.ExternalTracker == nil, err
}

// CreateIssue implements forge.Issues.
func (c *Client) CreateIssue(ctx context.Context, repo review.Repo, title, body string) (forge.Issue, error) {
	if takes, err := c.takesIssues(ctx, repo); !takes {
		return forge.Issue{}, cmp.Or(err, forge.NoIssues(repo))
	}
	r := about(repo, "open an issue in "+repo.String(), "issues").write(http.MethodPost, fields{"title": title, "body": body})
	created, err := call[forge.Issue](ctx, c, r)
	if err == nil && created.Number == 0 {
		err = r.unanswered()
	}
	return created, err
}

// OwnIssues implements forge.Issues.
func (c *Client) OwnIssues(ctx context.Context, repo review.Repo, since time.Time) (own []forge.Issue, err error) {
	if takes, err := c.takesIssues(ctx, repo); !takes {
		return nil, err
	}
	viewer, err := c.userOf(ctx, c.token)
	if err != nil {
		return nil, err
	}
	r := about(repo, "list your issues in "+repo.String(), "issues").with("state", "all").with("type", "issues")
	listed, err := list[issue](ctx, c, r.with("created_by", viewer.Login).with("since", since.UTC().Format(time.RFC3339)))
	for _, one := range listed {
		own = append(own, one.Issue)
	}
	return own, err
}
