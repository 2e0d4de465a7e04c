package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/mod/semver"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	maxOutput    = 4 << 20
	maxComplaint = 400
	probeTimeout = time.Minute
	// scratchPrefix begins the name of every temporary folder.
	scratchPrefix = ".buddhi-agent-"
)

// An outer agent session sets these. They would tie a launch to that session, or override its flags.
var sessionVariables = []string{
	"CLAUDECODE", "AI_AGENT", "CLAUDE_PID", "CLAUDE_EFFORT", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_*",
	"CLAUDE_CODE_CHILD_*", "CLAUDE_CODE_EXECPATH", "CLAUDE_CODE_MESSAGING_*", "CLAUDE_CODE_SSE_PORT",
	"CLAUDE_CODE_EFFORT_LEVEL", "CLAUDE_CODE_RETRY_WATCHDOG",
	"CODEX_THREAD_ID", "GEMINI_CLI", "GEMINI_CLI_IDE_*",
}

// launcher is what all programs share: finding the executable, its environment, its folder and its sandbox.
type launcher struct {
	name    string
	path    string
	args    []string // the user's own
	install string   // the cure for a missing program
	sandbox []string
	env     []string
	clock   clock.Clock

	// recent is set once the program is known to be new enough.
	recent atomic.Bool
}

func newLauncher(c Config, name, install string) *launcher {
	l := &launcher{name: name, path: name, install: install, sandbox: c.Sandbox, env: c.Env, clock: c.Clock}
	if len(c.Command) > 0 {
		l.path, l.args = c.Command[0], c.Command[1:]
	}
	return l
}

func (l *launcher) getenv(name string) string { return proc.Lookup(l.env, name) }

func (l *launcher) home() string {
	return cmp.Or(l.getenv("HOME"), l.getenv("USERPROFILE"))
}

// locate gives an absolute path, since a relative one would be looked up in the pull request's own files.
func (l *launcher) locate() (string, error) {
	path, err := exec.LookPath(l.path)
	if err != nil {
		return "", &review.RefusedError{Problem: fmt.Sprintf("the agent program %q was not found, or is not executable", l.path), Cure: l.install}
	}
	return filepath.Abs(path)
}

// workspace is where one launch runs.
type workspace struct {
	dir     string
	scratch string // for the launch's own files
}

func (l *launcher) open(call Call) (workspace, error) {
	if call.Access == AccessNone {
		dir, err := os.MkdirTemp("", scratchPrefix)
		return workspace{dir: dir, scratch: dir}, err
	}
	if call.Dir == "" {
		return workspace{}, fmt.Errorf("a %s call needs a folder", call.Role)
	}
	dir, err := filepath.Abs(call.Dir)
	if err != nil {
		return workspace{}, err
	}
	parent := ""
	if len(l.sandbox) > 0 {
		parent = dir // the one place that a sandbox is sure to show
	}
	scratch, err := os.MkdirTemp(parent, scratchPrefix)
	return workspace{dir: dir, scratch: scratch}, err
}

func (w workspace) close() { _ = os.RemoveAll(w.scratch) }

func (w workspace) write(name string, content []byte) (string, error) {
	path := filepath.Join(w.scratch, name)
	return path, os.WriteFile(path, content, 0o600)
}

// invocation is what a program adds to a launch.
type invocation struct {
	// args hold no JSON and no line break: npm's shims on Windows pass them through cmd.exe, which cuts both.
	args []string
	// userEnv is the user's, and loses its secrets; env is ours, and wins.
	userEnv, env []string
	stdin        string
	timeout      time.Duration
}

func (l *launcher) run(ctx context.Context, w workspace, in invocation) (proc.Result, error) {
	path, err := l.locate()
	if err != nil {
		return proc.Result{}, err
	}
	text.HideEnviron(in.userEnv)
	env := proc.Without(proc.Environ(slices.Concat(l.env, in.userEnv), proc.ForAgent), sessionVariables...)
	result, err := proc.Run(ctx, proc.Command{
		Argv: append([]string{path}, in.args...), Dir: w.dir, Wrapper: l.sandbox,
		Env: slices.Concat(env, []string{"PWD=" + w.dir, "NO_COLOR=1"}, in.env), Stdin: in.stdin, Timeout: in.timeout, Limit: maxOutput,
	})
	var notFound *exec.Error
	var notStarted *fs.PathError
	if errors.As(err, &notFound) || errors.As(err, &notStarted) {
		return result, &review.RefusedError{Problem: err.Error(), Cure: "check the agent's command and the sandbox setting"}
	}
	return result, err
}

// emptyCall is a job with no prompt, by which Check starts a program exactly as the loop will, and calls no model.
var emptyCall = Call{Access: AccessNone, Schema: []byte(`{"type":"object"}`), Timeout: probeTimeout}

// probe runs a command that calls no model.
func (l *launcher) probe(ctx context.Context, in invocation) (proc.Result, error) {
	w, err := l.open(Call{Access: AccessNone})
	if err != nil {
		return proc.Result{}, err
	}
	defer w.close()
	in.timeout = probeTimeout
	return l.run(ctx, w, in)
}

var versionNumber = text.Pattern(`\d+\.\d+\.\d+`)

// needVersion refuses a program that is older than the one whose isolation was tested. One that states no version,
// as a wrapper may not, is let through: an unknown flag is fatal, so it cannot run with less isolation.
func (l *launcher) needVersion(ctx context.Context, least string) error {
	if l.recent.Load() {
		return nil
	}
	result, err := l.probe(ctx, invocation{args: []string{"--version"}})
	switch found := versionNumber().FindString(result.Stdout); {
	case err != nil:
		return err
	case result.Code != 0:
		return l.doesNotStart(result)
	case found != "" && semver.Compare("v"+found, "v"+least) < 0:
		return &review.RefusedError{Problem: fmt.Sprintf("%s is at version %s, and Buddhi needs %s or later", l.name, found, least), Cure: l.install}
	}
	l.recent.Store(true)
	return nil
}

func (l *launcher) doesNotStart(result proc.Result) error {
	return &review.RefusedError{
		Problem: fmt.Sprintf("%s does not start (%s)", l.name, complaint(result)), Cure: "check its installation, its own settings, agent_command and sandbox",
	}
}

func uncached(tokens, cached uint32) int64 { return int64(tokens - min(cached, tokens)) }

func usageOf(result proc.Result) review.Usage {
	if result.Took == 0 {
		return review.Usage{}
	}
	return review.Usage{Launches: 1, Time: result.Took}
}

func oneLine(s string) string { return text.Line(text.Clean(s), maxComplaint) }

// complaint is what a program said as it failed, fit to be shown.
func complaint(result proc.Result) string {
	said := strings.TrimSpace(result.Stderr)
	if said == "" {
		said = strings.TrimSpace(result.Stdout)
	}
	return oneLine(fmt.Sprintf("exit status %d: %s", result.Code, text.Tail(text.Clean(said), maxComplaint-30)))
}

func unusable(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrUnusable, fmt.Sprintf(format, args...))
}

// ownModel gives the model to ask a program other than claude for; empty leaves the choice to it.
func ownModel(spend review.Spend) string {
	if slices.Contains([]string{"haiku", "sonnet", "opus"}, strings.ToLower(spend.Model)) {
		return ""
	}
	return spend.Model
}

func mentions(message string, phrases ...string) bool {
	return text.ContainsAny(strings.ToLower(message), phrases...)
}
