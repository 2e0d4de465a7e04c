package target

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/cli/go-gh/v2/pkg/ssh"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// checkout is the user's clone. Outside one, it is empty.
type checkout struct {
	dir    string
	branch string // empty on a detached head
	// remotes are those on a server, first the one that pull requests go to.
	remotes []remote
	config  map[string]string
}

type remote struct {
	name string
	repo review.Repo
	site forge.Site
}

func readCheckout(ctx context.Context, a *app.App, dir, host string) checkout {
	git := func(args ...string) string {
		done, err := proc.Run(ctx, proc.Command{Argv: append([]string{"git"}, args...), Dir: dir, Env: a.Environ(), Timeout: 10 * time.Second})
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
		// insteadOf may turn a shorthand into the forge's address, or the forge's address into a mirror's.
		name := fields[0]
		readings := slices.Concat(parseRemote(a, name, fields[1], host), parseRemote(a, name, c.config["remote."+name+".url"], host))
		if len(readings) > 0 {
			best := max(0, slices.IndexFunc(readings, func(r remote) bool { return r.repo.Host == host || r.site.Gitea }))
			c.remotes = append(c.remotes, readings[best])
		}
	}
	// A project that lives on a Gitea often has a mirror on GitHub.
	if i := slices.IndexFunc(c.remotes, func(r remote) bool { return r.name == "origin" && r.site.Gitea }); i >= 0 {
		host = c.remotes[i].repo.Host
	}
	slices.SortStableFunc(c.remotes, func(a, b remote) int { return c.rank(b, host) - c.rank(a, host) })
	return c
}

func parseRemote(a *app.App, name, address, host string) []remote {
	if !strings.Contains(address, ":") {
		return nil // a folder
	}
	repo, site, err := forge.LocateRepo(address, host)
	if err != nil {
		return nil
	}
	site, known := a.Known(site)
	if !known && site.Host != host && !site.Web() {
		site.Host = ssh.NewTranslator().Translate(&url.URL{Scheme: "ssh", Host: site.Host}).Hostname()
		site, _ = a.Known(site)
	}
	repo.Host = site.Host
	return []remote{{name, repo, site}}
}

// rank prefers what gh does: the remote that `gh repo set-default` chose, then the usual names.
func (c checkout) rank(r remote, host string) int {
	rank := 1 + slices.Index([]string{"origin", "github", "upstream"}, r.name)
	if r.repo.Host == host {
		rank += 10
	}
	if r.site.Path != "" && !r.site.Gitea {
		rank -= 5 // more likely a subgroup on some other kind of server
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

// LastCheckout gives the checkout from which a pull request was last reviewed or, failing that, another of its repository. It may be empty.
func LastCheckout(ctx context.Context, a *app.App, ref review.Ref) (string, error) {
	db, err := a.Store(ctx)
	if err != nil {
		return "", err
	}
	tracked, err := db.PRs(ctx, store.PRFilter{Repo: ref.Repo})
	if err != nil {
		return "", err
	}
	var dirs []string
	for _, pr := range tracked {
		switch dir := pr.Launch.Dir; {
		case dir == "":
		case pr.Ref.Number == ref.Number:
			dirs = slices.Insert(dirs, 0, dir)
		case !slices.Contains(dirs, dir):
			dirs = append(dirs, dir)
		}
	}
	for _, dir := range dirs {
		if readCheckout(ctx, a, dir, ref.Host).has(ref.Repo) {
			return dir, nil
		}
	}
	return "", nil
}
