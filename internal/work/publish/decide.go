package publish

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// Plan is what Apply will do, in the order of its fields.
type Plan struct {
	Remote string `json:"remote"`
	Base   string `json:"base"`
	// Branch is the pull request's head. With NewBranch it is made at the current commit.
	Branch    string `json:"branch"`
	NewBranch bool   `json:"new_branch"`
	// Commit lists the files that go into one commit with Message.
	Commit  []Change `json:"commit"`
	Message string   `json:"message"`
	// Sign and SignOff hold for each commit that is made. Conform sets them.
	Sign    bool `json:"sign,omitempty"`
	SignOff bool `json:"sign_off,omitempty"`
	// CreateBase pushes BaseCommit as the base, or an empty first commit if that is unset.
	CreateBase bool       `json:"create_base"`
	BaseCommit review.SHA `json:"base_commit,omitempty"`
	// Join merges the base into the branch, since a pull request needs a commit in common.
	Join bool `json:"join"`
	// Push is false when the remote's branch has everything already.
	Push    bool     `json:"push"`
	Notices []string `json:"notices,omitempty"`

	seen Local
}

// Decide gives the plan, or ErrNothingToDo, ErrNoRemote, ErrNoTitle, a *SecretsError or a *review.RefusedError.
func Decide(s State, req Request) (Plan, error) {
	if err := obstacle(s); err != nil {
		return Plan{}, err
	}
	p := Plan{
		Remote: s.Remote, Base: s.Base, BaseCommit: s.RemoteBranches[s.Base],
		Commit: s.Changes, Message: strings.TrimSpace(req.Title), Push: true, seen: s.Local,
	}
	for _, step := range []func(State, Request) error{p.chooseBase, p.chooseBranch, p.checkCommit} {
		if err := step(s, req); err != nil {
			return Plan{}, err
		}
	}
	if !p.CreateBase && !p.Join && s.ToBase.Behind > 0 {
		p.notice("The branch is %s behind %s/%s.", text.Count(s.ToBase.Behind, "commit"), s.Remote, s.Base)
	}
	if !p.CreateBase && s.Branch == s.Base && s.ToBase.Ahead > 0 {
		p.notice("Your local %s keeps its %s that %s/%s lacks.", s.Base, text.Count(s.ToBase.Ahead, "commit"), s.Remote, s.Base)
	}
	if len(s.Nested) > 0 {
		p.notice("Left out, as repositories of their own: %s", list(s.Nested))
	}
	return p, nil
}

func obstacle(s State) error {
	if err := s.busy(); err != nil {
		return err
	}
	stagedOnly := pathsOf(s.Changes, func(c Change) bool { return c.Kind == StagedOnly })
	switch {
	case len(stagedOnly) > 0:
		return refuse("bring them back with `git restore`, or drop them with `git rm`", "these files have staged work and were then deleted (%s)", list(stagedOnly))
	case s.Head == "" && len(s.Changes) == 0:
		return fmt.Errorf("%w: there are no commits and no files", ErrNothingToDo)
	case s.Remote == "":
		return ErrNoRemote
	}
	return nil
}

func (p *Plan) chooseBase(s State, _ Request) error {
	dirty := len(s.Changes) > 0
	if p.BaseCommit != "" {
		p.Join = !s.ToBase.Related
		if !dirty && s.ToBase.Ahead == 0 {
			return fmt.Errorf("%w: there are no changes, and no commits that %s/%s lacks", ErrNothingToDo, s.Remote, s.Base)
		}
		return nil
	}
	local := s.Branches[s.Base]
	if local == "" && len(s.RemoteBranches) > 0 {
		return refuse("name the branch to merge into with --base", "there is no branch %s, here or on %s", s.Base, s.Remote)
	}
	p.CreateBase = true
	switch {
	case s.ToBase.Related && (dirty || s.ToBase.Ahead > 0):
		p.BaseCommit = local
	case s.Head != "" && (dirty || s.First != s.Head):
		// The whole of the local base would leave nothing to review.
		p.BaseCommit = s.First
	default:
		p.Join = true
	}
	return nil
}

