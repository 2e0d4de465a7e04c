// Package target works out which pull request a command line means.
package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// Help describes the argument, for a command's long help.
const Help = "PR is a number, #12, OWNER/REPO#12 or a URL; by default, the current branch's."

// Flags say where to look. The zero value is the current folder's repository.
type Flags struct {
	Repo string
	Cwd  string
}

// Register adds --repo and --cwd.
func (f *Flags) Register(flags *pflag.FlagSet) {
	flags.StringVarP(&f.Repo, "repo", "R", "", "the `OWNER/REPO`, if not the checkout's")
	flags.StringVar(&f.Cwd, "cwd", "", "your checkout, if not the current `folder`")
}

// Arg gives a command's optional first argument.
func Arg(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

// PR is a pull request that a command line has named. It may not exist.
type PR struct {
	Ref review.Ref
	// Client is signed in to the pull request's host.
	Client forge.Forge
	// Checkout is the user's checkout of that repository, or empty.
	Checkout string
}

// Resolve reads a PR argument. It sends requests only for an empty one, which means the current branch's, and to a server that is new to it.
func (f Flags) Resolve(ctx context.Context, a *app.App, arg string) (PR, error) {
	here, err := f.look(ctx, a)
	if err != nil {
		return PR{}, err
	}
	var pr PR
	site := here.site
	if arg == "" {
		pr.Ref.Repo, err = here.repository()
	} else {
		pr.Ref, site, err = here.parse(ctx, arg)
	}
	if err != nil {
		return PR{}, err
	}
	if pr.Client, err = a.Forge(ctx, app.ForgeOptions{Site: site}); err != nil {
		return PR{}, err
	}
	if arg == "" {
		if pr.Ref, err = here.ofBranch(ctx, pr.Client); err != nil {
			return PR{}, err
		}
	}
	if here.checkout.has(pr.Ref.Repo) {
		pr.Checkout = here.checkout.dir
	}
	return pr, nil
}

// Repository gives --repo, or else the checkout's repository. It sends no request.
func (f Flags) Repository(ctx context.Context, a *app.App) (review.Repo, error) {
	here, err := f.look(ctx, a)
	if err != nil {
		return review.Repo{}, err
	}
	return here.repository()
}

// Dir gives --cwd, or else the current folder, as an absolute path.
func (f Flags) Dir(a *app.App) (string, error) {
	dir := f.Cwd
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(a.Dir, dir)
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", cmdutil.Usagef("%s is not a folder: pass your checkout as --cwd", dir)
	}
	return dir, nil
}

// place is what the flags and the checkout say. Without a repository, repo has only its host.
type place struct {
	app      *app.App
	repo     review.Repo
	site     forge.Site
	checkout checkout
}

func (f Flags) look(ctx context.Context, a *app.App) (place, error) {
	dir, err := f.Dir(a)
	if err != nil {
		return place{}, err
	}
	here := place{app: a, site: a.DefaultSite()}
	here.repo.Host, here.checkout = here.site.Host, readCheckout(ctx, a, dir, here.site.Host)
	if remotes := here.checkout.remotes; len(remotes) > 0 {
		here.repo, here.site = remotes[0].repo, remotes[0].site
	}
	if named := cmp.Or(f.Repo, a.Env("GH_REPO")); named != "" {
		repo, site, err := forge.LocateRepo(named, anyHost)
		if err != nil {
			return place{}, cmdutil.Usagef("%w", err)
		}
		if here.repo, here.site, err = here.settle(ctx, repo, site); err != nil {
			return place{}, err
		}
	}
	return here, nil
}

// anyHost stands for the host of a name that gives none.
const anyHost = "any.invalid"

// settle fills in what a name leaves out about its server.
func (p place) settle(ctx context.Context, repo review.Repo, site forge.Site) (_ review.Repo, _ forge.Site, err error) {
	if site.Host == anyHost {
		if site.Host, err = p.hostOf(ctx, repo); err != nil {
			return repo, site, err
		}
	}
	if !site.Web() && site.Path == "" {
		if i := slices.IndexFunc(p.checkout.remotes, func(r remote) bool { return r.site.Host == site.Host }); i >= 0 {
			site = p.checkout.remotes[i].site
		}
		if site.Host == p.site.Host {
			site = p.site
		}
	}
	site, _ = p.app.Known(site)
	repo.Host = site.Host
	return repo, site, nil
}

// hostOf gives the host of a bare OWNER/REPO, as Buddhi prints it: this place's, unless loops have worked on it on a Gitea.
func (p place) hostOf(ctx context.Context, repo review.Repo) (string, error) {
	repo.Host = p.repo.Host
	if repo.Key() == p.repo.Key() || p.checkout.has(repo) || !p.app.KnowsGitea() {
		return repo.Host, nil
	}
	db, err := p.app.Store(ctx)
	if err != nil {
		return "", err
	}
	repos, err := db.Repos(ctx)
	if err != nil {
		return "", err
	}
	var hosts []string
	for _, known := range repos {
		if strings.EqualFold(known.String(), repo.String()) {
			if _, gitea := p.app.Known(forge.Site{Host: known.Host}); gitea || known.Host == repo.Host {
				hosts = append(hosts, known.Host)
			}
		}
	}
	if slices.Sort(hosts); len(hosts) > 1 {
		return "", cmdutil.Usagef("%s is on %s: write HOST/%[1]s, or its URL", repo, strings.Join(hosts, " and on "))
	}
	return append(hosts, repo.Host)[0], nil
}

func (p place) repository() (review.Repo, error) {
	if p.repo.Name == "" {
		return review.Repo{}, errors.New("this is not a checkout of a repository on GitHub or Gitea: go to one, or pass --cwd or --repo")
	}
	return p.repo, nil
}

func (p place) parse(ctx context.Context, arg string) (review.Ref, forge.Site, error) {
	within := p.repo
	within.Host = anyHost
	ref, site, err := forge.LocateRef(arg, within)
	if err != nil {
		return ref, site, cmdutil.Usagef("%w", err)
	}
	ref.Repo, site, err = p.settle(ctx, ref.Repo, site)
	return ref, site, err
}

func (p place) ofBranch(ctx context.Context, client forge.Forge) (review.Ref, error) {
	c := p.checkout
	if c.branch == "" || !c.has(p.repo) {
		return review.Ref{}, cmdutil.Usagef("no branch of %s is checked out here: name the pull request by its number", p.repo)
	}
	for _, head := range c.heads(p.repo) {
		link, found, err := client.PRForBranch(ctx, p.repo, head)
		if err != nil || found {
			return review.Ref{Repo: p.repo, Number: link.Ref.Number}, err
		}
	}
	return review.Ref{}, fmt.Errorf("%s has no open pull request for the branch %s: name one by its number, or run `buddhi create-pr`", p.repo, c.branch)
}
