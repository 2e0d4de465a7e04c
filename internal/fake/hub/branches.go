package hub

import (
	"cmp"
	"errors"
	"maps"
	"strings"

	"github.com/buddhi/buddhi/internal/fake/hub/gitstore"
)

// The ways in which a push or a merge is refused.
var (
	ErrStale          = gitstore.ErrStale
	ErrConflict       = gitstore.ErrConflict
	ErrNotFastForward = errors.New("not a fast-forward")
	ErrDenied         = errors.New("permission denied")
)

// Tip gives a branch's commit, or "" if there is no such branch.
func (r *Repo) Tip(branch string) string {
	defer r.hub.enter()()
	return r.branches[branch]
}

// Files gives a copy of the files of a commit or branch; nil if there is none.
func (r *Repo) Files(revision string) Files {
	defer r.hub.enter()()
	return maps.Clone(r.files(revision))
}

// ReadCommit gives a commit's parents, message and author.
func (r *Repo) ReadCommit(sha string) (gitstore.Commit, error) {
	defer r.hub.enter()()
	return r.store.Read(sha)
}

// IsAncestor reports whether descendant is ancestor or reaches it.
func (r *Repo) IsAncestor(ancestor, descendant string) bool {
	defer r.hub.enter()()
	return gitstore.IsAncestor(r.store, ancestor, descendant)
}

// NewCommit makes a commit of the first parent's files with the changes. It moves no branch.
func (r *Repo) NewCommit(login, message string, changes Files, parents ...string) string {
	defer r.hub.enter()()
	return must(r.store.Write(r.draft(r.hub.account(login), message, parents...), changes))
}

// NewMerge makes a commit that merges theirs into ours, or gives ErrConflict. It moves no branch.
func (r *Repo) NewMerge(login, message, ours, theirs string) (string, error) {
	defer r.hub.enter()()
	common, _ := gitstore.Diverge(r.store, ours, theirs)
	return r.store.Combine(r.draft(r.hub.account(login), message, ours, theirs), common, ours, theirs)
}

// Commit adds a commit to a branch, whoever login is. A new branch starts from the default one.
func (r *Repo) Commit(login, branch, message string, changes Files) string {
	defer r.hub.enter()()
	return r.commit(r.hub.account(login), branch, r.branches[r.config.DefaultBranch], message, changes)
}

func (r *Repo) commit(by *account, branch, start, message string, changes Files) string {
	old := r.branches[branch]
	if old != "" {
		start = old
	}
	sha := must(r.store.Write(r.draft(by, message, start), changes))
	mustDo(r.setBranch(by, branch, old, sha))
	return sha
}

// Push fast-forwards a branch that is at expected ("" for a new one), if login may push to it.
func (r *Repo) Push(login, branch, expected, sha string) error {
	defer r.hub.enter()()
	return r.push(r.hub.account(login), branch, expected, sha, false)
}

// ForcePush moves a branch to any commit, if login may push to it. An empty sha deletes the branch.
func (r *Repo) ForcePush(login, branch, sha string) error {
	defer r.hub.enter()()
	return r.push(r.hub.account(login), branch, r.branches[branch], sha, true)
}

func (r *Repo) push(by *account, branch, expected, sha string, force bool) error {
	switch {
	case !r.canPush(by, branch), sha == "" && branch == r.config.DefaultBranch:
		return ErrDenied
	case r.branches[branch] != expected, sha == "" && expected == "":
		return ErrStale
	case sha == "":
		return r.setBranch(by, branch, expected, "")
	}
	if _, err := r.store.Read(sha); err != nil {
		return err
	}
	if !force && expected != "" && !gitstore.IsAncestor(r.store, expected, sha) {
		return ErrNotFastForward
	}
	return r.setBranch(by, branch, expected, sha)
}

func (r *Repo) canPush(a *account, branch string) bool {
	return r.permission(a) >= Write || !a.bot() && find(r.heading[branch], func(p *PR) bool {
		return p.state == Open && p.maintainerCanModify && p.repo.permission(a) >= Write
	}) != nil
}

func (r *Repo) draft(by *account, message string, parents ...string) gitstore.Commit {
	return gitstore.Commit{Parents: parents, Message: message, Author: by.login, At: r.hub.now}
}

func (r *Repo) resolve(revision string) string {
	if revision == "HEAD" || revision == "" {
		revision = r.config.DefaultBranch
	}
	if sha, ok := r.branches[branchName(revision)]; ok {
		return sha
	}
	return revision
}

func (r *Repo) files(revision string) Files {
	files, _ := r.store.Files(r.resolve(revision)) // an unknown revision has no files
	return files
}

func (r *Repo) setBranch(by *account, branch, from, to string) error {
	if err := r.store.SetRef(headsPrefix+branch, from, to); err != nil {
		return err
	}
	r.noticePushes(by)
	return nil
}

// noticePushes acts on every branch that has moved. With real git, who moved it is unknown.
func (r *Repo) noticePushes(by *account) {
	moves, _ := r.store.Moves() // a folder that cannot be read is tried again at the next call
	for _, m := range moves {
		if m.New == "" {
			delete(r.branches, m.Branch)
		} else {
			r.branches[m.Branch] = m.New
		}
	}
	for _, m := range moves {
		pusher := by
		if pusher == nil {
			pusher = r.owner
			if c, err := r.store.Read(m.New); err == nil {
				pusher = r.hub.account(c.Author)
			}
		}
		r.branchMoved(pusher, m)
	}
}

func (r *Repo) branchMoved(by *account, m gitstore.Move) {
	e := Event{Kind: BranchDeleted, Branch: m.Branch, Old: m.Old, SHA: m.New}
	if m.New != "" {
		e.Kind, e.Forced = Pushed, m.Old != "" && !gitstore.IsAncestor(r.store, m.Old, m.New)
	}
	heading := filter(r.heading[m.Branch], (*PR).open)
	if len(heading) > 0 {
		heading[0].record(by, e)
	} else {
		r.record(by, e)
	}
	r.notify("push", "", by, func() object { return object{"ref": headsPrefix + m.Branch, "before": oid(m.Old), "after": oid(m.New)} })
	for _, p := range heading {
		if m.New == "" {
			p.close(by)
		} else {
			p.headMoved(by, m.New)
		}
	}
	if m.Old == "" {
		return
	}
	for _, p := range r.basedOn(m.Branch) {
		if m.New == "" {
			p.close(by)
		} else {
			p.base, p.moved = m.New, r.hub.now
		}
	}
}

func (r *Repo) basedOn(branch string) []*PR {
	return filter(r.prs, func(p *PR) bool { return p.open() && p.baseBranch == branch })
}

const (
	headsPrefix = "refs/heads/"
	zeroOID     = "0000000000000000000000000000000000000000"
)

func branchName(ref string) string { return strings.TrimPrefix(ref, headsPrefix) }

// oid spells an absent commit as git does.
func oid(sha string) string { return cmp.Or(sha, zeroOID) }
