package hub

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/buddhi/buddhi/internal/fake/hub/graph"
)

// input is a mutation's input, or a REST request's body.
type input object

func (in input) text(name string) string {
	s, _ := in[name].(string)
	return s
}

func (c *call) mutations() graph.Object {
	position := 0
	return graph.Object{Type: "Mutation", Resolve: func(f graph.Field) any {
		in, _ := f.Arg("input").(object)
		run := mutation(f.Name)
		if position++; run == nil {
			return graph.Unknown
		}
		if position == c.fault.FailMutation {
			return internalError()
		}
		payload, err := run(c, in)
		if err != nil {
			return graph.Errorf(asAPIError(err).kind, "%v", err)
		}
		payload["clientMutationId"] = in["clientMutationId"]
		return graph.Record(strings.ToUpper(f.Name[:1])+f.Name[1:]+"Payload", payload)
	}}
}

type mutator func(*call, input) (object, error)

func mutation(name string) mutator {
	switch name {
	case "addComment":
		return on("subjectId", (*call).addComment)
	case "updateIssueComment":
		return on("id", (*call).updateComment)
	case "addPullRequestReviewThreadReply":
		return on("pullRequestReviewThreadId", (*call).addReply)
	case "resolveReviewThread":
		return on("threadId", (*call).resolveThread)
	case "updatePullRequest":
		return on("pullRequestId", (*call).updatePR)
	case "enqueuePullRequest":
		return on("pullRequestId", func(c *call, p *PR, in input) (object, error) {
			err := p.enqueue(c.order("", in.text("expectedHeadOid"), "", ""))
			return object{"mergeQueueEntry": c.queueNode(p)}, err
		})
	case "dequeuePullRequest":
		return on("id", (*call).dequeuePR)
	case "disablePullRequestAutoMerge":
		return on("pullRequestId", func(c *call, p *PR, _ input) (object, error) {
			if !c.mayEdit(&p.post) {
				return nil, forbidden()
			}
			return object{"pullRequest": c.prNode(p)}, p.disarmAutoMerge(c.viewer)
		})
	case "updateRefs":
		return on("repositoryId", (*call).updateRefs)
	case "deleteRef":
		return on("refId", func(c *call, r ref, _ input) (object, error) {
			return object{}, r.repo.push(c.viewer, r.branch, r.repo.branches[r.branch], "", true)
		})
	}
	return nil
}

// on finds the thing that an input field names before the mutation runs.
func on[T any](field string, run func(*call, T, input) (object, error)) mutator {
	return func(c *call, in input) (object, error) {
		thing, ok := c.visible(in.text(field)).(T)
		if !ok {
			return nil, &apiError{http.StatusNotFound, "NOT_FOUND", fmt.Sprintf("Could not resolve to a node with the global id of '%s'", in.text(field))}
		}
		return run(c, thing, in)
	}
}

func (c *call) order(method, head, title, body string) mergeOrder {
	return mergeOrder{by: c.viewer, method: cmp.Or(Method(strings.ToLower(method)), MergeCommit), head: head, title: title, body: body, pretend: c.fault.PretendMerge}
}

func (c *call) mayEdit(p *post) bool {
	return p.author == c.viewer || p.pr.repo.permission(c.viewer) >= Write
}

func (c *call) addComment(p *PR, in input) (object, error) {
	if err := checkBody(in.text("body")); err != nil {
		return nil, err
	}
	added := c.commentNode(p.comment(c.viewer, in.text("body")))
	return object{"commentEdge": graph.Record("IssueCommentEdge", object{"node": added})}, nil
}

func (c *call) updateComment(p *post, in input) (object, error) {
	if !c.mayEdit(p) || p.thread != nil {
		return nil, forbidden()
	}
	if err := checkBody(in.text("body")); err != nil {
		return nil, err
	}
	p.edit(c.viewer, in.text("body"))
	return object{"issueComment": c.commentNode(p)}, nil
}

func (c *call) addReply(t *thread, in input) (object, error) {
	if err := checkBody(in.text("body")); err != nil {
		return nil, err
	}
	return object{"comment": c.commentNode(t.reply(c.viewer, in.text("body")))}, nil
}

func (c *call) resolveThread(t *thread, in input) (object, error) {
	if !t.canResolve(c.viewer) {
		return nil, forbidden()
	}
	t.resolve(c.viewer, true, in.text("resolutionReason"))
	return object{"thread": c.threadNode(t)}, nil
}

func (c *call) updatePR(p *PR, in input) (object, error) {
	if !c.mayEdit(&p.post) {
		return nil, forbidden()
	}
	if base := in.text("baseRefName"); base != "" {
		if p.repo.branches[base] == "" {
			return nil, unprocessable("Proposed base branch '%s' was not found", base)
		}
		p.retarget(c.viewer, base)
	}
	if in["title"] != nil || in["body"] != nil {
		body := p.body
		if in["body"] != nil {
			body = in.text("body")
		}
		p.title = cmp.Or(in.text("title"), p.title)
		p.edit(c.viewer, body)
	}
	if in.text("state") == "CLOSED" {
		p.close(c.viewer)
	}
	return object{"pullRequest": c.prNode(p)}, nil
}

func (c *call) dequeuePR(p *PR, _ input) (object, error) {
	switch {
	case p.repo.permission(c.viewer) < Write:
		return nil, forbidden()
	case p.queued == nil:
		return nil, unprocessable("Pull request is not in the merge queue")
	}
	entry := c.queueNode(p)
	p.dequeue(c.viewer)
	return object{"mergeQueueEntry": entry}, nil
}

func (c *call) updateRefs(r *Repo, in input) (object, error) {
	updates, _ := in["refUpdates"].([]any)
	for _, item := range updates {
		fields, _ := item.(object)
		update := input(fields)
		branch := branchName(update.text("name"))
		before := cmp.Or(update.text("beforeOid"), r.branches[branch])
		if err := r.push(c.viewer, branch, strings.TrimPrefix(before, zeroOID), strings.TrimPrefix(update.text("afterOid"), zeroOID), update["force"] == true); err != nil {
			return nil, err
		}
	}
	return object{}, nil
}
