package hub

import (
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/buddhi/buddhi/internal/fake/hub/gitstore"
)

// ReviewState is a review's verdict.
type ReviewState string

// The verdicts.
const (
	Comment        ReviewState = "COMMENTED"
	Approve        ReviewState = "APPROVED"
	RequestChanges ReviewState = "CHANGES_REQUESTED"
)

const maxBody = 65536

// post is anything with a body: a description, a review, or a top-level or inline comment.
type post struct {
	identity
	pr              *PR
	author, editor  *account
	body            string
	created, edited time.Time
	reactions       []reaction
	thread          *thread // inline only
	review          *review // inline only
}

type reaction struct {
	by      *account
	content string
	at      time.Time
}

type review struct {
	post
	state  ReviewState
	commit string
}

type thread struct {
	identity
	pr           *PR
	path         string
	line         int
	originalLine int
	startLine    int
	oldSide      bool
	commit       string
	outdated     bool
	resolvedBy   *account
	comments     []*post
}

type reviewRequest struct {
	identity
	by, reviewer *account
	at           time.Time
	pending      bool
}

func (c *post) asPost() *post { return c }

type hasPost interface{ asPost() *post }

func (c *post) url() string {
	switch c.pr.hub.nodes[c.node].(type) {
	case *PR:
		return c.pr.URL()
	case *review:
		return fmt.Sprintf("%s#pullrequestreview-%d", c.pr.URL(), c.id)
	}
	if c.thread != nil {
		return fmt.Sprintf("%s#discussion_r%d", c.pr.URL(), c.id)
	}
	return fmt.Sprintf("%s#issuecomment-%d", c.pr.URL(), c.id)
}

func (c *post) updatedAt() time.Time {
	if c.edited.IsZero() {
		return c.created
	}
	return c.edited
}

// Comment posts a top-level comment as anyone, and gives its id. Bots hear it.
func (p *PR) Comment(login, body string) string {
	defer p.hub.enter()()
	return p.comment(p.hub.account(login), body).node
}

// Review submits a review of a commit ("" for the head) and gives the ids of its findings' threads.
func (p *PR) Review(login string, state ReviewState, commit, body string, findings ...Finding) []string {
	defer p.hub.enter()()
	if commit == "" {
		commit = p.head
	}
	before := len(p.threads)
	p.submit(p.hub.account(login), state, commit, body, findings)
	var ids []string
	for _, t := range p.threads[before:] {
		ids = append(ids, t.node)
	}
	return ids
}

// Reply adds a comment to a thread, and gives its id.
func (p *PR) Reply(login, threadID, body string) string {
	defer p.hub.enter()()
	return mustFind[*thread](p.hub, threadID).reply(p.hub.account(login), body).node
}

// Resolve resolves or reopens a thread.
func (p *PR) Resolve(login, threadID string, resolved bool) {
	defer p.hub.enter()()
	mustFind[*thread](p.hub, threadID).resolve(p.hub.account(login), resolved, "")
}

// Edit rewrites a comment, a review or the description.
func (p *PR) Edit(login, id, body string) {
	defer p.hub.enter()()
	mustFind[hasPost](p.hub, id).asPost().edit(p.hub.account(login), body)
}

// React adds a reaction, such as THUMBS_UP or EYES, to a comment, a review or the description.
func (p *PR) React(login, id, content string) {
	defer p.hub.enter()()
	mustFind[hasPost](p.hub, id).asPost().react(p.hub.account(login), content)
}

// RequestReview asks a person or Copilot for a review.
func (p *PR) RequestReview(login, reviewer string) {
	defer p.hub.enter()()
	p.requestReview(p.hub.account(login), p.hub.account(reviewer))
}

func checkBody(body string) error {
	switch {
	case body == "":
		return unprocessable("Body can't be blank")
	case utf8.RuneCountInString(body) > maxBody:
		return unprocessable("Body is too long (maximum is %d characters)", maxBody)
	}
	return nil
}

func (p *PR) newPost(prefix string, by *account, body string) *post {
	c := &post{pr: p, author: by, body: body, created: p.hub.now}
	c.identity = p.hub.register(prefix, c)
	return c
}

func (p *PR) comment(by *account, body string) *post {
	c := p.newPost("IC", by, body)
	p.comments = append(p.comments, c)
	p.record(by, Event{Kind: Commented, ID: c.node, Body: body, SHA: p.head})
	c.notify("created", by)
	p.hear(by, c, true)
	return c
}

