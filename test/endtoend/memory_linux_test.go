package endtoend_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
)

// BenchmarkLoopMemory lands a pull request with twenty findings.
func BenchmarkLoopMemory(b *testing.B) {
	peak := 0.0
	for b.Loop() {
		w := clitest.New(b, clitest.Options{RealTime: true})
		useAgent(b, w, "scripted-agent")
		files := hub.Files{"cart.txt": clitest.Bug}
		for i := range 19 {
			files[fmt.Sprint("total", i, ".txt")] = clitest.FalseAlarm
		}
		w.OpenPR(files)
		loop := w.Start("review-pr", "--auto-merge")
		peak = max(peak, peakMB(loop.Process, loop.Done()))
		loop.Result().Want(cmdutil.ExitOK, "merged")
	}
	b.ReportMetric(peak, "peak-MB")
}

// BenchmarkFiftyPullRequests lands fifty in five repositories from one process. Each has a finding to fix and one to skip.
func BenchmarkFiftyPullRequests(b *testing.B) {
	peak := 0.0
	for b.Loop() {
		w := clitest.New(b, clitest.Options{RealTime: true})
		useAgent(b, w, "scripted-agent")
		for r := range 5 {
			like := clitest.Shop()
			like.Name = fmt.Sprint("acme/part-", r)
			repo, err := w.Hub.AddRepo(*like)
			must(b, err)
			for i := range 10 {
				files := hub.Files{fmt.Sprint("cart", i, ".txt"): clitest.Bug + clitest.FalseAlarm}
				repo.Open(hub.PRConfig{Author: clitest.User, Title: "Add a cart", Files: files})
			}
		}
		loops := w.Start("review-pr", "--mine", "--until-done", "--auto-merge")
		peak = max(peak, peakMB(loops.Process, loops.Done()))
		if got := loops.Result().Want(cmdutil.ExitOK, "done: 50 merged"); len(w.Hub.Events(hub.Summoned)) != 100 {
			b.Fatalf("not every one was fixed and reviewed again: %s", got)
		}
	}
	b.ReportMetric(peak, "peak-MB")
}

// BenchmarkMillionItems pipes a million items, of every stakes and confidence, through buddhi evaluate.
func BenchmarkMillionItems(b *testing.B) {
	var items []byte
	for i := range 1_000_000 {
		items = fmt.Appendf(items, `{"id":"item%d","payload":"Drop the column?","stakes":0.%d,"model_confidence":0.%d}`+"\n", i, i%10, i/10%10)
	}
	binary, peak := clitest.Binary(b), 0.0
	for b.Loop() {
		evaluate := exec.Command(binary, "evaluate")
		evaluate.Stdin, evaluate.Stderr = bytes.NewReader(items), os.Stderr
		must(b, evaluate.Start())
		var err error
		done := make(chan struct{})
		go func() {
			defer close(done)
			err = evaluate.Wait()
		}()
		peak = max(peak, peakMB(evaluate.Process, done))
		must(b, err)
	}
	b.ReportMetric(peak, "peak-MB")
}

// peakMB watches a process's own resident memory, since the figure that the system gives at exit also covers git and the agent.
func peakMB(p *os.Process, done <-chan struct{}) float64 {
	peakKB := 0
	for {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Pid))
		_, line, _ := strings.Cut(string(status), "VmHWM:")
		var kb int
		if _, err := fmt.Sscan(line, &kb); err == nil {
			peakKB = max(peakKB, kb)
		}
		select {
		case <-done:
			return float64(peakKB) / 1000
		case <-time.After(10 * time.Millisecond):
		}
	}
}
