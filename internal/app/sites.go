package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/auth"

	"github.com/buddhi/buddhi/internal/base/atomicfile"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/forge/gitea"
	"github.com/buddhi/buddhi/internal/forge/github"
	"github.com/buddhi/buddhi/internal/review"
)

// giteas lists the Gitea servers that need no request to be known: the variable's, those used before, and tea's.
func (a *App) giteas() []login {
	var known []login
	if site, err := a.instance(); err == nil && site.Host != "" {
		known = append(known, login{site: site})
	}
	if folders, err := a.Folders(); err == nil {
		files, _ := os.ReadDir(filepath.Join(folders.State, sitesFolder))
		for _, file := range files {
			if site, ok := a.recall(sitesFolder, file.Name()); ok && file.Name() == review.Digest(site.Host) {
				known = append(known, login{site: site})
			}
		}
	}
	logins, _ := a.teaLogins() // giteaToken reports a broken file
	return append(known, logins...)
}

// KnowsGitea reports whether this machine knows of any Gitea server.
func (a *App) KnowsGitea() bool { return len(a.giteas()) > 0 }

// Known completes a site from what this machine knows of Gitea servers, with no request. It reports whether it is one of them.
func (a *App) Known(site forge.Site) (forge.Site, bool) {
	if site.OnGitHubCloud() {
		return site, false
	}
	known := a.giteas()
	i := slices.IndexFunc(known, func(l login) bool { return l.serves(site) })
	if i < 0 && site.Scheme == forge.SSH && !a.knownToGh(site.Host) {
		i = slices.IndexFunc(known, func(l login) bool { return l.takesSSH(site.Host) })
	}
	if i < 0 {
		return site, false
	}
	return known[i].site, true
}

func (a *App) knownToGh(host string) bool {
	return slices.ContainsFunc(append(auth.KnownHosts(), a.Env("GH_HOST")), func(known string) bool { return strings.EqualFold(known, host) })
}

// DefaultSite is where a repository is taken to be when nothing says: on gh's host,
// unless the user is signed in to no GitHub and has named a Gitea server, or has only one.
func (a *App) DefaultSite() forge.Site {
	site := forge.Site{Host: cmp.Or(strings.ToLower(a.Env("GH_HOST")), github.DefaultHost())}
	known := a.giteas()
	if len(known) == 0 || a.Env("GH_HOST") != "" || a.Env(githubAPIVariable) != "" {
		return site
	}
	named, _ := a.instance()
	if named.Host == "" && slices.ContainsFunc(known, func(l login) bool { return l.site.Host != known[0].site.Host }) {
		return site
	}
	if _, err := a.FindToken(site.Host); err == nil {
		return site
	}
	return known[0].site
}

// Identify says which kind of forge a site is. It asks a host that nothing here knows, and sends it no token.
func (a *App) Identify(ctx context.Context, site forge.Site) (forge.Site, error) {
	if known, ok := a.Known(site); ok {
		return known, nil
	}
	onlyGitea := site.Gitea || site.Path != ""
	if site.OnGitHubCloud() || !onlyGitea && (a.Env(githubAPIVariable) != "" || a.knownToGh(site.Host)) {
		return site, nil
	}
	isGitea, err := gitea.Probe(ctx, a.Transport, site.URL())
	switch {
	case err != nil:
		return site, fmt.Errorf("find out which forge %s is (GH_HOST or %s would say): %w", site.URL(), instanceVariable, err)
	case isGitea:
		site, err = forge.ParseSite(site.URL())
		site.Gitea = true
		return site, err
	case onlyGitea:
		return site, &review.RefusedError{
			Problem: site.URL() + " does not answer as Gitea or Forgejo does",
			Cure:    "check the address or, if it is right, set " + instanceVariable + " to it",
		}
	}
	return site, nil
}

// Two folders of the state hold a server's address in each file: one file for each host, and one for each token's digest.
const (
	sitesFolder  = "gitea-servers"
	tokensFolder = "gitea-tokens"
)

func (a *App) recall(folder, name string) (forge.Site, bool) {
	folders, err := a.Folders()
	if err != nil {
		return forge.Site{}, false
	}
	address, err := os.ReadFile(filepath.Join(folders.State, folder, name))
	if err != nil {
		return forge.Site{}, false
	}
	site, err := giteaAt(string(address))
	return site, err == nil
}

func (a *App) remember(folder, name string, site forge.Site) error {
	if before, _ := a.recall(folder, name); before == site {
		return nil
	}
	folders, err := a.Folders()
	if err != nil {
		return err
	}
	return atomicfile.Replace(filepath.Join(folders.State, folder, name), []byte(site.URL()+"\n"))
}

func giteaAt(address string) (forge.Site, error) {
	site, err := forge.ParseSite(address)
	if err == nil && site.OnGitHubCloud() {
		return forge.Site{}, fmt.Errorf("%s is GitHub", site.Host)
	}
	site.Gitea = err == nil
	return site, err
}
