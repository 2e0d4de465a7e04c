package hub

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

type mergeOrder struct {
	by          *account
	method      Method
	head        string // the head that the caller expects, if any
	title, body string
	at          time.Time
	pretend     bool
}

// Merge merges as login, under the same rules as the API.
func (p *PR) Merge(login string, method Method) error {
	defer p.hub.enter()()
	return p.merge(mergeOrder{by: p.hub.account(login), method: method})
}

// ArmAutoMerge turns on GitHub's own auto-merge, which merges any head as soon as the rules allow.
func (p *PR) ArmAutoMerge(login string, method Method) {
	defer p.hub.enter()()
	p.autoMerge = &mergeOrder{by: p.hub.account(login), method: method, at: p.hub.now}
	p.record(p.autoMerge.by, Event{Kind: AutoMergeArmed})
	p.notify("pull_request", "auto_merge_enabled", p.autoMerge.by, nil)
}

func (p *PR) disarmAutoMerge(by *account) error {
	if p.autoMerge == nil {
		return unprocessable("Can't disable auto-merge for this pull request.")
	}
	p.autoMerge = nil
	p.record(by, Event{Kind: AutoMergeDisarmed})
	p.notify("pull_request", "auto_merge_disabled", by, nil)
	return nil
}

// touch notes a change, after which auto-merge may be able to go ahead.
func (p *PR) touch() {
	p.updated = p.hub.now
	if p.autoMerge == nil {
		return
	}
	p.hub.after(0, func() {
		if p.autoMerge == nil || p.queued != nil {
			return
		}
		// A refusal means not yet; the next change tries again.
		if p.rules().MergeQueue {
			_ = p.enqueue(*p.autoMerge)
		} else {
			_ = p.merge(*p.autoMerge)
		}
	})
}

func (p *PR) rules() Rules { return p.repo.rules(p.baseBranch) }

func (p *PR) computing() bool {
	return !p.open() || p.hub.now.Before(p.moved.Add(p.repo.config.UnknownFor))
}

func (p *PR) mergeable() string {
	switch {
	case p.computing():
		return "UNKNOWN"
	case p.compare().conflict:
		return "CONFLICTING"
	}
	return "MERGEABLE"
}

func (p *PR) mergeState() string {
	if p.computing() {
		return "UNKNOWN"
	}
	state, _ := p.standing()
	return state
}

// standing gives the merge state and, if that forbids merging, why.
func (p *PR) standing() (state, obstacle string) {
	rules, checks := p.rules(), p.repo.newestChecks(p.head)
	switch decision := p.reviewDecision(); {
	case p.compare().conflict:
		return "DIRTY", "Pull Request has merge conflicts"
	case rules.UpToDate && !rules.MergeQueue && p.compare().common != p.base:
		return "BEHIND", "Head branch is out of date"
	case p.draft:
		return "BLOCKED", "Pull Request is still a draft"
	case rules.Approvals > 0 && decision != "APPROVED":
		return "BLOCKED", fmt.Sprintf("At least %d approving review is required by reviewers with write access.", rules.Approvals)
	case rules.ThreadResolution && find(p.threads, func(t *thread) bool { return t.resolvedBy == nil }) != nil:
		return "BLOCKED", "All comments must be resolved."
	}
	for _, name := range rules.Checks {
		if find(checks, func(c *check) bool { return c.Name == name && c.Result.passes() }) == nil {
			return "BLOCKED", fmt.Sprintf("Required status check %q is expected.", name)
		}
	}
	if rollup(checks) != "SUCCESS" {
		return "UNSTABLE", ""
	}
	return "CLEAN", ""
}

// reviewDecision is empty where no review is required and none asks for changes.
func (p *PR) reviewDecision() string {
	verdicts := map[*account]ReviewState{}
	for _, r := range p.reviews {
		if r.state != Comment && (r.author.bot() || p.repo.permission(r.author) >= Write) {
			verdicts[r.author] = r.state
		}
	}
	for _, verdict := range verdicts {
		if verdict == RequestChanges {
			return "CHANGES_REQUESTED"
		}
	}
	switch required := p.rules().Approvals; {
	case required == 0:
		return ""
	case len(verdicts) < required:
		return "REVIEW_REQUIRED"
	}
	return "APPROVED"
}

func notMergeable(format string, args ...any) error {
	return &apiError{http.StatusMethodNotAllowed, "UNPROCESSABLE", fmt.Sprintf(format, args...)}
}

func (p *PR) admit(o mergeOrder) error {
	switch {
	case p.repo.permission(o.by) < Write:
		return forbidden()
	case !p.open():
		return notMergeable("Pull Request is not mergeable")
	case o.head != "" && o.head != p.head:
		return &apiError{http.StatusConflict, "UNPROCESSABLE", "Head branch was modified. Review and try the merge again."}
	}
	if _, obstacle := p.standing(); obstacle != "" {
		return notMergeable("%s", obstacle)
	}
	return nil
}

