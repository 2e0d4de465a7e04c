package github

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
)

// Permission is an account's access to a repository.
type Permission string

// The permissions, spelled as GraphQL does.
const (
	PermissionNone     Permission = "NONE"
	PermissionRead     Permission = "READ"
	PermissionTriage   Permission = "TRIAGE"
	PermissionWrite    Permission = "WRITE"
	PermissionMaintain Permission = "MAINTAIN"
	PermissionAdmin    Permission = "ADMIN"
)

// Writes reports whether the account may push and merge.
func (p Permission) Writes() bool {
	return p == PermissionWrite || p == PermissionMaintain || p == PermissionAdmin
}

// Permission gives a person's access to a repository, as it was at most five minutes ago.
func (c *Client) Permission(ctx context.Context, repo review.Repo, login string) (Permission, error) {
	if !validName(login, "-_") {
		return PermissionNone, nil
	}
	return c.permissions.load(ctx, repo.Key()+"@"+strings.ToLower(login), func() (Permission, error) {
		var reply struct{ Permission string }
		r := request{what: fmt.Sprintf("read what %s may do in %s", login, repo), repo: repo, path: repoPath(repo, "collaborators", login, "permission")}
		switch err := c.rest(ctx, r, &reply); {
		case statusOf(err) == http.StatusNotFound:
			return PermissionNone, nil
		case err != nil:
			return PermissionNone, err
		case reply.Permission == "":
			return PermissionNone, r.unanswered()
		}
		return Permission(strings.ToUpper(reply.Permission)), nil
	})
}

// viewerWrites interprets viewerPermission. It is null for an installation, whose access is then its token's.
func (c *Client) viewerWrites(ctx context.Context, repo review.Repo, stated Permission) (bool, error) {
	if stated != "" {
		return stated.Writes(), nil
	}
	cred, err := c.account.credential(ctx, repo)
	return err == nil && !cred.readOnly, err
}
