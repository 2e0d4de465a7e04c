package github

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	actionsApp = "github-actions"
	completed  = "COMPLETED"
	cancelled  = "CANCELLED"
)

// checkNode is a check run or a commit status.
type checkNode struct {
	Type       string `json:"__typename"`
	ID         string
	IsRequired bool

	DatabaseID                                                 int64
	Name, Status, Conclusion, Title, Summary, Text, DetailsURL string
	StartedAt, CompletedAt                                     time.Time
	CheckSuite                                                 struct {
		App         struct{ Slug string }
		WorkflowRun runNode
	}

	Context, State, Description, TargetURL string
	CreatedAt                              time.Time
	Creator                                actorNode
}

type suiteNode struct {
	ID, Status, Conclusion string
	UpdatedAt              time.Time
	WorkflowRun            *runNode // null for any app but GitHub Actions
}

type runNode struct {
	DatabaseID int64
	URL, Event string
	Workflow   struct{ ID, Name string }
}

// series is the same for the runs of a workflow that replace one another.
func (n runNode) series() string { return n.Workflow.ID + "\x00" + n.Event }

// unrelated reports whether something other than the pull request's code set a run off: a person, a timer, a review.
func (n runNode) unrelated() bool {
	switch n.Event {
	case "", "pull_request", "pull_request_target", "push", "merge_group", "deployment_status": // the last runs tests against a preview
		return false
	case "dynamic": // GitHub's own workflows, of which only code scanning checks anything
		return !strings.HasPrefix(n.Workflow.Name, "CodeQL") && !strings.HasPrefix(n.Workflow.Name, "Code Quality")
	}
	return true
}

func (n *checkNode) check() review.Check {
	if n.Type == "StatusContext" {
		return review.Check{
			ID: n.ID, Name: n.Context, App: n.Creator.actor().Login, Result: checkResult(n.State),
			Required: n.IsRequired, Summary: n.Description, URL: n.TargetURL, At: n.CreatedAt,
		}
	}
	check := review.Check{
		ID: n.ID, Name: n.Name, App: n.CheckSuite.App.Slug, Result: review.CheckPending,
		Required: n.IsRequired, Title: n.Title, Summary: n.Summary, Text: n.Text,
		URL: n.DetailsURL, At: cmp.Or(n.CompletedAt, n.StartedAt), AnnotationsID: n.DatabaseID,
		Cancelled: n.Conclusion == cancelled, Unrelated: n.CheckSuite.WorkflowRun.unrelated(),
	}
	if n.Status == completed {
		check.Result = checkResult(n.Conclusion)
	}
	if check.App == actionsApp {
		check.JobID, check.RunID = n.DatabaseID, n.CheckSuite.WorkflowRun.DatabaseID
	}
	return check
}

// checkResult reads a run's conclusion or a status's state. An unknown word is not a pass.
func checkResult(word string) review.CheckResult {
	switch word {
	case "SUCCESS":
		return review.CheckPassed
	case "NEUTRAL", "SKIPPED":
		return review.CheckNeutral
	case "PENDING", "EXPECTED", "":
		return review.CheckPending
	case "ACTION_REQUIRED":
		return review.CheckNeedsAction
	}
	return review.CheckFailed
}

// outlasts reports whether a job's verdict stands although another run skipped the job, as one does that a label or an edit set off.
func (n *checkNode) outlasts(other *checkNode) bool {
	return other.Conclusion == "SKIPPED" && other.CheckSuite.WorkflowRun.DatabaseID != n.CheckSuite.WorkflowRun.DatabaseID &&
		(n.Status != completed || n.CompletedAt.Sub(n.StartedAt) > forge.Glance)
}

// newestChecks keeps the last run of each check. Jobs of one name in two workflows are two checks.
func newestChecks(nodes []*checkNode) (checks []review.Check) {
	type identity struct{ app, series, name, context string }
	var newest []*checkNode
	places := map[identity]int{}
	for _, n := range nodes {
		id := identity{n.CheckSuite.App.Slug, n.CheckSuite.WorkflowRun.series(), n.Name, n.Context}
		place, seen := places[id]
		switch {
		case !seen:
			places[id] = len(newest)
			newest = append(newest, n)
		case newest[place].outlasts(n):
		// A re-run that is still queued has no time yet, but it has a higher id.
		case n.outlasts(newest[place]), cmp.Or(cmp.Compare(n.DatabaseID, newest[place].DatabaseID), n.CreatedAt.Compare(newest[place].CreatedAt)) >= 0:
			newest[place] = n
		}
	}
	for _, n := range newest {
		checks = append(checks, n.check())
	}
	return checks
}

// unfinishedRuns leaves out the suites of other apps, which stay queued for ever if the app ignores the commit.
func unfinishedRuns(suites []*suiteNode) (workflows []string) {
	for _, suite := range suites {
		if suite.WorkflowRun != nil && !suite.WorkflowRun.unrelated() && suite.Status != completed {
			workflows = append(workflows, suite.WorkflowRun.Workflow.Name)
		}
	}
	slices.Sort(workflows)
	return slices.Compact(workflows)
}

// unstartedRuns makes a check of each workflow that is invalid or waits for approval.
// Such a run has no jobs, so the other workflows alone would look green.
func unstartedRuns(suites []*suiteNode, contexts []*checkNode) (checks []review.Check) {
	hasJobs := map[int64]bool{}
	for _, n := range contexts {
		hasJobs[n.CheckSuite.WorkflowRun.DatabaseID] = true
	}
	last := map[string]int64{}
	for _, suite := range suites {
		if run := suite.WorkflowRun; run != nil {
			last[run.series()] = max(last[run.series()], run.DatabaseID)
		}
	}
	for _, suite := range suites {
		run := suite.WorkflowRun
		if run == nil || run.unrelated() || suite.Status != completed || hasJobs[run.DatabaseID] || run.DatabaseID != last[run.series()] {
			continue
		}
		if result := checkResult(suite.Conclusion); result == review.CheckFailed || result == review.CheckNeedsAction {
			checks = append(checks, review.Check{
				ID: suite.ID, Name: run.Workflow.Name, App: actionsApp, Result: result, URL: run.URL, At: suite.UpdatedAt,
				Title: "The workflow started no job", Summary: "Its run ended as " + suite.Conclusion + ".", RunID: run.DatabaseID,
				Jobless: true, Cancelled: suite.Conclusion == cancelled,
			})
		}
	}
	return checks
}
