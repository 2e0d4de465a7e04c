package reviewpr

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/ask/inbox"
	"github.com/buddhi/buddhi/internal/claudecode/inflight"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/loopview"
	"github.com/buddhi/buddhi/internal/cli/shape"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// keepUnused is how long a clone is kept after its last use.
const keepUnused = 30 * 24 * time.Hour

// Result is what --json prints when the loop ends.
type Result struct {
	report.Report
	// Questions is the open ones. In JSON it takes the place of the report's count.
	Questions []shape.Question `json:"questions"`
	// Stopped is true if Ctrl-C or `buddhi stop` ended it. Outcome is then the phase that it was in.
	Stopped bool `json:"stopped,omitempty"`
}

// run is one process's work on a pull request.
type run struct {
	command
	cleared
	folders config.Folders
	db      *store.Store
	inbox   *inbox.Inbox
	owner   store.Owner
	view    *loopview.View
	status  review.Status
}

func (c command) review(ctx context.Context) (err error) {
	if c.pr.Checkout == "" {
		if c.pr.Checkout, err = target.LastCheckout(ctx, c.app, c.pr.Ref); err != nil {
			return err
		}
	}
	r := &run{command: c}
	if r.cleared, err = c.preflight(ctx); err != nil {
		return err
	}
	r.db = r.loop.Decider.Store
	if r.folders, err = c.app.Folders(); err != nil {
		return err
	}
	if r.inbox, err = inbox.Open(ctx, c.app); err != nil {
		return err
	}
	var release func()
	if r.owner, release, err = background.NewOwner(r.folders, c.pr.Ref); err != nil {
		return err
	}
	defer release()
	unmark, err := inflight.Mark(r.folders.State, c.pr.Ref, c.pr.Checkout)
	if err != nil {
		return err
	}
	defer unmark()
	log := io.Discard
	if !c.inBackground {
		file, err := background.OpenLog(r.folders, c.pr.Ref)
		if err != nil {
			return err
		}
		defer file.Close()
		log = file
	}
	r.view = loopview.Open(c.progress(), log, c.app.Clock)
	result, err := r.drive(ctx)
	r.view.Close()
	if err != nil {
		return err
	}
	return r.finish(result)
}

// progress gives the streams for all but the result. JSON has standard output to itself.
func (c command) progress() *cmdutil.Streams {
	if c.JSON {
		return &cmdutil.Streams{In: c.streams.In, Out: c.streams.Err, Err: c.streams.Err}
	}
	return c.streams
}

func (r *run) drive(ctx context.Context) (Result, error) {
	ctx, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	asker := newAsker(r, interrupt)
	session, err := r.begin(ctx, asker)
	if err != nil {
		return Result{}, err
	}
	r.greet(ctx)
	result, err := r.runSession(ctx, session, asker, true)
	// An answer or an order given in the last moments found the loop still running, and so started no other.
	for err == nil && !result.Stopped && r.missedWord(ctx, session.State().Orders.Taken) {
		if session, err = r.loop.Begin(ctx, r.pr.Ref, r.owner); err == nil {
			result, err = r.runSession(ctx, session, asker, false)
		}
	}
	return result, err
}

// runSession runs a session to its end. All is in the log before the lease is given up, which is when followers stop reading.
func (r *run) runSession(ctx context.Context, session *reconcile.Session, asker *asker, first bool) (Result, error) {
	defer session.End(ctx)
	err := r.work(ctx, session, asker, first)
	stopped := errors.Is(err, ui.ErrInterrupted) || errors.Is(err, store.ErrStopRequested) || errors.Is(err, context.Canceled)
	var open []store.Question
	if err == nil || stopped {
		open, err = r.db.Questions(context.WithoutCancel(ctx), store.QuestionFilter{Ref: r.pr.Ref, Open: true})
	}
	r.view.Status(review.Status{})
	if err != nil {
		r.view.Say(report.Warning, "the loop has failed, and the same command goes on from here: %v", err)
		return Result{}, cmdutil.ExitError
	}
	result := Result{report.Of(r.pr.Ref, session.State(), r.status), shape.Questions(open), stopped}
	r.view.Block(func(s ui.Screen) string { return r.closing(s, result) + loopview.Unanswered(s, open) })
	r.tidy(ctx)
	return result, nil
}

