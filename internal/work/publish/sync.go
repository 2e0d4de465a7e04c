package publish

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
)

// Synced is a branch that has all of the remote's commits.
type Synced struct {
	Branch string `json:"branch"`
	// Commit is the remote's. The branch is there, unless it is ahead.
	Commit review.SHA `json:"commit"`
	Gained int        `json:"gained"`
}

// A source is a ref on a remote, which is a name or an address.
type source struct{ remote, ref string }

// Sync fast-forwards a branch, by default the current one, to where it is on the remote that it is pushed to. It refuses as FastForward does.
func (c Checkout) Sync(ctx context.Context, branch string) (Synced, error) {
	now, err := c.local(ctx)
	if err != nil {
		return Synced{}, err
	}
	if branch = cmp.Or(branch, now.Branch); branch == "" {
		return Synced{}, cmp.Or(now.busy(), refuse("switch to a branch, or name a pull request", "the head is detached"))
	}
	sources, err := c.sources(ctx, branch)
	if err != nil {
		return Synced{}, err
	}
	base := "main"
	for _, from := range sources {
		listing, err := c.git(ctx, "ls-remote", "--symref", "--", from.remote, "HEAD", from.ref)
		if err != nil {
			return Synced{}, err
		}
		_, head := readRefs(listing)
		base = cmp.Or(head, base)
		before, _, listed := strings.Cut(listing+"\n", "\t"+from.ref+"\n")
		// A branch often tracks the one that it was started from.
		if !listed || from.ref == "refs/heads/"+head && branch != head {
			continue
		}
		synced := Synced{Branch: branch, Commit: review.SHA(before[strings.LastIndex(before, "\n")+1:])}
		// This also moves the remote-tracking ref, so that git does not call the branch ahead afterwards.
		if err := c.fetch(ctx, "--quiet", "--", from.remote, from.ref); err != nil {
			return Synced{}, err
		}
		synced.Gained, err = c.FastForward(ctx, branch, synced.Commit)
		return synced, err
	}
	return Synced{}, refuse(fmt.Sprintf("if its pull request has merged, run `git switch %s` and `buddhi sync`; if it is new, `buddhi create-pr` pushes it", base),
		"%s is not on the remote, or has been deleted there", branch)
}

// sources lists where a branch may be published, likeliest first.
func (c Checkout) sources(ctx context.Context, branch string) ([]source, error) {
	settings, err := c.branchSettings(ctx)
	if err != nil {
		return nil, err
	}
	own, upstream := "refs/heads/"+branch, source{settings["branch."+branch+".remote"], settings["branch."+branch+".merge"]}
	if upstream.remote == "." || upstream.remote == "" || upstream.ref == "" {
		upstream = source{}
	}
	// That is how a fork's pull request is checked out.
	if strings.HasPrefix(upstream.ref, "refs/pull/") {
		return []source{upstream}, nil
	}
	listing, err := c.git(ctx, "remote")
	if err != nil {
		return nil, err
	}
	names := strings.Fields(listing)
	remotes := []string{settings["branch."+branch+".pushremote"], settings["remote.pushdefault"], upstream.remote}
	// Where the branch is known to have been pushed, a namesake on another remote is someone else's.
	if upstream.ref != own {
		if slices.Contains(names, "origin") {
			remotes = append(remotes, "origin")
		}
		remotes = append(remotes, names...)
	}
	var all []source
	for _, remote := range remotes {
		if remote != "" && !slices.Contains(all, source{remote, own}) {
			all = append(all, source{remote, own})
		}
	}
	if upstream.ref != own && upstream.ref != "" {
		all = append(all, upstream)
	}
	if len(all) == 0 {
		return nil, ErrNoRemote
	}
	return all, nil
}

func (c Checkout) branchSettings(ctx context.Context) (map[string]string, error) {
	listing, err := c.ask(ctx, "config", "-z", "--get-regexp", `^(branch\..*\.(remote|merge|pushremote)|remote\.pushdefault)$`)
	settings := map[string]string{}
	for _, entry := range splitZ(listing) {
		key, value, _ := strings.Cut(entry, "\n")
		settings[key] = value
	}
	return settings, err
}

// Branch is a branch of the checkout. The zero value is none.
type Branch struct {
	Name    string
	Tip     review.SHA
	Current bool
}

// BranchOf finds the user's branch of a pull request. It sends no request and changes nothing.
func (c Checkout) BranchOf(ctx context.Context, pr review.PullRequest) (Branch, error) {
	settings, err := c.branchSettings(ctx)
	if err != nil {
		return Branch{}, err
	}
	listing, err := c.git(ctx, "for-each-ref", "--format=%(HEAD)%(objectname) %(refname:lstrip=2)", "refs/heads")
	var best Branch
	bestRank := 0
	for line := range strings.Lines(listing) {
		tip, name, _ := strings.Cut(strings.TrimSpace(line[1:]), " ")
		remote, merge := settings["branch."+name+".remote"], settings["branch."+name+".merge"]
		tracks, rank := merge == "refs/heads/"+pr.HeadBranch, 0
		switch {
		case merge == fmt.Sprintf("refs/pull/%d/head", pr.Ref.Number), tracks && pr.Fork && remote == pr.HeadURL:
			rank = 3
		case name == pr.HeadBranch && name != pr.BaseBranch: // a fork's main is not the user's
			rank = 2
		case tracks && !pr.Fork:
			rank = 1
		}
		if rank > bestRank {
			best, bestRank = Branch{name, review.SHA(tip), line[0] == '*'}, rank
		}
	}
	return best, err
}

// Has reports whether a branch has a commit, of which the checkout may know nothing.
func (c Checkout) Has(ctx context.Context, b Branch, commit review.SHA) bool {
	return c.has(ctx, b.Tip, commit)
}
