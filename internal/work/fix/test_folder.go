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

// testFolder is where a project's own commands run, one at a time, so that nothing they write is committed unasked.
type testFolder struct {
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

func newTestFolder(config testgate.Config, clone *git.Clone) *testFolder {
	config.Sandbox.Home = clone.Home()
	t := &testFolder{config: config, clone: clone, makeWay: func(context.Context) {}, installed: map[string]review.SHA{}}
	t.gate = &testgate.Gate{Run: t.test}
	return t
}

func (t *testFolder) survey(dir string) (layout testgate.Layout, untested review.Checked, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return layout, untested, err
	}
	defer root.Close()
	layout, untested = t.config.Survey(root.FS())
	return layout, untested, nil
}

// equip gives a runner the tests and the tools of the project in a folder.
// The suites are found before the agent starts, so that no fix can change them.
func (t *testFolder) equip(runner *Runner, dir string) error {
	if t.config.MayRun() {
		runner.Shell, runner.Tidy = t.config.Shell, t.tidy
	}
	layout, untested, err := t.survey(dir)
	if runner.Untested = untested; err != nil || untested.How != "" {
		return err
	}
	t.gate.Choose = func(ctx context.Context, from, to review.SHA) (testgate.Choice, error) {
		t.makeWay(ctx)
		changed, err := t.clone.Changed(ctx, from, to)
		return layout.For(slices.Collect(maps.Keys(changed))), err
	}
	runner.Tests = t.gate
	return nil
}

// endJob gives the job's notes.
func (t *testFolder) endJob(ctx context.Context) []string {
	t.makeWay(ctx)
	t.gate.ForgetObstacles()
	notes := t.notes
	t.notes = nil
	return notes
}

func (t *testFolder) close() {
	if t.stage != nil {
		t.stage.Close()
	}
}

// checkOut needs the lock.
func (t *testFolder) checkOut(ctx context.Context, commit review.SHA) (dir string, err error) {
	if t.stage == nil {
		if t.stage, err = t.clone.NewFolder(); err != nil {
			return "", err
		}
	}
	if err := t.stage.Stage(ctx, commit); err != nil {
		return "", err
	}
	lacking, err := t.stage.Complete(ctx)
	t.notes = slices.Compact(slices.Sorted(slices.Values(append(t.notes, lacking...))))
	return t.stage.Dir(), err
}

func (t *testFolder) test(ctx context.Context, commit review.SHA, suite testgate.Suite) (testgate.Result, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	ready, err := t.setUp(ctx, commit, suite)
	if err != nil || ready.Status == testgate.Failed {
		return ready, err
	}
	result, err := t.config.Test(ctx, suite, t.stage.Dir())
	result.Took += ready.Took
	return result, err
}

// setUp checks a commit out and runs a suite's set-up, unless the folder has what that would install. It needs the lock.
func (t *testFolder) setUp(ctx context.Context, commit review.SHA, suite testgate.Suite) (testgate.Result, error) {
	dir, err := t.checkOut(ctx, commit)
	setup := t.config.SetupFor(suite)
	if err != nil || setup == "" {
		return testgate.Result{}, err
	}
	if at, ran := t.installed[setup]; ran {
		changed, err := t.clone.Changed(ctx, at, commit)
		if err != nil || testgate.StillInstalled(setup, slices.Collect(maps.Keys(changed))) {
			return testgate.Result{}, err
		}
	}
	// Two set-ups may install into one place.
	clear(t.installed)
	result, err := t.config.SetUp(ctx, suite, dir)
	if err != nil || result.Status == testgate.Failed {
		return result, err
	}
	lasts, err := t.stage.OnlyInstalled(ctx)
	if lasts && err == nil {
		t.installed[setup] = commit
	}
	return result, err
}

func (t *testFolder) tidy(ctx context.Context, tree Tree, change tidy.Change) (tidy.Result, error) {
	// Most changes call for no tool, and need not wait for a run of the tests to end.
	release := func() {}
	defer func() { release() }()
	return tidy.Tools{Shell: t.config.Shell, Copy: func(ctx context.Context) (string, error) {
		draft, err := tree.Draft(ctx)
		if err != nil {
			return "", err
		}
		t.makeWay(ctx)
		t.mu.Lock()
		release = t.mu.Unlock
		clear(t.installed) // a tool may install other versions
		return t.checkOut(ctx, draft)
	}}.Finish(ctx, tree.Dir(), change)
}
