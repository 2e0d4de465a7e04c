package hub

import (
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/fake/hub/graph"
)

func (c *call) prNode(p *PR) any {
	return resolver("PullRequest", func(f graph.Field) any {
		switch f.Name {
		case "number":
			return p.number
		case "title":
			return p.title
		case "state":
			return p.state
		case "isDraft":
			return p.draft
		case "updatedAt":
			return p.updated
		case "closedAt":
			return p.ended
		case "headRefName":
			return p.branch
		case "headRefOid":
			return p.head
		case "headRef":
			return c.refNode(p.headRepo, p.branch)
		case "headRepository":
			return c.repoNode(p.headRepo)
		case "headRepositoryOwner":
			return userNode(p.headRepo.owner)
		case "baseRefName":
			return p.baseBranch
		case "baseRefOid":
			return p.base
		case "baseRef":
			return c.refNode(p.repo, p.baseBranch)
		case "repository", "baseRepository":
			return c.repoNode(p.repo)
		case "isCrossRepository":
			return p.headRepo != p.repo
		case "maintainerCanModify":
			return p.maintainerCanModify
		case "labels":
			return graph.Connection(f, "Label", p.labels, func(name string) any { return graph.Record("Label", object{"name": name}) })
		case "comments":
			return graph.Connection(f, "IssueComment", p.comments, c.commentNode)
		case "reviews":
			return graph.Connection(f, "PullRequestReview", p.reviews, c.reviewNode)
		case "reviewThreads":
			return graph.Connection(f, "PullRequestReviewThread", p.threads, c.threadNode)
		case "reviewRequests":
			return graph.Connection(f, "ReviewRequest", filter(p.requests, func(r *reviewRequest) bool { return r.pending }), requestNode("ReviewRequest"))
		case "timelineItems":
			if !f.Admits("itemTypes", "REVIEW_REQUESTED_EVENT") && f.Admits("itemTypes", "BASE_REF_CHANGED_EVENT") {
				return graph.Connection(f, "PullRequestTimelineItems", p.formerBases, func(base string) any {
					return graph.Record("BaseRefChangedEvent", object{"previousRefName": base})
				})
			}
			requests := filter(p.requests, func(*reviewRequest) bool { return f.Admits("itemTypes", "REVIEW_REQUESTED_EVENT") })
			return graph.Connection(f, "PullRequestTimelineItems", requests, requestNode("ReviewRequestedEvent"))
		case "commits":
			return graph.Connection(f, "PullRequestCommit", p.compare().commits, func(sha string) any {
				return graph.Record("PullRequestCommit", object{"commit": c.commitNode(p.repo, sha)})
			})
		}
		return c.mergeField(p, f)
	})
}

func (c *call) mergeField(p *PR, f graph.Field) any {
	switch f.Name {
	case "mergedAt":
		if p.state != StateMerged {
			return nil
		}
		return p.ended
	case "merged":
		return p.state == StateMerged
	case "mergeable":
		return p.mergeable()
	case "mergeStateStatus":
		return p.mergeState()
	case "reviewDecision":
		return orNull(p.reviewDecision())
	case "mergeCommit":
		return c.commitNode(p.repo, p.mergeCommit)
	case "isMergeQueueEnabled":
		return p.rules().MergeQueue
	case "isInMergeQueue":
		return p.queued != nil
	case "mergeQueueEntry":
		if p.queued == nil {
			return nil
		}
		return c.queueNode(p)
	case "autoMergeRequest":
		if o := p.autoMerge; o != nil {
			return graph.Record("AutoMergeRequest", object{"enabledAt": o.at, "enabledBy": actorNode(o.by), "mergeMethod": strings.ToUpper(string(o.method))})
		}
		return nil
	case "stack":
		return c.stackNode(p)
	}
	return c.postField(&p.post, f)
}

func (c *call) queueNode(p *PR) any {
	ahead := filter(p.repo.basedOn(p.baseBranch), func(o *PR) bool { return o.queued != nil && p.queued != nil && o.queued.at.Before(p.queued.at) })
	return graph.Record("MergeQueueEntry", object{"id": "MQE_" + p.node, "state": "AWAITING_CHECKS", "position": len(ahead) + 1, "pullRequest": c.prNode(p)})
}

