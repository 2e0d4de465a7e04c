package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	servecmd "github.com/buddhi/buddhi/internal/cli/serve"
	"github.com/buddhi/buddhi/internal/server/serve"
)

const (
	// hasteVariable makes this program a server, and says by how much to shorten the lease and the rhythm.
	hasteVariable = "BUDDHI_LOAD_HASTE"
	webhookSecret = "load"
)

// becomeServerIfAsked runs the serve command itself, with a scripted model and no pause between writes.
func becomeServerIfAsked() {
	var haste time.Duration
	if _, err := fmt.Sscan(os.Getenv(hasteVariable), &haste); err != nil {
		return
	}
	cmd := servecmd.New(cmdutil.SystemStreams(), newApp(os.Getenv), func(o *serve.Options) {
		o.Forge.Unpaced = true
		o.Lease = max(o.Lease/haste, 8*time.Second) // a busy machine can stall a live server for seconds
		o.Rhythm.Poll /= haste * haste
		o.Rhythm.Busy /= haste
		o.Rhythm.Agent /= haste * haste
	})
	cmd.SetArgs([]string{"--listen", "127.0.0.1:0", "--json", "--verbose"})
	if cmd.Execute() != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

// observations is what the servers' logs have said.
type observations struct {
	mu      sync.Mutex
	steps   map[string][]time.Time // by pull request, when each step that came to rest began
	rescues int
	peakRSS int64
	crashes []string
}

// A server is a place in which one process after another runs.
type server struct {
	env      map[string]string
	observed *observations
	// address is nil while no process is listening.
	address atomic.Pointer[string]
	cmd     *exec.Cmd
	killed  atomic.Bool
	ended   chan struct{}
}

// start returns once the process is listening.
func (s *server) start() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(s.env["HOME"], "log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	cmd := exec.Command(self)
	for name, value := range s.env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		file.Close()
		return err
	}
	listening, ended := make(chan struct{}), make(chan struct{})
	s.cmd, s.ended = cmd, ended
	s.killed.Store(false)
	var last string
	go func() {
		defer close(ended)
		defer file.Close()
		last = s.read(io.TeeReader(log, file), listening)
		s.address.Store(nil)
		if err := cmd.Wait(); !s.killed.Load() {
			s.observed.note(func(b *observations) {
				b.crashes = append(b.crashes, fmt.Sprintf("a server ended by itself (%v): %s", err, last))
			})
		}
	}()
	select {
	case <-listening:
		return nil
	case <-ended:
		return fmt.Errorf("a server did not start: %s", last)
	}
}

func (s *server) read(log io.Reader, listening chan<- struct{}) (unstructured string) {
	lines := bufio.NewScanner(log)
	lines.Buffer(nil, 1<<20)
	for lines.Scan() {
		var line struct {
			Msg, PR, Listen string
			Began           time.Time
		}
		switch err := json.Unmarshal(lines.Bytes(), &line); {
		case err != nil && unstructured == "":
			unstructured = lines.Text()
		case line.Msg == "serving":
			s.address.Store(&line.Listen)
			close(listening)
		case line.Msg == "stepped":
			s.observed.note(func(b *observations) { b.steps[line.PR] = append(b.steps[line.PR], line.Began) })
		case strings.HasPrefix(line.Msg, "took over"):
			s.observed.note(func(b *observations) { b.rescues++ })
		}
	}
	return unstructured
}

func (b *observations) note(write func(*observations)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	write(b)
}

// kill is kill -9, after a look at the most memory that the process has held.
func (s *server) kill() {
	if s.cmd == nil || s.killed.Swap(true) {
		return
	}
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes int64
	_, _ = fmt.Sscan(rest, &kilobytes)
	s.observed.note(func(b *observations) { b.peakRSS = max(b.peakRSS, kilobytes<<10) })
	s.address.Store(nil)
	_ = s.cmd.Process.Kill()
	<-s.ended
}
