// Package reviewlocal is the review loop as a command for work that has no pull request yet.
package reviewlocal

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/looprun"
	"github.com/buddhi/buddhi/internal/cli/shape"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/cli/ui"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
	"github.com/buddhi/buddhi/internal/work/publish"
)

// Options is one command line.
type Options struct {
	// Target says which checkout, and whose settings and rulings hold.
	Target target.Flags
	Loop   looprun.Flags
	// Request has the base, and the consent to files that look like credentials.
	Request publish.Request
	// Apply takes the fixes of a clean review without asking.
	Apply bool
	JSON  bool

	// resume is the review that an answer has started again. It goes on with the work as it was, wherever the user is now.
	resume       int
	inBackground bool
}

// Result is what --json prints.
type Result struct {
	looprun.Result
	Base  review.SHA     `json:"base,omitempty"`
	Fixes *publish.Fixes `json:"fixes,omitempty"`
	// Moved says that the user changed their work during the review, which is therefore not about all of it.
	Moved bool `json:"work_changed,omitempty"`
}

// nothing is the outcome where there is no work to review.
const nothing review.Phase = "nothing"

// Exit is nil if there was nothing to review, or if the work as it is now came out clean.
func (r Result) Exit() error {
	switch {
	case r.Outcome == nothing:
		return nil
	case r.Moved && r.Outcome == review.PhaseReady:
		return cmdutil.ExitNotReady
	}
	return r.Result.Exit()
}

// New builds the command.
func New(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	var o Options
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Review local work, before there is a pull request",
		Long: `Have your local agents review this branch and its uncommitted work, then fix, ask
about or skip each finding until it is clean. It needs no forge and no token.
For a pull request, use review-pr.

The fixes are left on a branch of Buddhi's own, and their diff is shown. Your
files, index and branch stay as they are until you agree: at the prompt, with
--apply, or with "buddhi review apply". The same command resumes after an
interruption.

Exit codes: 0 clean or no work, 1 error, 2 usage, 3 waiting for you, 4 not clean.`,
		Example: "  buddhi review\n  buddhi review --base develop --apply\n  buddhi review apply",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return cmdutil.Usagef("review takes no argument: write `buddhi review-pr %s` for a pull request, --base to name a base, or `buddhi review apply`", text.Line(args[0], 200))
			}
			result, err := Run(cmd.Context(), streams, a, o)
			if err == nil && o.JSON {
				err = cmdutil.PrintJSON(streams.Out, result)
			}
			if err != nil {
				return err
			}
			return result.Exit()
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&o.Request.Base, "base", "B", "", "review what is new since this `branch`")
	flags.BoolVar(&o.Apply, "apply", false, "take the fixes once it is clean, unasked")
	flags.BoolVar(&o.Request.AllowSecrets, "allow-secrets", false, "include new files that look like credentials")
	flags.BoolVar(&o.JSON, "json", false, "print JSON, with progress on stderr")
	o.Target.Register(flags)
	o.Loop.RegisterWork(flags)
	flags.IntVar(&o.resume, "resume", 0, "")
	flags.BoolVar(&o.inBackground, background.Flag, false, "")
	flags.Lookup("resume").Hidden, flags.Lookup(background.Flag).Hidden = true, true
	cmd.AddCommand(newApply(streams, a))
	return cmd
}

// command is a command line in its checkout.
type command struct {
	Options
	// progress takes all but the JSON.
	progress *cmdutil.Streams
	app      *app.App
	checkout publish.Checkout
}

func newCommand(streams *cmdutil.Streams, a *app.App, o Options) (*command, error) {
	dir, err := o.Target.Dir(a)
	return &command{o, looprun.Progress(streams, o.JSON), a, publish.Checkout{Dir: dir, Env: a.Environ()}}, err
}

// Run reviews the checkout's work and offers the fixes. It prints no JSON. An error that is a cmdutil.ExitCode has been explained.
func Run(ctx context.Context, streams *cmdutil.Streams, a *app.App, o Options) (Result, error) {
	c, err := newCommand(streams, a, o)
	if err != nil {
		return Result{}, err
	}
	ctx, stop := ui.Interruptible(ctx)
	defer stop()
	result, err := c.review(ctx)
	if errors.Is(err, publish.ErrNothingToReview) {
		c.say("There is %v.", err)
		empty := report.Report{Outcome: nothing, Why: err.Error(), Findings: []report.Finding{}}
		return Result{Result: looprun.Result{Report: empty, Questions: shape.Questions(nil)}}, nil
	}
	if secrets, ok := errors.AsType[*publish.SecretsError](err); ok {
		return result, fmt.Errorf("these new files look like secrets, so nothing was reviewed: %s; add them to .gitignore, or pass --allow-secrets",
			text.Line(strings.Join(secrets.Paths, ", "), 500))
	}
	if leased, ok := errors.AsType[*store.LeasedError](err); ok {
		return result, busy(leased.Ref)
	}
	if err != nil && ctx.Err() != nil {
		return result, context.Cause(ctx)
	}
	return result, err
}

func busy(ref review.Ref) error {
	return fmt.Errorf("a loop is reviewing this work already. Follow it with `buddhi logs -f %[1]s`, or end it with `buddhi stop %[1]s`", ref)
}

func (c *command) review(ctx context.Context) (result Result, err error) {
	job, base, err := c.job(ctx)
	if err != nil {
		return result, err
	}
	result.Base = base
	if result.Result, err = looprun.Run(ctx, job); err != nil {
		return result, err
	}
	// After Ctrl-C too, the fixes so far are put on their branch.
	fixes, err := c.checkout.Offer(context.WithoutCancel(ctx), job.Ref)
	if err != nil {
		return result, err
	}
	if len(fixes.Commits) > 0 {
		result.Fixes = &fixes
	}
	agreed := result.Fixes != nil && c.offer(ctx, job.Ref, result)
	fixes.Diff = text.Clean(fixes.Diff)
	// This comes after the prompt, at which the user may have gone on working.
	result.Moved = c.resume == 0 && !result.Stopped && c.checkout.Moved(context.WithoutCancel(ctx), job.Ref)
	if agreed {
		err = c.take(ctx, job.Ref, &fixes)
	}
	if result.Moved && err == nil {
		c.say("Your work has changed since this review began. `buddhi review` reviews it as it is now.")
	}
	return result, err
}

func (c *command) say(format string, args ...any) {
	fmt.Fprint(c.progress.Out, ui.For(c.progress).Paragraph(ui.Plain, fmt.Sprintf(format, args...)))
}
