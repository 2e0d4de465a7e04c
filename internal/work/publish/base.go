package publish

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
)

// A base is the commit from which work is counted, and what to call it. The zero value is before the first commit.
type base struct {
	commit review.SHA
	name   string
}

// namedBase gives the place where the head left a branch or commit.
func (c Checkout) namedBase(ctx context.Context, l Local, name string) (base, error) {
	var tip string
	// A fresh clone has most branches only as its remote's.
	for _, spelling := range []string{name, "origin/" + name} {
		if tip == "" {
			tip, _ = c.git(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", spelling+"^{commit}")
		}
	}
	if tip == "" || l.Head == "" {
		return base{}, refuse("name a branch or commit with --base, or leave that out", "there is no %q to compare this work with", name)
	}
	if name == tip {
		name = review.SHA(tip).Short()
	}
	fork, err := c.ask(ctx, "merge-base", string(l.Head), tip)
	if err == nil && fork == "" {
		err = cmp.Or(c.tooShallow(ctx, name), refuse("name another with --base", "this work shares no history with %s", name))
	}
	return base{review.SHA(fork), name}, err
}

func (c Checkout) tooShallow(ctx context.Context, with string) error {
	if shallow, _ := c.git(ctx, "rev-parse", "--is-shallow-repository"); shallow != "true" {
		return nil
	}
	return refuse("run `git fetch --unshallow`, or name a nearer commit with --base", "this clone is too shallow to be compared with %s", with)
}

// findBase asks no remote. It takes the nearest of the branches that the work may be meant for.
func (c Checkout) findBase(ctx context.Context, l Local, last Marks, lastClean bool) (base, error) {
	if l.Head == "" {
		return base{}, nil
	}
	listing, err := c.git(ctx, "for-each-ref", "--format=%(refname)%09%(symref)%09%(upstream)", "refs/heads", "refs/remotes")
	if err != nil {
		return base{}, err
	}
	usual, _ := c.git(ctx, "config", "init.defaultBranch")
	targets := likelyTargets(listing, l.Branch, usual)
	var nearest base
	var least int
	for _, ref := range targets {
		fork, _ := c.git(ctx, "merge-base", string(l.Head), ref)
		if fork == "" {
			continue
		}
		count, err := c.git(ctx, "rev-list", "--count", fork+".."+string(l.Head), "--")
		if err != nil {
			return base{}, err
		}
		if ahead, _ := strconv.Atoi(count); nearest.commit == "" || ahead < least {
			nearest, least = base{review.SHA(fork), shortRef(ref)}, ahead
		}
	}
	if nearest.commit != "" {
		return nearest, nil
	}
	if len(targets) > 0 {
		if err := c.tooShallow(ctx, shortRef(targets[0])); err != nil {
			return base{}, err
		}
	}
	return c.baseOnOwnBranch(ctx, l, last, lastClean)
}

// shortRef drops refs/heads/ or refs/remotes/.
func shortRef(ref string) string { return strings.SplitN(ref, "/", 3)[2] }

// likelyTargets picks, from lines of a ref, what it points to and its upstream, the trunks and the branch that work follows.
// The branch's own copy on a remote counts only for a trunk, or where there is nothing else.
func likelyTargets(listing, branch, usual string) (targets []string) {
	branchOf := func(ref string) string {
		if _, name, _ := strings.Cut(shortRef(ref), "/"); strings.HasPrefix(ref, "refs/remotes/") {
			return name
		}
		return shortRef(ref)
	}
	defaults := []string{"main", "master", cmp.Or(usual, "main")}
	var refs []string
	var upstream string
	for line := range strings.Lines(listing) {
		switch f := strings.Split(strings.TrimSuffix(line, "\n"), "\t"); {
		case f[1] != "":
			defaults = append(defaults, branchOf(f[1]))
		case f[0] == "refs/heads/"+branch:
			upstream = f[2]
		default:
			refs = append(refs, f[0])
		}
	}
	for _, ref := range refs {
		name := branchOf(ref)
		trunk := slices.Contains(defaults, name) || name == "trunk" || name == "develop"
		// Work on the default branch is meant for no other branch here.
		if trunk && (strings.HasPrefix(ref, "refs/remotes/") || !slices.Contains(defaults, branch)) || ref == upstream && name != branch {
			targets = append(targets, ref)
		}
	}
	if len(targets) == 0 && slices.Contains(refs, upstream) {
		return []string{upstream}
	}
	return targets
}

// baseOnOwnBranch is for work that has no other branch to be compared with.
func (c Checkout) baseOnOwnBranch(ctx context.Context, l Local, last Marks, lastClean bool) (base, error) {
	if last.Base != "" && c.has(ctx, l.Head, last.Base) {
		clean, _ := c.treeOf(ctx, last.Fixes)
		since, err := c.git(ctx, "log", "--first-parent", "--no-show-signature", "--format=%T %H", string(last.Base+".."+l.Head), "--")
		for line := range strings.Lines(since) {
			if commit, ok := strings.CutPrefix(strings.TrimSpace(line), clean+" "); ok && lastClean {
				return base{review.SHA(commit), "the last clean review"}, nil
			}
		}
		return base{last.Base, "the base of the last review"}, err
	}
	moves, _ := c.git(ctx, "log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "refs/heads/"+l.Branch, "--")
	start, why, _ := strings.Cut(moves[strings.LastIndexByte(moves, '\n')+1:], " ")
	if strings.HasPrefix(why, "branch: Created") && c.has(ctx, l.Head, review.SHA(start)) {
		return base{review.SHA(start), "the start of the branch"}, nil
	}
	if len(l.Changes) > 0 {
		return base{l.Head, "the last commit"}, nil
	}
	if parent, _ := c.git(ctx, "rev-parse", "--quiet", "--verify", string(l.Head)+"^"); parent != "" {
		return base{review.SHA(parent), "the commit before the last (--base names another)"}, nil
	}
	return base{}, c.tooShallow(ctx, "an earlier commit")
}
