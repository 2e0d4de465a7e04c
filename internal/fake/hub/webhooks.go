package hub

import (
	"encoding/json"
	"maps"
	"strings"

	"github.com/buddhi/buddhi/internal/fake/hub/graph"
)

type delivery struct {
	event   string
	payload []byte
}

// notify queues a webhook. Its details are built only if someone listens.
func (r *Repo) notify(event, action string, sender *account, details func() object) {
	h := r.hub
	if h.opts.Webhook == nil {
		return
	}
	payload := details()
	payload["repository"], payload["sender"] = r.json(), h.userJSON(sender)
	if action != "" {
		payload["action"] = action
	}
	if app := r.installation(); app != nil {
		payload["installation"] = object{"id": app.id, "node_id": app.node}
	}
	h.outbox = append(h.outbox, delivery{event, must(json.Marshal(payload))})
}

// notify marks the pull request as changed, and announces it.
func (p *PR) notify(event, action string, sender *account, details func() object) {
	p.touch()
	p.repo.notify(event, action, sender, func() object {
		pull := p.json()
		pull["merged"] = p.state == StateMerged
		payload := object{"number": p.number, "pull_request": pull}
		if event == "issue_comment" {
			payload = object{"issue": object{
				"number": p.number, "title": p.title, "state": pull["state"], "user": pull["user"], "draft": p.draft,
				"labels": graph.List(p.labels, labelJSON), "pull_request": object{"url": p.URL(), "html_url": p.URL()},
			}}
		}
		if details != nil {
			maps.Copy(payload, details())
		}
		return payload
	})
}

func (c *post) notify(action string, sender *account) {
	event, key := "issue_comment", "comment"
	switch c.pr.hub.nodes[c.node].(type) {
	case *PR:
		c.pr.notify("pull_request", action, sender, nil)
		return
	case *review:
		event, key = "pull_request_review", "review"
	}
	if c.thread != nil {
		event = "pull_request_review_comment"
	}
	c.pr.notify(event, action, sender, func() object { return object{key: c.commentJSON()} })
}

func (c *check) notify(action string) {
	p, sha := c.suite.pr, c.suite.sha
	if c.Status {
		p.repo.notify("status", "", c.reporter(), func() object {
			return object{"sha": sha, "context": c.Name, "state": strings.ToLower(rollup([]*check{c}))}
		})
		return
	}
	p.repo.notify("check_run", action, c.reporter(), func() object {
		status, pulls := "completed", []object{}
		if c.Result == Pending {
			status = "in_progress"
		}
		if p.headRepo == p.repo { // GitHub leaves out a fork's
			pulls = append(pulls, object{"number": p.number})
		}
		return object{"check_run": object{
			"id": c.id, "name": c.Name, "head_sha": sha, "status": status, "conclusion": orNull(strings.ToLower(string(c.Result))), "pull_requests": pulls,
		}}
	})
}