func (c *post) edit(by *account, body string) {
	c.body, c.editor, c.edited = body, by, c.pr.hub.now
	c.pr.record(by, Event{Kind: Edited, ID: c.node, Body: body})
	c.notify("edited", by)
	c.pr.hear(by, c, false)
}

// react does nothing if the account has reacted so before: the old reaction keeps its time.
func (c *post) react(by *account, content string) {
	if !slices.ContainsFunc(c.reactions, func(r reaction) bool { return r.by == by && r.content == content }) {
		c.reactions = append(c.reactions, reaction{by, content, c.pr.hub.now})
		c.pr.record(by, Event{Kind: Reacted, ID: c.node, Body: content})
	}
}

func (c *post) unreact(by *account) {
	c.reactions = filter(c.reactions, func(r reaction) bool { return r.by != by })
}

func (p *PR) newReview(by *account, state ReviewState, commit, body string) *review {
	r := &review{post{pr: p, author: by, body: body, created: p.hub.now}, state, commit}
	r.identity = p.hub.register("PRR", r)
	p.reviews = append(p.reviews, r)
	r.notify("submitted", by)
	return r
}

func (p *PR) submit(by *account, state ReviewState, commit, body string, findings []Finding) {
	r := p.newReview(by, state, commit, body)
	p.record(by, Event{Kind: Reviewed, ID: r.node, Body: body, SHA: commit})
	p.hear(by, &r.post, false)
	for _, request := range p.requests {
		request.pending = request.pending && request.reviewer != by
	}
	for _, f := range findings {
		t := &thread{pr: p, path: f.Path, line: f.Line, originalLine: f.Line, startLine: f.StartLine, oldSide: f.OldSide, commit: commit}
		t.identity = p.hub.register("PRRT", t)
		t.follow()
		p.threads = append(p.threads, t)
		p.record(by, Event{Kind: ThreadOpened, ID: t.node, Body: f.Body, SHA: commit})
		t.add(r, f.Body)
	}
}

func (t *thread) add(r *review, body string) *post {
	c := t.pr.newPost("PRRC", r.author, body)
	c.thread, c.review = t, r
	t.comments = append(t.comments, c)
	c.notify("created", r.author)
	t.pr.hear(r.author, c, false)
	return c
}

func (t *thread) reply(by *account, body string) *post {
	t.pr.record(by, Event{Kind: Replied, ID: t.node, Body: body, SHA: t.pr.head})
	return t.add(t.pr.newReview(by, Comment, t.pr.head, ""), body)
}

func (t *thread) resolve(by *account, resolved bool, reason string) {
	if resolved == (t.resolvedBy != nil) {
		return
	}
	kind := Unresolved
	if t.resolvedBy = nil; resolved {
		t.resolvedBy, kind = by, Resolved
	}
	t.pr.record(by, Event{Kind: kind, ID: t.node, Body: reason, SHA: t.pr.head})
	t.pr.notify("pull_request_review_thread", string(kind), by, func() object { return object{"thread": object{"node_id": t.node}} })
}

func (t *thread) canResolve(a *account) bool {
	return a == t.pr.author || t.pr.repo.permission(a) >= Write
}

// follow moves the thread with its line, or marks it outdated once that line has changed.
func (t *thread) follow() {
	t.line, t.outdated = t.originalLine, false
	if t.commit == t.pr.head {
		return
	}
	was, is := t.pr.repo.files(t.commit).Content(t.path), t.pr.repo.files(t.pr.head).Content(t.path)
	if was == is {
		return
	}
	t.line = 0
	if match := gitstore.Match(gitstore.Lines(was), gitstore.Lines(is)); t.originalLine >= 1 && t.originalLine <= len(match) {
		t.line = match[t.originalLine-1] + 1
	}
	t.outdated = t.line == 0
}

func (p *PR) requestReview(by, reviewer *account) {
	for _, earlier := range p.requests {
		earlier.pending = earlier.pending && earlier.reviewer != reviewer
	}
	// Copilot drops off the list of requested reviewers before it has answered.
	request := &reviewRequest{by: by, reviewer: reviewer, at: p.hub.now, pending: !reviewer.bot()}
	request.identity = p.hub.register("RRE", request)
	p.requests = append(p.requests, request)
	p.record(by, Event{Kind: ReviewRequested, Bot: Voice(reviewer.login)})
	p.notify("pull_request", "review_requested", by, func() object { return object{"requested_reviewer": p.hub.userJSON(reviewer)} })
	if bot, ok := p.repo.bot(Copilot); ok && reviewer.login == string(Copilot) && !by.bot() {
		p.summon(by, bot, nil)
	}
}
