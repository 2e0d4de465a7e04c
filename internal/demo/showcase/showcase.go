// Package showcase plays a working day for the web pages to show: real loops, git and store,
// with a stand-in GitHub, a scripted model and a virtual clock. It uses no network.
package showcase

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/loop/triage"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/web"
	"github.com/buddhi/buddhi/internal/work/agent"
)

const (
	host = "github.example"
	// A budget this small lets one day show the bar rising, and questions being deferred.
	budget = "5"
	tick   = 30 * time.Second
	// undoTick is about a beat, so that the seconds of an Undo pass as they would on a real day.
	undoTick = 400 * time.Millisecond
)

// Day is the world of the showcase. Its clock stands still between answers.
type Day struct {
	Hub     *hub.Hub
	app     *app.App
	clock   *clock.Virtual
	decider triage.Decider
	woken   chan struct{}

	mu   sync.Mutex
	runs []*run
}

// run is the loop of one pull request.
type run struct {
	ref  review.Ref
	loop reconcile.Loop
	// due is zero while only a person can move it.
	due time.Time
}

// Play makes a world in dir and plays it until the afternoon. Close it when done.
// Titles, if any are given, name the only pull requests to open.
func Play(ctx context.Context, dir string, titles ...string) (*Day, error) {
	env := map[string]string{"HOME": filepath.Join(dir, "home"), "BUDDHI_BUDGET": budget, "BUDDHI_PACING": "linear", "BUDDHI_TIMEZONE": "UTC"}
	d := &Day{
		app: app.New(func(name string) string { return env[name] }), woken: make(chan struct{}, 1),
		clock: clock.NewVirtual(time.Now().UTC().Truncate(24 * time.Hour).Add(9 * time.Hour)),
	}
	all := slices.DeleteFunc(stories(), func(s story) bool { return titles != nil && !slices.Contains(titles, s.title) })
	d.Hub = hub.New(hub.Options{Clock: d.clock, Dir: filepath.Join(dir, "github")})
	program := model.NewProgram(script(all))
	d.app.Clock, d.app.Transport = d.clock, d.Hub
	d.app.NewProgram = func(agent.Config) (agent.Program, error) { return program, nil }
	if err := d.play(ctx, all); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

// Close closes the store.
func (d *Day) Close() error { return d.app.Close() }

func (d *Day) play(ctx context.Context, all []story) error {
	client, err := d.app.Forge(ctx, app.ForgeOptions{Site: forge.Site{Host: host}, Token: d.Hub.Token(author), Unpaced: true})
	if err != nil {
		return err
	}
	repos := map[string]*hub.Repo{}
	for _, name := range []string{shop, api, handbook} {
		if repos[name], err = d.Hub.AddRepo(repository(name, all)); err != nil {
			return err
		}
	}
	began, agentAsked := d.clock.Now(), false
	for _, s := range all {
		if !agentAsked && s.at > agentAsksAt {
			agentAsked = true
			if err := d.runUntil(ctx, began.Add(agentAsksAt)); err != nil {
				return err
			}
			if _, err := d.decider.Offer(ctx, agentQuestion()); err != nil {
				return err
			}
		}
		if err := d.runUntil(ctx, began.Add(s.at)); err != nil {
			return err
		}
		if err := d.open(ctx, client, repos[s.repo], s); err != nil {
			return fmt.Errorf("%s: %w", s.title, err)
		}
	}
	return d.runUntil(ctx, began.Add(dayLength))
}

func (d *Day) open(ctx context.Context, client forge.Forge, repo *hub.Repo, s story) error {
	pr := repo.Open(hub.PRConfig{Author: author, Title: s.title, Files: hub.Files{s.path: s.code}})
	owner, name, _ := strings.Cut(s.repo, "/")
	r := &run{ref: review.Ref{Repo: review.Repo{Host: host, Owner: owner, Name: name}, Number: pr.Number()}, due: d.clock.Now()}
	settings, err := d.app.Review(ctx, client, r.ref.Repo, "main", config.Layer{AutoMerge: new(s.repo != handbook), Tests: new(false)})
	if err != nil {
		return err
	}
	if r.loop, err = d.app.Loop(ctx, client, app.Me, settings); err != nil {
		return err
	}
	d.decider, d.runs = r.loop.Decider, append(d.runs, r)
	if err := d.decider.Store.Track(ctx, r.ref, app.Me, d.clock.Now()); err != nil || !s.answered {
		return err
	}
	if err := d.runUntil(ctx, d.clock.Now().Add(12*time.Minute)); err != nil {
		return err
	}
	questions, err := d.decider.Store.Questions(ctx, store.QuestionFilter{Ref: r.ref, Open: true})
	for _, q := range questions {
		err = errors.Join(err, d.decider.Store.Answer(ctx, q.ID, review.Answer{Option: q.Starred + 1, By: app.Me, At: d.clock.Now()}))
	}
	r.due = d.clock.Now()
	return err
}

func (d *Day) runUntil(ctx context.Context, end time.Time) error {
	for {
		busy, err := d.stepDue(ctx)
		left := end.Sub(d.clock.Now())
		if err != nil || left <= 0 {
			return err
		}
		if busy {
			left = min(left, tick)
		}
		d.clock.Advance(left)
	}
}

// stepDue steps each loop whose time has come, and reports whether any has more to do.
func (d *Day) stepDue(ctx context.Context) (busy bool, err error) {
	for _, r := range d.runs {
		more, err := d.step(ctx, r)
		if err != nil {
			return false, fmt.Errorf("%s: %w", r.ref, err)
		}
		busy = busy || more
	}
	return busy, nil
}

func (d *Day) step(ctx context.Context, r *run) (more bool, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if r.due.IsZero() || r.due.After(d.clock.Now()) {
		return !r.due.IsZero(), nil
	}
	session, err := r.loop.Begin(ctx, r.ref, store.Owner{ID: "showcase"})
	if err != nil {
		return false, err
	}
	defer session.End(ctx)
	rest, err := session.Step(ctx)
	// CI ends without waking anyone here.
	checking := slices.ContainsFunc(rest.Status.Blockers, func(b review.Blocker) bool { return b.Kind == review.CIRunning })
	if r.due = rest.WakeAt; rest.Status.Phase.Ended() || rest.Idle && !checking {
		r.due = time.Time{}
	}
	return !r.due.IsZero(), err
}

// Pages gives the options of the web pages, all but their address.
func (d *Day) Pages() web.Options {
	return web.Options{
		Store: d.decider.Store, Clock: d.clock, SignInClock: clock.System{}, SignIn: web.OnePerson{Person: app.Me}, Wake: d.wake,
		Decider: func(context.Context, string) (triage.Decider, error) { return d.decider, nil },
	}
}

func (d *Day) wake(_ context.Context, ref review.Ref) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, r := range d.runs {
		if r.ref == ref {
			r.due = d.clock.Now()
		}
	}
	select {
	case d.woken <- struct{}{}:
	default:
	}
	return nil
}

// Run lets time pass after each answer, half a minute for each beat of real time, until the loops rest. It ends with ctx.
func (d *Day) Run(ctx context.Context, beat time.Duration) error {
	var next <-chan time.Time
	var undoUntil time.Time
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-d.woken:
			undoUntil = d.clock.Now().Add(web.UndoFor)
		case <-next:
			if d.clock.Now().Before(undoUntil) {
				d.clock.Advance(undoTick)
			} else {
				d.clock.Advance(tick)
			}
		}
		busy, err := d.stepDue(ctx)
		if err != nil && ctx.Err() == nil {
			return err
		}
		if next = nil; busy || d.clock.Now().Before(undoUntil) {
			next = time.After(beat)
		}
	}
}
