package several

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/base/cache"
	"github.com/buddhi/buddhi/internal/cli/looprun"
	"github.com/buddhi/buddhi/internal/cli/loopview"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const (
	// checksAtOnce bounds the preflights, each of which starts git and the agent.
	checksAtOnce = 4
	// forever is how long a loop waits for people while the process watches anyway.
	forever = 100 * 365 * 24 * time.Hour
)

// agentsAtOnce leaves half of a laptop to its user.
func agentsAtOnce() int { return min(max(runtime.NumCPU()/2, 2), 4) }

// A group runs the loops of several pull requests in one process. Each loop has a goroutine, which sends its news to the group's own.
type group struct {
	Options
	folders config.Folders
	db      *store.Store
	finder  *target.Finder
	named   []review.Ref
	// client is where the user's own are listed.
	client forge.Forge

	board  *loopview.Board
	crowd  *reconcile.Crowd
	checks chan struct{}
	news   chan func()

	members map[string]*member
	order   []*member
	listing listing
	renames *cache.Cache[bool]
	// broken is a failure of the group itself: to print, to announce itself, or to list.
	broken error
}

func (g *group) watches() bool { return g.Mine && !g.UntilDone }

func (g *group) run(ctx context.Context) error {
	ctx, release, err := g.process().Lead(ctx)
	if err != nil {
		return err
	}
	defer release()
	ctx, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	g.board = loopview.OpenBoard(looprun.Progress(g.Streams, g.JSON), g.App.Clock, interrupt)
	defer g.board.Close()
	for _, ref := range g.named {
		g.start(ctx, g.add(ref))
	}
	if g.Mine {
		if err := g.beginListing(ctx); err != nil {
			return err
		}
	}
	unannounced := g.InBackground
	for {
		if unannounced && !g.any(func(m *member) bool { return m.checking }) {
			unannounced, g.broken = false, errors.Join(g.broken, g.announce())
		}
		if !g.any(func(m *member) bool { return m.running }) && !g.listAtOnce() {
			break
		}
		(<-g.news)()
		for _, m := range g.order {
			if ctx.Err() == nil && m.due(g.App.Clock.Now(), g.watches(), g.crowd.Gap(true)) {
				g.start(ctx, m)
			}
		}
	}
	g.sumUp(ctx.Err() != nil)
	if g.broken != nil {
		return g.broken
	}
	return worst(g.order)
}

func (g *group) any(is func(*member) bool) bool { return slices.ContainsFunc(g.order, is) }

func (g *group) add(ref review.Ref) *member {
	m := &member{ref: ref, shown: map[review.QuestionID]bool{}}
	g.members[ref.Key()], g.order = m, append(g.order, m)
	return m
}
