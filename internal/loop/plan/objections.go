package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

func (p *planner) draft() *blocker {
	if !p.pr.Draft {
		return nil
	}
	return found("", "the pull request is a draft")
}

func (p *planner) changesRequested() *blocker {
	objects := map[string]bool{}
	for _, r := range p.Snapshot.Reviews {
		counts := r.Author.Writer || r.Author.Bot && p.pr.Decision == review.DecisionChanges
		if counts && r.State != review.ReviewCommented {
			objects[r.Author.Login] = r.State == review.ReviewChanges
		}
	}
	maps.DeleteFunc(objects, func(_ string, objecting bool) bool { return !objecting })
	if len(objects) == 0 && p.pr.Decision != review.DecisionChanges {
		return nil
	}
	who := list(slices.Sorted(maps.Keys(objects)))
	return found(who, cmp.Or(who, "a reviewer")+" requested changes")
}

func (p *planner) openThreads() *blocker {
	owners, open, lagging := map[string]bool{}, 0, 0
	for i := range p.Snapshot.Threads {
		if thread := &p.Snapshot.Threads[i]; p.threadBlocks(thread) {
			owners[cmp.Or(thread.Comments[0].Author.Login, "a deleted account")] = true
			open++
			if p.Now.Before(p.st.Posts.Closed[thread.ID].Add(forgeLag)) {
				lagging++
			}
		}
	}
	if open == 0 {
		return nil
	}
	who := list(slices.Sorted(maps.Keys(owners)))
	b := found(who, fmt.Sprintf("%s by %s still open", text.Count(open, "thread"), who))
	if open == lagging {
		b.meanwhile = p.awaitForge("show the resolved threads")
	}
	return b
}

func (p *planner) threadBlocks(thread *review.Thread) bool {
	if len(thread.Comments) == 0 {
		return false
	}
	findings := p.byThread()[thread.ID]
	onlyPraise := len(findings) > 0 && !slices.ContainsFunc(findings, func(f *review.Tracked) bool { return f.Reading != review.ReadNothing })
	writers := thread.Comments[0].Author.Writer && !onlyPraise && !p.openedByReviewer(thread)
	if thread.Resolved {
		// An author without write access cannot close a writer's objection.
		return writers && !thread.ResolvedBy.Writer && !p.approvedSince(thread.Comments[0])
	}
	return writers || p.reopened(thread) || p.Snapshot.Rules.ThreadResolution
}

func (p *planner) approvedSince(c review.Comment) bool {
	return slices.ContainsFunc(p.Snapshot.Reviews, func(r review.Review) bool {
		return r.State == review.ReviewApproved && r.Author.Login == c.Author.Login && r.ID != c.ReviewID && !r.CreatedAt.Before(c.CreatedAt)
	})
}

// reopened reports whether someone has taken back a thread's resolution, and so objects to it.
func (p *planner) reopened(thread *review.Thread) bool {
	return !thread.Resolved && !p.st.Posts.Closed[thread.ID].IsZero()
}

// unknownAccess is about words that were not read, and that may be a writer's objection.
func (p *planner) unknownAccess() *blocker {
	people, ids := map[string]bool{}, []string{}
	note := func(c review.Comment) {
		if c.Author.MayWrite && strings.TrimSpace(c.Body) != "" && slices.Contains(p.Observation.Ignored, c.Author.Login) {
			people[c.Author.Login], ids = true, append(ids, c.ID)
		}
	}
	for _, c := range p.Snapshot.Comments {
		note(c)
	}
	for _, r := range p.Snapshot.Reviews {
		note(r.Comment)
	}
	for _, thread := range p.Snapshot.Threads {
		for _, c := range thread.Comments {
			if !thread.Resolved || !thread.ResolvedBy.Writer {
				note(c)
			}
		}
	}
	if len(people) == 0 {
		return nil
	}
	who := list(slices.Sorted(maps.Keys(people)))
	b := found(who, p.forge()+" does not say whether "+who+" can write, so their comments were not read")
	b.instance = review.Digest(ids...)
	return b
}

func (p *planner) needsApproval() *blocker {
	if p.pr.Decision != review.DecisionRequired {
		return nil
	}
	return found("", "the branch rules require an approving review")
}

// reviewRequested waits for people whose review was asked for, though no rule wants it.
func (p *planner) reviewRequested() *blocker {
	if !p.Policy.AutoMerge || p.pr.Decision == review.DecisionRequired {
		return nil
	}
	names, last := map[string]bool{}, review.ReviewRequest{}
	for _, request := range p.Snapshot.Requests {
		awaited := request.Team || p.isPerson(request.Reviewer) && request.Reviewer.Login != p.Snapshot.Viewer
		if awaited && !request.Withdrawn && !slices.ContainsFunc(p.Snapshot.Reviews, func(r review.Review) bool { return p.answers(r, request) }) {
			names[cmp.Or(request.Reviewer.Login, "a team")], last = true, request
		}
	}
	if len(names) == 0 {
		return nil
	}
	who := list(slices.Sorted(maps.Keys(names)))
	b := found(who, "the review that was asked of "+who+" has not come")
	b.instance = last.ID
	return p.patiently(b, last.At)
}

// answers lets another writer's approval do, since people often ask several and need one.
func (p *planner) answers(r review.Review, request review.ReviewRequest) bool {
	by := r.Author
	writer := by.Writer && p.isPerson(by)
	switch {
	case r.CreatedAt.Before(request.At):
		return false
	case writer && r.State == review.ReviewApproved:
		return true
	case request.Team:
		return writer && by.Login != p.pr.Author.Login && by.Login != p.Snapshot.Viewer
	}
	return by.Login == request.Reviewer.Login
}

func (p *planner) isPerson(who review.Actor) bool {
	return !who.Bot && !slices.Contains(p.Observation.BotUsers, who.Login)
}
