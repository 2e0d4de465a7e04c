// Package target works out which pull request a command line means.
package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/forge/github"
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

// Resolve reads a PR argument. Only an empty one, which means the current branch's, costs a request.
func (f Flags) Resolve(ctx context.Context, a *app.App, arg string) (PR, error) {
	here, err := f.look(ctx, a)
	if err != nil {
		return PR{}, err
	}
	var pr PR
	if arg == "" {
		pr.Ref.Repo, err = here.repository()
	} else {
		pr.Ref, err = here.parse(arg)
	}
	if err != nil {
		return PR{}, err
	}
	if pr.Client, err = a.GitHub(ctx, github.Options{Host: pr.Ref.Host}); err != nil {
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
	repo     review.Repo
	checkout checkout
}

func (f Flags) look(ctx context.Context, a *app.App) (place, error) {
	dir, err := f.Dir(a)
	if err != nil {
		return place{}, err
	}
	host := cmp.Or(strings.ToLower(a.Env("GH_HOST")), github.DefaultHost())
	here := place{repo: review.Repo{Host: host}, checkout: readCheckout(ctx, dir, a.Environ(), host)}
	if len(here.checkout.remotes) > 0 {
		here.repo = here.checkout.remotes[0].repo
	}
	if named := cmp.Or(f.Repo, a.Env("GH_REPO")); named != "" {
		if here.repo, err = forge.ParseRepo(named, here.repo.Host); err != nil {
			return place{}, cmdutil.Usagef("%w", err)
		}
	}
	return here, nil
}

func (p place) repository() (review.Repo, error) {
	if p.repo.Name == "" {
		return review.Repo{}, errors.New("this is not a checkout of a GitHub repository: go to one, or pass --cwd or --repo")
	}
	return p.repo, nil
}

func (p place) parse(arg string) (review.Ref, error) {
	ref, err := forge.ParseRef(arg, p.repo)
	if err != nil {
		return ref, cmdutil.Usagef("%w", err)
	}
	return ref, nil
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
