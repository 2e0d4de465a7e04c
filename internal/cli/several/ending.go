package several

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/looprun"
	"github.com/buddhi/buddhi/internal/cli/loopview"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/store"
)

// ended takes in how a member's turn went, and tells of it unless that is what was told last time.
func (g *group) ended(ctx context.Context, m *member, result looprun.Result, err error) {
	m.running, m.checking, m.endedAt = false, false, g.App.Clock.Now()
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

func tell[T looprun.Result | Left](g *group, m *member, key string, tone report.Tone, words string, value T) {
	if key == m.told && key != "" {
		return
	}
	m.told = key
	g.board.Open(m.ref, io.Discard).Say(tone, "%s", words)
	if g.JSON && g.broken == nil {
		g.broken = cmdutil.PrintJSON(g.Streams.Out, value)
	}
}

func ending(r looprun.Result) (report.Tone, string) {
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
		if m.again, m.wokenAt = true, g.App.Clock.Now(); m.running {
			_ = g.db.Wake(ctx, m.ref) // without it, the loop finds out at its next look
		}
	}
}

func (g *group) sumUp(interrupted bool) {
	counts := map[string]int{}
	for _, m := range g.order {
		kind := loopview.Words(m.outcome)
		if m.left != (Left{}) {
			kind = "left out"
		} else if kind == "" {
			kind = "stopped"
		}
		counts[kind]++
	}
	kinds := slices.Sorted(maps.Keys(counts))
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
