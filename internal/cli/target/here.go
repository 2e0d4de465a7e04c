package target

import (
	"context"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

// Here is where a command that can do without a repository was run.
type Here struct {
	// Repo is --repo or the checkout's. Where there is none, it has only its Host.
	Repo review.Repo
	// Site is where Repo is.
	Site forge.Site
	// Root is the top folder of the user's checkout of Repo, or empty.
	Root string
	// Remotes gives the repository of each of the checkout's remotes on a server.
	Remotes map[string]review.Repo
}

// Here sends no request.
func (f Flags) Here(ctx context.Context, a *app.App) (Here, error) {
	p, err := f.look(ctx, a)
	if err != nil {
		return Here{}, err
	}
	here := Here{Repo: p.repo, Site: p.site, Remotes: map[string]review.Repo{}}
	for _, r := range p.checkout.remotes {
		here.Remotes[r.name] = r.repo
	}
	if p.checkout.has(p.repo) {
		top, err := proc.Run(ctx, proc.Command{Argv: []string{"git", "rev-parse", "--show-toplevel"}, Dir: p.checkout.dir, Env: a.Environ(), Timeout: 10 * time.Second})
		if err == nil && top.Code == 0 {
			here.Root = strings.TrimSuffix(top.Stdout, "\n")
		}
	}
	return here, nil
}
