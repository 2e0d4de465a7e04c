package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	maxThreads = 10_000
	// A reading with this many gaps asks for nothing more: GitHub is in trouble, and the snapshot is of no use.
	maxGaps = 3
)

// Snapshot reads all of a pull request. What could not be read is named in its Gaps.
// A pull request with more than 10,000 threads, or 50,000 of anything else, is refused.
func (c *Client) Snapshot(ctx context.Context, ref review.Ref) (review.Snapshot, error) {
	r := &reading{ctx: ctx, client: c, ref: ref, writers: map[string]bool{}}
	snapshot, err := r.snapshot()
	if err != nil || len(snapshot.Gaps) > 0 {
		c.etags.Drop(ref.Key()) // whatever Changed saw is still unread
	}
	return snapshot, err
}

// Changed reports whether a pull request may have changed since the last call, at no cost in rate limit when it has not.
// It does not notice reactions, checks or edited comments, so it cannot replace Snapshot altogether.
func (c *Client) Changed(ctx context.Context, ref review.Ref) (bool, error) {
	etag, _ := c.etags.Get(ref.Key())
	res, err := c.send(ctx, request{what: "read " + ref.String(), repo: ref.Repo, path: pullPath(ref), etag: etag})
	if err != nil {
		return false, err
	}
	changed := res.Status != http.StatusNotModified
	if changed {
		etag = res.Header.Get("ETag")
	}
	c.etags.Put(ref.Key(), etag)
	return changed, nil
}

// reading is one snapshot in the making.
type reading struct {
	ctx     context.Context
	client  *Client
	ref     review.Ref
	pull    *pullNode
	writers map[string]bool // by login in lower case
	// outsider is true for a user without write access, whom GitHub does not tell who has it.
	outsider bool
	gaps     []string
	fatal    error
}

func (r *reading) snapshot() (review.Snapshot, error) {
	vars := refVariables(r.ref)
	branch, known := r.client.branches.Get(r.ref.Key())
	if known {
		vars["head"] = branch
	}
	var reply snapshotReply
	req := request{what: "read " + r.ref.String(), repo: r.ref.Repo}
	problems, err := r.client.partial(r.ctx, req, snapshotQuery, vars, &reply)
	switch r.pull = reply.Repository.PullRequest; {
	case err != nil:
		return review.Snapshot{}, err
	case r.pull == nil && len(problems) > 0:
		return review.Snapshot{}, r.client.graphFailure(req, problems[0])
	case r.pull == nil || r.pull.HeadRefOid == "":
		return review.Snapshot{}, req.unanswered()
	}
	for _, problem := range problems {
		r.note(r.client.graphFailure(req, problem))
	}
	r.client.branches.Put(r.ref.Key(), r.pull.HeadRefName)

	s := review.Snapshot{Forge: abilities, Viewer: reply.Viewer.actor().Login}
	s.PR = r.pullRequest(&reply)
	s.PR.Above = r.above(branch)
	r.addStack(&s.PR, reply.Repository.DefaultBranchRef.Name)
	s.PR.Awaits = r.awaited(s.PR)
	s.Threads = r.threads()
	reviews := drain(r, "reviews", maxListed, reviewsField, func(n *pullNode) *page[messageNode] { return n.Reviews })
	s.Reviews = submittedReviews(reviews, r.identify)
	s.Unsubmitted = slices.ContainsFunc(reviews, func(n *messageNode) bool { return n.State == unsubmitted && n.ViewerDidAuthor })
	s.Comments = r.comments()
	s.Reactions = reactions(drain(r, "reactions", maxListed, reactionsField, func(n *pullNode) *page[reactionNode] { return n.Reactions }))
	s.Requests = reviewRequests(drain(r, "review requests", maxListed, requestsField, func(n *pullNode) *page[requestNode] { return n.TimelineItems }))
	s.Checks, s.Queued = r.checks()
	s.Past = r.past(reply.Repository.MergedCount.TotalCount > 0)
	s.Rules = r.rules(reply.Repository.settingsNode)
	if head := r.pull.HeadRef; head != nil {
		s.PR.BranchTip = head.Target.Oid
		s.Rules.Commits.Signed = s.Rules.Commits.Signed || head.RefUpdateRule.RequiresSignatures
	}
	if r.fatal != nil {
		return review.Snapshot{}, r.fatal
	}
	s.Gaps = r.gaps
	return s, nil
}

