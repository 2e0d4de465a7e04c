package publish

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/convention"
)

// State is the checkout and its remote, as they were when inspected.
type State struct {
	Local
	// Remote is empty if there is none.
	Remote string
	Base   string
	// Default is the remote's default branch.
	Default string
	// Branches and RemoteBranches give each branch's commit.
	Branches, RemoteBranches map[string]review.SHA
	// ToBase compares Head with the remote's base or, if the remote lacks it, the local one.
	ToBase Comparison
	// ToPushed compares Head with the remote's branch of the same name.
	ToPushed Comparison
	// Gone says that the branch was pushed to Remote, and has since been deleted there.
	Gone bool
	// First is the oldest ancestor of Head. It is read only if the remote lacks the base.
	First review.SHA
}

// Local is the part of the state that the user can change between a plan and its execution.
type Local struct {
	Root string
	// Branch is empty when detached, and Head before the first commit.
	Branch string
	Head   review.SHA
	// Unfinished names the git command that is in progress, such as "rebase".
	Unfinished string
	Changes    []Change
	// Nested lists untracked folders that are repositories of their own.
	Nested []string
}

// Comparison counts the commits that only Head has, and those that only the other side has.
type Comparison struct {
	Ahead, Behind int
	Related       bool
}

// Inspect reads the checkout and asks its remote. It downloads commits, and changes no ref, index or file.
func (c Checkout) Inspect(ctx context.Context, req Request) (State, error) {
	local, err := c.local(ctx)
	if err != nil {
		return State{}, err
	}
	s := State{Local: local}
	for _, name := range []string{req.Base, req.Branch, prefix(req) + "/name"} {
		if _, err := c.git(ctx, "check-ref-format", "refs/heads/"+name); name != "" && (err != nil || name[0] == '-' || name == "HEAD") {
			return s, refuse("choose another", "%q cannot be the name of a branch", name)
		}
	}
	listing, err := c.git(ctx, "for-each-ref", "--format=%(objectname)%09%(refname)", "refs/heads")
	if err != nil {
		return s, err
	}
	s.Branches, _ = readRefs(listing)
	if s.Remote, err = c.remote(ctx); err != nil || s.Remote == "" {
		return s, err
	}
	if listing, err = c.git(ctx, "ls-remote", "--symref", "--", s.Remote, "HEAD", "refs/heads/*"); err != nil {
		return s, err
	}
	s.RemoteBranches, s.Default = readRefs(listing)
	s.Base = cmp.Or(req.Base, s.Default, usualBase(s.RemoteBranches), s.localBase())
	if s.Branch != "" && s.RemoteBranches[s.Branch] == "" {
		upstream, err := c.git(ctx, "for-each-ref", "--format=%(upstream:remotename) %(upstream:remoteref)", "refs/heads/"+s.Branch)
		if err != nil {
			return s, err
		}
		s.Gone = upstream == s.Remote+" refs/heads/"+s.Branch
	}
	err = c.relate(ctx, &s)
	return s, err
}

// AssumeOrigin gives the state that a checkout without a remote will be in once it has an empty one.
func (c Checkout) AssumeOrigin(ctx context.Context, s State, req Request) (State, error) {
	s.Remote, s.Base = "origin", cmp.Or(req.Base, s.localBase())
	err := c.relate(ctx, &s)
	return s, err
}

func (s State) localBase() string {
	return cmp.Or(usualBase(s.Branches), usualBase(map[string]review.SHA{s.Branch: "unborn"}), "main")
}

// Subject gives the first line of the user's last commit, or "" before the first. Fixes from a local review do not name the work.
func (c Checkout) Subject(ctx context.Context) string {
	subject, _ := c.git(ctx, "log", "-1", "--no-show-signature", "--format=%s", "--invert-grep", "--grep=^"+convention.Trailer+"$")
	return subject
}

func usualBase(branches map[string]review.SHA) string {
	for _, name := range []string{"main", "master"} {
		if branches[name] != "" {
			return name
		}
	}
	return ""
}

