package app

import (
	"context"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// Issues signs in, as the user, to where a repository's issues are.
func (a *App) Issues(ctx context.Context, repo review.Repo) (forge.Issues, error) {
	return a.Forge(ctx, ForgeOptions{Site: forge.Site{Host: repo.Host}})
}
