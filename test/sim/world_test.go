package sim

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/ask/notify"
	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/loop/triage"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/test/internal/oracle"
)

const (
	user      = "user"
	colleague = "colleague"
	stranger  = "claude-fan"

	// The limits past which a run counts as one that never ends.
	longestRun = 48 * time.Hour
	mostVisits = 40

	mostKills, mostFaults = 6, 8
)

var dawn = time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)

// A world is one pull request, with all who act on it. Only the store and GitHub outlive a kill.
type world struct {
	*cast
	ctx     context.Context
	dice    dice
	now     *clock.Virtual
	hub     *hub.Hub
	origin  *hub.Repo
	pr      *hub.PR
	ref     review.Ref
	db      *store.Store
	program *model.Program
	shop    *workspace
	agenda  []appointment
	lateCI  bool
	hold    hold
	regrets regrets

	// dies is asked at each moment at which the process could be killed.
	dies          func() bool
	kills, faults int
	// acting is the act that the loop has announced and not yet ended.
	acting   review.ActionKind
	deadline time.Time

	pings     []ping
	given     []given
	questions int
	status    review.Status
	verdict   oracle.Verdict
	// mergesJudged counts the merges and entries to the queue that the verdict covers.
	mergesJudged int
	log          []string
}

type appointment struct {
	at time.Time
	do func()
}

type ping struct {
	at       time.Time
	question review.QuestionID
}

// killed unwinds the loop's stack, so that nothing after that moment runs.
type killed struct{}

// endless stops a run that has outlived longestRun.
type endless struct{}

func newWorld(ctx context.Context, c *cast) (*world, error) {
	w := &world{cast: c, ctx: ctx, dice: newDice(c.seed, 2), now: clock.NewVirtual(dawn)}
	w.dies = func() bool { return w.kills < mostKills && w.dice.chance(c.killRate) }
	w.hub = hub.New(hub.Options{Clock: w.now})
	w.program = model.NewProgram(c.script)
	w.program.Clock, w.program.Delay = worldClock{w}, 10*time.Second
	var err error
	if w.origin, err = w.hub.AddRepo(c.repo); err != nil {
		return nil, err
	}
	if err = w.adoptLateCI(); err != nil {
		return nil, err
	}
	w.pr = w.origin.Open(hub.PRConfig{Author: user, Files: c.files})
	w.ref = review.Ref{Repo: review.Repo{Host: "github.com", Owner: "acme", Name: "shop"}, Number: w.pr.Number()}
	w.shop = newWorkspace(w)
	w.pr.Review(stranger, hub.Comment, "", poison, slices.Repeat([]hub.Finding{{Path: "plain.txt", Line: 1, Body: poison}}, c.noisyThreads)...)
	w.now.Advance(pick(w.dice, 0, 30*time.Second, time.Hour))
	w.scheduleApps()
	w.hub.SetFaults(w.fault)
	w.scheduleMeddling()
	w.scheduleHold()
	w.scheduleCuriosity()
	w.scheduleRegrets()
	if w.db, err = store.OpenMemory(ctx); err != nil {
		return nil, err
	}
	return w, w.db.Track(ctx, w.ref, app.Me, w.now.Now())
}

func (w *world) logf(format string, args ...any) {
	w.log = append(w.log, w.now.Now().Format("Jan 2 15:04:05 ")+fmt.Sprintf(format, args...))
}

// play starts the loop again and again, as its user would, until nothing is left for them to do.
func (w *world) play() error {
	for range mostVisits {
		switch err := w.live(); {
		case errors.Is(err, errKilled):
			continue
		case err != nil:
			return err
		}
		w.logf("the loop exits: %s, %s", w.status.Phase, w.status.Why)
		w.judgeRest()
		w.pass(w.dice.within(20 * time.Hour))
		if w.status.Phase.Final() || !w.visit() {
			return nil
		}
	}
	w.verdict.Addf(0, "the user was still being asked after %d visits", mostVisits)
	return nil
}

var errKilled = errors.New("killed")

// live is one process, from its start to its exit or its death.
func (w *world) live() (err error) {
	w.deadline = w.now.Now().Add(longestRun)
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case killed:
			w.logf("KILLED")
			w.kills, w.acting, err = w.kills+1, "", errKilled
			w.shop.afterKill()
			w.pass(reconcile.LeaseTTL + w.dice.within(3*time.Minute))
		case endless:
			err = fmt.Errorf("the loop was still running after %s", longestRun)
		default:
			panic(cause)
		}
	}()
	loop, err := w.assemble()
	if err != nil {
		w.logf("cannot start: %v", err)
		panic(killed{})
	}
	session, err := loop.Begin(w.ctx, w.ref, store.Owner{ID: "sim"})
	if err != nil {
		return err
	}
	if w.status, err = session.Run(w.ctx, reconcile.Patience{ForPeople: 4 * time.Minute, Tick: 2 * time.Minute}); err != nil {
		return err
	}
	session.End(w.ctx)
	return nil
}

