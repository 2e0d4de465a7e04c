package app

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/forge/gitea"
	"github.com/buddhi/buddhi/internal/forge/github"
	"github.com/buddhi/buddhi/internal/review"
)

// ForgeOptions says which forge to sign in to, and how. The zero value is the user's own login to DefaultSite.
type ForgeOptions struct {
	Site forge.Site
	// Token replaces the user's own.
	Token string
	// App signs in as a GitHub App.
	App *GitHubApp
	// SummonsToken is a user's token for summons, which some reviewers ignore from an App.
	SummonsToken string
	// Unpaced turns off the spacing of writes. It is for stand-ins only.
	Unpaced bool
}

// GitHubApp is a GitHub App's ID and private key.
type GitHubApp = github.App

// Forge gives a client for a site, with the token that belongs to it.
func (a *App) Forge(ctx context.Context, o ForgeOptions) (forge.Forge, error) {
	if o.Site.Host == "" {
		if o.Site = a.DefaultSite(); o.App != nil && o.Site.Gitea {
			o.Site = forge.Site{Host: github.DefaultHost()}
		}
	}
	var err error
	if o.Site, err = a.Identify(ctx, o.Site); err != nil {
		return nil, err
	}
	if o.Site.Gitea {
		return a.gitea(ctx, o)
	}
	return a.github(ctx, o)
}

// github shares the rate limits with other processes, through the store.
func (a *App) github(ctx context.Context, o ForgeOptions) (_ forge.Forge, err error) {
	if o.Token == "" && o.App == nil {
		if o.Token, err = a.FindToken(o.Site.Host); err != nil {
			return nil, a.suggestGitea(err)
		}
	}
	text.Hide(o.Token, o.SummonsToken)
	limits, err := a.Store(ctx)
	if err != nil {
		return nil, err
	}
	return github.New(github.Options{
		Host: o.Site.Host, APIURL: a.Env(githubAPIVariable), Token: o.Token, App: o.App, SummonsToken: o.SummonsToken,
		Transport: a.Transport, Clock: a.Clock, Limits: limits, Unpaced: o.Unpaced,
	})
}

// suggestGitea adds to the cure for a missing GitHub token, if the user seems to have meant a Gitea that was not found.
func (a *App) suggestGitea(err error) error {
	refused, ok := errors.AsType[*review.RefusedError](err)
	if logins, _ := a.variableLogins(); !ok || len(logins) == 0 {
		return err
	}
	return &review.RefusedError{Problem: refused.Problem, Cure: refused.Cure + "; for Gitea or Forgejo, set " + instanceVariable + " to the server's address"}
}

// giteaForge keeps the address, which a repository's host alone does not give.
type giteaForge struct {
	*gitea.Client
	url string
}

// gitea remembers the server, so that its host alone finds it again, and which server a variable's token belongs to.
func (a *App) gitea(ctx context.Context, o ForgeOptions) (_ forge.Forge, err error) {
	if o.App != nil {
		return nil, &review.RefusedError{Problem: o.Site.URL() + " has no Apps", Cure: "unset BUDDHI_APP_ID and BUDDHI_APP_KEY_FILE, and set GITEA_TOKEN"}
	}
	l := login{site: o.Site, token: o.Token}
	if o.Token == "" {
		if l, err = a.giteaLogin(o.Site); err != nil {
			return nil, err
		}
	}
	text.Hide(l.token, o.SummonsToken)
	client := &giteaForge{url: o.Site.URL()}
	client.Client, err = gitea.New(gitea.Options{
		URL: client.url, Token: l.token, SummonsToken: o.SummonsToken, Transport: a.Transport, Clock: a.Clock,
		Conflicts: func(ctx context.Context, pr review.PullRequest) (bool, error) {
			clones, err := a.Clones(client)
			if err != nil {
				return false, err
			}
			return clones.Conflicts(ctx, pr)
		},
	})
	if err == nil && l.site.Host == "" {
		_, err = client.Viewer(ctx)
	}
	if err == nil && l.variable != "" {
		err = a.remember(tokensFolder, review.Digest(l.token), o.Site)
	}
	if err == nil {
		err = a.remember(sitesFolder, review.Digest(o.Site.Host), o.Site)
	}
	if err != nil {
		return nil, err
	}
	return client, nil
}

// OAuth says how people sign in to the forge that a client talks to.
func (a *App) OAuth(client forge.Forge) forge.OAuth {
	api := a.Env(githubAPIVariable)
	site := cmp.Or(strings.TrimSuffix(strings.TrimRight(strings.TrimSpace(api), "/"), "/api/v3"), "https://"+client.Host())
	o := forge.OAuth{Realm: "github/" + client.Host()}
	as := func(token string) (forge.Account, error) {
		return github.New(github.Options{Host: client.Host(), APIURL: api, Token: token, Transport: a.Transport, Clock: a.Clock})
	}
	if g, ok := client.(*giteaForge); ok {
		// With no scope, Gitea would give a token that can do all that the person can.
		site, o = g.url, forge.OAuth{Realm: "gitea/" + client.Host(), Scopes: []string{"read:user"}}
		as = func(token string) (forge.Account, error) {
			return gitea.New(gitea.Options{URL: g.url, Token: token, Transport: a.Transport, Clock: a.Clock})
		}
	}
	o.AuthURL, o.TokenURL, o.Transport = site+"/login/oauth/authorize", site+"/login/oauth/access_token", a.Transport
	o.Login = func(ctx context.Context, token string) (string, error) {
		account, err := as(token)
		if err != nil {
			return "", err
		}
		viewer, err := account.Viewer(ctx)
		return viewer.Login, err
	}
	return o
}

// Issues signs in, as the user, to where a repository's issues are.
func (a *App) Issues(ctx context.Context, repo review.Repo) (forge.Issues, error) {
	return a.Forge(ctx, ForgeOptions{Site: forge.Site{Host: repo.Host}})
}
