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

	mu    sync.Mutex
	stage *git.Folder // made on first use
	notes []string
}

// equip gives a runner the tests and the tools of the project in a folder.
// The suites are found before the agent starts, so that no fix can change them.
func (b *bench) equip(runner *Runner, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if b.config.MayRun() {
		runner.Tidy = b.tidy
	}
	layout, untested := b.config.Survey(root.FS())
	if runner.Untested = untested; untested.How != "" {
		return nil
	}
	runner.Tests = &testgate.Gate{Run: b.test, Choose: func(ctx context.Context, from, to review.SHA) (testgate.Choice, error) {
		changed, err := b.clone.Changed(ctx, from, to)
		return layout.For(slices.Collect(maps.Keys(changed))), err
	}}
	return nil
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
	dir, err := b.checkOut(ctx, commit)
	if err != nil {
		return testgate.Result{}, err
	}
	return b.config.Run(ctx, suite, dir)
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
		b.mu.Lock()
		release = b.mu.Unlock
		return b.checkOut(ctx, draft)
	}}.Finish(ctx, tree.Dir(), change)
}
