package createpr

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/work/publish"
)

// withoutRemote gives the state that a new, empty repository would bring, so that the whole plan is known before one is made.
func (c *command) withoutRemote(ctx context.Context, state publish.State) (publish.State, error) {
	switch _, err := publish.Decide(state, c.request); {
	case !errors.Is(err, publish.ErrNoRemote):
		return state, err
	case !c.createRepo:
		return state, fmt.Errorf("%w, or pass --create-repo for a new private repository", err)
	}
	here, err := c.target.Here(ctx, c.app)
	if err != nil {
		return state, err
	}
	if c.client, err = c.app.Forge(ctx, app.ForgeOptions{Site: here.Site}); err != nil {
		return state, err
	}
	viewer, err := c.client.Viewer(ctx)
	if err != nil {
		return state, err
	}
	if c.repo = here.Repo; c.repo.Name == "" {
		name := strings.Join(strings.Fields(filepath.Base(state.Root)), "-")
		if c.repo, err = forge.ParseRepo(viewer.Login+"/"+name, here.Repo.Host); err != nil {
			return state, cmdutil.Usagef("the folder's name cannot be a repository's: name one with --repo")
		}
	}
	c.pushed, c.result.NewRepository = c.repo, c.repo.String()
	return c.checkout.AssumeOrigin(ctx, state, c.request)
}

func (c *command) createRepository(ctx context.Context) error {
	const private = true
	created, err := c.client.CreateRepo(ctx, c.repo, private)
	if err != nil {
		return fmt.Errorf("%w\nIf it exists already, add it with `git remote add origin URL`", err)
	}
	return c.checkout.AddOrigin(ctx, created.URL+".git")
}
