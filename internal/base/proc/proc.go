// Package proc runs other programs so that they cannot outlive, outlast or flood their caller.
package proc

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

// ErrTimeout says that a command was killed at its own deadline.
var ErrTimeout = errors.New("timed out")

const (
	defaultLimit = 1 << 20
	// pipeGrace is how long a background child may hold the output open after the command has ended.
	pipeGrace = 2 * time.Second
)

// Command is one subprocess.
type Command struct {
	Argv []string
	Dir  string
	// Env is the whole environment: nothing is inherited. See Environ.
	Env   []string
	Stdin string
	// Wrapper is a sandbox command that goes before Argv. In it, {dir} stands for Dir.
	Wrapper []string
	// Timeout of zero leaves only the context's deadline.
	Timeout time.Duration
	// Limit is how many bytes are kept from the end of each stream; 1 MiB by default.
	Limit int
	// Combined puts both streams into Stdout, in the order they were written.
	Combined bool
}

// Result is what a command did. It is filled in as far as the command got, even beside an error.
type Result struct {
	Stdout, Stderr string
	// Code is the exit status, or -1 if a signal ended the command or it never started.
	Code int
	// Cut says that the start of Stdout was dropped.
	Cut  bool
	Took time.Duration
}

// Run runs a command to its end, and then kills whatever it left in its process group.
// A non-zero exit status is not an error: the error says that the command could not start,
// or wraps ErrTimeout or the context's error.
func Run(ctx context.Context, c Command) (Result, error) {
	if len(c.Argv) == 0 {
		return Result{Code: -1}, errors.New("the command is empty")
	}
	bounded, expire := context.WithCancel(ctx)
	defer expire()
	if c.Limit <= 0 {
		c.Limit = defaultLimit
	}
	stdout, stderr := &tail{limit: c.Limit}, &tail{limit: c.Limit}

	argv := c.wrapped()
	cmd := exec.CommandContext(bounded, argv[0], argv[1:]...)
	cmd.Dir = c.Dir
	cmd.Env = append([]string{}, c.Env...) // nil would inherit
	cmd.Stdin = strings.NewReader(c.Stdin)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	if c.Combined {
		cmd.Stderr = stdout
	}
	cmd.SysProcAttr = ownGroup()
	cmd.Cancel = func() error { return killGroup(cmd.Process) }
	cmd.WaitDelay = pipeGrace

	// Linux sends the parent-death signal when the starting thread ends, so that thread must stay ours.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return Result{Code: -1}, fmt.Errorf("cannot start %s: %w", argv[0], err)
	}
	// The time runs from here, so that a command is never out of it before it has started.
	if c.Timeout > 0 {
		defer time.AfterFunc(c.Timeout, expire).Stop()
	}
	err := cmd.Wait()
	sweepGroup(cmd.Process)

	result := Result{
		Stdout: stdout.String(), Stderr: stderr.String(), Cut: stdout.cut(),
		Code: cmd.ProcessState.ExitCode(), Took: time.Since(start),
	}
	var exit *exec.ExitError
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil:
		return result, fmt.Errorf("%s was stopped: %w", c.Argv[0], ctx.Err())
	case bounded.Err() != nil:
		return result, fmt.Errorf("%s %w after %s", c.Argv[0], ErrTimeout, c.Timeout)
	case errors.As(err, &exit), errors.Is(err, exec.ErrWaitDelay):
		return result, nil
	default:
		return result, fmt.Errorf("running %s: %w", c.Argv[0], err)
	}
}

// Shell gives the arguments that run a line of the system's shell.
func Shell(script string) []string {
	if runtime.GOOS == "windows" {
		return []string{"cmd", "/C", script}
	}
	return []string{"sh", "-c", script}
}

func (c Command) wrapped() []string {
	argv := make([]string, 0, len(c.Wrapper)+len(c.Argv))
	for _, word := range c.Wrapper {
		argv = append(argv, strings.ReplaceAll(word, "{dir}", c.Dir))
	}
	return append(argv, c.Argv...)
}

// tail keeps the last bytes written to it, in at most about twice their size.
type tail struct {
	limit int
	kept  []byte
	total int64
}

func (t *tail) Write(p []byte) (int, error) {
	t.total += int64(len(p))
	t.kept = append(t.kept, p...)
	if len(t.kept) > 2*t.limit {
		t.kept = t.kept[:copy(t.kept, t.kept[len(t.kept)-t.limit:])]
	}
	return len(p), nil
}

func (t *tail) cut() bool { return t.total > int64(t.limit) }

func (t *tail) String() string { return string(t.kept[max(len(t.kept)-t.limit, 0):]) }
