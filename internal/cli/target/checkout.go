package target

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/ssh"

	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// checkout is the user's clone. Outside one, it is empty.
type checkout struct {
	dir    string
	branch string // empty on a detached head
	// remotes are those on GitHub, first the one that pull requests go to.
	remotes []remote
	config  map[string]string
}

type remote struct {
	name string
	repo review.Repo
}

func readCheckout(ctx context.Context, dir string, environ []string, host string) checkout {
	git := func(args ...string) string {
		done, err := proc.Run(ctx, proc.Command{Argv: append([]string{"git"}, args...), Dir: dir, Env: environ, Timeout: 10 * time.Second})
		if err != nil || done.Code != 0 {
			return ""
		}
		return strings.TrimSpace(done.Stdout)
	}
	listing := git("remote", "-v")
	if listing == "" {
		return checkout{}
	}
	c := checkout{dir: dir, branch: git("branch", "--show-current"), config: map[string]string{}}
	for entry := range strings.SplitSeq(git("config", "-z", "--get-regexp", `^(remote|branch)\.`), "\x00") {
		key, value, _ := strings.Cut(entry, "\n")
		c.config[key] = value
	}
	for line := range strings.Lines(listing) {
		fields := strings.Fields(line)
		if len(fields) < 3 || !slices.Contains(fields, "(fetch)") {
			continue
		}
		// insteadOf may turn a shorthand into GitHub's address, or GitHub's address into a mirror's.
		name := fields[0]
		repos := slices.Concat(parseRemote(fields[1], host), parseRemote(c.config["remote."+name+".url"], host))
		if len(repos) > 0 {
			best := max(0, slices.IndexFunc(repos, func(r review.Repo) bool { return r.Host == host }))
			c.remotes = append(c.remotes, remote{name, repos[best]})
		}
	}
	slices.SortStableFunc(c.remotes, func(a, b remote) int { return c.rank(b, host) - c.rank(a, host) })
	return c
}

func parseRemote(address, host string) []review.Repo {
	if !strings.Contains(address, ":") {
		return nil // a folder
	}
	repo, err := forge.ParseRepo(address, host)
	if err != nil {
		return nil
	}
	if repo.Host != host && !strings.HasPrefix(address, "http") {
		repo.Host = ssh.NewTranslator().Translate(&url.URL{Scheme: "ssh", Host: repo.Host}).Hostname()
	}
	return []review.Repo{repo}
}

// rank prefers what gh does: the remote that `gh repo set-default` chose, then the usual names.
func (c checkout) rank(r remote, host string) int {
	rank := 1 + slices.Index([]string{"origin", "github", "upstream"}, r.name)
	if r.repo.Host == host {
		rank += 10
	}
	if c.config["remote."+r.name+".gh-resolved"] == "base" {
		rank += 100
	}
	return rank
}

func (c checkout) has(repo review.Repo) bool {
	return slices.ContainsFunc(c.remotes, func(r remote) bool { return r.repo.Key() == repo.Key() })
}

// heads gives the names that the current branch may have as the head of a pull request against base, likeliest first.
func (c checkout) heads(base review.Repo) []string {
	var heads []string
	add := func(r remote, branch string) {
		if r.repo.Key() != base.Key() {
			branch = r.repo.Owner + ":" + branch
		}
		if !slices.Contains(heads, branch) {
			heads = append(heads, branch)
		}
	}
	key := "branch." + c.branch
	pushesTo := cmp.Or(c.config[key+".pushremote"], c.config["remote.pushdefault"], c.config[key+".remote"])
	for _, preferred := range []bool{true, false} {
		for _, r := range c.remotes {
			if (r.name == pushesTo) == preferred {
				add(r, c.branch)
			}
		}
	}
	return heads
}
