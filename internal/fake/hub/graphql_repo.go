package hub

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/fake/hub/graph"
)

func (c *call) prepareGraphQL() {
	c.Path, c.Write = "/graphql", false
	var body struct {
		Query, OperationName string
		Variables            object
	}
	if json.Unmarshal(c.body, &body) != nil {
		c.opError = &graph.Error{Message: "Problems parsing JSON"}
		return
	}
	if c.op, c.opError = graph.Prepare(body.Query, body.OperationName, body.Variables); c.opError != nil {
		return
	}
	c.Operation, c.Write, c.Paged = c.op.Name(), c.op.Mutation(), c.op.Paged
	for _, f := range c.op.Fields() {
		c.Fields = append(c.Fields, f.Name)
	}
}

func (c *call) graphQL() reply {
	if c.opError != nil {
		return reply{http.StatusOK, c.header, c.opError.Reply()}
	}
	c.hub.usage.Points += c.op.Points
	c.spend(c.op.Points)
	root := graph.Object{Type: "Query", Resolve: c.query}
	if c.Write {
		root = c.mutations()
	}
	return reply{http.StatusOK, c.header, c.op.Execute(root, func(f graph.Field) *graph.Error {
		if f.Name == c.fault.FailField || f.Alias == c.fault.FailField {
			return internalError()
		}
		return nil
	})}
}

func internalError() *graph.Error {
	return &graph.Error{Message: "Something went wrong while executing your query."}
}

func resolver(typename string, resolve func(graph.Field) any) any {
	return graph.Object{Type: typename, Resolve: resolve}
}