func (c *call) stackNode(p *PR) any {
	bottom := p
	for bottom.below != nil {
		bottom = bottom.below
	}
	var stack []*PR
	for next := bottom; next != nil; next = find(p.repo.prs, func(o *PR) bool { return o.below == next }) {
		stack = append(stack, next)
	}
	if len(stack) == 1 {
		return nil
	}
	about := graph.Record("PullRequestStack", object{"id": "PRS_" + bottom.node, "number": bottom.number, "size": len(stack), "baseRefName": bottom.baseBranch})
	return resolver(about.Type, func(f graph.Field) any {
		if f.Name != "entries" {
			return about.Resolve(f)
		}
		return graph.Connection(f, "PullRequestStackEntry", stack, func(o *PR) any {
			return graph.Record("PullRequestStackEntry", object{"position": slices.Index(stack, o) + 1, "pullRequest": c.prNode(o)})
		})
	})
}

func requestNode(typename string) func(*reviewRequest) any {
	return func(r *reviewRequest) any {
		return graph.Record(typename, object{"id": r.node, "createdAt": r.at, "actor": actorNode(r.by), "requestedReviewer": actorNode(r.reviewer)})
	}
}

func (c *call) postField(p *post, f graph.Field) any {
	switch f.Name {
	case "id":
		return p.node
	case "url":
		return p.url()
	case "body":
		return p.body
	case "createdAt":
		return p.created
	case "updatedAt":
		return p.updatedAt()
	case "lastEditedAt":
		return p.edited
	case "author":
		return actorNode(p.author)
	case "editor":
		return actorNode(p.editor)
	case "viewerDidAuthor":
		return p.author == c.viewer
	case "reactions":
		return graph.Connection(f, "Reaction", filter(p.reactions, func(r reaction) bool { return f.Admits("content", r.content) }), func(r reaction) any {
			return graph.Record("Reaction", object{"content": r.content, "createdAt": r.at, "user": userNode(r.by)})
		})
	}
	return graph.Unknown
}

func (c *call) commentNode(p *post) any {
	if p.thread == nil {
		return resolver("IssueComment", func(f graph.Field) any { return c.postField(p, f) })
	}
	return resolver("PullRequestReviewComment", func(f graph.Field) any {
		switch f.Name {
		case "originalCommit":
			return c.commitNode(p.pr.repo, p.thread.commit)
		case "commit":
			return c.commitNode(p.pr.repo, p.pr.head)
		case "state":
			return "SUBMITTED"
		case "pullRequestReview":
			return c.reviewNode(p.review)
		}
		return c.postField(p, f)
	})
}

func (c *call) reviewNode(r *review) any {
	return resolver("PullRequestReview", func(f graph.Field) any {
		switch f.Name {
		case "state":
			return r.state
		case "submittedAt":
			return r.created
		case "commit":
			return c.commitNode(r.pr.repo, r.commit)
		}
		return c.postField(&r.post, f)
	})
}

func (c *call) threadNode(t *thread) any {
	return resolver("PullRequestReviewThread", func(f graph.Field) any {
		switch f.Name {
		case "id":
			return t.node
		case "path":
			return t.path
		case "line":
			return orNull(t.line)
		case "originalLine":
			return orNull(t.originalLine)
		case "originalStartLine":
			return orNull(t.startLine)
		case "diffSide", "startDiffSide":
			if f.Name == "startDiffSide" && t.startLine == 0 {
				return nil
			} else if t.oldSide {
				return "LEFT"
			}
			return "RIGHT"
		case "subjectType":
			if t.originalLine == 0 {
				return "FILE"
			}
			return "LINE"
		case "isResolved":
			return t.resolvedBy != nil
		case "isOutdated":
			return t.outdated
		case "resolvedBy":
			return userNode(t.resolvedBy)
		case "viewerCanResolve":
			return t.resolvedBy == nil && t.canResolve(c.viewer)
		case "comments":
			return graph.Connection(f, "PullRequestReviewComment", t.comments, c.commentNode)
		}
		return graph.Unknown
	})
}
