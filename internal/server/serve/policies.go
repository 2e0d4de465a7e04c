package serve

import (
	"context"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/cache"
	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/review"
)

// policyLife is how long a change to a base branch's settings may go unnoticed.
const policyLife = 5 * time.Minute

type readPolicy func(ctx context.Context, repo review.Repo, base string) (app.Review, error)

// policies shares each base branch's settings among its pull requests.
type policies struct {
	read  readPolicy
	known *cache.Cache[app.Review]
}

func newPolicies(c clock.Clock, read readPolicy) *policies {
	return &policies{read, cache.New[app.Review](c, policyLife)}
}

func (p *policies) get(ctx context.Context, repo review.Repo, base string) (app.Review, error) {
	return p.known.Load(ctx, repo.Key()+" "+base, func() (app.Review, error) { return p.read(ctx, repo, base) })
}
