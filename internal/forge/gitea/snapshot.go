package gitea

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// Snapshot implements forge.Pulls.
func (c *Client) Snapshot(ctx context.Context, ref review.Ref) (review.Snapshot, error) {
	s, err := c.snapshot(ctx, ref)
	if err != nil || len(s.Gaps) > 0 {
		c.seen.Drop(ref.Key()) // whatever Changed saw is still unread
	}
	return s, err
}

func (c *Client) snapshot(ctx context.Context, ref review.Ref) (s review.Snapshot, err error) {
	p, err := c.pull(ctx, ref)
	if err != nil {
		return s, err
	}
	viewer, err := c.userOf(ctx, c.token)
	if err != nil {
		return s, err
	}
	s.Viewer, s.PR = viewer.Login, c.pullRequest(ref, p)
	// The parts build on one another, and a snapshot with a gap supports no decision, so the first failure ends the reading.
	err = c.fill(ctx, &s, p, viewer)
	if _, limited := errors.AsType[*review.LimitError](err); limited || err != nil && (ctx.Err() != nil || needsToken(err)) {
		return review.Snapshot{}, err
	}
	if err != nil {
		s.Gaps = []string{err.Error()}
	}
	return s, nil
}

func needsToken(err error) bool {
	refusal, refused := errors.AsType[*review.RefusedError](err)
	return refused && refusal.Cure == cureSignIn
}

func (c *Client) fill(ctx context.Context, s *review.Snapshot, p pull, viewer user) (err error) {
	ref := s.PR.Ref
	if s.Forge, err = c.abilities(ctx); err != nil {
		return err
	}
	t, err := c.talk(ctx, ref, viewer)
	if err != nil {
		return err
	}
	if t.identify, err = c.identifier(ctx, ref.Repo, p, t); err != nil {
		return err
	}
	s.PR.Author, s.PR.AutoMerge = t.identify(p.User), s.PR.State == review.PROpen && t.autoMerge()
	s.Threads = t.threads(s.Forge.ResolvesThreads && (s.PR.CanMerge || p.User.ID == viewer.ID))
	s.Reviews, s.Comments, s.Requests = t.submittedReviews(), t.comments(s.Threads), t.requests()
	if err = c.addReactions(ctx, s); err != nil {
		return err
	}
	rules, err := c.branchRules(ctx, ref.Repo, s.PR.BaseBranch)
	if err != nil && (!missing(err) || s.PR.State == review.PROpen) { // a closed one may outlive its base
		return err
	}
	if s.Checks, err = c.checks(ctx, ref.Repo, s.PR.Head); err != nil {
		return err
	}
	s.Rules = rules.over(p.Base.Repo)
	s.Rules.RequiredChecks = rules.require(s.Checks)
	s.PR.Decision = t.decision(rules, s.PR.Head)
	if s.PR.State == review.PROpen {
		s.PR.CanMerge = s.PR.CanMerge && rules.CanMerge
		if s.Past, err = c.past(ctx, s.PR); err != nil {
			return err
		}
		if err = c.addMergeState(ctx, s, p, rules); err != nil {
			return err
		}
	}
	s.PR.Awaits, err = forge.Awaited(s.PR, func(on review.Ref) (forge.IssueState, error) {
		return call[forge.IssueState](ctx, c, onPull(on, "read", "issues"))
	})
	if err != nil {
		return err
	}
	return c.addStack(ctx, &s.PR, p, t.lastRetarget())
}

// pull reads a pull request. Gitea gives the branch's tip as its head even after it has ended, when that may be work
// which was never merged. So then, and where there is no branch, the head is the pull request's own ref.
func (c *Client) pull(ctx context.Context, ref review.Ref) (pull, error) {
	r := onPull(ref, "read", "pulls")
	p, err := call[pull](ctx, c, r)
	if err == nil && p.Number != 0 && (p.state() != review.PROpen || p.branchGone()) {
		var refs []gitRef
		if refs, err = call[[]gitRef](ctx, c, about(ref.Repo, r.what, "git", "refs", "pull", strconv.Itoa(ref.Number), "head")); len(refs) > 0 {
			p.Head.SHA = refs[0].Object.SHA
		}
	}
	if err == nil && p.Head.SHA == "" {
		err = r.unanswered()
	}
	return p, err
}

func (c *Client) link(repo review.Repo, number int) forge.Link {
	return forge.Link{Ref: review.Ref{Repo: repo, Number: number}, URL: fmt.Sprintf("%s/pulls/%d", c.page(repo), number)}
}

func (c *Client) pullRequest(ref review.Ref, p pull) review.PullRequest {
	writes := p.Base.Repo.Permissions.Push
	pr := review.PullRequest{
		Ref: ref, ID: "pull-" + p.key(), URL: c.link(p.Base.Repo.repo(c.Host()), ref.Number).URL, Title: p.Title, Body: p.Body, Author: p.User.actor(),
		CreatedAt: p.CreatedAt, State: p.state(), Draft: p.Draft, Labels: p.labels(),

		Head: p.Head.SHA, HeadBranch: p.Head.Branch, Base: p.Base.SHA, BaseBranch: p.Base.Ref,
		BaseURL: c.page(p.Base.Repo.repo(c.Host())) + ".git", Fork: p.fork(), CanMerge: writes,
		CanPush: !p.branchGone() && (p.Head.Repo.Permissions.Push || p.fork() && p.MaintainersEdit && writes),

		MergeState: review.MergeUnknown, MergeCommit: p.MergeCommit, BranchGone: p.branchGone(),
	}
	if p.Head.Repo.ID != 0 {
		pr.HeadURL = c.page(p.Head.Repo.repo(c.Host())) + ".git"
	}
	return pr
}

