package several

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const (
	// listEvery is the time between two listings of the user's pull requests.
	listEvery = time.Minute
	// After a failure the wait begins at firstRetry, and grows to lastRetry.
	firstRetry, lastRetry = 15 * time.Second, 5 * time.Minute
	// mostFailures is how many listings in a row may fail before --until-done gives up.
	mostFailures = 5
)

// listing is how the search for the user's pull requests stands.
type listing struct {
	// hurry ends the wait for the next listing. It is nil if none is to come.
	hurry    context.CancelFunc
	failures int
	// fruitless is true if the last listing began with no loop running, and none has started since.
	fruitless bool
}

// scope says where the user's pull requests are looked for.
func (g *group) scope() string {
	if here := g.finder.Here(); g.Target.Repo != "" {
		return "in " + here.Host + "/" + here.String()
	}
	return "in any repository on " + g.client.Host()
}

func (g *group) covers(repo review.Repo) bool {
	return repo.Host == g.client.Host() && (g.Target.Repo == "" || repo.Key() == g.finder.Here().Key())
}

// coverage says what --mine is about to do.
func (g *group) coverage() []string {
	end := "Ctrl-C or `buddhi stop --all` ends it."
	if g.UntilDone {
		end = "It ends once every loop has."
	}
	lines := []string{fmt.Sprintf("Reviewing every pull request that you have open %s, and those that you open meanwhile. %s", g.scope(), end)}
	switch merge := g.AutoMerge; {
	case merge == nil:
		return append(lines, "Each is merged only if its settings say so.")
	case *merge:
		return append(lines, "--auto-merge covers them all: each is merged once it is ready. Drafts and stale ones are left alone, and `buddhi stop PR` takes one out.")
	}
	return append(lines, "None is merged.")
}

func (g *group) list(ctx context.Context) ([]forge.OwnPR, error) {
	own, err := g.client.OwnPRs(ctx)
	if err == nil && g.Target.Repo != "" && !slices.ContainsFunc(own, func(pr forge.OwnPR) bool { return g.covers(pr.Ref.Repo) }) {
		// A mistyped name must not pass for a repository with nothing to do.
		_, err = g.client.Repository(ctx, g.finder.Here())
	}
	if err != nil {
		return nil, err
	}
	own = slices.DeleteFunc(own, func(pr forge.OwnPR) bool { return !g.covers(pr.Ref.Repo) })
	return own, g.keepOldNames(ctx, own)
}

// beginListing takes the first listing. A refusal ends the command, where any other failure is tried again.
func (g *group) beginListing(ctx context.Context) error {
	own, err := g.list(ctx)
	if errors.As(err, new(*review.RefusedError)) || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	for _, line := range g.coverage() {
		g.board.Say(report.Info, "%s", line)
	}
	if err == nil {
		g.finishInterrupted(ctx, own)
	}
	g.listed(ctx, own, err, true)
	return nil
}

// finishInterrupted takes up loops that were cut off around their merge. No listing has them, and their summaries are still due.
func (g *group) finishInterrupted(ctx context.Context, own []forge.OwnPR) {
	tracked, _ := g.db.PRs(ctx, store.PRFilter{Person: app.Me, Unfinished: true}) // a broken store fails every loop, which says so
	for _, pr := range tracked {
		idle := pr.Status.Phase.Ended() || pr.Status.Phase == review.PhaseWaiting || pr.Status.Phase == review.PhaseBlocked
		if idle || !g.covers(pr.Ref.Repo) || slices.ContainsFunc(own, func(o forge.OwnPR) bool { return o.Ref.Key() == pr.Ref.Key() }) {
			continue
		}
		// One that is still open is somebody else's.
		if snapshot, err := g.client.Snapshot(ctx, pr.Ref); err == nil && len(snapshot.Gaps) == 0 && snapshot.PR.State != review.PROpen {
			m := g.add(pr.Ref)
			m.gone = true
			g.start(ctx, m)
		}
	}
}

// listed takes a listing in, and arranges for the next. idle says that no loop was running when it began.
func (g *group) listed(ctx context.Context, own []forge.OwnPR, err error, idle bool) {
	l, wait := &g.listing, listEvery
	l.hurry = nil
	switch {
	case ctx.Err() != nil:
		return
	case err != nil:
		if l.failures++; l.failures == 1 {
			g.board.Say(report.Warning, "%v; it will be tried again", err)
		}
		if l.failures >= mostFailures && g.UntilDone && idle {
			g.broken = err
			return
		}
		wait = backoff(firstRetry, l.failures, lastRetry)
	default:
		if l.failures > 0 {
			g.board.Say(report.Info, "the listing works again, and has %s", text.Count(len(own), "pull request"))
		}
		l.failures, l.fruitless = 0, idle
		g.adopt(ctx, own)
		if g.UntilDone && l.fruitless && !g.any(func(m *member) bool { return m.running || m.due(g.App.Clock.Now(), false, 0) }) {
			return
		}
	}
	g.listLater(ctx, wait)
}

func (g *group) listLater(ctx context.Context, wait time.Duration) {
	rest, hurry := context.WithCancel(ctx)
	g.listing.hurry = hurry
	go func() {
		defer hurry()
		_ = g.App.Clock.Sleep(rest, wait) // cut short or not, the listing follows
		idle := make(chan bool, 1)
		g.news <- func() { idle <- !g.any(func(m *member) bool { return m.running }) }
		own, err := g.list(ctx)
		g.news <- func() { g.listed(ctx, own, err, <-idle) }
	}()
}

// listAtOnce is called when no loop is running. It reports whether a listing is still to come.
func (g *group) listAtOnce() bool {
	l := &g.listing
	if l.hurry != nil && g.UntilDone && l.failures == 0 {
		l.hurry()
	}
	return l.hurry != nil
}

func (g *group) adopt(ctx context.Context, own []forge.OwnPR) {
	open := map[*member]bool{}
	for _, listed := range own {
		m := g.members[listed.Ref.Key()]
		if m == nil {
			m = g.add(listed.Ref)
			m.listed = listed
			g.start(ctx, m)
		}
		// One that is back has been reopened, or was hidden for a while.
		m.again = m.again || m.gone && m.outcome != review.PhaseMerged
		m.listed, m.gone, open[m] = listed, false, true
	}
	for _, m := range g.order {
		if open[m] || m.gone || m.running {
			continue
		}
		// One that was merged or closed while it rested has its questions closed, and its ending told.
		m.gone, m.again = true, m.outcome != "" && !m.outcome.Final()
	}
}
