package forge

import (
	"context"
	"net/http"
)

// OAuth is how people sign in to one forge.
type OAuth struct {
	// Realm tells this forge's accounts from another's in stored sessions.
	Realm             string
	AuthURL, TokenURL string
	// Scopes are the least with which Login works.
	Scopes    []string
	Transport http.RoundTripper
	// Login says whose a token is.
	Login func(ctx context.Context, token string) (string, error)
}
