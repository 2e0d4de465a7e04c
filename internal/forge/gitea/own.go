package gitea

import (
	"context"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// foundPull is a pull request as the search of issues gives it.
type foundPull struct {
	row
	Number     int
	UpdatedAt  time.Time            `json:"updated_at"`
	Pull       struct{ Draft bool } `json:"pull_request"`
	Repository struct{ Owner, Name string }
}

// OwnPRs implements forge.Repos, at one more request for each repository.
func (c *Client) OwnPRs(ctx context.Context) ([]forge.OwnPR, error) {
	r := request{what: "list your pull requests on " + c.Host(), path: "/repos/issues/search", partial: true}
	found, err := list[foundPull](ctx, c, r.with("type", "pulls").with("state", "open").with("created", "true"))
	if err != nil {
		return nil, err
	}
	var own []forge.OwnPR
	archived := map[review.Repo]bool{}
	for _, p := range slices.Backward(found) { // the oldest first
		repo := review.Repo{Host: c.Host(), Owner: p.Repository.Owner, Name: p.Repository.Name}
		if _, known := archived[repo]; !known {
			settings, err := c.repository(ctx, repo)
			if err != nil && !hidden(err) {
				return nil, err
			}
			archived[repo] = settings.Archived
		}
		own = append(own, forge.OwnPR{Ref: review.Ref{Repo: repo, Number: p.Number}, Draft: p.Pull.Draft, Archived: archived[repo], UpdatedAt: p.UpdatedAt})
	}
	return own, nil
}
