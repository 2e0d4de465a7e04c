package clitest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
)

var built struct {
	once sync.Once
	path string
	err  error
}

// Binary builds buddhi and gives its path. All test packages of a checkout share the file, and go links it only when it is stale.
func Binary(tb testing.TB) string {
	tb.Helper()
	root := testenv.Root(tb)
	built.once.Do(func() { built.path, built.err = build(root) })
	if built.err != nil {
		tb.Fatal(built.err)
	}
	return built.path
}

func build(root string) (string, error) {
	dir := filepath.Join(os.TempDir(), fmt.Sprintf("buddhi-test-%d-%s", os.Getuid(), review.Digest(root)))
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	cmd := exec.Command("go", "build", "-buildvcs=false", "-o", dir+string(filepath.Separator), "./cmd/buddhi")
	cmd.Dir = root
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return exec.LookPath(filepath.Join(dir, "buddhi"))
}

// UseClaude has the binary's loops run the real claude, against the scripted model on loopback.
func (w *World) UseClaude() *model.Server {
	w.tb.Helper()
	testenv.Program(w.tb, "claude")
	server := model.NewServer(w.Model.Model)
	w.tb.Cleanup(server.Close)
	env, err := server.Env(agent.Claude, w.Home)
	w.check(err)
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		w.Env[name] = value
	}
	return server
}

// Process is the built binary at work.
type Process struct {
	*exec.Cmd
	Out, Err Output

	tb   testing.TB
	done chan struct{}
}

// Exec runs the built binary to its end. The world needs RealTime, and a loop needs an agent: see UseClaude.
func (w *World) Exec(args ...string) Result {
	w.tb.Helper()
	return w.Start(args...).Result()
}

// Start starts the built binary, which is killed when the test ends. A loop that it detaches is the test's to stop.
func (w *World) Start(args ...string) *Process {
	w.tb.Helper()
	p := &Process{Cmd: exec.Command(Binary(w.tb), args...), tb: w.tb, done: make(chan struct{})}
	p.Dir, p.Env, p.Stdout, p.Stderr = w.Checkout, w.Environ(), &p.Out, &p.Err
	w.check(p.Start())
	go func() {
		defer close(p.done)
		_ = p.Wait() // Result reads the status
	}()
	w.tb.Cleanup(p.Kill)
	return p
}

// Done is closed when the process has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Kill is kill -9, and waits for the end.
func (p *Process) Kill() {
	_ = p.Process.Kill() // it may have ended
	<-p.done
}

// Result waits for the end.
func (p *Process) Result() Result {
	p.tb.Helper()
	select {
	case <-p.done:
	case <-time.After(patience):
		p.tb.Fatalf("%s did not end:\n%s%s", p.Cmd, &p.Out, &p.Err)
	}
	return Result{Code: cmdutil.ExitCode(p.ProcessState.ExitCode()), Stdout: p.Out.String(), Stderr: p.Err.String(), tb: p.tb, args: p.Args[1:]}
}
