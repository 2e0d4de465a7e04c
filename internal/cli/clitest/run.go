package clitest

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/cli"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
)

// Result is how a command ended.
type Result struct {
	Code           cmdutil.ExitCode
	Stdout, Stderr string

	tb   testing.TB
	args []string
}

func (r Result) String() string {
	return fmt.Sprintf("buddhi %s: exit %d\n%s%s", strings.Join(r.args, " "), int(r.Code), r.Stdout, r.Stderr)
}

// Want ends the test unless the command had this exit code, and printed each text on either stream, however it was wrapped.
func (r Result) Want(code cmdutil.ExitCode, texts ...string) Result {
	r.tb.Helper()
	if r.Code != code {
		r.tb.Fatalf("want exit %d, got %s", int(code), r)
	}
	unwrap := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	for _, text := range texts {
		if !strings.Contains(unwrap(r.Stdout+r.Stderr), unwrap(text)) {
			r.tb.Fatalf("want %q in %s", text, r)
		}
	}
	return r
}

// JSON decodes all that a command printed on standard output.
func JSON[T any](r Result) T {
	r.tb.Helper()
	var value T
	if err := json.Unmarshal([]byte(r.Stdout), &value); err != nil {
		r.tb.Fatalf("%v in %s", err, r)
	}
	return value
}

// Run runs a command line in process, with no terminal and no input.
func (w *World) Run(args ...string) Result {
	return w.RunWith(w.tb.Context(), cmdutil.Streams{}, args...)
}

// RunWith is Run with some input or a pretended terminal. An Out or Err that is set gets that stream in place of the Result.
func (w *World) RunWith(ctx context.Context, streams cmdutil.Streams, args ...string) Result {
	var stdout, stderr Output
	if streams.In == nil {
		streams.In = strings.NewReader("")
	}
	if streams.Out == nil {
		streams.Out = &stdout
	}
	if streams.Err == nil {
		streams.Err = &stderr
	}
	code := cli.Run(ctx, &streams, w.App(), args)
	return Result{Code: code, Stdout: stdout.String(), Stderr: stderr.String(), tb: w.tb, args: args}
}

// App gives what a command in process is built from. A loop that it detaches runs to its end before the call returns.
func (w *World) App() *app.App {
	a := app.New(func(name string) string { return w.Env[name] })
	w.tb.Cleanup(func() { _ = a.Close() })
	a.Dir, a.Environ, a.Clock, a.Transport = w.Checkout, w.Environ, w.Clock, w.Hub
	a.NewProgram = func(agent.Config) (agent.Program, error) { return w.Model, nil }
	a.FindToken = func(host string) (string, error) {
		if token := w.Env["GH_TOKEN"]; token != "" {
			return token, nil
		}
		return "", &review.RefusedError{Problem: "no token for " + host, Cure: "set GH_TOKEN, or run `gh auth login`"}
	}
	a.Detach = func(d proc.Detached) (<-chan int, error) {
		exit := make(chan int, 1)
		exit <- int(w.RunWith(w.tb.Context(), cmdutil.Streams{Out: d.Output, Err: d.Output}, d.Args...).Code)
		return exit, nil
	}
	if w.Adapt != nil {
		w.Adapt(a)
	}
	return a
}
