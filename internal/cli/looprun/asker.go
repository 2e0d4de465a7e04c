package looprun

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/buddhi/buddhi/internal/ask/answerfile"
	"github.com/buddhi/buddhi/internal/ask/inbox"
	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/loopview"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const lookEvery = 250 * time.Millisecond

// asker puts a pull request's questions to the user while the loop goes on. It only saves answers: the loop acts on them.
type asker struct {
	ref       review.Ref
	db        *store.Store
	clock     clock.Clock
	view      *loopview.View
	streams   *cmdutil.Streams
	inbox     *inbox.Inbox
	takeStar  bool
	interrupt context.CancelCauseFunc

	workers sync.WaitGroup
	mu      sync.Mutex
	watcher *answerfile.Watcher
	// watching is true while there may be files to read or remove.
	watching atomic.Bool
	shown    map[review.QuestionID]bool
	// prompting is the question at the prompt, which endPrompt takes away.
	prompting review.QuestionID
	endPrompt context.CancelFunc
	problem   string
}

func newAsker(r *run, interrupt context.CancelCauseFunc) *asker {
	shown := r.Company.Shown
	if shown == nil {
		shown = map[review.QuestionID]bool{}
	}
	return &asker{
		ref: r.Ref, db: r.db, clock: r.App.Clock, view: r.view, streams: r.Streams, inbox: r.inbox,
		takeStar: r.Demo, interrupt: interrupt,
		watcher: answerfile.NewWatcher(r.folders.Answers), shown: shown, endPrompt: func() {},
	}
}

// start reads what was saved while no loop ran, and then watches until stop is called.
func (a *asker) start(ctx context.Context) (stop func()) {
	// The watcher believes a file only when it has read it twice.
	if a.collect(ctx); a.watcher.Pending() && a.clock.Sleep(ctx, lookEvery) == nil {
		a.look(ctx)
	}
	watch, cancel := context.WithCancel(ctx)
	a.workers.Go(func() {
		ticker := time.NewTicker(lookEvery)
		defer ticker.Stop()
		for {
			select {
			case <-watch.Done():
				return
			case <-ticker.C:
				if a.watching.Load() {
					a.look(watch)
				}
			}
		}
	})
	return func() {
		cancel()
		a.mu.Lock()
		a.endPrompt()
		a.mu.Unlock()
		a.workers.Wait()
		a.collect(context.WithoutCancel(ctx))
	}
}

// look takes in saved answers, and shows the questions that are new.
func (a *asker) look(ctx context.Context) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if ctx.Err() != nil {
		return
	}
	open, known := a.readFiles(ctx)
	if !known {
		return
	}
	if a.prompting != "" {
		if i := slices.IndexFunc(open, func(q store.Question) bool { return q.ID == a.prompting }); i < 0 {
			a.endPrompt()
		} else if a.view.Buried() {
			a.show(open[i])
		}
		return
	}
	for _, q := range open {
		// A deferred question is shown only to a person who is looking anyway.
		if a.shown[q.ID] || q.State != store.Asked && !a.streams.OutTerminal && !a.takeStar {
			continue
		}
		if !a.streams.CanPrompt() {
			a.show(q)
			a.leave(ctx, q)
			continue
		}
		if release, ok := a.view.TakeFloor(); ok {
			a.show(q)
			a.prompting = q.ID
			prompt, cancel := context.WithCancel(ctx)
			a.endPrompt = cancel
			a.workers.Go(func() { defer release(); a.prompt(prompt, q) })
		}
		return
	}
}

func (a *asker) collect(ctx context.Context) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.readFiles(ctx)
}

// readFiles gives the questions that are open once the files have been read. If the store fails, they are not known.
func (a *asker) readFiles(ctx context.Context) (open []store.Question, known bool) {
	questions, err := a.db.Questions(ctx, store.QuestionFilter{Ref: a.ref})
	if err != nil {
		a.complain(ctx, err)
		a.watching.Store(true) // so that it is read again
		return nil, false
	}
	saves, err := a.watcher.Poll(questions)
	a.complain(ctx, err)
	for _, q := range questions {
		if q.State.Open() {
			open = append(open, q)
		} else {
			delete(a.shown, q.ID) // should its answer be taken back, it is shown again
		}
	}
	a.watching.Store(len(open) > 0)
	for _, saved := range saves {
		if saved.Problem != nil {
			a.view.Say(report.Warning, "the answer file of question %d: %v", saved.Question.Number, saved.Problem)
		} else if a.save(ctx, saved.Question, saved.Answer) {
			open = slices.DeleteFunc(open, func(q store.Question) bool { return q.ID == saved.Question.ID })
		}
	}
	return open, true
}

func (a *asker) show(q store.Question) {
	a.shown[q.ID] = true
	link, err := a.inbox.File(q)
	if err != nil {
		a.view.Say(report.Warning, "%v; answer with `buddhi answer %d ANSWER`", err, q.Number)
	}
	a.view.Block(func(s ui.Screen) string { return "\n" + s.Panel(q, link) + "\n" })
}

func (a *asker) prompt(ctx context.Context, q store.Question) {
	answer, err := a.view.Prompt(ctx, q.Question)
	switch {
	case err == nil:
		a.save(context.WithoutCancel(ctx), q, answer)
	case errors.Is(err, ui.ErrInterrupted):
		a.interrupt(err)
	case ctx.Err() == nil:
		a.leave(ctx, q)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.endPrompt()
	a.prompting = ""
}

// leave is for a question that gets no answer here and now.
func (a *asker) leave(ctx context.Context, q store.Question) {
	switch {
	case a.takeStar:
		a.view.Say(report.Info, "the demo takes the starred option")
		a.save(ctx, q, review.Answer{Option: q.Starred + 1})
	case a.streams.CanPrompt():
		a.view.Say(report.Info, "question %d stays open: save its answer file, or run `buddhi inbox`", q.Number)
	}
}

func (a *asker) save(ctx context.Context, q store.Question, answer review.Answer) bool {
	err := a.inbox.Save(ctx, q, answer)
	if err != nil {
		a.view.Say(report.Warning, "the answer to question %d was not used: %v", q.Number, err)
	}
	return err == nil
}

// complain says each lasting problem once, though it is met four times a second.
func (a *asker) complain(ctx context.Context, err error) {
	if err != nil && ctx.Err() == nil && err.Error() != a.problem {
		a.problem = err.Error()
		a.view.Say(report.Warning, "%v", err)
	}
}
