package several

import (
	"context"
	"errors"

	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/cli/looprun"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// start gives a member its turn.
func (g *group) start(ctx context.Context, m *member) {
	m.taken, m.again = m.listed, false
	pr, err := g.finder.PR(ctx, m.ref)
	if err = errors.Join(err, m.setAside(g.App.Clock.Now())); err != nil {
		g.ended(ctx, m, looprun.Result{}, err)
		return
	}
	m.running, m.checking, g.listing.fruitless = true, true, false
	company := looprun.Company{Board: g.board, Crowd: g.crowd, Retaken: m.hadLoop, Shown: m.shown}
	go func() {
		result, err := g.runLoop(ctx, pr, company, func(pr review.PullRequest) {
			g.news <- func() {
				m.checking, m.hadLoop, m.left, m.base, m.branch = false, true, Left{}, pr.BaseBranch, pr.HeadBranch
			}
		})
		g.news <- func() { g.ended(ctx, m, result, err) }
	}()
}

// runLoop runs one pull request's loop. It calls cleared once the preflight is passed, and again with each new base.
func (g *group) runLoop(ctx context.Context, named target.PR, company looprun.Company, cleared func(review.PullRequest)) (looprun.Result, error) {
	job, pr, err := g.preflight(ctx, named, company.Retaken)
	if err != nil {
		return looprun.Result{}, err
	}
	cleared(pr)
	job.Company, job.Logged = company, false
	if g.watches() {
		job.Settings.AnswerTimeout = forever
	}
	ctx, setAside := context.WithCancel(ctx)
	defer setAside()
	var drafted bool
	job.Loop.OnEntry = func(entry review.Entry, _ *review.State) {
		if seen, ok := entry.Event.(review.BaseSeen); ok {
			pr.BaseBranch = seen.Branch
			cleared(pr)
		}
		// The loop would go on to ask about the draft.
		if seen, ok := entry.Event.(review.DraftSeen); ok && seen.Draft && g.Mine {
			drafted = true
			setAside()
		}
	}
	result, err := looprun.Run(ctx, job)
	if drafted {
		return looprun.Result{}, ErrDraft
	}
	return result, err
}

func (g *group) preflight(ctx context.Context, named target.PR, retaken bool) (job looprun.Job, pr review.PullRequest, err error) {
	select {
	case g.checks <- struct{}{}:
		defer func() { <-g.checks }()
	case <-ctx.Done():
		return job, pr, ctx.Err()
	}
	if !retaken {
		if err := g.OverrideMerging(ctx, named, g.process()); err != nil {
			return job, pr, err
		}
	}
	mayStart := func() error {
		if g.Mine || retaken {
			return errors.Join(g.stopped(ctx, named.Ref), g.held(ctx, named.Ref))
		}
		return g.held(ctx, named.Ref)
	}
	if err := mayStart(); err != nil {
		return job, pr, err
	}
	g.crowd.Looked()
	if job, pr, err = g.Job(ctx, named, retaken); err != nil {
		return job, pr, err
	}
	// The checks take a while, and to begin would wipe out a stop that came meanwhile.
	return job, pr, mayStart()
}

// stopped gives errStopped for a pull request that the user has stopped, in any way.
func (g *group) stopped(ctx context.Context, ref review.Ref) error {
	tracked, err := g.db.PR(ctx, ref)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	state, _, err := reconcile.Expect(ctx, g.db, ref)
	if err == nil && (tracked.StopRequested || state.Questions.Stopped) {
		return errStopped
	}
	return err
}

// held saves the preflight of a pull request that another loop has. The lease has the last word.
func (g *group) held(ctx context.Context, ref review.Ref) error {
	if pr, err := g.db.PR(ctx, ref); err == nil && background.Running(g.App, pr) {
		return pr.LeasedError()
	}
	return nil
}
