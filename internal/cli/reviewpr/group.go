package reviewpr

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/base/cache"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/looprun"
	"github.com/buddhi/buddhi/internal/cli/loopview"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/loop/report"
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
	command
	folders config.Folders
	db      *store.Store
	finder  *target.Finder
	named   []review.Ref
	// client is where the user's own are listed.
	client forge.Forge

	board   *loopview.Board
	crowd   *reconcile.Crowd
	reviews *cache.Cache[app.Review]
	checks  chan struct{}
	news    chan func()

	members map[string]*member
	order   []*member
	listing listing
	// broken is the first failure to print a result.
	broken error
}

func newGroup(ctx context.Context, c command, args []string) (_ *group, err error) {
	g := &group{
		command: c, crowd: reconcile.NewCrowd(c.app.Clock, agentsAtOnce()), reviews: cache.New[app.Review](c.app.Clock, listEvery),
		checks: make(chan struct{}, checksAtOnce), news: make(chan func()), members: map[string]*member{},
	}
	if g.finder, err = c.Target.Finder(ctx, c.app); err != nil {
		return nil, err
	}
	if g.named, err = g.finder.Parse(ctx, args); err != nil {
		return nil, err
	}
	if g.folders, err = c.app.Folders(); err != nil {
		return nil, err
	}
	if g.db, err = c.app.Store(ctx); err == nil && c.mine {
		g.client, err = g.finder.Client(ctx, g.finder.Here().Host)
	}
	return g, err
}

// about gives the command for one of the pull requests.
func (g *group) about(pr target.PR) command {
	c := g.command
	c.pr, c.group = pr, g
	return c
}

func (g *group) watches() bool { return g.mine && !g.untilDone }

