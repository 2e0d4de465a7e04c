package serve

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/forge/bots"
	"github.com/buddhi/buddhi/internal/loop/plan"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const (
	failurePrefix = "cannot go on: "
	longestWhy    = 500
	// policyLife is how long a change to a base branch's settings may go unnoticed.
	policyLife = 5 * time.Minute
)

// Step takes a pull request as far as it can go now, and says when to come back. A failure becomes its status.
func (f *Fleet) Step(ctx context.Context, pr store.PR, lease store.Lease) (wakeAt time.Time, err error) {
	began := f.now()
	f.agents.leave(pr.Ref)
	rest, err := f.step(ctx, pr, lease)
	switch {
	case ctx.Err() != nil && err != nil:
		return time.Time{}, context.Cause(ctx)
	case errors.Is(err, store.ErrLeaseLost):
		return time.Time{}, err
	case err != nil:
		f.metrics.stepped("failed", f.now().Sub(began))
		return f.fail(ctx, pr, lease, err)
	}
	now := f.now()
	wakeAt = f.rhythm.nextLook(rest, now, luck())
	if f.agents.isWaiting(pr.Ref) {
		wakeAt = now.Add(f.rhythm.Agent)
	}
	f.metrics.stepped("rested", now.Sub(began))
	f.log.Debug("stepped", "pr", pr.Ref.String(), "began", began, "woken", pr.Wanted > pr.Seen, "phase", rest.Status.Phase, "next", wakeAt)
	if rest.Status.Phase != pr.Status.Phase {
		f.log.Info("now "+string(rest.Status.Phase), "pr", pr.Ref.String(), "why", rest.Status.Why)
	}
	if rest.Status.Phase.Final() {
		if err := f.app.ForgetCommits(ctx, f.forge, pr.Ref); err != nil && ctx.Err() == nil {
			f.log.Warn("clean-up failed", "pr", pr.Ref.String(), "error", err)
		}
	}
	return wakeAt, nil
}

func (f *Fleet) step(ctx context.Context, pr store.PR, lease store.Lease) (plan.Plan, error) {
	// The policy depends on the base branch, so the step's first snapshot is taken here.
	first, err := f.forge.Snapshot(ctx, pr.Ref)
	if err != nil {
		return plan.Plan{}, err
	}
	// The server adopts it afresh under the repository's new name, so this loop must end, or both would do everything.
	if repo, ok := forge.Renamed(first.PR); ok && f.settings.Serve.Allows(repo) {
		return f.retire(ctx, pr, lease, "its repository is now "+repo.String())
	}
	if why := forbidden(f.settings.Serve, pr.Ref.Repo, first.PR.Fork); why != "" && first.PR.State == review.PROpen {
		return plan.Plan{}, errors.New(why)
	}
	client := &listening{Forge: &primed{Forge: f.forge, first: &first}, fleet: f, replied: map[string]bool{}}
	loopFor := func(ctx context.Context, base string) (reconcile.Loop, error) {
		policy, err := f.policies.Load(ctx, pr.Ref.Repo.Key()+" "+base, func() (app.Review, error) {
			return f.app.Review(ctx, f.forge, pr.Ref.Repo, base, f.flags)
		})
		if err != nil {
			return reconcile.Loop{}, err
		}
		policy.Shared = true
		return f.app.Loop(ctx, client, pr.Person, policy)
	}
	loop, err := loopFor(ctx, first.PR.BaseBranch)
	if err != nil && first.PR.State != review.PROpen && isFailure(pr.Status) {
		loop, err = f.closingLoop(ctx, client, pr.Person)
	}
	if err != nil {
		return plan.Plan{}, fmt.Errorf("the settings of its base, %s: %w", first.PR.BaseBranch, err)
	}
	loop.ForBase = loopFor
	loop.AgentSlot = func() (func(), bool) { return f.agents.take(pr.Ref) }
	loop.Notify = func(ctx context.Context) { f.deliver(ctx, pr.Person) }
	loop.OnEntry = func(entry review.Entry, state *review.State) { f.logEntry(pr.Ref, entry, state) }
	session, err := loop.Under(ctx, lease)
	if err != nil {
		return plan.Plan{}, err
	}
	client.since = session.State().LastAt
	return session.Step(ctx)
}

// closingLoop ends a merged or closed pull request whose settings still cannot be read. They might say to keep its branch.
func (f *Fleet) closingLoop(ctx context.Context, client forge.Forge, person string) (reconcile.Loop, error) {
	catalog, err := bots.Load(f.settings.ReviewerRules)
	if err != nil {
		return reconcile.Loop{}, err
	}
	loop, err := f.app.Loop(ctx, client, person, app.Review{Settings: f.settings, Catalog: catalog, Shared: true})
	loop.Policy.KeepBranch = true
	return loop, err
}

func (f *Fleet) retire(ctx context.Context, pr store.PR, lease store.Lease, why string) (plan.Plan, error) {
	open, err := f.db.Questions(ctx, store.QuestionFilter{Ref: pr.Ref, Open: true})
	if err != nil {
		return plan.Plan{}, err
	}
	for _, q := range open {
		if err := f.db.CloseQuestions(ctx, []review.QuestionID{q.ID}, why, f.now()); err != nil {
			return plan.Plan{}, err
		}
	}
	status := pr.Status
	status.Phase, status.Why, status.Questions = review.PhaseClosed, why, 0
	return plan.Plan{Status: status}, f.db.SetStatus(ctx, lease, status, time.Time{}, f.now())
}

// fail shows the failure where people look, and backs off.
func (f *Fleet) fail(ctx context.Context, pr store.PR, lease store.Lease, cause error) (time.Time, error) {
	now, status := f.now(), pr.Status
	if !isFailure(status) {
		status.Since = now
	}
	status.Phase, status.Stale = review.PhasePaused, true
	status.Why = failurePrefix + text.Line(text.Clean(cause.Error()), longestWhy)
	wakeAt := retryAt(status.Since, now)
	if limit, ok := errors.AsType[*review.LimitError](cause); ok {
		// All that met the limit would otherwise come back in the same second.
		wakeAt = limit.Until.Add(time.Duration(luck() * float64(time.Minute)))
	}
	f.log.Warn("step failed", "pr", pr.Ref.String(), "error", cause, "next", wakeAt)
	return wakeAt, f.db.SetStatus(ctx, lease, status, wakeAt, now)
}

func isFailure(s review.Status) bool { return s.Stale && strings.HasPrefix(s.Why, failurePrefix) }

// primed is a forge whose first snapshot has been read already, to choose the policy.
type primed struct {
	forge.Forge
	first *review.Snapshot
}

func (p *primed) Snapshot(ctx context.Context, ref review.Ref) (review.Snapshot, error) {
	if first := p.first; first != nil {
		p.first = nil
		return *first, nil
	}
	return p.Forge.Snapshot(ctx, ref)
}