func (c Checkout) local(ctx context.Context) (Local, error) {
	var l Local
	var err error
	if l.Root, err = c.git(ctx, "rev-parse", "--show-toplevel"); err != nil {
		return l, fmt.Errorf("%s is not a git checkout; run this inside one, or start one with `git init`: %w", c.Dir, err)
	}
	if l.Branch, err = c.git(ctx, "branch", "--show-current"); err != nil {
		return l, err
	}
	head, err := c.ask(ctx, "rev-parse", "--quiet", "--verify", "HEAD^{commit}")
	if err != nil {
		return l, err
	}
	l.Head = review.SHA(head)
	gitDir, err := c.git(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return l, err
	}
	for _, sign := range [][2]string{
		{"rebase-apply/applying", "am"}, {"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"},
		{"REVERT_HEAD", "revert"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"sequencer", "cherry-pick"}, {"BISECT_LOG", "bisect"},
	} {
		if _, err := os.Stat(filepath.Join(gitDir, sign[0])); err == nil {
			l.Unfinished = cmp.Or(l.Unfinished, sign[1])
		}
	}
	status, err := c.git(ctx, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=dirty")
	l.Changes, l.Nested = readStatus(l.Root, status)
	return l, err
}

func (c Checkout) remote(ctx context.Context) (string, error) {
	listing, err := c.git(ctx, "remote")
	if err != nil {
		return "", err
	}
	preferred, err := c.ask(ctx, "config", "remote.pushDefault")
	if err != nil {
		return "", err
	}
	names := strings.Fields(listing)
	switch {
	case slices.Contains(names, preferred):
		return preferred, nil
	case slices.Contains(names, "origin"):
		return "origin", nil
	case len(names) > 1:
		return "", refuse("name the one to push to with `git config remote.pushDefault NAME`", "none of the remotes (%s) is called origin", strings.Join(names, ", "))
	}
	return strings.Join(names, ""), nil
}

func readRefs(listing string) (branches map[string]review.SHA, head string) {
	branches = map[string]review.SHA{}
	for line := range strings.SplitSeq(listing, "\n") {
		value, ref, _ := strings.Cut(line, "\t")
		if target, symbolic := strings.CutPrefix(value, "ref: refs/heads/"); symbolic {
			if ref == "HEAD" {
				head = target
			}
		} else if name, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
			branches[name] = review.SHA(value)
		}
	}
	return branches, head
}

func (c Checkout) relate(ctx context.Context, s *State) error {
	base, pushed := s.RemoteBranches[s.Base], s.RemoteBranches[s.Branch]
	for name, commit := range map[string]review.SHA{s.Base: base, s.Branch: pushed} {
		if commit == "" {
			continue
		}
		if _, missing := c.git(ctx, "cat-file", "-e", string(commit)); missing == nil {
			continue
		}
		if err := c.fetch(ctx, "--quiet", "--refmap=", "--", s.Remote, "refs/heads/"+name); err != nil {
			return err
		}
	}
	if s.Head == "" {
		return nil
	}
	var err error
	if s.ToBase, err = c.compare(ctx, s.Head, cmp.Or(base, s.Branches[s.Base])); err != nil {
		return err
	}
	if s.ToPushed, err = c.compare(ctx, s.Head, pushed); err != nil {
		return err
	}
	if !s.ToBase.Related {
		// A shallow clone may only have lost sight of the common commit.
		if shallow, _ := c.git(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
			return refuse("run `git fetch --unshallow`", "this clone is too shallow to be compared with %s", s.Base)
		}
	}
	if base == "" {
		first, err := c.git(ctx, "rev-list", "--first-parent", "--max-parents=0", string(s.Head), "--")
		s.First = review.SHA(first)
		return err
	}
	return nil
}

func (c Checkout) compare(ctx context.Context, head, other review.SHA) (Comparison, error) {
	var result Comparison
	if other == "" {
		return result, nil
	}
	common, err := c.ask(ctx, "merge-base", string(head), string(other))
	if err != nil {
		return result, err
	}
	result.Related = common != ""
	counts, err := c.git(ctx, "rev-list", "--left-right", "--count", string(head+"..."+other), "--")
	if err == nil {
		_, err = fmt.Sscan(counts, &result.Ahead, &result.Behind)
	}
	return result, err
}
