package serve

import (
	"context"
	"maps"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/review"
)

// policyLife is how long a change to a base branch's settings may go unnoticed.
const policyLife = 5 * time.Minute

type readPolicy func(ctx context.Context, repo review.Repo, base string) (app.Review, error)

// policies shares each base branch's settings among its pull requests.
type policies struct {
	clock   clock.Clock
	read    readPolicy
	reading singleflight.Group

	mu    sync.Mutex
	known map[string]policy
}

type policy struct {
	app.Review
	until time.Time
}

func newPolicies(c clock.Clock, read readPolicy) *policies {
	return &policies{clock: c, read: read, known: map[string]policy{}}
}

func (p *policies) get(ctx context.Context, repo review.Repo, base string) (app.Review, error) {
	key := repo.Key() + " " + base
	p.mu.Lock()
	known := p.known[key]
	p.mu.Unlock()
	if p.clock.Now().Before(known.until) {
		return known.Review, nil
	}
	fresh, err, _ := p.reading.Do(key, func() (any, error) {
		r, err := p.read(ctx, repo, base)
		if err == nil {
			p.put(key, r)
		}
		return r, err
	})
	return fresh.(app.Review), err
}

func (p *policies) put(key string, r app.Review) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := p.clock.Now()
	maps.DeleteFunc(p.known, func(_ string, old policy) bool { return !now.Before(old.until) })
	p.known[key] = policy{r, now.Add(policyLife)}
}
