package hub

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/fake/hub/gitstore"
)

// Files maps paths to contents. In a set of changes, the content Deleted removes the file.
type Files = gitstore.Files

// Deleted is the content that removes a file.
const Deleted = gitstore.Deleted

// Permission is what an account may do in a repository.
type Permission int

// The permissions. Anyone may read, and comment in, a public repository.
const (
	NoAccess Permission = iota
	Read
	Write
	Admin
)

func (p Permission) String() string { return [...]string{"none", "read", "write", "admin"}[p] }

// Method is a way to merge.
type Method string

// The merge methods.
const (
	Squash      Method = "squash"
	MergeCommit Method = "merge"
	Rebase      Method = "rebase"
)

// RepoConfig describes a repository. Only Name is needed.
type RepoConfig struct {
	Name          string // owner/name; the owner is an administrator
	DefaultBranch string // "main" if empty
	Files         Files  // of the first commit
	Private       bool
	Archived      bool                  // it is only said to be
	Access        map[string]Permission // by login
	Methods       []Method              // all three if empty
	DeleteOnMerge bool
	NoIssues      bool
	Rules         Rules
	Bots          []Bot
	CI            []Job
	// UnknownFor is how long mergeability reads UNKNOWN after a head or base moves.
	UnknownFor time.Duration
}

// Rules protect the default branch.
type Rules struct {
	Checks           []string // required, by name
	UpToDate         bool
	Approvals        int
	ThreadResolution bool
	MergeQueue       bool
	QueueDelay       time.Duration // from enqueueing to the merge
	// MessagePattern is shown as a ruleset's regular expression for commit messages. The hub does not enforce it.
	MessagePattern string
	// Classic shows the rules as branch protection, in GraphQL, and not as a ruleset, in REST.
	Classic bool
}

// Repo is a repository.
type Repo struct {
	identity
	hub      *Hub
	name     string
	owner    *account
	config   RepoConfig
	store    gitstore.Store
	parent   *Repo
	created  time.Time
	branches map[string]string
	prs      []*PR
	issues   []*issue
	heading  map[string][]*PR    // by head branch; with a fork, these belong to its parent
	suites   map[string][]*suite // by commit
	quota    map[Voice]time.Time // when each bot will review again
}

// AddRepo creates a repository with one commit.
func (h *Hub) AddRepo(config RepoConfig) (*Repo, error) {
	defer h.enter()()
	r, err := h.newRepo(config)
	if err != nil {
		return nil, err
	}
	return r, r.firstCommit()
}

func (h *Hub) newRepo(config RepoConfig) (*Repo, error) {
	owner, name, _ := strings.Cut(config.Name, "/")
	if !validName(owner) || !validName(name) {
		return nil, fmt.Errorf("%q is not OWNER/NAME", config.Name)
	}
	if h.repo(config.Name) != nil {
		return nil, fmt.Errorf("%s: name already exists on this account", config.Name)
	}
	config.DefaultBranch = cmp.Or(config.DefaultBranch, "main")
	access := map[string]Permission{}
	maps.Copy(access, config.Access)
	config.Access, config.Bots, config.CI = access, slices.Clone(config.Bots), slices.Clone(config.CI)
	r := &Repo{
		hub: h, name: config.Name, owner: h.account(owner), config: config, store: gitstore.NewMemory(), created: h.now,
		branches: map[string]string{}, heading: map[string][]*PR{}, suites: map[string][]*suite{}, quota: map[Voice]time.Time{},
	}
	if h.opts.Dir != "" {
		var err error
		if r.store, err = gitstore.NewBare(filepath.Join(h.opts.Dir, owner, name), config.DefaultBranch); err != nil {
			return nil, err
		}
	}
	r.identity = h.register("R", r)
	h.repos = append(h.repos, r)
	r.record(r.owner, Event{Kind: RepoCreated})
	return r, nil
}

func validName(name string) bool {
	return filepath.IsLocal(name) && name != "." && !strings.ContainsAny(name, `/\ `)
}

func (r *Repo) firstCommit() error {
	sha, err := r.store.Write(r.draft(r.owner, "Start the project"), r.config.Files)
	if err != nil {
		return err
	}
	return r.setBranch(r.owner, r.config.DefaultBranch, "", sha)
}

// Repo finds a repository by OWNER/NAME, or gives nil.
func (h *Hub) Repo(name string) *Repo {
	defer h.enter()()
	return h.repo(name)
}

func (h *Hub) repo(name string) *Repo {
	return find(h.repos, func(r *Repo) bool { return strings.EqualFold(r.name, name) })
}

func find[T any](items []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return nil
}

// Fork copies the default branch into a repository of the same name under another owner.
func (r *Repo) Fork(owner string) *Repo {
	defer r.hub.enter()()
	branch := r.config.DefaultBranch
	fork := must(r.hub.newRepo(RepoConfig{Name: owner + "/" + r.shortName(), DefaultBranch: branch, Private: r.config.Private}))
	fork.parent = r
	mustDo(fork.store.Import(r.store, r.branches[branch]))
	mustDo(fork.setBranch(fork.owner, branch, "", r.branches[branch]))
	return fork
}

// Configure changes access, rules, bots, CI and merge settings. The function must not call the hub.
func (r *Repo) Configure(change func(*RepoConfig)) {
	defer r.hub.enter()()
	change(&r.config)
}

// Name gives OWNER/NAME.
func (r *Repo) Name() string { return r.name }

// CloneURL gives the address that real git can fetch and push, if the hub has a Dir.
func (r *Repo) CloneURL() string { return r.url() + ".git" }

func (r *Repo) url() string       { return cmp.Or(r.store.URL(), r.webURL()) }
func (r *Repo) webURL() string    { return r.hub.opts.WebURL + "/" + r.name }
func (r *Repo) shortName() string { return r.name[len(r.owner.login)+1:] }

func (r *Repo) permission(a *account) Permission {
	if a == r.owner {
		return Admin
	}
	if app := r.installation(); app != nil && app.user == a {
		return Write
	}
	granted := r.config.Access[a.login]
	if r.config.Private {
		return granted
	}
	return max(granted, Read)
}

func (r *Repo) association(a *account) string {
	switch {
	case a == r.owner:
		return "OWNER"
	case r.config.Access[a.login] > NoAccess && !a.bot():
		return "COLLABORATOR"
	}
	return "NONE"
}

func (r *Repo) allows(m Method) bool {
	return len(r.config.Methods) == 0 || slices.Contains(r.config.Methods, m)
}

func (r *Repo) rules(branch string) Rules {
	if branch == r.config.DefaultBranch {
		return r.config.Rules
	}
	return Rules{}
}

func (r Rules) reviewed() bool { return r.Approvals > 0 || r.ThreadResolution }
func (r Rules) checked() bool  { return len(r.Checks) > 0 || r.UpToDate }