// note makes a gap of an error, unless the caller has to act on the error itself.
func (r *reading) note(err error) {
	if err == nil || r.abandoned() {
		return
	}
	_, limited := errors.AsType[*review.LimitError](err)
	_, tooLarge := errors.AsType[sizeError](err)
	refusal, refused := errors.AsType[*review.RefusedError](err)
	switch {
	case limited, tooLarge, refused && refusal.Cure == cureChecks, r.ctx.Err() != nil, forge.StatusOf(err) == http.StatusUnauthorized:
		r.fatal = err
	case !slices.Contains(r.gaps, err.Error()):
		r.gaps = append(r.gaps, err.Error())
	}
}

func (r *reading) abandoned() bool { return r.fatal != nil || len(r.gaps) >= maxGaps }

func (r *reading) request(part string) request {
	return request{what: fmt.Sprintf("read the %s of %s", part, r.ref), repo: r.ref.Repo}
}

func (r *reading) query(req request, document string, vars variables, out any) error {
	if r.abandoned() {
		return req.unanswered()
	}
	return r.client.graph(r.ctx, req, document, vars, out)
}

// drain gives all the nodes of one of the pull request's connections.
func drain[T any](r *reading, part string, limit int, field string, pick func(*pullNode) *page[T]) []*T {
	req := r.request(part)
	nodes, err := allNodes(req, limit, pick(r.pull), func(cursor string) (*page[T], error) {
		var reply snapshotReply
		err := r.query(req, pageQuery(field), refVariables(r.ref).with("after", cursor), &reply)
		switch next := reply.Repository.PullRequest; {
		case err != nil || next == nil:
			return nil, err
		case next.HeadRefOid != r.pull.HeadRefOid:
			return nil, fmt.Errorf("could not %s: the head moved meanwhile", req.what)
		case next.counts != r.pull.counts:
			// A later page could show the end of a review whose findings are on none that was read.
			return nil, fmt.Errorf("could not %s: someone wrote meanwhile", req.what)
		default:
			return pick(next), nil
		}
	})
	r.note(err)
	return nodes
}

// nestedNode holds the connection of a thread or of a comment.
type nestedNode struct {
	Comments  *page[messageNode]
	Reactions *page[reactionNode]
}

// drainNested gives all the nodes of a connection that belongs to the node with an id.
func drainNested[T any](r *reading, req request, document, id string, first *page[T], pick func(nestedNode) *page[T]) []*T {
	nodes, err := allNodes(req, maxListed, first, func(cursor string) (*page[T], error) {
		var reply struct{ Node nestedNode }
		err := r.query(req, document, variables{"id": id, "after": cursor}, &reply)
		return pick(reply.Node), err
	})
	r.note(err)
	return nodes
}

func (r *reading) pullRequest(reply *snapshotReply) review.PullRequest {
	n, base := r.pull, reply.Repository
	canMerge, err := r.client.viewerWrites(r.ctx, r.ref.Repo, base.ViewerPermission)
	r.note(err)
	user := base.ViewerPermission != ""
	if user {
		r.writers[strings.ToLower(reply.Viewer.Login)] = canMerge
		r.outsider = !canMerge
	}
	canPush := canMerge
	if n.IsCrossRepository {
		canPush = n.HeadRepository.ViewerPermission.Writes() || user && canMerge && n.MaintainerCanModify
	}
	return review.PullRequest{
		Ref: r.ref, ID: n.ID, URL: n.URL, Title: n.Title, Body: n.Body, Author: r.identify(n.Author),
		CreatedAt: n.CreatedAt, State: n.State, Draft: n.IsDraft,
		Labels: names(drain(r, "labels", maxListed, labelsField, func(n *pullNode) *page[nameNode] { return n.Labels })),

		Head: n.HeadRefOid, HeadBranch: n.HeadRefName, HeadURL: cloneURL(n.HeadRepository.URL),
		Base: n.BaseRefOid, BaseBranch: n.BaseRefName, BaseURL: cloneURL(base.URL),
		Fork: n.IsCrossRepository, CanPush: canPush && n.HeadRepository.URL != "", CanMerge: canMerge,

		MergeState: n.mergeState(), Decision: n.ReviewDecision, AutoMerge: n.AutoMergeRequest != nil,
		InQueue: n.IsInMergeQueue, MergeCommit: n.MergeCommit.Oid,
		BranchGone: n.HeadRef == nil,
	}
}

