package gitea

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// actionsApp stands for the creator that a workflow's status lacks.
const actionsApp = "gitea-actions"

var (
	runNumber = text.Pattern(`/actions/runs/(\d{1,18})/`)
	// A job's context ends with the event that set it off.
	unrelatedEvent = text.Pattern(`\((workflow_dispatch|workflow_run|schedule|release|issue_comment|pull_request_(review|comment)\w*)\)$`)
)

type status struct {
	row
	Context, Status, Description string
	Creator                      user
	URL                          string    `json:"target_url"`
	CreatedAt                    time.Time `json:"created_at"`
}

// checks gives the last status of each context. It reads the whole list, since Gitea's combined state covers one page only.
func (c *Client) checks(ctx context.Context, repo review.Repo, commit review.SHA) ([]review.Check, error) {
	r := about(repo, "read the checks of "+commit.Short(), "commits", string(commit), "statuses")
	statuses, err := list[status](ctx, c, r.with("sort", "highestindex")) // an order in which a new status moves no other
	return c.newestChecks(statuses), err
}

func (c *Client) newestChecks(statuses []status) (checks []review.Check) {
	slices.SortFunc(statuses, byID)
	index, verdicts := map[string]int{}, map[string]review.Check{}
	for _, s := range statuses {
		if _, seen := index[s.Context]; !seen {
			index[s.Context], checks = len(checks), append(checks, review.Check{})
		}
		check := review.Check{ID: s.key(), Name: s.Context, App: s.Creator.actor().Login, Result: s.result(), Summary: s.Description, At: s.CreatedAt}
		if s.Creator.ID == 0 {
			check.App, check.Cancelled, check.Unrelated = actionsApp, s.Description == "Has been cancelled", unrelatedEvent().MatchString(s.Context)
			if run := runNumber().FindStringSubmatch(s.URL); run != nil {
				check.RunID, _ = strconv.ParseInt(run[1], 10, 64) // the pattern allows only a number that fits
			}
		}
		if link, err := c.url.Parse(s.URL); s.URL != "" && err == nil { // a workflow's is relative
			check.URL = link.String()
		}
		// A run that a label or an edit set off may skip a job, which hides no earlier result.
		switch verdict, last := verdicts[s.Context], checks[index[s.Context]]; {
		case s.Status == "skipped" || s.Description == "Has been skipped":
			if verdict.RunID != 0 && verdict.RunID != check.RunID {
				check = verdict
			}
		case check.Result == review.CheckPending:
		case check.At.Sub(last.At) > forge.Glance:
			verdicts[s.Context] = check
		default:
			delete(verdicts, s.Context)
		}
		checks[index[s.Context]] = check
	}
	return checks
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
func (c *Client) CheckLog(_ context.Context, _ review.PullRequest, check review.Check) (review.CheckOutput, error) {
	return review.CheckOutput{}, &review.RefusedError{Problem: c.Host() + " gives Buddhi no log of " + forge.Printable(check.Name), Cure: "read it on the check's own page"}
}

// Rerun implements forge.Pulls, by refusing.
func (c *Client) Rerun(_ context.Context, _ review.PullRequest, check review.Check) error {
	return &review.RefusedError{Problem: c.Host() + " does not let Buddhi run " + forge.Printable(check.Name) + " again", Cure: "run it again from its own page"}
}