func (g *group) run(ctx context.Context) error {
	ctx, release, err := g.process().Lead(ctx)
	if err != nil {
		return err
	}
	defer release()
	ctx, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	g.board = loopview.OpenBoard(looprun.Progress(g.streams, g.JSON), g.app.Clock, interrupt)
	defer g.board.Close()
	for _, ref := range g.named {
		g.start(ctx, g.add(ref))
	}
	if g.mine {
		if err := g.beginListing(ctx); err != nil {
			return err
		}
	}
	unannounced := g.inBackground
	for {
		if unannounced && !g.any(func(m *member) bool { return m.checking }) {
			unannounced, g.broken = false, errors.Join(g.broken, g.announce())
		}
		if !g.any(func(m *member) bool { return m.running }) && !g.listAtOnce() {
			break
		}
		(<-g.news)()
		for _, m := range g.order {
			if ctx.Err() == nil && m.due(g.app.Clock.Now(), g.watches(), g.crowd.Gap(true)) {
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

// start gives a member its turn.
func (g *group) start(ctx context.Context, m *member) {
	m.taken, m.again = m.listed, false
	pr, err := g.finder.PR(ctx, m.ref)
	if err = errors.Join(err, m.setAside()); err != nil {
		g.ended(ctx, m, Result{}, err)
		return
	}
	m.running, m.checking, g.listing.fruitless = true, true, false
	company := looprun.Company{Board: g.board, Crowd: g.crowd, Retaken: m.hadLoop, Shown: m.shown}
	go func() {
		result, err := g.about(pr).reviewIn(ctx, company, func(pr review.PullRequest) {
			g.news <- func() {
				m.checking, m.hadLoop, m.left, m.base, m.branch = false, true, Left{}, pr.BaseBranch, pr.HeadBranch
			}
		})
		g.news <- func() { g.ended(ctx, m, result, err) }
	}()
}

// reviewIn is review for one of a group. It calls cleared once the preflight is passed.
func (c command) reviewIn(ctx context.Context, company looprun.Company, cleared func(review.PullRequest)) (Result, error) {
	job, pr, err := c.jobIn(ctx, company.Retaken)
	if err != nil {
		return Result{}, err
	}
	cleared(pr)
	job.Company, job.Logged = company, false
	if c.group.watches() {
		job.Settings.AnswerTimeout = forever
	}
	ctx, setAside := context.WithCancel(ctx)
	defer setAside()
	var drafted bool
	job.Loop.OnEntry = func(entry review.Entry, _ *review.State) {
		// The loop would go on to ask about the draft.
		if seen, ok := entry.Event.(review.DraftSeen); ok && seen.Draft && c.mine {
			drafted = true
			setAside()
		}
	}
	result, err := looprun.Run(ctx, job)
	if drafted {
		return Result{}, errDraft
	}
	return result, err
}

func (c command) jobIn(ctx context.Context, retaken bool) (job looprun.Job, pr review.PullRequest, err error) {
	g := c.group
	select {
	case g.checks <- struct{}{}:
		defer func() { <-g.checks }()
	case <-ctx.Done():
		return job, pr, ctx.Err()
	}
	if retaken {
		c.Loop.resummon, c.Loop.resummonActive = false, false
	} else if err := c.overrideMerging(ctx); err != nil {
		return job, pr, err
	}
	mayStart := func() error {
		if c.mine || retaken {
			return errors.Join(g.stopped(ctx, c.pr.Ref), g.held(ctx, c.pr.Ref))
		}
		return g.held(ctx, c.pr.Ref)
	}
	if err := mayStart(); err != nil {
		return job, pr, err
	}
	g.crowd.Looked()
	if job, pr, err = c.job(ctx); err != nil {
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
	if pr, err := g.db.PR(ctx, ref); err == nil && background.Running(g.app, pr) {
		return background.Held(pr)
	}
	return nil
}

// ended takes in how a member's turn went, and tells of it unless that is what was told last time.
func (g *group) ended(ctx context.Context, m *member, result Result, err error) {
	m.running, m.checking, m.endedAt = false, false, g.app.Clock.Now()
	m.again = m.again && m.endedAt.Sub(m.wokenAt) < listEvery // after that, its loop has seen the change
	m.held = errors.As(err, new(*store.LeasedError))
	if err != nil && ctx.Err() != nil {
		m.code = max(m.code, cmdutil.ExitNotReady)
		return
	}
	if err != nil {
		g.leave(m, leftBy(m.ref, err))
		return
	}
	m.left, m.failures, m.outcome = Left{}, 0, result.Outcome
	m.code, _ = errors.AsType[cmdutil.ExitCode](result.Exit())
	if result.Outcome.Final() {
		m.again = false
		g.wakeAbove(ctx, m)
	}
	tone, words := ending(result)
	key := words + string(result.Head)
	if result.Stopped {
		m.outcome, m.again, key = "", false, Left{PR: result.PR, Skipped: string(errStopped)}.words()
		g.board.Drop(m.ref)
	}
	if ctx.Err() != nil {
		key = "" // the process ends, and this is its last word
	}
	tell(g, m, key, tone, words, result)
}

func (g *group) leave(m *member, left Left) {
	g.board.Drop(m.ref)
	m.left, m.outcome = left, ""
	if left.Error == "" {
		if m.failures = 0; skip(left.Skipped) != errStopped || m.code != cmdutil.ExitNotReady {
			m.code = cmdutil.ExitOK
		}
		tell(g, m, left.words(), report.Skip, left.words(), left)
		return
	}
	m.failures, m.code = m.failures+1, cmdutil.ExitError
	tell(g, m, left.Error, report.Warning, left.words(), left)
}

func tell[T Result | Left](g *group, m *member, key string, tone report.Tone, words string, value T) {
	if key == m.told && key != "" {
		return
	}
	m.told = key
	g.board.Open(m.ref, io.Discard).Say(tone, "%s", words)
	if g.JSON && g.broken == nil {
		g.broken = cmdutil.PrintJSON(g.streams.Out, value)
	}
}

func ending(r Result) (report.Tone, string) {
	words := loopview.Verdict(r.Outcome, r.Why)
	for _, q := range r.Questions {
		words += fmt.Sprintf(" · `buddhi answer %d ANSWER`: %s", q.Number, q.Title)
	}
	switch {
	case r.Stopped:
		return report.Warning, "stopped"
	case r.Exit() != nil:
		return report.Warning, words
	}
	return report.Done, words
}

// wakeAbove has those look again that are stacked on a pull request that has ended. No listing need show them as changed.
func (g *group) wakeAbove(ctx context.Context, below *member) {
	for _, m := range g.order {
		if m.base != below.branch || m.ref.Repo.Key() != below.ref.Repo.Key() || m == below || m.outcome.Final() {
			continue
		}
		if m.again, m.wokenAt = true, g.app.Clock.Now(); m.running {
			_ = g.db.Wake(ctx, m.ref) // without it, the loop finds out at its next look
		}
	}
}

func (g *group) sumUp(interrupted bool) {
	var kinds []string
	counts := map[string]int{}
	for _, m := range g.order {
		kind := loopview.Words(m.outcome)
		if m.left != (Left{}) {
			kind = "left out"
		} else if kind == "" {
			kind = "stopped"
		}
		if counts[kind]++; counts[kind] == 1 {
			kinds = append(kinds, kind)
		}
	}
	slices.Sort(kinds)
	for i, kind := range kinds {
		kinds[i] = fmt.Sprint(counts[kind], " ", kind)
	}
	switch sum := strings.Join(kinds, ", "); {
	case sum == "":
		g.board.Say(report.Info, "you have no open pull request %s", g.scope())
	case interrupted:
		g.board.Say(report.Warning, "stopped, with %s; the same command goes on from here", sum)
	default:
		g.board.Say(report.Info, "done: %s", sum)
	}
}
