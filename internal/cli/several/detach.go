package several

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Detached is what --detach --json prints for several pull requests.
type Detached struct {
	// PRs are those whose loops have started.
	PRs  []string `json:"prs"`
	Left []Left   `json:"left,omitempty"`
	background.Loop
}

// process names the group by what it covers, so that the same command does not run twice.
func (g *group) process() background.Group {
	if g.Mine {
		return background.GroupFor(g.folders, strings.ToLower(g.scope()))
	}
	var keys []string
	for _, ref := range g.named {
		keys = append(keys, ref.Key())
	}
	slices.Sort(keys)
	return background.GroupFor(g.folders, strings.Join(keys, " "))
}

func (g *group) detach(ctx context.Context) (err error) {
	launch := store.Launch{Args: slices.Concat([]string{"review-pr"}, g.PRs, g.Loop.All())}
	for flag, given := range map[string]bool{"--mine": g.Mine, "--until-done": g.UntilDone, "--repo=" + g.Target.Repo: g.Target.Repo != ""} {
		if given {
			launch.Args = append(launch.Args, flag)
		}
	}
	if launch.Dir, err = g.Target.Dir(g.App); err != nil {
		return err
	}
	for _, ref := range g.named {
		pr, err := g.finder.PR(ctx, ref)
		if err == nil {
			err = g.OverrideMerging(ctx, pr, g.process())
		}
		// One that the forge refuses gets no loop either, and is reported with the others.
		if err != nil && !errors.As(err, new(*review.RefusedError)) {
			return err
		}
	}
	var started Detached
	if started.Log, err = g.process().Start(ctx, g.App, launch, &started); err != nil {
		return err
	}
	if g.Mine {
		fmt.Fprint(g.Streams.Err, ui.Screen{Width: 80}.Paragraph(ui.Plain, strings.Join(g.coverage(), " ")))
	}
	var failed error
	for _, left := range started.Left {
		if g.printLeft(left); left.Error != "" && !g.watches() {
			failed = cmdutil.ExitError
		}
	}
	if g.JSON {
		return errors.Join(cmdutil.PrintJSON(g.Streams.Out, started), failed)
	}
	fmt.Fprintf(g.Streams.Err, "Reviewing %d in the background. `buddhi status` shows them, and `buddhi stop --all` ends it.\n", len(started.PRs))
	fmt.Fprintln(g.Streams.Out, "log:", started.Log)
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