func (w *world) app() *app.App {
	a := app.New(func(name string) string {
		if name == "HOME" {
			return "/nonexistent"
		}
		return w.settings[name]
	})
	a.Clock, a.Transport = worldClock{w}, mortalTransport{w}
	a.OpenStore = func(context.Context) (*store.Store, error) { return w.db, nil }
	a.NewProgram = func(agent.Config) (agent.Program, error) { return w.program, nil }
	return a
}

func (w *world) decider() (triage.Decider, error) {
	a := w.app()
	settings, err := a.Settings(config.Layer{})
	if err != nil {
		return triage.Decider{}, err
	}
	return a.Decider(w.ctx, app.Me, settings)
}

// assemble builds the loop as the command line does, but for a clone that is kept in memory.
func (w *world) assemble() (reconcile.Loop, error) {
	a := w.app()
	client, err := a.Forge(w.ctx, app.ForgeOptions{Token: w.hub.Token(user)})
	if err != nil {
		return reconcile.Loop{}, err
	}
	settings, err := a.Review(w.ctx, client, w.ref.Repo, "main", config.Layer{})
	if err != nil {
		return reconcile.Loop{}, err
	}
	a.Clock = mortalClock{worldClock{w}}
	loop, err := a.Loop(w.ctx, client, app.Me, settings)
	courier := notify.Courier{Store: w.db, Notifiers: []notify.Notifier{pager{w}}, Clock: w.now}
	loop.Workspace, loop.OnEntry = w.shop, w.onEntry
	loop.Notify = func(ctx context.Context) { _ = courier.Deliver(ctx, app.Me) }
	return loop, err
}

func (w *world) onEntry(entry review.Entry, st *review.State) {
	for _, line := range report.Lines(entry, st) {
		w.logf("%s", line)
	}
	switch event := entry.Event.(type) {
	case review.Began:
		w.acting = event.Action
	case review.Ended, review.Failed:
		w.acting = ""
	}
	w.mayDie()
}

func (w *world) mayDie() {
	if w.dies() {
		panic(killed{})
	}
}

// pass lets time go by, and keeps the appointments that fall in it.
func (w *world) pass(d time.Duration) {
	until := w.now.Now().Add(d)
	for len(w.agenda) > 0 && !w.agenda[0].at.After(until) {
		next := w.agenda[0]
		w.agenda = w.agenda[1:]
		w.now.Advance(next.at.Sub(w.now.Now()))
		next.do()
	}
	w.now.Advance(until.Sub(w.now.Now()))
}

func (w *world) after(d time.Duration, do func()) {
	w.agenda = append(w.agenda, appointment{w.now.Now().Add(d), do})
	slices.SortStableFunc(w.agenda, func(a, b appointment) int { return a.at.Compare(b.at) })
}

// worldClock moves the world on while the loop sleeps.
type worldClock struct{ *world }

func (c worldClock) Now() time.Time { return c.now.Now() }

// mortalClock is the loop's clock. The loop reads it before each write to the store, so a kill can come between any two.
type mortalClock struct{ worldClock }

func (c mortalClock) Now() time.Time {
	c.mayDie()
	return c.now.Now()
}

func (c worldClock) Sleep(_ context.Context, d time.Duration) error {
	if c.acting == "" && d >= 5*time.Second {
		d += c.dice.within(c.oversleep + time.Second)
	}
	if c.pass(d); c.now.Now().After(c.deadline) {
		panic(endless{})
	}
	return nil
}

// mortalTransport can kill the process just before GitHub hears a request, and just after.
type mortalTransport struct{ *world }

func (t mortalTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	t.mayDie()
	defer t.mayDie()
	return t.hub.RoundTrip(r)
}

func (w *world) fault(r hub.Request) hub.Fault {
	if r.Write && w.acting == "" {
		w.verdict.Addf(10, "%s %s %s was sent with no act announced", r.Method, r.Path, r.Operation)
	}
	if r.Write {
		w.mayInterfere()
	}
	rate := w.faultRate
	if !r.Write && !r.Paged {
		rate /= 4
	}
	if w.faults >= mostFaults || !w.dice.chance(rate) {
		return hub.Fault{}
	}
	faults := []hub.Fault{{Status: http.StatusBadGateway}, {SecondaryLimit: time.Minute}, {PrimaryLimit: 20 * time.Minute}}
	if r.Write {
		faults = append(faults, hub.Fault{LoseReply: true}, hub.Fault{LoseReply: true}, hub.Fault{LoseReply: true, Status: http.StatusGatewayTimeout},
			hub.Fault{FailMutation: 1 + w.dice.IntN(3)}, hub.Fault{PretendMerge: true})
	} else {
		for _, field := range []string{"reviewThreads", "reviews", "comments", "statusCheckRollup", "checkSuites"} {
			faults = append(faults, hub.Fault{FailField: field})
		}
	}
	w.faults++
	fault := pick(w.dice, faults...)
	w.logf("FAULT on %s %s: %+v", r.Path, r.Operation, fault)
	return fault
}

// pager is the user's notifier.
type pager struct{ *world }

func (pager) Name() string { return "pager" }

func (p pager) Notify(_ context.Context, questions []store.Question) (bool, error) {
	for _, q := range questions {
		p.pings = append(p.pings, ping{q.AskedAt, q.ID})
	}
	return false, nil
}
