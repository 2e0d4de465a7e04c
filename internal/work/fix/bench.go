package fix

import (
	"context"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/git"
	"github.com/buddhi/buddhi/internal/work/testgate"
	"github.com/buddhi/buddhi/internal/work/tidy"
)

// bench is the folder in which a project's own commands run, one at a time, so that nothing they write is committed unasked.
type bench struct {
	config testgate.Config
	clone  *git.Clone

	gate *testgate.Gate
	// makeWay ends a warm-up, since a job needs the folder.
	makeWay func(context.Context)

	mu    sync.Mutex
	stage *git.Folder // made on first use
	// installed gives the commit at which a set-up ran whose work the folder still has.
	installed map[string]review.SHA
	notes     []string
}

func newBench(config testgate.Config, clone *git.Clone) *bench {
	config.Sandbox.Home = clone.Home()
	b := &bench{config: config, clone: clone, makeWay: func(context.Context) {}, installed: map[string]review.SHA{}}
	b.gate = &testgate.Gate{Run: b.test}
	return b
}

func (b *bench) survey(dir string) (layout testgate.Layout, untested review.Checked, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return layout, untested, err
	}
	defer root.Close()
	layout, untested = b.config.Survey(root.FS())
	return layout, untested, nil
}

// equip gives a runner the tests and the tools of the project in a folder.
// The suites are found before the agent starts, so that no fix can change them.
func (b *bench) equip(runner *Runner, dir string) error {
	if b.config.MayRun() {
		runner.Shell, runner.Tidy = b.config.Shell, b.tidy
	}
	layout, untested, err := b.survey(dir)
	if runner.Untested = untested; err != nil || untested.How != "" {
		return err
	}
	b.gate.Choose = func(ctx context.Context, from, to review.SHA) (testgate.Choice, error) {
		b.makeWay(ctx)
		changed, err := b.clone.Changed(ctx, from, to)
		return layout.For(slices.Collect(maps.Keys(changed))), err
	}
	runner.Tests = b.gate
	return nil
}

// endJob gives the job's notes.
func (b *bench) endJob(ctx context.Context) []string {
	b.makeWay(ctx)
	b.gate.ForgetObstacles()
	notes := b.notes
	b.notes = nil
	return notes
}

func (b *bench) close() {
	if b.stage != nil {
		b.stage.Close()
	}
}

// checkOut needs the lock.
func (b *bench) checkOut(ctx context.Context, commit review.SHA) (dir string, err error) {
	if b.stage == nil {
		if b.stage, err = b.clone.NewFolder(); err != nil {
			return "", err
		}
	}
	if err := b.stage.Stage(ctx, commit); err != nil {
		return "", err
	}
	lacking, err := b.stage.Complete(ctx)
	b.notes = slices.Compact(slices.Sorted(slices.Values(append(b.notes, lacking...))))
	return b.stage.Dir(), err
}

func (b *bench) test(ctx context.Context, commit review.SHA, suite testgate.Suite) (testgate.Result, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	ready, err := b.setUp(ctx, commit, suite)
	if err != nil || ready.Status == testgate.Failed {
		return ready, err
	}
	result, err := b.config.Test(ctx, suite, b.stage.Dir())
	result.Took += ready.Took
	return result, err
}

// setUp checks a commit out and runs a suite's set-up, unless the folder has what that would install. It needs the lock.
func (b *bench) setUp(ctx context.Context, commit review.SHA, suite testgate.Suite) (testgate.Result, error) {
	dir, err := b.checkOut(ctx, commit)
	setup := b.config.SetupFor(suite)
	if err != nil || setup == "" {
		return testgate.Result{}, err
	}
	if at, ran := b.installed[setup]; ran {
		changed, err := b.clone.Changed(ctx, at, commit)
		if err != nil || testgate.StillInstalled(setup, slices.Collect(maps.Keys(changed))) {
			return testgate.Result{}, err
		}
	}
	// Two set-ups may install into one place.
	clear(b.installed)
	result, err := b.config.SetUp(ctx, suite, dir)
	if err != nil || result.Status == testgate.Failed {
		return result, err
	}
	lasts, err := b.stage.OnlyInstalled(ctx)
	if lasts && err == nil {
		b.installed[setup] = commit
	}
	return result, err
}

func (b *bench) tidy(ctx context.Context, tree Tree, change tidy.Change) (tidy.Result, error) {
	// Most changes call for no tool, and need not wait for a run of the tests to end.
	release := func() {}
	defer func() { release() }()
	return tidy.Bench{Shell: b.config.Shell, Copy: func(ctx context.Context) (string, error) {
		draft, err := tree.Draft(ctx)
		if err != nil {
			return "", err
		}
		b.makeWay(ctx)
		b.mu.Lock()
		release = b.mu.Unlock
		clear(b.installed) // a tool may install other versions
		return b.checkOut(ctx, draft)
	}}.Finish(ctx, tree.Dir(), change)
}
