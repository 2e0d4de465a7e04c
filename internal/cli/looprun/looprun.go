// Package looprun runs a loop for a command: under its lease, with a view, a log, and its questions put to the user.
// It does not care where the loop came from, or what stands in for its forge.
package looprun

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
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// run is one process's work on a pull request.
type run struct {
	Job
	folders config.Folders
	db      *store.Store
	inbox   *inbox.Inbox
	owner   store.Owner
	view    *loopview.View
	status  review.Status
}

// Run runs a loop until it ends, is stopped, or has waited long enough for people. If another loop has the pull request,
// the error is a *store.LeasedError. An error that is a cmdutil.ExitCode has been explained.
func Run(ctx context.Context, job Job) (_ Result, err error) {
	r := &run{Job: job, db: job.Loop.Decider.Store}
	if r.folders, err = r.App.Folders(); err != nil {
		return Result{}, err
	}
	if r.inbox, err = inbox.Open(ctx, r.App); err != nil {
		return Result{}, err
	}
	var release func()
	if r.owner, release, err = background.NewOwner(r.folders, r.Ref); err != nil {
		return Result{}, err
	}
	defer release()
	unmark, err := inflight.Mark(r.folders.State, r.Ref, r.Checkout)
	if err != nil {
		return Result{}, err
	}
	defer unmark()
	log := io.Discard
	if !r.Logged {
		file, err := background.OpenLog(r.folders, r.Ref)
		if err != nil {
			return Result{}, err
		}
		defer file.Close()
		log = file
	}
	if board := r.Company.Board; board != nil {
		r.view = board.Open(r.Ref, log)
	} else {
		r.view = loopview.Open(r.Streams, log, r.App.Clock)
	}
	defer r.view.Close()
	return r.drive(ctx)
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
	result, err := r.runSession(ctx, session, asker, !r.Company.Retaken)
	// An answer or an order given in the last moments found the loop still running, and so started no other.
	for err == nil && !result.Stopped && r.missedWord(ctx, session.State().Orders.Taken) {
		if session, err = r.Loop.Begin(ctx, r.Ref, r.owner); err == nil {
			result, err = r.runSession(ctx, session, asker, false)
		}
	}
	return result, err
}

// runSession runs a session to its end. All is in the log before the lease is given up, which is when followers stop reading.
func (r *run) runSession(ctx context.Context, session *reconcile.Session, asker *asker, first bool) (Result, error) {
	defer session.End(ctx)
	if r.Company.Crowd != nil {
		session.Join(r.Company.Crowd)
	}
	err := r.work(ctx, session, asker, first)
	stopped := errors.Is(err, ui.ErrInterrupted) || errors.Is(err, store.ErrStopRequested) || errors.Is(err, context.Canceled)
	var open []store.Question
	if err == nil || stopped {
		open, err = r.db.Questions(context.WithoutCancel(ctx), store.QuestionFilter{Ref: r.Ref, Open: true})
	}
	r.view.Status(review.Status{})
	if err != nil {
		r.view.Say(report.Warning, "the loop has failed, and the same command goes on from here: %v", err)
		return Result{}, cmdutil.ExitError
	}
	result := Result{report.Of(r.Ref, session.State(), r.status), shape.Questions(open), stopped}
	r.view.Account(func(s ui.Screen) string { return r.closing(s, result) + loopview.Unanswered(s, open) })
	r.tidy(ctx)
	return result, nil
}

// begin takes the pull request, at once if its owner is dead.
func (r *run) begin(ctx context.Context, asker *asker) (*reconcile.Session, error) {
	courier, err := r.App.Courier(ctx, r.Settings)
	if err != nil {
		return nil, err
	}
	r.Loop.Notify = func(ctx context.Context) {
		asker.look(ctx)
		if err := courier.Deliver(ctx, app.Me); err != nil && ctx.Err() == nil {
			r.view.Say(report.Warning, "%v", err)
		}
	}
	callers := r.Loop.OnEntry
	r.Loop.OnEntry = func(entry review.Entry, st *review.State) {
		for _, line := range report.Lines(entry, st) {
			r.view.Line(line)
		}
		if pushed, ok := entry.Event.(review.Pushed); ok && pushed.Result == review.PushLanded && r.AfterPush != nil {
			if line := r.AfterPush(ctx, st.Branch.Head); line != "" {
				r.view.Say(report.Info, "%s", line)
			}
		}
		if callers != nil {
			callers(entry, st)
		}
	}
	r.Loop.OnStatus = func(status review.Status) {
		r.status = status
		r.view.Status(status)
	}
	ref := r.Ref
	if err := r.db.Track(ctx, ref, app.Me, r.App.Clock.Now()); err != nil {
		return nil, err
	}
	session, err := r.Loop.Begin(ctx, ref, r.owner)
	if leased, ok := errors.AsType[*store.LeasedError](err); ok && background.Dead(r.folders, leased.Owner) {
		if err := r.db.Evict(ctx, ref, leased.Epoch); err != nil {
			return nil, err
		}
		return r.Loop.Begin(ctx, ref, r.owner)
	}
	return session, err
}

func (r *run) greet(ctx context.Context) {
	var names []string
	for _, reviewer := range r.Panel {
		names = append(names, reviewer.Name)
	}
	day := r.App.Clock.Now().Local().Format(time.DateOnly)
	who, then := "reviewers: "+strings.Join(names, ", "), "stops when ready"
	if len(r.Detected) > 0 {
		who += " (detected)"
	}
	if state, _, err := reconcile.Expect(ctx, r.db, r.Ref); err == nil && state.Orders.Merges(r.Settings.AutoMerge) {
		then = "merges when ready"
	}
	r.view.Account(func(s ui.Screen) string {
		return s.Paragraph(ui.Bold, fmt.Sprintf("%s  %s", r.Ref, r.Title)) + s.Paragraph(ui.Faint, day+" · "+who+" · "+then) + "\n"
	})
	if r.Company.Retaken {
		return
	}
	if r.Company.Board != nil {
		r.view.Say(report.Info, "%s · %s · %s", r.Title, who, then)
	}
	for _, notice := range r.Settings.Notices {
		r.view.Say(report.Warning, "%s", notice)
	}
}

func (r *run) work(ctx context.Context, session *reconcile.Session, asker *asker, first bool) error {
	ctx, stop := session.KeepAlive(ctx)
	defer stop()
	err := r.db.SetLaunch(ctx, r.Ref, r.Launch)
	if err == nil && first {
		err = session.Resume(ctx, r.Resummon)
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

func (r *run) missedWord(ctx context.Context, taken int) bool {
	orders, err := r.db.Orders(ctx, r.Ref, taken)
	if err != nil {
		return false
	}
	open, err := r.db.Questions(ctx, store.QuestionFilter{Ref: r.Ref, Open: true})
	return err == nil && !r.status.Phase.Final() && (len(open) < r.status.Questions || len(orders) > 0)
}

func (r *run) tidy(ctx context.Context) {
	if r.Tidy == nil || !r.status.Phase.Final() || ctx.Err() != nil {
		return
	}
	if err := r.Tidy(ctx); err != nil {
		r.view.Say(report.Warning, "could not clean up: %v", err)
	}
}

func (r *run) closing(s ui.Screen, result Result) string {
	switch {
	case result.Stopped && r.Demo:
		return "\nStopped.\n"
	case result.Stopped:
		return "\n" + s.Paragraph(ui.Warn, fmt.Sprintf("Stopped. `%s` goes on from here.", r.Ref.Again()))
	}
	return loopview.Closing(s, result.Report)
}