func (p *PR) merge(o mergeOrder) error {
	if err := p.admit(o); err != nil {
		return err
	}
	switch {
	case o.pretend:
		return nil
	case p.rules().MergeQueue:
		return notMergeable("Changes must be made through the merge queue")
	case !p.repo.allows(o.method):
		return notMergeable("The %s method is not allowed on this repository.", o.method)
	}
	common := p.compare().common
	if p.below != nil && p.below.open() {
		if err := p.below.merge(mergeOrder{by: o.by, method: o.method}); err != nil {
			return err
		}
	}
	return p.land(o, common)
}

// land puts the changes since the common commit on the base branch.
func (p *PR) land(o mergeOrder, common string) error {
	r := p.repo
	sha, err := p.mergedTip(o, common)
	if err != nil {
		return notMergeable("Pull Request is not mergeable: %v", err)
	}
	if err := r.store.SetRef(headsPrefix+p.baseBranch, p.base, sha); err != nil {
		return notMergeable("Base branch was modified. Review and try the merge again.")
	}
	p.state, p.ended, p.mergedBy, p.mergeCommit, p.queued, p.autoMerge = StateMerged, p.hub.now, o.by, sha, nil, nil
	p.record(o.by, Event{Kind: Merged, SHA: p.head, ID: sha, Body: string(o.method)})
	r.noticePushes(o.by)
	p.notify("pull_request", "closed", o.by, nil)
	if p.headRepo != r {
		return nil
	}
	for _, above := range r.basedOn(p.branch) {
		if above.below == p || r.config.DeleteOnMerge {
			above.retarget(o.by, p.baseBranch)
		}
	}
	if r.config.DeleteOnMerge && p.branch != r.config.DefaultBranch {
		_ = r.setBranch(p.hub.account("github[bot]"), p.branch, p.head, "") // a branch that has just moved is kept
	}
	return nil
}

// Retarget changes the base branch.
func (p *PR) Retarget(login, branch string) {
	defer p.hub.enter()()
	p.below = nil
	p.retarget(p.hub.account(login), branch)
}

func (p *PR) retarget(by *account, branch string) {
	if branch == p.baseBranch {
		return
	}
	p.formerBases = append(p.formerBases, p.baseBranch)
	p.baseBranch, p.base, p.moved = branch, p.repo.branches[branch], p.hub.now
	p.notify("pull_request", "edited", by, nil)
}

func (p *PR) mergedTip(o mergeOrder, common string) (string, error) {
	r := p.repo
	if o.method != Rebase {
		title, parents := fmt.Sprintf("%s (#%d)", p.title, p.number), []string{p.base}
		if o.method == MergeCommit {
			title, parents = fmt.Sprintf("Merge pull request #%d from %s", p.number, p.branch), append(parents, p.head)
		}
		message := strings.TrimSpace(cmp.Or(o.title, title) + "\n\n" + o.body)
		return r.store.Combine(r.draft(p.author, message, parents...), common, p.base, p.head)
	}
	tip := p.base
	for _, sha := range p.compare().commits {
		c, err := r.store.Read(sha)
		if err != nil || len(c.Parents) != 1 {
			return "", errors.Join(errors.New("this branch can't be rebased"), err)
		}
		parent := c.Parents[0]
		c.Parents, c.At = []string{tip}, p.hub.now
		if tip, err = r.store.Combine(c, parent, tip, sha); err != nil {
			return "", err
		}
	}
	return tip, nil
}

func (p *PR) enqueue(o mergeOrder) error {
	if err := p.admit(o); err != nil {
		return err
	}
	switch {
	case !p.rules().MergeQueue:
		return unprocessable("No merge queue is configured for this branch")
	case p.queued != nil:
		return unprocessable("Pull request is already in the queue")
	case o.pretend:
		return nil
	}
	o.method, o.at = p.repo.queueMethod(), p.hub.now
	p.queued = &o
	p.record(o.by, Event{Kind: Enqueued, SHA: p.head})
	p.notify("pull_request", "enqueued", o.by, nil)
	p.hub.after(p.rules().QueueDelay, func() {
		if p.queued == &o && (!p.passesInQueue(o) || p.land(o, p.compare().common) != nil) {
			p.autoMerge = nil
			p.dequeue(p.hub.account("github-merge-queue[bot]"))
		}
	})
	return nil
}

// passesInQueue runs the required jobs on the result of the merge.
func (p *PR) passesInQueue(o mergeOrder) bool {
	sha, err := p.mergedTip(o, p.compare().common)
	return err == nil && !slices.ContainsFunc(p.repo.config.CI, func(job Job) bool {
		_, ok := job.verdict(p.repo, sha)
		return !ok && slices.Contains(p.rules().Checks, job.Name)
	})
}

func (r *Repo) queueMethod() Method {
	if r.allows(Squash) {
		return Squash
	}
	return r.config.Methods[0]
}

func (p *PR) dequeue(by *account) {
	if p.queued != nil {
		p.queued = nil
		p.record(by, Event{Kind: Dequeued})
		p.notify("pull_request", "dequeued", by, nil)
	}
}
