package github

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"strings"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	viewerQuery = `query Viewer { viewer { login } }`
	repoQuery   = `query Repository($owner: String!, $name: String!) {
repository(owner: $owner, name: $name) { url isPrivate viewerPermission defaultBranchRef { name } } }`
	ownerReposQuery = `query OwnerRepositories($owner: String!, $after: String) {
repositoryOwner(login: $owner) { repositories(first: 100, after: $after, ownerAffiliations: [OWNER]) { ` + pageFields + ` nodes { name isArchived } } } }`
)

// Viewer gives the account that the client acts as: a user, or an App's bot.
func (c *Client) Viewer(ctx context.Context) (review.Actor, error) {
	if c.app != nil {
		var app struct{ Slug string }
		err := c.app.call(ctx, http.MethodGet, "/app", &app)
		return review.Actor{Login: app.Slug, Bot: true}, err
	}
	var reply struct{ Viewer actorNode }
	r := request{what: "sign in to " + c.host}
	err := c.graph(ctx, r, viewerQuery, nil, &reply)
	if err == nil && reply.Viewer.Login == "" {
		err = r.unanswered()
	}
	return reply.Viewer.actor(), err
}

// Repository reads a repository.
func (c *Client) Repository(ctx context.Context, repo review.Repo) (forge.Repository, error) {
	var reply struct {
		Repository struct {
			URL              string
			IsPrivate        bool
			ViewerPermission forge.Permission
			DefaultBranchRef nameNode
		}
	}
	r := request{what: "read " + repo.String(), repo: repo}
	if err := c.graph(ctx, r, repoQuery, repoVariables(repo), &reply); err != nil {
		return forge.Repository{}, err
	}
	n := reply.Repository
	if n.URL == "" {
		return forge.Repository{}, r.unanswered()
	}
	info := forge.Repository{Repo: repo, URL: n.URL, DefaultBranch: n.DefaultBranchRef.Name, Private: n.IsPrivate, Permission: n.ViewerPermission}
	writes, err := c.viewerWrites(ctx, repo, n.ViewerPermission)
	switch {
	case info.Permission != "":
	case writes:
		info.Permission = forge.PermissionWrite
	default:
		info.Permission = forge.PermissionRead
	}
	return info, err
}

// FileAt reads a file of up to 1 MB at a branch or commit; an empty ref is the default branch.
func (c *Client) FileAt(ctx context.Context, repo review.Repo, ref, path string) (content []byte, found bool, err error) {
	if !fs.ValidPath(path) {
		return nil, false, fmt.Errorf("%q is not a path within a repository", path)
	}
	r := request{what: fmt.Sprintf("read %s in %s", path, repo), repo: repo, path: forge.RepoPath(repo, "contents", path)}
	if ref != "" {
		r.path += "?ref=" + url.QueryEscape(ref)
	}
	res, err := c.send(ctx, r)
	if forge.StatusOf(err) == http.StatusNotFound {
		return nil, false, nil
	}
	if err != nil {
		return nil, false, err
	}
	var file struct{ Encoding, Content string }
	if r.decode(res.Body, &file) != nil || file.Encoding != "base64" {
		return nil, false, &review.RefusedError{Problem: "could not " + r.what, Cure: "make it a plain file of at most 1 MB"}
	}
	content, err = base64.StdEncoding.DecodeString(file.Content)
	return content, err == nil, err
}

// CreateRepo makes an empty repository for the viewer, or for an organisation if repo.Owner names another account.
func (c *Client) CreateRepo(ctx context.Context, repo review.Repo, private bool) (forge.Repository, error) {
	viewer, err := c.Viewer(ctx)
	if err != nil {
		return forge.Repository{}, err
	}
	r := request{
		what: "create " + repo.String(), repo: repo, write: true, content: 1, method: http.MethodPost,
		path: "/orgs/" + url.PathEscape(repo.Owner) + "/repos", body: variables{"name": repo.Name, "private": private},
		cure: "choose another name, or use the repository that has this one",
	}
	if strings.EqualFold(repo.Owner, viewer.Login) {
		r.path = "/user/repos"
	}
	var created struct {
		URL     string `json:"html_url"`
		Private bool
	}
	if err := c.rest(ctx, r, &created); err != nil {
		return forge.Repository{}, err
	}
	return forge.Repository{Repo: repo, URL: created.URL, Private: created.Private, Permission: forge.PermissionAdmin}, nil
}

// Repositories lists an owner's repositories that are not archived. For an App, these are its installation's.
func (c *Client) Repositories(ctx context.Context, owner string) ([]review.Repo, error) {
	r := request{what: "list the repositories of " + owner, repo: review.Repo{Host: c.host, Owner: owner}}
	list := c.ownerRepos
	if c.app != nil {
		list = c.installationRepos
	}
	nodes, err := list(ctx, r)
	if err != nil {
		return nil, err
	}
	var repos []review.Repo
	for _, n := range nodes {
		if !n.Archived && !n.IsArchived {
			repos = append(repos, review.Repo{Host: c.host, Owner: owner, Name: n.Name})
		}
	}
	return repos, nil
}

type listedRepo struct {
	Name                 string
	Archived, IsArchived bool // as REST and GraphQL spell it
}

func (c *Client) ownerRepos(ctx context.Context, r request) ([]*listedRepo, error) {
	type reply struct {
		RepositoryOwner *struct{ Repositories *page[listedRepo] }
	}
	unknown := false
	nodes, err := listNodes(ctx, c, r, ownerReposQuery, variables{"owner": r.repo.Owner}, func(reply *reply) *page[listedRepo] {
		if unknown = reply.RepositoryOwner == nil; unknown {
			return nil
		}
		return reply.RepositoryOwner.Repositories
	})
	if unknown && errors.Is(err, errUnanswered) {
		return nil, &review.RefusedError{Problem: "could not " + r.what + ": there is no such account", Cure: cureNotFound}
	}
	return nodes, err
}

func (c *Client) installationRepos(ctx context.Context, r request) (nodes []*listedRepo, err error) {
	r.path = "/installation/repositories"
	pages, err := restPages[struct{ Repositories []listedRepo }](ctx, c, r)
	for _, page := range pages {
		for _, n := range page.Repositories {
			nodes = append(nodes, &n)
		}
	}
	return nodes, err
}
