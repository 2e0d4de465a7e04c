package hub

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/fake/hub/gitstore"
)

// State says whether a pull request is open.
type State string

// The states.
const (
	Open        State = "OPEN"
	StateClosed State = "CLOSED"
	StateMerged State = "MERGED"
)

// PRConfig describes a pull request. Every field has a default.
type PRConfig struct {
	Author string // the head repository's owner if empty
	Title  string
	Body   string
	Branch string // "change-N" if empty
	Base   string // the default branch if empty
	// Files are committed to Branch first. Without them, a Branch that exists is used as it is.
	Files  Files
	Draft  bool
	Labels []string
	// From is the fork that holds Branch.
	From                *Repo
	MaintainerCanModify bool
	// StackOn bases it on another's branch, as one of GitHub's stacks: merging it merges those below.
	StackOn *PR
}

// PR is a pull request.
type PR struct {
	post                // the description
	hub                 *Hub
	repo, headRepo      *Repo
	number              int
	title               string
	branch, baseBranch  string
	head, base          string
	state               State
	draft               bool
	maintainerCanModify bool
	labels              []string
	below               *PR
	formerBases         []string
	updated, moved      time.Time
	ended               time.Time

	comments  []*post
	reviews   []*review
	threads   []*thread
	requests  []*reviewRequest
	reviewers map[Voice]*reviewer

	compared    comparison
	autoMerge   *mergeOrder
	queued      *mergeOrder
	mergedBy    *account
	mergeCommit string
}

// Open opens a pull request.
func (r *Repo) Open(config PRConfig) *PR {
	defer r.hub.enter()()
	config.From = cmp.Or(config.From, r)
	config.Branch = cmp.Or(config.Branch, fmt.Sprintf("change-%d", len(r.prs)+1))
	config.Title = cmp.Or(config.Title, "Improve the project")
	if config.StackOn != nil {
		config.Base = config.StackOn.branch
	}
	config.Base = cmp.Or(config.Base, r.config.DefaultBranch)
	author := r.hub.account(cmp.Or(config.Author, config.From.owner.login))
	if config.Files != nil || config.From.branches[config.Branch] == "" {
		mustDo(config.From.store.Import(r.store, r.branches[config.Base]))
		config.From.commit(author, config.Branch, r.branches[config.Base], config.Title, config.Files)
	}
	return must(r.open(author, config))
}

func (r *Repo) open(author *account, config PRConfig) (*PR, error) {
	from := config.From
	p := &PR{
		hub: r.hub, repo: r, headRepo: from, number: r.nextNumber(), title: config.Title, state: Open, draft: config.Draft,
		branch: config.Branch, baseBranch: config.Base, base: r.branches[config.Base], below: config.StackOn,
		maintainerCanModify: config.MaintainerCanModify, labels: slices.Clone(config.Labels), reviewers: map[Voice]*reviewer{},
	}
	head := from.branches[p.branch]
	switch {
	case head == "" || p.base == "":
		return nil, unprocessable("No such head or base branch")
	case head == p.base:
		return nil, unprocessable("No commits between %s and %s", p.baseBranch, p.branch)
	case find(from.heading[p.branch], func(o *PR) bool { return o.open() && o.repo == r && o.baseBranch == p.baseBranch }) != nil:
		return nil, unprocessable("A pull request already exists for %s:%s.", from.owner.login, p.branch)
	}
	if err := p.setHead(head); err != nil {
		return nil, err
	}
	p.post = post{identity: r.hub.register("PR", p), pr: p, author: author, body: config.Body, created: r.hub.now}
	r.prs = append(r.prs, p)
	from.heading[p.branch] = append(from.heading[p.branch], p)
	p.record(author, Event{Kind: Opened, SHA: head})
	p.notify("pull_request", "opened", author, nil)
	p.startCI()
	p.reviewUnasked(func(b Bot) bool { return b.OnOpen })
	return p, nil
}

// PR finds a pull request by number, or gives nil.
func (r *Repo) PR(number int) *PR {
	defer r.hub.enter()()
	return r.pr(number)
}

func (r *Repo) pr(number int) *PR {
	if i, found := slices.BinarySearchFunc(r.prs, number, func(p *PR, number int) int { return p.number - number }); found {
		return r.prs[i]
	}
	return nil
}

// Number gives the pull request's number.
func (p *PR) Number() int { return p.number }

// ID gives the GraphQL node id, by which Edit and React reach the description.
func (p *PR) ID() string { return p.node }

// Branch gives the head branch's name.
func (p *PR) Branch() string { return p.branch }

// URL gives the link to the pull request.
func (p *PR) URL() string { return fmt.Sprintf("%s/pull/%d", p.repo.webURL(), p.number) }

// Head gives the head commit.
func (p *PR) Head() string {
	defer p.hub.enter()()
	return p.head
}

