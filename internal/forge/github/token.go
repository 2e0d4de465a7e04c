package github

import (
	"context"
	"fmt"

	"github.com/cli/go-gh/v2/pkg/auth"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// DefaultHost is the host that gh would use.
func DefaultHost() string {
	host, _ := auth.DefaultHost()
	return auth.NormalizeHostname(host)
}

// FindToken finds the user's token for a host as gh does, with or without gh.
func FindToken(host string) (string, error) {
	token, _ := auth.TokenForHost(host)
	return forge.TrimToken(host, token, signIn(host))
}

// Token gives a token with which git can fetch and push repo. An App's token expires, so ask before each use.
func (c *Client) Token(ctx context.Context, repo review.Repo) (string, error) {
	if err := c.serves(repo); err != nil {
		return "", err
	}
	cred, err := c.account.credential(ctx, repo)
	return cred.token, err
}

// serves keeps one host's token and answers from being used for another host's repository.
func (c *Client) serves(repo review.Repo) error {
	if c.overridden || repo.Host == "" || auth.NormalizeHostname(repo.Host) == c.host {
		return nil
	}
	return &review.RefusedError{Problem: fmt.Sprintf("%s is on %s, but Buddhi is signed in to %s", repo, repo.Host, c.host), Cure: "set GH_HOST to " + repo.Host}
}

// A tokenSource is asked before each request.
type tokenSource interface {
	credential(ctx context.Context, repo review.Repo) (credential, error)
}

type credential struct {
	token string
	// account names whose rate limits the token spends. It holds no secret.
	account string
	// readOnly marks an installation that may not change a repository's contents.
	readOnly bool
}

// A credential is the source of itself.
func (c credential) credential(context.Context, review.Repo) (credential, error) { return c, nil }

func userToken(host, token string) (credential, error) {
	token, err := forge.TrimToken(host, token, signIn(host))
	return credential{token: token, account: host + "/user/" + review.Digest(token)}, err
}

func signIn(host string) string {
	if auth.IsEnterprise(host) {
		return "set GH_ENTERPRISE_TOKEN, or run `gh auth login --hostname " + host + "`"
	}
	if host != publicHost {
		return "set GH_TOKEN, or run `gh auth login --hostname " + host + "`"
	}
	return "set GH_TOKEN, or run `gh auth login`"
}
