package github

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// Permission gives a person's access to a repository, as it was at most five minutes ago.
func (c *Client) Permission(ctx context.Context, repo review.Repo, login string) (forge.Permission, error) {
	if !forge.ValidName(login, "-_") {
		return forge.PermissionNone, nil
	}
	return c.permissions.Load(ctx, repo.Key()+"@"+strings.ToLower(login), func() (forge.Permission, error) {
		var reply struct{ Permission string }
		r := request{what: fmt.Sprintf("read what %s may do in %s", login, repo), repo: repo, path: forge.RepoPath(repo, "collaborators", login, "permission")}
		switch err := c.rest(ctx, r, &reply); {
		case forge.StatusOf(err) == http.StatusNotFound:
			return forge.PermissionNone, nil
		case err != nil:
			return forge.PermissionNone, err
		case reply.Permission == "":
			return forge.PermissionNone, r.unanswered()
		}
		return forge.Permission(strings.ToUpper(reply.Permission)), nil
	})
}

// viewerWrites interprets viewerPermission. It is null for an installation, whose access is then its token's.
func (c *Client) viewerWrites(ctx context.Context, repo review.Repo, stated forge.Permission) (bool, error) {
	if stated != "" {
		return stated.Writes(), nil
	}
	cred, err := c.account.credential(ctx, repo)
	return err == nil && !cred.readOnly, err
}