func (p *Plan) chooseBranch(s State, req Request) error {
	// A pull request may come from a trunk as it stands, but nothing is pushed to one unless --branch names it.
	trunk := s.Branch == s.Default || s.Branch == usualBase(s.RemoteBranches)
	spared := trunk && req.Branch != s.Branch && (len(s.Changes) > 0 || s.ToPushed.Ahead > 0 || p.Join)
	onFeature := s.Branch != "" && s.Branch != s.Base && !spared
	switch {
	case req.Branch == s.Base:
		return refuse("choose another with --branch", "%s is the base, so it cannot be the pull request's branch", s.Base)
	case onFeature && s.Gone && s.ToBase.Ahead > 0 && !p.CreateBase:
		// After a squash merge its commits still look new, and would be proposed a second time.
		return refuse(fmt.Sprintf("start new work from the base (`git switch %s`, `git pull`), or run `git branch --unset-upstream` to propose its commits again", s.Base),
			"%s has been deleted on %s, as happens after a merge", s.Branch, s.Remote)
	case onFeature && (req.Branch == "" || req.Branch == s.Branch):
		p.Branch = s.Branch
		return p.checkPush(s)
	case req.Branch != "":
		if other := clash(s, req.Branch); other != "" {
			return refuse("choose another with --branch", "the name %s is taken by the branch %s", req.Branch, other)
		}
		p.Branch, p.NewBranch = req.Branch, true
		return nil
	}
	p.Branch, p.NewBranch = freeName(s, prefix(req)+"/"+slug(req.Title)), true
	return nil
}

// freeName gives the name, or the nearest to it that a new branch can have.
func freeName(s State, name string) string {
	if other := clash(s, name); other != "" && len(other) < len(name) {
		name = strings.ReplaceAll(name, "/", "-") // git cannot hold both "feat" and "feat/x"
	}
	free := name
	for n := 2; clash(s, free) != ""; n++ {
		free = name + "-" + strconv.Itoa(n)
	}
	return free
}

func (p *Plan) checkPush(s State) error {
	if s.RemoteBranches[s.Branch] == "" {
		return nil
	}
	p.Push = len(s.Changes) > 0 || s.ToPushed.Ahead > 0 || p.Join
	if p.Push && (s.ToPushed.Behind > 0 || !s.ToPushed.Related) {
		return refuse(fmt.Sprintf("bring them in with `git pull %s %s`, or publish under another name with --branch", s.Remote, s.Branch),
			"%s/%s has commits that yours lacks", s.Remote, s.Branch)
	}
	return nil
}

func (p *Plan) checkCommit(_ State, req Request) error {
	if secrets := pathsOf(p.Commit, func(c Change) bool { return c.Secret }); len(secrets) > 0 && !req.AllowSecrets {
		return &SecretsError{secrets}
	}
	// Last, so that nobody types a title only to be refused.
	if len(p.Commit) > 0 && p.Message == "" {
		return ErrNoTitle
	}
	return nil
}

// clash gives the branch that keeps name from being used, on any file system.
func clash(s State, name string) string {
	wanted := strings.ToLower(name) + "/"
	found := ""
	for _, branches := range []map[string]review.SHA{s.Branches, s.RemoteBranches} {
		for other := range branches {
			taken := strings.ToLower(other) + "/"
			if (strings.HasPrefix(wanted, taken) || strings.HasPrefix(taken, wanted)) && (found == "" || other < found) {
				found = other
			}
		}
	}
	return found
}

func prefix(req Request) string { return cmp.Or(strings.Trim(req.Prefix, "/ "), "feat") }

const longestSlug = 48

func slug(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	joined := strings.Join(words, "-")
	return cmp.Or(strings.TrimRight(joined[:min(len(joined), longestSlug)], "-"), "change")
}

func (p *Plan) notice(format string, args ...any) {
	p.Notices = append(p.Notices, fmt.Sprintf(format, args...))
}

// String gives the plan as lines for a person to read.
func (p Plan) String() string {
	var b strings.Builder
	if p.NewBranch {
		fmt.Fprintf(&b, "Create the branch %s\n", p.Branch)
	}
	if len(p.Commit) > 0 {
		fmt.Fprintf(&b, "Commit as %q:\n", p.Message)
	}
	for _, change := range p.Commit {
		fmt.Fprintf(&b, "  %-9s %s\n", change.Kind, strings.ReplaceAll(change.Path, "\n", `\n`))
	}
	if p.SignOff {
		fmt.Fprintln(&b, "Sign off in your name")
	}
	if p.CreateBase {
		fmt.Fprintf(&b, "Create %s on %s, at %s\n", p.Base, p.Remote, cmp.Or(p.BaseCommit.Short(), "an empty first commit"))
	}
	if p.Join {
		fmt.Fprintf(&b, "Merge %s/%s into %s, since they share no history\n", p.Remote, p.Base, p.Branch)
	}
	if p.Push {
		fmt.Fprintf(&b, "Push %s to %s\n", p.Branch, p.Remote)
	} else {
		fmt.Fprintf(&b, "%s is already on %s\n", p.Branch, p.Remote)
	}
	for _, notice := range p.Notices {
		fmt.Fprintln(&b, notice)
	}
	return text.Plain(b.String())
}
