package gitea

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"strings"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

const maxFileBytes = 1 << 20

func (c *Client) repository(ctx context.Context, repo review.Repo) (repository, error) {
	r := about(repo, "read "+repo.String())
	settings, err := call[repository](ctx, c, r)
	if err == nil && settings.ID == 0 {
		err = r.unanswered()
	}
	return settings, err
}

// Repository implements forge.Repos.
func (c *Client) Repository(ctx context.Context, repo review.Repo) (forge.Repository, error) {
	settings, err := c.repository(ctx, repo)
	if err != nil {
		return forge.Repository{}, err
	}
	info := forge.Repository{Repo: repo, URL: c.page(settings.repo(c.Host())), Private: settings.Private, Permission: settings.permission()}
	if !settings.Empty {
		info.DefaultBranch = settings.DefaultBranch
	}
	return info, nil
}

// Repositories implements forge.Repos.
func (c *Client) Repositories(ctx context.Context, owner string) (repos []review.Repo, err error) {
	r := request{what: "list the repositories of " + owner, path: "/users/" + url.PathEscape(owner) + "/repos", partial: true}
	listed, err := list[repository](ctx, c, r)
	for _, one := range listed {
		if !one.Archived {
			repos = append(repos, review.Repo{Host: c.Host(), Owner: owner, Name: one.Name})
		}
	}
	return repos, err
}

// CreateRepo implements forge.Repos.
func (c *Client) CreateRepo(ctx context.Context, repo review.Repo, private bool) (forge.Repository, error) {
	viewer, err := c.userOf(ctx, c.token)
	if err != nil {
		return forge.Repository{}, err
	}
	r := request{what: "create " + repo.String(), repo: repo, path: "/orgs/" + url.PathEscape(repo.Owner) + "/repos", scope: "write:organization"}
	if strings.EqualFold(repo.Owner, viewer.Login) {
		r.path, r.scope = "/user/repos", "write:user"
	}
	r.cure = "choose another name or owner, or use the repository that has this name"
	created, err := call[repository](ctx, c, r.write(http.MethodPost, fields{"name": repo.Name, "private": private}))
	if err != nil {
		return forge.Repository{}, err
	}
	return forge.Repository{Repo: repo, URL: c.page(repo), Private: created.Private, Permission: forge.PermissionAdmin}, nil
}

func contents(repo review.Repo, path string) request {
	return about(repo, fmt.Sprintf("read %s in %s", path, repo), append([]string{"contents"}, strings.Split(path, "/")...)...)
}

// FileAt implements forge.Repos.
func (c *Client) FileAt(ctx context.Context, repo review.Repo, ref, path string) (content []byte, found bool, err error) {
	if !fs.ValidPath(path) {
		return nil, false, fmt.Errorf("%q is not a path within a repository", path)
	}
	r := contents(repo, path).with("ref", ref)
	res, err := c.send(ctx, r)
	if missing(err) {
		return nil, false, nil
	}
	if err != nil {
		return nil, false, err
	}
	var file struct {
		Type, Content string
		Size          int
	}
	if json.Unmarshal(res.Body, &file) != nil || file.Type != "file" || file.Size > maxFileBytes || file.Size > 0 && file.Content == "" {
		return nil, false, &review.RefusedError{Problem: "could not " + r.what, Cure: "make it a plain file of at most 1 MB"}
	}
	content, err = base64.StdEncoding.DecodeString(file.Content)
	return content, err == nil, err
}
