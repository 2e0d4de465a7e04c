// Package serve looks after a team's pull requests. It adopts them, wakes them, and runs the command line's own step on each.
package serve

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/ask/notify"
	"github.com/buddhi/buddhi/internal/base/cache"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/forge/webhook"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Jobs is the job queue, as a Fleet needs it.
type Jobs interface {
	Wake(ctx context.Context, ref review.Ref) error
	Add(ctx context.Context, ref review.Ref) error
	Suggest(ctx context.Context, ref review.Ref, cause string) error
}

// Fleet is all that a server does about pull requests. It starts no goroutine, and tells the time by the App's clock.
type Fleet struct {
	// Jobs must be set before the first call.
	Jobs Jobs

	app      *app.App
	db       *store.Store
	forge    forge.Forge
	settings config.Settings
	rhythm   Rhythm
	log      *slog.Logger
	courier  notify.Courier
	// policies shares each base branch's settings among its pull requests.
	policies *cache.Cache[app.Review]
	flags    config.Layer
	agents   *agentSlots
	metrics  *metrics
}

// NewFleet reads the settings and opens the database. It asks the forge nothing, unless the server or the token is new.
func NewFleet(ctx context.Context, a *app.App, o Options) (*Fleet, error) {
	settings, err := a.Settings(o.Flags)
	if err != nil {
		return nil, err
	}
	if o.PostgresURL != "" {
		a.OpenStore = func(ctx context.Context) (*store.Store, error) { return store.OpenPostgres(ctx, o.PostgresURL) }
	}
	f := &Fleet{
		app: a, settings: settings, flags: o.Flags, rhythm: o.Rhythm, log: o.Log,
		policies: cache.New[app.Review](a.Clock, policyLife), agents: &agentSlots{size: settings.Serve.Fixers},
	}
	o.Forge.Site = cmp.Or(settings.Serve.Site, o.Forge.Site)
	if f.forge, err = a.Forge(ctx, o.Forge); err != nil {
		return nil, err
	}
	if f.db, err = a.Store(ctx); err != nil {
		return nil, err
	}
	if settings.Notify.InboxURL == "" {
		settings.Notify.InboxURL = settings.Serve.PublicURL
	}
	if f.courier, err = a.Courier(ctx, settings); err != nil {
		return nil, err
	}
	f.metrics = newMetrics(f.agents)
	return f, nil
}

func (f *Fleet) now() time.Time { return f.app.Clock.Now() }

// Owns leaves out what the command line tracks in the same database, and repositories that are no longer allowed.
func (f *Fleet) Owns(pr store.PR) bool {
	return pr.Person != app.Me && pr.Ref.Host == f.forge.Host() && f.settings.Serve.Allows(pr.Ref.Repo)
}

// Receive saves what follows from a webhook, and reports whether anything did. It asks the forge nothing.
func (f *Fleet) Receive(ctx context.Context, event webhook.Event) (wanted bool, err error) {
	repo := event.Repo
	if repo.Host = f.forge.Host(); !f.settings.Serve.Allows(repo) {
		return false, nil
	}
	numbers := event.Numbers
	if event.Head != "" {
		open, err := f.db.PRs(ctx, store.PRFilter{Repo: repo, Unfinished: true})
		if err != nil {
			return false, err
		}
		for _, pr := range open {
			if pr.Status.Head == event.Head {
				numbers = append(numbers, pr.Ref.Number)
			}
		}
	}
	for _, number := range numbers {
		acted, err := f.receive(ctx, review.Ref{Repo: repo, Number: number}, event.Pull)
		if err != nil {
			return false, err
		}
		wanted = wanted || acted
	}
	return wanted, nil
}

func (f *Fleet) receive(ctx context.Context, ref review.Ref, pull *webhook.Pull) (acted bool, err error) {
	open := pull != nil && pull.Open
	pr, err := f.db.PR(ctx, ref)
	switch {
	case err == nil && f.Owns(pr):
		if pr.Status.Phase.Final() && !open {
			return false, nil
		}
		return true, f.Jobs.Wake(ctx, pr.Ref)
	case err != nil && !errors.Is(err, store.ErrNotFound), !open:
		return false, ignoreMissing(err)
	}
	c := candidate{Repo: ref.Repo, Author: pull.Author, Labels: pull.Labels, Draft: pull.Draft, Comments: []review.Comment{pull.Comment}}
	v := judge(f.settings.Serve, c.hopeful())
	if !v.adopted() {
		return false, nil
	}
	return true, f.Jobs.Suggest(ctx, ref, v.Why)
}

func ignoreMissing(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

// Consider reads a pull request, and adopts it if the rules say so.
func (f *Fleet) Consider(ctx context.Context, ref review.Ref) error {
	snap, err := f.forge.Snapshot(ctx, ref)
	switch {
	case errors.As(err, new(*review.RefusedError)):
		f.log.Warn("cannot read", "pr", ref.String(), "error", err)
		return nil
	case err != nil:
		return err
	case len(snap.Gaps) > 0:
		return errors.New(snap.Gaps[0])
	case snap.PR.State != review.PROpen:
		return nil
	}
	pr := snap.PR
	v := judge(f.settings.Serve, candidate{ref.Repo, pr.Author, pr.Labels, pr.Draft, pr.Fork, snap.Comments})
	if !v.adopted() {
		f.log.Info("not adopted", "pr", ref.String(), "why", v.Why)
		return nil
	}
	return f.adopt(ctx, ref, v, f.Jobs.Wake)
}

// adopt waits for a loop on the command line to end before it takes that loop's pull request.
func (f *Fleet) adopt(ctx context.Context, ref review.Ref, v verdict, start func(context.Context, review.Ref) error) error {
	pr, err := f.db.PR(ctx, ref)
	switch {
	case ignoreMissing(err) != nil:
		return err
	case err == nil && f.Owns(pr):
		return start(ctx, ref)
	case pr.Leased(f.now()):
		return nil
	}
	// A tracked pull request is due, so the sweeper would start it if the next call never came.
	if err := f.db.Track(ctx, ref, v.Person, f.now()); err != nil {
		return err
	}
	f.log.Info("adopted", "pr", ref.String(), "why", v.Why, "person", v.Person)
	return start(ctx, ref)
}
