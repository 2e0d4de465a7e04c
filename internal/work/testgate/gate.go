// Package testgate finds a project's tests, runs them in the sandbox, and tells a new failure from an old one.
package testgate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/project"
	"github.com/buddhi/buddhi/internal/work/sandbox"
)

// Config says whether and how tests are run. The zero value detects them, and runs them in the default sandbox.
type Config struct {
	Off bool
	// Command is shell text, and is detected if empty.
	Command string
	// Setup is shell text that runs before the tests.
	Setup string
	// Timeout bounds the set-up and the tests, each; 20 minutes by default.
	Timeout time.Duration
	// Sandbox confines both.
	Sandbox sandbox.Sandbox
	// NeedSandbox skips the tests when nothing would confine them.
	NeedSandbox bool
	// Exec takes the place of Sandbox.Run where commands are to take virtual time.
	Exec func(context.Context, proc.Command) (proc.Result, error)
}

const (
	defaultTimeout = 20 * time.Minute
	outputLimit    = 8 << 20
	outputKept     = 32 << 10
	// setUp stands among the failures where the tests were never reached.
	setUp = "the set-up command"
)

// MayRun reports whether the settings let any of a project's code run here.
func (c Config) MayRun() bool {
	return !c.Off && (!c.NeedSandbox || c.Sandbox.Means() != sandbox.None)
}

// SetupFor gives the command that comes before a suite, if there is one.
func (c Config) SetupFor(suite Suite) string { return cmp.Or(strings.TrimSpace(c.Setup), suite.Setup) }

// SetUp runs a suite's set-up in a folder. If it fails, its result stands for the suite's.
func (c Config) SetUp(ctx context.Context, suite Suite, dir string) (Result, error) {
	setup := c.SetupFor(suite)
	if setup == "" {
		return Result{Status: Passed}, nil
	}
	res, err := c.Shell(ctx, setup, dir)
	if err != nil || res.Code != 0 {
		broken := Result{Status: Failed, Failing: []string{setUp}, Obstacle: NoSetUp, Output: text.Tail(text.Clean(res.Stdout), outputKept), Took: res.Took}
		return broken, c.blame(ctx, dir, err)
	}
	return Result{Status: Passed, Took: res.Took}, nil
}

// Test runs a suite in a folder where it has been set up.
// Failing tests are no error: that is a cancellation, or a *review.RefusedError for a broken sandbox.
func (c Config) Test(ctx context.Context, suite Suite, dir string) (Result, error) {
	res, err := c.Shell(ctx, suite.String(), dir)
	result := readRun(res, err)
	if result.Status == Failed {
		c.runSteps(ctx, suite, dir, &result)
		return result, c.blame(ctx, dir, err)
	}
	return result, err
}

// blame gives an error if a failure was not the project's own. A broken sandbox would otherwise pass for an old failure.
func (c Config) blame(ctx context.Context, dir string, cause error) error {
	if ctx.Err() != nil || errors.Is(cause, proc.ErrTimeout) || cause == nil && c.Sandbox.Means() == sandbox.None {
		return ctx.Err()
	}
	res, err := c.Shell(ctx, "exit 0", dir)
	if ctx.Err() != nil || err == nil && res.Code == 0 {
		return ctx.Err()
	}
	why := res.Stdout
	if err != nil {
		why = err.Error()
	}
	return &review.RefusedError{
		Problem: fmt.Sprintf("the tests cannot be started (%s)", text.Line(text.Redact(why), 300)),
		Cure:    "repair the sandbox settings, which `buddhi doctor` tries, or turn the tests off",
	}
}

// Shell runs a line of shell as the tests are run, with both of its streams in Stdout.
func (c Config) Shell(ctx context.Context, script, dir string) (proc.Result, error) {
	exec := c.Exec
	if exec == nil {
		exec = c.Sandbox.Run
	}
	return exec(ctx, proc.Command{
		Argv: proc.Shell(script), Dir: dir, Timeout: cmp.Or(c.Timeout, defaultTimeout), Limit: outputLimit, Combined: true,
	})
}

// runSteps runs each link of a chain that has failed, so that the first failure hides no other.
func (c Config) runSteps(ctx context.Context, suite Suite, dir string, whole *Result) {
	const mostSteps = 20
	if len(suite.Steps) > mostSteps || whole.Obstacle == OutOfTime {
		return
	}
	for _, step := range suite.Steps {
		res, err := c.Shell(ctx, project.In(suite.Dir, step), dir)
		result := readRun(res, err)
		result.Aside = aside(step)
		whole.Steps, whole.Took = append(whole.Steps, result), whole.Took+res.Took
	}
}

func readRun(res proc.Result, err error) Result {
	result := Read(res.Stdout, res.Code)
	if result.Took = res.Took; errors.Is(err, proc.ErrTimeout) {
		result.Status, result.Failing, result.Obstacle = Failed, append(result.Failing, "the time limit"), OutOfTime
	}
	return result
}