// begin takes the pull request, at once if its owner is dead.
func (r *run) begin(ctx context.Context, asker *asker) (*reconcile.Session, error) {
	courier, err := r.app.Courier(ctx, r.Settings)
	if err != nil {
		return nil, err
	}
	r.loop.Notify = func(ctx context.Context) {
		asker.look(ctx)
		if err := courier.Deliver(ctx, app.Me); err != nil && ctx.Err() == nil {
			r.view.Say(report.Warning, "%v", err)
		}
	}
	r.loop.OnEntry = func(entry review.Entry, st *review.State) {
		for _, line := range report.Lines(entry, st) {
			r.view.Line(line)
		}
	}
	r.loop.OnStatus = func(status review.Status) {
		r.status = status
		r.view.Status(status)
	}
	ref := r.pr.Ref
	if err := r.db.Track(ctx, ref, app.Me, r.app.Clock.Now()); err != nil {
		return nil, err
	}
	session, err := r.loop.Begin(ctx, ref, r.owner)
	if leased, ok := errors.AsType[*store.LeasedError](err); ok && background.Dead(r.folders, leased.Owner) {
		if err := r.db.Evict(ctx, ref, leased.Epoch); err != nil {
			return nil, err
		}
		return r.loop.Begin(ctx, ref, r.owner)
	}
	return session, err
}

func (r *run) greet(ctx context.Context) {
	pr := r.snapshot.PR
	var names []string
	for _, reviewer := range r.Panel {
		names = append(names, reviewer.Name)
	}
	day := r.app.Clock.Now().Local().Format(time.DateOnly)
	who, then := "reviewers: "+strings.Join(names, ", "), "stops when ready"
	if len(r.Detected) > 0 {
		who += " (detected)"
	}
	if state, _, err := reconcile.Expect(ctx, r.db, r.pr.Ref); err == nil && state.Orders.Merges(r.Settings.AutoMerge) {
		then = "merges when ready"
	}
	r.view.Block(func(s ui.Screen) string {
		return s.Paragraph(ui.Bold, fmt.Sprintf("%s  %s", r.pr.Ref, pr.Title)) + s.Paragraph(ui.Faint, day+" · "+who+" · "+then) + "\n"
	})
	for _, notice := range r.Settings.Notices {
		r.view.Say(report.Warning, "%s", notice)
	}
}

func (r *run) work(ctx context.Context, session *reconcile.Session, asker *asker, first bool) error {
	ctx, stop := session.KeepAlive(ctx)
	defer stop()
	err := r.db.SetLaunch(ctx, r.pr.Ref, r.launch())
	if err == nil && first {
		err = session.Resume(ctx, r.Loop.resummon)
	}
	if err == nil {
		defer asker.start(ctx)()
		_, err = session.Run(ctx, reconcile.Patience{ForPeople: r.Settings.AnswerTimeout})
	}
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// launch is how an answer starts this loop again, perhaps from a shell with other variables. That must not turn merging on.
func (r *run) launch() store.Launch {
	flags := r.Loop.lasting()
	if !r.Settings.AutoMerge && r.layer.AutoMerge == nil {
		flags = append(flags, "--no-auto-merge")
	}
	return background.Launch(r.pr.Ref, r.pr.Checkout, flags...)
}

func (r *run) missedWord(ctx context.Context, taken int) bool {
	orders, err := r.db.Orders(ctx, r.pr.Ref, taken)
	if err != nil {
		return false
	}
	open, err := r.db.Questions(ctx, store.QuestionFilter{Ref: r.pr.Ref, Open: true})
	return err == nil && !r.status.Phase.Final() && (len(open) < r.status.Questions || len(orders) > 0)
}

// tidy frees the disk that a finished pull request used.
func (r *run) tidy(ctx context.Context) {
	if !r.status.Phase.Final() || ctx.Err() != nil {
		return
	}
	long := r.app.Clock.Now().Add(-keepUnused)
	clones, err := r.app.Clones(r.pr.Client)
	if err == nil {
		err = errors.Join(r.app.ForgetCommits(ctx, r.pr.Client, r.pr.Ref), clones.Clean(ctx, long), r.db.Prune(ctx, long))
	}
	if err != nil {
		r.view.Say(report.Warning, "could not clean up: %v", err)
	}
}

func (r *run) closing(s ui.Screen, result Result) string {
	if result.Stopped && r.Demo {
		return "\nStopped.\n"
	}
	if result.Stopped {
		return "\n" + s.Paragraph(ui.Warn, fmt.Sprintf("Stopped. `buddhi review-pr %s` goes on from here.", r.pr.Ref))
	}
	return loopview.Closing(s, result.Report)
}

func (r *run) finish(result Result) error {
	if r.JSON {
		if err := cmdutil.PrintJSON(r.streams.Out, result); err != nil {
			return err
		}
	}
	if result.Stopped && !result.Outcome.Ended() {
		return cmdutil.ExitNotReady
	}
	return loopview.Exit(result.Outcome)
}
