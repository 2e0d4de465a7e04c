package store

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"github.com/buddhi/buddhi/internal/store/internal/dbsql"
)

type credentialKind string

const (
	oneTimeToken credentialKind = "token"
	webSession   credentialKind = "session"
)

// CreateToken makes the secret of a one-time sign-in link. Only its hash is kept.
func (s *Store) CreateToken(ctx context.Context, login string, expires time.Time) (secret string, err error) {
	return s.createCredential(ctx, oneTimeToken, login, expires)
}

// RedeemToken uses a token up. An unknown, used or expired one gives ErrNotFound.
func (s *Store) RedeemToken(ctx context.Context, secret string, now time.Time) (login string, err error) {
	login, err = s.q.RedeemCredential(ctx, dbsql.RedeemCredentialParams{Hash: hashSecret(secret), Kind: string(oneTimeToken), Now: nanos(now)})
	return login, about("sign-in link", err)
}

// CreateSession makes the secret of a browser's session. Only its hash is kept.
func (s *Store) CreateSession(ctx context.Context, login string, expires time.Time) (secret string, err error) {
	return s.createCredential(ctx, webSession, login, expires)
}

// Session says who is signed in. An unknown or expired session gives ErrNotFound.
func (s *Store) Session(ctx context.Context, secret string, now time.Time) (login string, err error) {
	login, err = s.q.GetCredential(ctx, dbsql.GetCredentialParams{Hash: hashSecret(secret), Kind: string(webSession), Now: nanos(now)})
	return login, about("session", err)
}

// DeleteSession signs a browser out.
func (s *Store) DeleteSession(ctx context.Context, secret string) error {
	return about("session", s.q.DeleteCredential(ctx, hashSecret(secret)))
}

func (s *Store) createCredential(ctx context.Context, kind credentialKind, login string, expires time.Time) (string, error) {
	secret := rand.Text()
	err := s.q.InsertCredential(ctx, dbsql.InsertCredentialParams{Hash: hashSecret(secret), Kind: string(kind), Login: login, ExpiresAt: nanos(expires)})
	if err != nil {
		return "", about("saving a sign-in", err)
	}
	return secret, nil
}

func hashSecret(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}
