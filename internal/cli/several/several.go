// Package several runs the loops of several pull requests in one process: those that are named, or all of the user's own.
package several

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/base/cache"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/looprun"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/review"
)

// Options is a command line of review-pr whose flags have been checked.
type Options struct {
	App     *app.App
	Streams *cmdutil.Streams
	Target  target.Flags
	PRs     []string
	Loop    looprun.Flags
	// AutoMerge is nil unless a flag has said.
	AutoMerge *bool

	Mine, UntilDone, DryRun, JSON, InBackground bool

	// The rest is what the command does for one pull request, and is called from many goroutines.

	// OverrideMerging saves what the flags say on merging, where that takes an order.
	OverrideMerging func(ctx context.Context, pr target.PR, own background.Group) error
	// Job checks a pull request, and builds its loop. retaken is as in looprun.Company.
	Job func(ctx context.Context, pr target.PR, retaken bool) (looprun.Job, review.PullRequest, error)
	// Rehearse prints a dry run.
	Rehearse func(ctx context.Context, pr target.PR) error
}

// Run reviews the pull requests. An error that is a cmdutil.ExitCode has been explained.
func Run(ctx context.Context, o Options) (err error) {
	g := &group{
		Options: o, crowd: reconcile.NewCrowd(o.App.Clock, agentsAtOnce()),
		checks: make(chan struct{}, checksAtOnce), news: make(chan func()), members: map[string]*member{},
		renames: cache.New[bool](o.App.Clock, 24*time.Hour),
	}
	if g.finder, err = o.Target.Finder(ctx, o.App); err != nil {
		return err
	}
	if g.named, err = g.finder.Parse(ctx, o.PRs); err != nil {
		return err
	}
	if g.folders, err = o.App.Folders(); err != nil {
		return err
	}
	if g.db, err = o.App.Store(ctx); err == nil && o.Mine {
		g.client, err = g.finder.Client(ctx, g.finder.Here().Host)
	}
	switch {
	case err != nil:
		return err
	case o.DryRun:
		return g.dryRun(ctx)
	case o.Loop.Detach:
		return g.detach(ctx)
	}
	return g.run(ctx)
}

// dryRun rehearses one after another, since each takes an agent.
func (g *group) dryRun(ctx context.Context) (failed error) {
	var members []*member
	for _, ref := range g.named {
		members = append(members, &member{ref: ref})
	}
	if g.Mine {
		own, err := g.list(ctx)
		if err != nil {
			return err
		}
		for _, listed := range own {
			members = append(members, &member{ref: listed.Ref, listed: listed})
		}
		fmt.Fprintf(g.Streams.Err, "You have %d open %s.\n", len(own), g.scope())
	}
	for _, m := range members {
		err := g.rehearse(ctx, m)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err == nil {
			continue
		}
		left := leftBy(m.ref, err)
		if g.printLeft(left); left.Error != "" {
			failed = cmdutil.ExitError
		}
		if g.JSON {
			if err := cmdutil.PrintJSON(g.Streams.Out, left); err != nil {
				return err
			}
		}
	}
	return failed
}

func (g *group) rehearse(ctx context.Context, m *member) error {
	pr, err := g.finder.PR(ctx, m.ref)
	if err == nil && g.Mine {
		err = errors.Join(m.setAside(g.App.Clock.Now()), g.stopped(ctx, m.ref))
	}
	if err != nil {
		return err
	}
	return g.Rehearse(ctx, pr)
}
