package main

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"database/sql"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"path/filepath"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/forge/webhook"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/server/serve"
	"github.com/buddhi/buddhi/internal/store"
)

// A stage keeps some pull requests on their way to a merge, opening one whenever another has merged.
type stage struct {
	inFlight int
	lasts    time.Duration
}

var fullStages = []stage{{0, 6 * time.Hour}, {5, 2 * time.Hour}, {10, 2 * time.Hour}, {20, 2 * time.Hour}, {40, 2 * time.Hour}}

// hourly is what a stage did in an hour, on average.
type hourly struct{ merged, points, rest, writes, refused float64 }

// tick is River's own, for timers.
const tick = 5 * time.Second

// A runner drives the server's own Fleet on a virtual clock. It stands in for River, which knows only real time.
type runner struct {
	*world
	clock *clock.Virtual
	app   *app.App
	db    *store.Store
	fleet *serve.Fleet

	inbox     []webhook.Event
	suggested []review.Ref
	nextPoll  time.Time
	flying    []pull
}

func (r *runner) Wake(ctx context.Context, ref review.Ref) error { return r.db.Wake(ctx, ref) }
func (r *runner) Add(ctx context.Context, ref review.Ref) error  { return r.db.Wake(ctx, ref) }

func (r *runner) Suggest(_ context.Context, ref review.Ref, _ string) error {
	if !slices.Contains(r.suggested, ref) {
		r.suggested = append(r.suggested, ref)
	}
	return nil
}

func runLimits(ctx context.Context, dir string, watched int, stages []stage, out io.Writer) (rates []hourly, err error) {
	r := &runner{clock: clock.NewVirtual(time.Now().Truncate(time.Hour))}
	options := hub.Options{Clock: r.clock, Dir: filepath.Join(dir, "github"), Webhook: func(kind string, payload []byte) {
		if event, _ := webhook.Parse(kind, payload); r.fleet != nil && event.Repo.Name != "" {
			r.inbox = append(r.inbox, event)
		}
	}}
	if r.world, err = newWorld(options, min(fullSize.repos, 2*watched), delays{review: 3 * time.Minute, ci: 5 * time.Minute, quiet: time.Minute}); err != nil {
		return nil, err
	}
	if _, err := r.openWatched(watched); err != nil {
		return nil, err
	}
	env, err := newHome(filepath.Join(dir, "server"))
	if err != nil {
		return nil, err
	}
	r.app = newApp(func(name string) string { return env[name] })
	r.app.Clock, r.app.Transport, r.app.OpenStore = r.clock, r.hub, store.OpenMemory
	defer r.app.Close()
	if err := r.warmUp(ctx); err != nil {
		return nil, err
	}

	fmt.Fprintf(out, "One installation that watches %d pull requests in %d repositories, in an hour:\n", watched, len(r.watching)+len(r.merging))
	fmt.Fprintf(out, "%10s %8s %8s %8s %8s %8s\n", "in flight", "merged", "points", "REST", "writes", "refused")
	for _, s := range stages {
		rate, err := r.measure(ctx, s)
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(out, "%10d %8.0f %8.0f %8.0f %8.0f %8.0f\n", s.inFlight, rate.merged, rate.points, rate.rest, rate.writes, rate.refused)
		rates = append(rates, rate)
	}
	return rates, nil
}

// warmUp adopts the watched pull requests and lets them grow old with the limits lifted, and then puts the limits on.
func (r *runner) warmUp(ctx context.Context) (err error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return err
	}
	r.hub.Install(hub.App{ID: 1, Slug: "buddhi", Key: &key.PublicKey}, owner)
	options := serve.Options{Rhythm: serve.RhythmFor(true), Log: slog.New(slog.DiscardHandler), Forge: app.ForgeOptions{
		Site: forge.Site{Host: host}, SummonsToken: r.hub.Token(robot),
		App: &app.GitHubApp{ID: "1", PrivateKey: pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})},
	}}
	launch := func(unpaced bool) (err error) {
		if options.Forge.Unpaced = unpaced; r.db == nil {
			r.db, err = r.app.Store(ctx)
		}
		if err == nil {
			r.fleet, err = serve.NewFleet(ctx, r.app, options)
		}
		if err == nil {
			r.fleet.Jobs = r
		}
		return err
	}
	r.clock.Advance(time.Hour)
	r.hub.Tick()
	if err := launch(true); err != nil {
		return err
	}
	// The last jumps pass the earliest time of the next look, in strides short enough to keep the looks spread out.
	idle := options.Rhythm.Idle
	for _, jump := range append([]time.Duration{0, 2 * time.Minute, tick, idle}, slices.Repeat([]time.Duration{idle / 12}, 12)...) {
		r.clock.Advance(jump)
		if err := r.turn(ctx); err != nil {
			return err
		}
	}
	r.hub.SetLimits(hub.GitHubLimits())
	return launch(false)
}

func (r *runner) measure(ctx context.Context, s stage) (hourly, error) {
	began, before, merged := r.clock.Now(), r.hub.Usage(), 0
	for r.clock.Now().Sub(began) < s.lasts {
		flying := len(r.flying)
		r.flying = slices.DeleteFunc(r.flying, func(p pull) bool { return p.View().State == hub.StateMerged })
		merged += flying - len(r.flying)
		if len(r.flying) < s.inFlight {
			r.flying = append(r.flying, r.openBuggy(false))
		}
		if err := r.turn(ctx); err != nil {
			return hourly{}, err
		}
		r.clock.Advance(tick)
	}
	after, hours := r.hub.Usage(), r.clock.Now().Sub(began).Hours()
	rate := func(n int) float64 { return float64(n) / hours }
	return hourly{
		rate(merged), rate(after.Points - before.Points), rate(after.REST - before.REST),
		rate(after.Writes - before.Writes), rate(after.Limited - before.Limited),
	}, nil
}

// turn does all that a server would do at this moment.
func (r *runner) turn(ctx context.Context) error {
	r.hub.Tick()
	if now := r.clock.Now(); !now.Before(r.nextPoll) {
		wait, err := r.fleet.Poll(ctx)
		if r.nextPoll = now.Add(wait); unlessLimited(err) != nil {
			return err
		}
	}
	events := r.inbox
	r.inbox = nil
	for _, event := range events {
		if _, err := r.fleet.Receive(ctx, event); err != nil {
			return err
		}
	}
	suggested := r.suggested
	r.suggested = nil
	for _, ref := range suggested {
		if err := r.fleet.Consider(ctx, ref); unlessLimited(err) != nil { // the poll finds what a limit kept out
			return err
		}
	}
	due, err := r.db.Due(ctx, r.clock.Now(), 0)
	for _, pr := range due {
		if err := r.step(ctx, pr); err != nil {
			return err
		}
	}
	return err
}

func (r *runner) step(ctx context.Context, pr store.PR) error {
	lease, err := r.db.Acquire(ctx, pr.Ref, store.Owner{}, r.clock.Now(), reconcile.LeaseTTL)
	if err != nil {
		return err
	}
	wakeAt, err := r.fleet.Step(ctx, pr, lease)
	if err := errors.Join(err, r.db.Release(ctx, lease)); err != nil {
		return err
	}
	return r.db.Transact(ctx, func(tx *sql.Tx) error {
		_, err := r.db.InTx(tx).Finish(ctx, lease, pr.Wanted, wakeAt)
		return err
	})
}

func unlessLimited(err error) error {
	if errors.As(err, new(*review.LimitError)) {
		return nil
	}
	return err
}