func (r *reading) above(filter string) int {
	if count, known := r.pull.above(filter); known {
		return count
	}
	var reply snapshotReply
	req := r.request("dependents")
	err := r.query(req, aboveQuery, refVariables(r.ref).with("head", r.pull.HeadRefName), &reply)
	if n := reply.Repository.PullRequest; err == nil && n != nil && n.HeadRepository.PullRequests != nil {
		return n.HeadRepository.PullRequests.TotalCount
	}
	if err == nil {
		err = req.unanswered()
	}
	r.note(err)
	return 0
}

// identify gives an account with its permission, which is asked for once for each person.
func (r *reading) identify(n actorNode) review.Actor {
	actor := n.actor()
	if !n.person() {
		return actor
	}
	if r.outsider {
		actor.Writer = strings.EqualFold(n.Login, r.ref.Owner)
		return actor
	}
	key := strings.ToLower(n.Login)
	if _, known := r.writers[key]; !known && !r.abandoned() {
		permission, err := r.client.Permission(r.ctx, r.ref.Repo, n.Login)
		r.note(err)
		r.writers[key] = permission.Writes()
	}
	actor.Writer = r.writers[key]
	return actor
}

func (r *reading) threads() (threads []review.Thread) {
	req := r.request("replies")
	for _, n := range drain(r, "threads", maxThreads, threadsField, func(n *pullNode) *page[threadNode] { return n.ReviewThreads }) {
		thread := review.Thread{
			ID: n.ID, Path: n.Path, Line: n.line(), Reach: n.reach(), Outdated: n.IsOutdated,
			Resolved: n.IsResolved, ResolvedBy: r.identify(n.ResolvedBy), CanResolve: n.ViewerCanResolve,
		}
		for _, comment := range drainNested(r, req, threadCommentsQuery, n.ID, n.Comments, func(n nestedNode) *page[messageNode] { return n.Comments }) {
			if comment.State != unsubmitted {
				thread.Comments = append(thread.Comments, comment.comment(r.identify))
			}
		}
		if len(thread.Comments) > 0 {
			threads = append(threads, thread)
		}
	}
	return threads
}

func (r *reading) comments() (comments []review.Comment) {
	req := r.request("comments' reactions")
	for _, n := range drain(r, "comments", maxListed, commentsField, func(n *pullNode) *page[messageNode] { return n.Comments }) {
		comment := n.comment(r.identify)
		comment.Reactions = reactions(drainNested(r, req, commentReactionsQuery, n.ID, n.Reactions, func(n nestedNode) *page[reactionNode] { return n.Reactions }))
		comments = append(comments, comment)
	}
	return comments
}

func (r *reading) checks() (checks []review.Check, queued []string) {
	commit := r.pull.lastCommit()
	if commit.Oid != r.pull.HeadRefOid {
		if r.pull.State == review.PROpen {
			r.note(fmt.Errorf("could not %s: GitHub does not list its head yet", r.request("checks").what))
		}
		return nil, nil
	}
	var contexts []*checkNode
	if commit.StatusCheckRollup != nil {
		contexts = drain(r, "checks", maxListed, onLastCommit(checksField), func(n *pullNode) *page[checkNode] {
			if rollup := n.lastCommit().StatusCheckRollup; rollup != nil {
				return rollup.Contexts
			}
			return nil
		})
	}
	suites := drain(r, "workflow runs", maxListed, onLastCommit(suitesField), func(n *pullNode) *page[suiteNode] { return n.lastCommit().CheckSuites })
	return append(newestChecks(contexts), unstartedRuns(suites, contexts)...), unfinishedRuns(suites)
}

func (r *reading) rules(settings settingsNode) review.Rules {
	if r.abandoned() {
		return review.Rules{}
	}
	rulesets, err := r.client.branchRules(r.ctx, r.ref.Repo, r.pull.BaseRefName)
	r.note(err)
	rules := combineRules(settings, r.pull.BaseRef.protectionNode, rulesets)
	rules.MergeQueue = rules.MergeQueue || r.pull.IsMergeQueueEnabled
	return rules
}
