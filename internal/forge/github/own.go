package github

import (
	"context"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// The viewer's own connection is read, since the search index lags, and ends at a thousand results.
const ownPullsQuery = `query OwnPulls($after: String) {
viewer { pullRequests(states: [OPEN], first: 100, after: $after) { ` + pageFields + `
  nodes { number isDraft updatedAt repository { name isArchived owner { login } } } } } }`

type ownPull struct {
	Number     int
	IsDraft    bool
	UpdatedAt  time.Time
	Repository struct {
		Name       string
		IsArchived bool
		Owner      actorNode
	}
}

// OwnPRs implements forge.Repos, at one point for each hundred.
func (c *Client) OwnPRs(ctx context.Context) ([]forge.OwnPR, error) {
	r := request{what: "list your pull requests on " + c.host}
	fetch := func(vars variables) (*page[ownPull], error) {
		var reply struct {
			Viewer struct{ PullRequests *page[ownPull] }
		}
		problems, err := c.partial(ctx, r, ownPullsQuery, vars, &reply)
		// An organisation that has not let the token in hides its own pull requests, and no others.
		problems = slices.DeleteFunc(problems, func(e graphError) bool { return e.Type == "FORBIDDEN" && e.under("nodes") })
		if len(problems) > 0 {
			return nil, c.graphFailure(r, problems[0])
		}
		if listed := reply.Viewer.PullRequests; listed != nil {
			for i, n := range listed.Nodes {
				if n == nil {
					listed.Nodes[i] = &ownPull{}
				}
			}
		}
		return reply.Viewer.PullRequests, err
	}
	first, err := fetch(nil)
	if err != nil {
		return nil, err
	}
	nodes, err := allNodes(r, maxListed, first, func(cursor string) (*page[ownPull], error) { return fetch(variables{"after": cursor}) })
	if err != nil {
		return nil, err
	}
	var own []forge.OwnPR
	for _, n := range nodes {
		if repo := (review.Repo{Host: c.host, Owner: n.Repository.Owner.Login, Name: n.Repository.Name}); repo.Name != "" {
			own = append(own, forge.OwnPR{
				Ref: review.Ref{Repo: repo, Number: n.Number}, Draft: n.IsDraft, Archived: n.Repository.IsArchived, UpdatedAt: n.UpdatedAt,
			})
		}
	}
	return own, nil
}
