package looprun

import (
	"context"
	"errors"
	"fmt"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/loopview"
	"github.com/buddhi/buddhi/internal/cli/shape"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Job is a loop that has passed its checks, and how to show it.
type Job struct {
	App *app.App
	// Streams takes the progress and the prompts. See [Progress].
	Streams *cmdutil.Streams
	Ref     review.Ref
	Title   string
	// Review is what Loop was built from.
	app.Review
	Loop reconcile.Loop
	// Launch is how an answer starts the loop again. With the zero value, none does.
	Launch store.Launch
	// Resummon brings back reviewers that are excluded or timed out.
	Resummon bool
	// Demo gives the starred answer to each question that nobody answers at a prompt, and offers no way to resume.
	Demo bool
	// Logged says that Streams is the log already.
	Logged bool
	// Tidy, if it is set, is called under the lease once the pull request is merged or closed.
	Tidy func(context.Context) error
	// AfterPush, if it is set, may give a line to show once a commit has been pushed.
	AfterPush func(context.Context, review.SHA) string
	// Company is zero for a loop that has the process to itself.
	Company Company
}

// Company is a loop's place among others in one process.
type Company struct {
	Board *loopview.Board
	Crowd *reconcile.Crowd
	// Retaken is true if nobody has asked for this run, which then lifts no stop and forgives no failure.
	Retaken bool
	// Shown holds the questions that earlier runs have shown. This one adds to it.
	Shown map[review.QuestionID]bool
}

// Result is what --json prints when the loop ends.
type Result struct {
	report.Report
	// Questions is the open ones. In JSON it takes the place of the report's count.
	Questions []shape.Question `json:"questions"`
	// Stopped is true if Ctrl-C or `buddhi stop` ended it. Outcome is then the phase that it was in.
	Stopped bool `json:"stopped,omitempty"`
}

// Exit gives the error with which a command ends: nil if the pull request is ready or merged.
func (r Result) Exit() error {
	if r.Stopped && !r.Outcome.Ended() {
		return cmdutil.ExitNotReady
	}
	return loopview.Exit(r.Outcome)
}

// Progress gives the streams for all but a command's result. JSON has standard output to itself.
func Progress(streams *cmdutil.Streams, asJSON bool) *cmdutil.Streams {
	if asJSON {
		return &cmdutil.Streams{In: streams.In, Out: streams.Err, Err: streams.Err}
	}
	return streams
}

// ExplainLease adds to a *store.LeasedError what the user can do about it.
func ExplainLease(err error) error {
	if leased, ok := errors.AsType[*store.LeasedError](err); ok {
		return fmt.Errorf("a loop already has this pull request: %w. Follow it with `buddhi logs -f %[2]s`, or end it with `buddhi stop %[2]s`", leased, leased.Ref)
	}
	return err
}
