package gitea

import (
	"context"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// actionsApp stands for the creator that a workflow's status lacks.
const actionsApp = "gitea-actions"

type status struct {
	row
	Context, Status, Description string
	Creator                      user
	URL                          string    `json:"target_url"`
	CreatedAt                    time.Time `json:"created_at"`
}

// checks gives the last status of each context. It reads the whole list, since Gitea's combined state covers one page only.
func (c *Client) checks(ctx context.Context, repo review.Repo, commit review.SHA) (checks []review.Check, err error) {
	r := about(repo, "read the checks of "+commit.Short(), "commits", string(commit), "statuses")
	statuses, err := list[status](ctx, c, r.with("sort", "highestindex")) // an order in which a new status moves no other
	slices.SortFunc(statuses, byID)
	index := map[string]int{}
	for _, s := range statuses {
		if _, seen := index[s.Context]; !seen {
			index[s.Context], checks = len(checks), append(checks, review.Check{})
		}
		check := review.Check{ID: s.key(), Name: s.Context, App: s.Creator.actor().Login, Result: s.result(), Summary: s.Description, At: s.CreatedAt}
		if s.Creator.ID == 0 {
			check.App = actionsApp
		}
		if link, err := c.url.Parse(s.URL); s.URL != "" && err == nil { // a workflow's is relative
			check.URL = link.String()
		}
		checks[index[s.Context]] = check
	}
	return checks, err
}

// result reads a status's state. An unknown word is not a pass.
func (s status) result() review.CheckResult {
	switch s.Status {
	case "success":
		return review.CheckPassed
	case "warning", "skipped":
		return review.CheckNeutral
	case "pending":
		return review.CheckPending
	}
	return review.CheckFailed
}

// CheckLog implements forge.Pulls, by refusing.
func (c *Client) CheckLog(_ context.Context, _ review.PullRequest, check review.Check) (string, error) {
	return "", &review.RefusedError{Problem: c.Host() + " gives Buddhi no log of " + forge.Printable(check.Name), Cure: "read it on the check's own page"}
}

// Rerun implements forge.Pulls, by refusing.
func (c *Client) Rerun(_ context.Context, _ review.PullRequest, check review.Check) error {
	return &review.RefusedError{Problem: c.Host() + " does not let Buddhi run " + forge.Printable(check.Name) + " again", Cure: "run it again from its own page"}
}
