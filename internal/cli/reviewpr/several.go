package reviewpr

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Left is what --json prints for a pull request that got no loop, or whose loop failed.
type Left struct {
	PR string `json:"pr"`
	// Skipped is why it is left alone for now: "draft", "stopped" or "archived".
	Skipped string `json:"skipped,omitempty"`
	Error   string `json:"error,omitempty"`
}

// Detached is what --detach --json prints for several pull requests.
type Detached struct {
	// PRs are those whose loops have started.
	PRs  []string `json:"prs"`
	Left []Left   `json:"left,omitempty"`
	background.Loop
}

// runSeveral reviews the pull requests that are named, or the user's own.
func runSeveral(ctx context.Context, streams *cmdutil.Streams, a *app.App, o Options, args []string) error {
	switch {
	case o.mine && len(args) > 0:
		return cmdutil.Usagef("pass --mine or name pull requests, not both; --repo narrows --mine to one repository")
	case o.untilDone && !o.mine:
		return cmdutil.Usagef("--until-done goes with --mine: pull requests that you name always end by themselves")
	}
	layer, err := o.check(a)
	if err != nil {
		return err
	}
	ctx, stop := Interruptible(ctx)
	defer stop()
	g, err := newGroup(ctx, command{Options: o, streams: streams, app: a, layer: layer}, args)
	switch {
	case err != nil:
	case o.DryRun:
		err = g.dryRun(ctx)
	case o.Loop.Detach:
		err = g.detach(ctx, args)
	default:
		err = g.run(ctx)
	}
	if errors.Is(err, context.Canceled) && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// process names the group by what it covers, so that the same command does not run twice.
func (g *group) process() background.Group {
	if g.mine {
		return background.GroupFor(g.folders, strings.ToLower(g.scope()))
	}
	var keys []string
	for _, ref := range g.named {
		keys = append(keys, ref.Key())
	}
	slices.Sort(keys)
	return background.GroupFor(g.folders, strings.Join(keys, " "))
}

func (g *group) detach(ctx context.Context, args []string) (err error) {
	launch := store.Launch{Args: slices.Concat([]string{"review-pr"}, args, g.Loop.all())}
	for flag, given := range map[string]bool{"--mine": g.mine, "--until-done": g.untilDone, "--repo=" + g.Target.Repo: g.Target.Repo != ""} {
		if given {
			launch.Args = append(launch.Args, flag)
		}
	}
	if launch.Dir, err = g.Target.Dir(g.app); err != nil {
		return err
	}
	for _, ref := range g.named {
		if err := g.about(target.PR{Ref: ref}).overrideMerging(ctx); err != nil {
			return err
		}
	}
	var started Detached
	if started.Log, err = g.process().Start(ctx, g.app, launch, &started); err != nil {
		return err
	}
	if g.mine {
		fmt.Fprint(g.streams.Err, ui.Screen{Width: 80}.Paragraph(ui.Plain, strings.Join(g.coverage(), " ")))
	}
	var failed error
	for _, left := range started.Left {
		if g.printLeft(left); left.Error != "" && !g.watches() {
			failed = cmdutil.ExitError
		}
	}
	if g.JSON {
		return errors.Join(cmdutil.PrintJSON(g.streams.Out, started), failed)
	}
	fmt.Fprintf(g.streams.Err, "Reviewing %d in the background. `buddhi status` shows them, and `buddhi stop --all` ends it.\n", len(started.PRs))
	fmt.Fprintln(g.streams.Out, "log:", started.Log)
	return failed
}

// announce tells the command that detached this one how the first pull requests have fared.
func (g *group) announce() error {
	started := Detached{PRs: []string{}, Loop: background.Loop{Started: true, PID: os.Getpid()}}
	for _, m := range g.order {
		if m.left == (Left{}) {
			started.PRs = append(started.PRs, m.ref.String())
		} else {
			started.Left = append(started.Left, m.left)
		}
	}
	return g.process().Announce(started)
}

// dryRun rehearses one after another, since each takes an agent.
func (g *group) dryRun(ctx context.Context) (failed error) {
	var members []*member
	for _, ref := range g.named {
		members = append(members, &member{ref: ref})
	}
	if g.mine {
		own, err := g.list(ctx)
		if err != nil {
			return err
		}
		for _, listed := range own {
			members = append(members, &member{ref: listed.Ref, listed: listed})
		}
		fmt.Fprintf(g.streams.Err, "You have %d open %s.\n", len(own), g.scope())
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
			if err := cmdutil.PrintJSON(g.streams.Out, left); err != nil {
				return err
			}
		}
	}
	return failed
}

func (g *group) rehearse(ctx context.Context, m *member) error {
	pr, err := g.finder.PR(ctx, m.ref)
	if err == nil && g.mine {
		err = errors.Join(m.setAside(), g.stopped(ctx, m.ref))
	}
	if err != nil {
		return err
	}
	return g.about(pr).dryRun(ctx)
}

func (g *group) printLeft(left Left) {
	fmt.Fprint(g.streams.Err, ui.Screen{Width: 80}.Hang(left.PR+" ", ui.Plain, left.words()))
}

// A skip is a reason to leave a pull request alone that is nobody's failure.
type skip string

const (
	errDraft    skip = "draft"
	errStopped  skip = "stopped"
	errArchived skip = "archived"
)

func (s skip) Error() string { return string(s) }

func leftBy(ref review.Ref, err error) Left {
	if why, ok := errors.AsType[skip](err); ok {
		return Left{PR: ref.String(), Skipped: string(why)}
	}
	if errors.Is(err, cmdutil.ExitError) {
		return Left{PR: ref.String(), Error: fmt.Sprintf("its loop has failed, and `buddhi logs %s` says why", ref)}
	}
	return Left{PR: ref.String(), Error: text.Clean(explainLease(err).Error())}
}

func (l Left) words() string {
	switch skip(l.Skipped) {
	case errDraft:
		return "is a draft, and is left until it is ready for review"
	case errStopped:
		return fmt.Sprintf("is stopped at your word; `buddhi review-pr %s` goes on", l.PR)
	case errArchived:
		return "is in an archived repository, and is left alone"
	}
	return "is left out: " + l.Error
}
