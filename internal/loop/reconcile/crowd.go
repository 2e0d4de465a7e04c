package reconcile

import (
	"context"
	"sync"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	// lookEvery is the pace that a crowd keeps in the long run: 720 snapshots an hour, or 1,440 of GitHub's 5,000 points.
	lookEvery = 5 * time.Second
	// freeLooks is how far a crowd may run ahead of that pace before anyone is held back.
	freeLooks = 60
	// newsFirst is how many times sooner a loop may look when it knows that there is something to see.
	newsFirst = 4
)

// Crowd is what the loops of one process share: the machine, and the forge's allowance. It is safe for concurrent use.
//
// A look that follows an act is never held back, but every look is counted. The further the crowd is ahead of its pace,
// the longer each loop rests between looks, so the one that has waited longest goes first.
type Crowd struct {
	clock clock.Clock
	// Each holds a value for each place that is taken.
	agents, warm chan struct{}

	mu sync.Mutex
	// paidUntil is when the looks so far would have been taken, at the pace.
	paidUntil time.Time
}

// NewCrowd lets so many agents run at once, each with its tests, and one pull request keep a warm folder.
func NewCrowd(c clock.Clock, agents int) *Crowd {
	return &Crowd{clock: c, agents: make(chan struct{}, agents), warm: make(chan struct{}, 1)}
}

// Looked counts a snapshot.
func (c *Crowd) Looked() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.paidUntil = later(c.paidUntil, c.clock.Now()).Add(lookEvery)
}

// Gap gives the least time that is now to pass between two looks at one pull request. Without a crowd it is zero.
func (c *Crowd) Gap(news bool) time.Duration {
	if c == nil {
		return 0
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	gap := max(c.paidUntil.Sub(c.clock.Now().Add(freeLooks*lookEvery)), 0)
	if news {
		return gap / newsFirst
	}
	return gap
}

// Join makes the session one of a crowd, before it runs.
func (s *Session) Join(c *Crowd) {
	s.place.crowd = c
	s.loop = s.place.fit(s.loop)
}

// A place is one session's part in a crowd. The zero value is that of a session on its own.
type place struct {
	crowd *Crowd
	// An agent is kept from one act to the next, since each wait for one costs a new snapshot.
	hasAgent, agentBusy, turnedAway bool
	warm                            bool
}

func (p *place) fit(l Loop) Loop {
	l.Forge, l.Workspace, l.AgentSlot = counted{l.Forge, p.crowd}, rationed{l.Workspace, p}, p.takeAgent
	if forBase := l.ForBase; forBase != nil {
		l.ForBase = func(ctx context.Context, base string) (Loop, error) {
			next, err := forBase(ctx, base)
			return p.fit(next), err
		}
	}
	return l
}

func (p *place) takeAgent() (release func(), ok bool) {
	if p.agentBusy { // this one would run beside the session's own
		return func() { <-p.crowd.agents }, tryTake(p.crowd.agents)
	}
	p.hasAgent = p.hasAgent || tryTake(p.crowd.agents)
	p.agentBusy, p.turnedAway = p.hasAgent, !p.hasAgent
	return func() { p.agentBusy = false }, p.hasAgent
}

// awaitAgent waits in line, and so spends nothing on asking again.
func (p *place) awaitAgent(ctx context.Context) error {
	select {
	case p.crowd.agents <- struct{}{}:
		p.hasAgent, p.turnedAway = true, false
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (p *place) freeAgent() {
	if p.hasAgent {
		p.hasAgent = false
		<-p.crowd.agents
	}
}

func tryTake(places chan struct{}) bool {
	select {
	case places <- struct{}{}:
		return true
	default:
		return false
	}
}

type counted struct {
	forge.Pulls
	crowd *Crowd
}

func (c counted) Snapshot(ctx context.Context, ref review.Ref) (review.Snapshot, error) {
	c.crowd.Looked()
	return c.Pulls.Snapshot(ctx, ref)
}

// rationed leaves out a warm-up for which there is no room. A fix then installs what it needs itself.
type rationed struct {
	Workspace
	place *place
}

func (r rationed) Warm(ctx context.Context, pr review.PullRequest) error {
	if r.place.warm = r.place.warm || tryTake(r.place.crowd.warm); !r.place.warm {
		return nil
	}
	return r.Workspace.Warm(ctx, pr)
}

func (r rationed) Cool(ctx context.Context) {
	r.Workspace.Cool(ctx)
	if r.place.warm {
		r.place.warm = false
		<-r.place.crowd.warm
	}
}
