package fix

import (
	"context"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/testgate"
)

// A Starter starts work in the background.
type Starter func(ctx context.Context, work func(context.Context)) (wait func(context.Context))

func inGoroutine(ctx context.Context, work func(context.Context)) (wait func(context.Context)) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work(ctx)
	}()
	return func(context.Context) { <-done }
}

// warmth is a testFolder that outlasts the jobs of one pull request.
type warmth struct {
	*testFolder
	cancel context.CancelFunc
}

func (w *Workspace) warmFolder() *testFolder {
	if warm := w.warm.Load(); warm != nil {
		return warm.testFolder
	}
	return nil
}

// Warm starts to fetch the head, install its dependencies and run its tests, so that a fix need not wait for those.
// The Workspace then serves this pull request alone, one job at a time, until Cool.
func (w *Workspace) Warm(ctx context.Context, pr review.PullRequest) error {
	warm := w.warm.Load()
	if warm == nil {
		clone, err := w.config.Git.Open(ctx, pr)
		if err != nil {
			return err
		}
		warm = &warmth{testFolder: newTestFolder(w.config.Tests, clone)}
		w.warm.Store(warm)
	} else {
		warm.stop(ctx)
	}
	start := w.config.Background
	if start == nil {
		start = inGoroutine
	}
	// A job lets an install finish, since it needs that too. It needs the head's result only if its own run fails.
	needed, yield := context.WithCancel(ctx)
	ctx, cancel := context.WithCancel(ctx)
	// Whatever fails here fails again in a job, which reports it.
	wait := start(ctx, func(ctx context.Context) { _ = warm.warmUp(ctx, needed, pr) })
	warm.cancel, warm.makeWay = cancel, func(ctx context.Context) { yield(); wait(ctx) }
	return nil
}

func (w *warmth) stop(ctx context.Context) {
	w.cancel()
	w.makeWay(ctx)
}

// Cool ends what Warm began, and removes its folder.
func (w *Workspace) Cool(ctx context.Context) {
	if warm := w.warm.Swap(nil); warm != nil {
		warm.stop(ctx)
		warm.close()
		warm.clone.Close()
	}
}

// warmUp runs the suites for the pull request's files, until the folder is needed.
func (t *testFolder) warmUp(ctx, needed context.Context, pr review.PullRequest) error {
	suites, err := t.install(ctx, pr)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(needed, cancel)()
	for _, suite := range suites {
		if _, err := t.gate.Result(ctx, pr.Head, suite); err != nil {
			return err
		}
	}
	return nil
}

// install runs the first suite's set-up, if its work will last.
func (t *testFolder) install(ctx context.Context, pr review.PullRequest) ([]testgate.Suite, error) {
	if err := t.clone.Need(ctx, pr.Head, pr.Base); err != nil || !t.config.MayRun() {
		return nil, err
	}
	files, err := t.clone.ProposedNames(ctx, pr.Base, pr.Head)
	if err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	dir, err := t.checkOut(ctx, pr.Head)
	if err != nil {
		return nil, err
	}
	layout, untested, err := t.survey(dir)
	if err != nil || untested.How != "" {
		return nil, err
	}
	suites := layout.For(files).Suites
	if len(suites) > 0 && testgate.StillInstalled(t.config.SetupFor(suites[0]), nil) {
		_, err = t.setUp(ctx, pr.Head, suites[0])
	}
	return suites, err
}
