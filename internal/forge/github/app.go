package github

import (
	"context"
	"crypto/rsa"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/buddhi/buddhi/internal/base/cache"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// App is a GitHub App's identity.
type App struct {
	// ID is the App's id or its client id.
	ID string
	// PrivateKey is the PEM file that GitHub generated.
	PrivateKey []byte
}

// An installation token lasts an hour. The rest of it is left for a push that has just fetched one.
const installationTokenLife = 45 * time.Minute

// appSource trades the App's key for one installation token for each repository owner.
type appSource struct {
	client *Client
	id     string
	key    *rsa.PrivateKey
	tokens *cache.Cache[credential]
}

func newAppSource(c *Client, app App) (*appSource, error) {
	id := strings.TrimSpace(app.ID)
	if id == "" {
		return nil, &review.RefusedError{Problem: "the GitHub App has no id", Cure: "copy it from the App's settings page"}
	}
	key, err := jwt.ParseRSAPrivateKeyFromPEM(app.PrivateKey)
	if err != nil {
		return nil, &review.RefusedError{Problem: "the GitHub App's key is not an RSA private key in PEM form", Cure: "generate one on the App's settings page"}
	}
	return &appSource{client: c, id: id, key: key, tokens: cache.New[credential](c.clock, installationTokenLife)}, nil
}

func (a *appSource) credential(ctx context.Context, repo review.Repo) (credential, error) {
	if repo.Owner == "" {
		return credential{}, &review.RefusedError{Problem: "a GitHub App cannot do this", Cure: "use a user's token"}
	}
	return a.tokens.Load(ctx, strings.ToLower(repo.Owner), func() (credential, error) { return a.mint(ctx, repo) })
}

// forget drops a token that GitHub no longer accepts.
func (a *appSource) forget(repo review.Repo) { a.tokens.Drop(strings.ToLower(repo.Owner)) }

func (a *appSource) mint(ctx context.Context, repo review.Repo) (credential, error) {
	path := "/users/" + url.PathEscape(repo.Owner) + "/installation"
	if repo.Name != "" {
		path = forge.RepoPath(repo, "installation")
	}
	var installation struct{ ID int64 }
	err := a.call(ctx, http.MethodGet, path, &installation)
	if forge.StatusOf(err) == http.StatusNotFound {
		return credential{}, &review.RefusedError{Problem: "the GitHub App is not installed for " + strings.TrimSuffix(repo.String(), "/"), Cure: "install it there"}
	}
	if err != nil {
		return credential{}, err
	}
	var minted struct {
		Token       string
		Permissions struct{ Contents string }
	}
	if err := a.call(ctx, http.MethodPost, fmt.Sprintf("/app/installations/%d/access_tokens", installation.ID), &minted); err != nil {
		return credential{}, err
	}
	return credential{
		token:    minted.Token,
		account:  fmt.Sprintf("%s/installation/%d", a.client.host, installation.ID),
		readOnly: minted.Permissions.Contents == "read",
	}, nil
}

// call makes a request as the App itself. None of them changes anything that matters, so each may be repeated.
func (a *appSource) call(ctx context.Context, method, path string, out any) error {
	now := a.client.clock.Now()
	signed, err := jwt.NewWithClaims(jwt.SigningMethodRS256, jwt.RegisteredClaims{
		Issuer:    a.id,
		IssuedAt:  jwt.NewNumericDate(now.Add(-time.Minute)), // allows for drift between the clocks
		ExpiresAt: jwt.NewNumericDate(now.Add(8 * time.Minute)),
	}).SignedString(a.key)
	if err != nil {
		return fmt.Errorf("sign as the GitHub App: %w", err)
	}
	as := credential{token: signed, account: a.client.host + "/app/" + a.id}
	return a.client.rest(ctx, request{what: "sign in as the GitHub App", as: as, method: method, path: path}, out)
}