// Commit adds a commit to the head branch.
func (p *PR) Commit(login, message string, changes Files) string {
	return p.headRepo.Commit(login, p.branch, message, changes)
}

// SetLabel adds or removes a label.
func (p *PR) SetLabel(login, label string, on bool) {
	defer p.hub.enter()()
	by, kind := p.hub.account(login), Unlabeled
	p.labels = filter(p.labels, func(l string) bool { return l != label })
	if on {
		p.labels, kind = append(p.labels, label), Labeled
	}
	p.record(by, Event{Kind: kind, Body: label})
	p.notify("pull_request", string(kind), by, func() object { return object{"label": labelJSON(label)} })
}

// SetTitle changes the title.
func (p *PR) SetTitle(login, title string) {
	defer p.hub.enter()()
	p.title = title
	p.notify("pull_request", "edited", p.hub.account(login), nil)
}

// SetDraft makes the pull request a draft, or ready for review.
func (p *PR) SetDraft(login string, draft bool) {
	defer p.hub.enter()()
	by, body, action := p.hub.account(login), "ready", "ready_for_review"
	if p.draft = draft; draft {
		body, action = "draft", "converted_to_draft"
	}
	p.record(by, Event{Kind: DraftChanged, Body: body})
	p.notify("pull_request", action, by, nil)
	p.reviewUnasked(func(b Bot) bool { return b.OnOpen })
}

// Close closes the pull request without merging it.
func (p *PR) Close(login string) {
	defer p.hub.enter()()
	p.close(p.hub.account(login))
}

func (p *PR) open() bool { return p.state == Open }

func (p *PR) close(by *account) {
	if p.open() {
		p.state, p.ended, p.queued, p.autoMerge = StateClosed, p.hub.now, nil, nil
		p.record(by, Event{Kind: Closed})
		p.notify("pull_request", "closed", by, nil)
	}
}

// setHead keeps the head under refs/pull, where it outlives its branch.
func (p *PR) setHead(sha string) error {
	if p.headRepo != p.repo {
		if err := p.repo.store.Import(p.headRepo.store, sha); err != nil {
			return err
		}
	}
	err := p.repo.store.SetRef(fmt.Sprintf("refs/pull/%d/head", p.number), p.head, sha)
	p.head, p.moved = sha, p.hub.now
	return err
}

func (p *PR) headMoved(by *account, sha string) {
	before := p.head
	mustDo(p.setHead(sha))
	for _, t := range p.threads {
		t.follow()
	}
	p.dequeue(by)
	p.notify("pull_request", "synchronize", by, func() object { return object{"before": before, "after": sha} })
	p.startCI()
	p.reviewUnasked(func(b Bot) bool { return b.OnPush })
}

// comparison is what follows from one pair of base and head.
type comparison struct {
	base, head string
	common     string
	commits    []string
	conflict   bool
}

func (p *PR) compare() comparison {
	if p.compared.base != p.base || p.compared.head != p.head {
		c := comparison{base: p.base, head: p.head}
		c.common, c.commits = gitstore.Diverge(p.repo.store, p.base, p.head)
		if c.common != p.base {
			_, err := p.repo.store.Combine(p.repo.draft(p.author, "Try the merge", p.base, p.head), c.common, p.base, p.head)
			c.conflict = err != nil
		}
		p.compared = c
	}
	return p.compared
}

type diffSize struct{ files, additions, deletions int }

func (p *PR) size() diffSize {
	c := p.compare()
	before, after := p.repo.files(oid(c.common)), p.repo.files(c.head)
	var size diffSize
	for _, path := range gitstore.Paths(before, after) {
		if was, is := before.Content(path), after.Content(path); was != is {
			a, b := gitstore.Lines(was), gitstore.Lines(is)
			kept := len(filter(gitstore.Match(a, b), func(at int) bool { return at >= 0 }))
			size = diffSize{size.files + 1, size.additions + len(b) - kept, size.deletions + len(a) - kept}
		}
	}
	return size
}

// change gives the lines that a head takes out of the base, and those that it puts in.
func (p *PR) change(head string) string {
	common, _ := gitstore.Diverge(p.repo.store, p.base, head)
	before, after := p.repo.files(oid(common)), p.repo.files(head)
	var diff []string
	for _, path := range gitstore.Paths(before, after) {
		was, is := gitstore.Lines(before.Content(path)), gitstore.Lines(after.Content(path))
		kept := gitstore.Match(was, is)
		for i, line := range was {
			if kept[i] < 0 {
				diff = append(diff, path+" -"+line)
			}
		}
		for i, line := range is {
			if !slices.Contains(kept, i) {
				diff = append(diff, path+" +"+line)
			}
		}
	}
	return fmt.Sprintf("%q", diff)
}