// orNull makes a zero value null.
func orNull[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

func (c *call) query(f graph.Field) any {
	switch f.Name {
	case "viewer":
		return c.viewerNode()
	case "rateLimit":
		return graph.Record("RateLimit", object{"cost": c.op.Points, "limit": c.hourly(), "remaining": c.remaining(), "used": c.hourly() - c.remaining(), "resetAt": c.allowance.reset})
	case "repository":
		name := f.String("owner") + "/" + f.String("name")
		if r := c.hub.repo(name); c.sees(r) {
			return c.repoNode(r)
		}
		return graph.Errorf("NOT_FOUND", "Could not resolve to a Repository with the name '%s'.", name)
	case "repositoryOwner":
		return c.ownerNode(c.hub.accounts[strings.ToLower(f.String("login"))])
	case "node":
		return c.anyNode(f.String("id"))
	}
	return graph.Unknown
}

func (c *call) viewerNode() any {
	user, ok := userNode(c.viewer).(graph.Object)
	if !ok {
		return nil
	}
	return resolver(user.Type, func(f graph.Field) any {
		if f.Name != "pullRequests" {
			return user.Resolve(f)
		}
		var own []*PR
		for _, r := range filter(c.hub.repos, c.sees) {
			own = append(own, filter(r.prs, func(p *PR) bool { return p.author == c.viewer })...)
		}
		return c.prConnection(f, own)
	})
}

// ownerNode is null, with no error, for a login that nobody has named.
func (c *call) ownerNode(a *account) any {
	if a == nil {
		return nil
	}
	return resolver("User", func(f graph.Field) any {
		switch f.Name {
		case "login":
			return a.login
		case "repositories":
			return graph.Connection(f, "Repository", filter(c.hub.repos, func(r *Repo) bool { return r.owner == a && c.sees(r) }), c.repoNode)
		}
		return graph.Unknown
	})
}

// visible gives the thing with a node id, or nil if the viewer may not see it.
func (c *call) visible(id string) any {
	var home *Repo
	switch thing := c.hub.nodes[id].(type) {
	case *Repo:
		home = thing
	case hasPost:
		home = thing.asPost().pr.repo
	case *thread:
		home = thing.pr.repo
	case *check:
		home = thing.suite.pr.repo
	case ref:
		home = thing.repo
	}
	if !c.sees(home) {
		return nil
	}
	return c.hub.nodes[id]
}

func (c *call) anyNode(id string) any {
	switch thing := c.visible(id).(type) {
	case *Repo:
		return c.repoNode(thing)
	case *PR:
		return c.prNode(thing)
	case *review:
		return c.reviewNode(thing)
	case *post:
		return c.commentNode(thing)
	case *thread:
		return c.threadNode(thing)
	case *check:
		return c.checkNode(thing)
	case ref:
		return c.refNode(thing.repo, thing.branch)
	}
	return graph.Errorf("NOT_FOUND", "Could not resolve to a node with the global id of '%s'", id)
}

func actorNode(a *account) any {
	if a == nil {
		return nil
	}
	return accountNode(a, a.kind(), a.slug())
}

// userNode is for fields typed User, where a bot keeps its suffix.
func userNode(a *account) any {
	if a == nil {
		return nil
	}
	return accountNode(a, "User", a.login)
}

func accountNode(a *account, typename, login string) any {
	return resolver(typename, func(f graph.Field) any {
		switch f.Name {
		case "login", "name":
			return login
		case "databaseId":
			return a.id
		case "id":
			return "U_" + a.login
		}
		return graph.Unknown
	})
}

func (c *call) repoNode(r *Repo) any {
	return resolver("Repository", func(f graph.Field) any {
		switch f.Name {
		case "id":
			return r.node
		case "name":
			return r.shortName()
		case "owner":
			return userNode(r.owner)
		case "url":
			return r.url()
		case "isPrivate":
			return r.config.Private
		case "isArchived":
			return r.config.Archived
		case "viewerPermission":
			if c.credential.installation != nil || !c.sees(r) {
				return nil
			}
			return strings.ToUpper(r.permission(c.viewer).String())
		case "squashMergeAllowed":
			return r.allows(Squash)
		case "mergeCommitAllowed":
			return r.allows(MergeCommit)
		case "rebaseMergeAllowed":
			return r.allows(Rebase)
		case "deleteBranchOnMerge":
			return r.config.DeleteOnMerge
		case "defaultBranchRef":
			return c.refNode(r, r.config.DefaultBranch)
		case "ref":
			return c.refNode(r, branchName(f.String("qualifiedName")))
		case "mergeQueue":
			branch := cmp.Or(f.String("branch"), r.config.DefaultBranch)
			if !r.rules(branch).MergeQueue {
				return nil
			}
			return graph.Record("MergeQueue", object{"id": "MQ_" + r.node + "_" + branch})
		case "object":
			return c.objectNode(r, cmp.Or(f.String("expression"), f.String("oid")))
		case "pullRequests":
			return c.prConnection(f, r.prs)
		case "pullRequest":
			if p := r.pr(f.Int("number")); p != nil {
				return c.prNode(p)
			}
			return graph.Errorf("NOT_FOUND", "Could not resolve to a PullRequest with the number of %d.", f.Int("number"))
		}
		return graph.Unknown
	})
}

func (c *call) prConnection(f graph.Field, all []*PR) any {
	prs := filter(all, func(p *PR) bool {
		return f.Admits("states", string(p.state)) && f.Admits("headRefName", p.branch) && f.Admits("baseRefName", p.baseBranch) &&
			(f.Arg("labels") == nil || slices.ContainsFunc(p.labels, func(l string) bool { return f.Admits("labels", l) }))
	})
	order, _ := f.Arg("orderBy").(object)
	if order["field"] == "UPDATED_AT" {
		slices.SortStableFunc(prs, func(a, b *PR) int { return a.updated.Compare(b.updated) })
	}
	if order["direction"] == "DESC" {
		slices.Reverse(prs)
	}
	return graph.Connection(f, "PullRequest", prs, c.prNode)
}

func (c *call) objectNode(r *Repo, expression string) any {
	revision, path, inside := strings.Cut(expression, ":")
	if !inside {
		if _, err := r.store.Read(r.resolve(revision)); err != nil {
			return nil
		}
		return c.commitNode(r, r.resolve(revision))
	}
	files := r.files(revision)
	if text, ok := files[path]; ok {
		return graph.Record("Blob", object{"oid": blobID(text), "text": text, "byteSize": len(text), "isBinary": false, "isTruncated": false})
	}
	names := folder(files, path)
	if len(names) == 0 {
		return nil
	}
	return graph.Record("Tree", object{"entries": graph.List(names, func(name string) any {
		full, kind := strings.TrimPrefix(path+"/"+name, "/"), "tree"
		if _, ok := files[full]; ok {
			kind = "blob"
		}
		return graph.Record("TreeEntry", object{"name": name, "path": full, "type": kind, "object": c.objectNode(r, revision+":"+full)})
	})})
}

// folder lists the names directly inside a folder.
func folder(files Files, dir string) []string {
	var names []string
	for path := range files {
		if rest, ok := strings.CutPrefix(path, strings.TrimPrefix(dir+"/", "/")); ok {
			name, _, _ := strings.Cut(rest, "/")
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

type ref struct {
	repo   *Repo
	branch string
}

func (c *call) refNode(r *Repo, branch string) any {
	if r.branches[branch] == "" {
		return nil
	}
	return resolver("Ref", func(f graph.Field) any {
		rules := r.rules(branch)
		switch f.Name {
		case "id":
			id := "REF_" + r.node + "_" + branch
			c.hub.nodes[id] = ref{r, branch}
			return id
		case "name":
			return branch
		case "target":
			return c.commitNode(r, r.branches[branch])
		case "associatedPullRequests":
			return c.prConnection(f, r.heading[branch])
		case "rules":
			var nodes []any
			if !rules.Classic && (rules.checked() || rules.reviewed() || rules.MergeQueue) {
				nodes = append(nodes, graph.Record("RepositoryRule", object{"type": "DELETION"}))
			}
			return graph.Record("RepositoryRuleConnection", object{"nodes": nodes})
		case "branchProtectionRule", "refUpdateRule":
			if !rules.Classic || f.Name == "branchProtectionRule" && r.permission(c.viewer) < Admin {
				return nil
			}
			return graph.Record(strings.ToUpper(f.Name[:1])+f.Name[1:], object{
				"pattern": branch, "requiredStatusCheckContexts": append([]string{}, rules.Checks...),
				"requiresStatusChecks": rules.checked(), "requiresStrictStatusChecks": rules.UpToDate,
				"requiresApprovingReviews": rules.Approvals > 0, "requiredApprovingReviewCount": rules.Approvals,
				"requiresConversationResolution": rules.ThreadResolution, "requiresLinearHistory": false,
				"requiresSignatures": false, "requiresCommitSignatures": false,
			})
		}
		return graph.Unknown
	})
}