// outline reads the timeline and then the reviews, so that no comment is seen without the reviews that came before it.
func (c *Client) outline(ctx context.Context, ref review.Ref) (t talk, err error) {
	if t.events, err = c.timeline(ctx, ref); err != nil {
		return t, err
	}
	slices.SortFunc(t.events, byID)
	t.reviews, err = c.reviews(ctx, ref)
	return t, err
}

// timeline reads all events. Its total is only that of the reply, so a server that cut the list short would go unnoticed.
// Hence the limit of one, which Gitea 1.25 ignores when no page is named: a reply with more is whole.
func (c *Client) timeline(ctx context.Context, ref review.Ref) ([]event, error) {
	r := onPull(ref, "read the timeline of", "issues", "timeline")
	events, err := call[[]event](ctx, c, r.with("limit", "1"))
	if err != nil || len(events) > 1 {
		return events, err
	}
	// Inline comments are dropped from a page after it is cut, so a run of them makes empty pages before the end.
	reviews, err := c.reviews(ctx, ref)
	dropped := 0
	for _, one := range reviews {
		dropped += one.Count
	}
	events = nil
	for page, empty := 1, 0; err == nil && empty <= 1+dropped/pageSize; page++ {
		if page > maxPages {
			return nil, r.tooLong()
		}
		var next []event
		next, err = call[[]event](ctx, c, r.page(page))
		if events, empty = append(events, next...), empty+1; len(next) > 0 {
			empty = 0
		}
	}
	return events, err
}

func (c *Client) talk(ctx context.Context, ref review.Ref, viewer user) (talk, error) {
	t, err := c.outline(ctx, ref)
	t.viewer = viewer
	for i := 0; err == nil && i < len(t.reviews); i++ {
		if r := &t.reviews[i]; r.submitted() {
			r.inline, err = c.inline(ctx, ref, *r)
		}
	}
	return t, err
}

func (c *Client) reviews(ctx context.Context, ref review.Ref) ([]pullReview, error) {
	r := onPull(ref, "read the reviews of", "pulls", "reviews")
	r.partial = true // the total counts other people's drafts
	reviews, err := list[pullReview](ctx, c, r)
	slices.SortFunc(reviews, byID)
	return reviews, err
}

func (c *Client) inline(ctx context.Context, ref review.Ref, r pullReview) ([]inlineComment, error) {
	if r.Count == 0 {
		return nil, nil
	}
	return list[inlineComment](ctx, c, onPull(ref, "read the inline comments of", "pulls", "reviews", r.row.key(), "comments"))
}

// Each comment's reactions cost a request, and only those on a summons mean anything. So only the last few short comments are asked about.
const reactedComments, longestSummons = 10, 200

func (c *Client) addReactions(ctx context.Context, s *review.Snapshot) (err error) {
	ref := s.PR.Ref
	s.Reactions, err = c.reactions(ctx, onPull(ref, "read the reactions to", "issues", "reactions"))
	for i, left := len(s.Comments)-1, reactedComments; err == nil && i >= 0 && left > 0; i-- {
		if comment := &s.Comments[i]; len(comment.Body) <= longestSummons {
			comment.Reactions, err = c.reactions(ctx, about(ref.Repo, "read the reactions in "+ref.String(), "issues", "comments", comment.ID, "reactions"))
			left--
		}
	}
	return err
}

var reactionNames = map[string]string{
	"+1": "THUMBS_UP", "-1": "THUMBS_DOWN", "laugh": "LAUGH", "hooray": "HOORAY", "confused": "CONFUSED", "heart": "HEART", "rocket": "ROCKET", "eyes": "EYES",
}

func (c *Client) reactions(ctx context.Context, r request) (all []review.Reaction, err error) {
	listed, err := call[[]struct {
		User      user
		Content   string
		CreatedAt time.Time `json:"created_at"`
	}](ctx, c, r)
	for _, one := range listed {
		all = append(all, review.Reaction{By: one.User.actor(), Content: cmp.Or(reactionNames[one.Content], one.Content), At: one.CreatedAt})
	}
	return all, err
}

// Changed implements forge.Pulls. Gitea has no ETags, so it compares what the pull request says of itself.
func (c *Client) Changed(ctx context.Context, ref review.Ref) (bool, error) {
	p, err := call[pull](ctx, c, onPull(ref, "read", "pulls"))
	if err != nil {
		return false, err
	}
	now := review.Digest(fmt.Sprint(p.UpdatedAt.Unix(), p.Head.SHA, p.Base.SHA, p.state(), p.Mergeable, p.Comments, p.ReviewComments, p.Title, p.Labels))
	before, _ := c.seen.Get(ref.Key())
	c.seen.Put(ref.Key(), now)
	return now != before, nil
}
