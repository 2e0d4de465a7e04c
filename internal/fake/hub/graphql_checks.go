package hub

import (
	"cmp"
	"slices"

	"github.com/buddhi/buddhi/internal/fake/hub/graph"
)

func (c *call) commitNode(r *Repo, sha string) any {
	if sha == "" {
		return nil
	}
	return resolver("Commit", func(f graph.Field) any {
		switch f.Name {
		case "oid":
			return sha
		case "checkSuites":
			return graph.Connection(f, "CheckSuite", filter(r.suites[sha], func(s *suite) bool { return s.app != outsideApp }), c.suiteNode)
		case "statusCheckRollup":
			checks := r.checks(sha)
			if len(checks) == 0 {
				return nil
			}
			return resolver("StatusCheckRollup", func(f graph.Field) any {
				switch f.Name {
				case "state":
					return rollup(newest(checks))
				case "contexts":
					return graph.Connection(f, "StatusCheckRollupContext", checks, c.checkNode)
				}
				return graph.Unknown
			})
		}
		return graph.Unknown
	})
}

func (c *call) checkNode(k *check) any {
	required := slices.Contains(k.suite.pr.rules().Checks, k.Name)
	if k.Status {
		return graph.Record("StatusContext", object{
			"id": k.node, "context": k.Name, "state": rollup([]*check{k}), "description": orNull(k.Summary), "targetUrl": k.url(),
			"createdAt": cmp.Or(k.ended, k.started), "creator": actorNode(k.reporter()), "isRequired": required,
		})
	}
	status := "COMPLETED"
	if k.Result == Pending {
		status = "IN_PROGRESS"
	}
	return graph.Record("CheckRun", object{
		"id": k.node, "databaseId": k.id, "name": k.Name, "status": status, "conclusion": orNull(k.Result),
		"title": orNull(k.Title), "summary": orNull(k.Summary), "text": orNull(k.Text), "startedAt": k.started, "completedAt": k.ended,
		"detailsUrl": k.url(), "url": k.url(), "isRequired": required, "checkSuite": c.suiteNode(k.suite),
	})
}

func (c *call) suiteNode(s *suite) any {
	return resolver("CheckSuite", func(f graph.Field) any {
		switch f.Name {
		case "id":
			return s.node
		case "status":
			return s.status()
		case "conclusion":
			if s.status() != "COMPLETED" {
				return nil
			}
			return rollup(newest(s.checks))
		case "createdAt", "updatedAt":
			return s.created
		case "app":
			return graph.Record("App", object{"slug": s.app, "name": s.app})
		case "workflowRun":
			if s.app != actionsApp {
				return nil
			}
			return graph.Record("WorkflowRun", object{
				"databaseId": s.id, "url": s.url(), "event": cmp.Or(s.event, "pull_request"), "runAttempt": s.attempt, "createdAt": s.created,
				"workflow": graph.Record("Workflow", object{"id": "W_" + s.workflow, "name": s.workflow}),
			})
		}
		return graph.Unknown
	})
}
