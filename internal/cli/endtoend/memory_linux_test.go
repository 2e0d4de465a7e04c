package endtoend_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
)

// BenchmarkLoopMemory lands a pull request with twenty findings. It reports the loop's own peak,
// since the figure that the system gives at exit also covers git and the agent.
func BenchmarkLoopMemory(b *testing.B) {
	peakKB := 0
	for b.Loop() {
		w := clitest.New(b, clitest.Options{RealTime: true})
		useAgent(b, w, "scripted-agent")
		files := hub.Files{"cart.txt": clitest.Bug}
		for i := range 19 {
			files[fmt.Sprint("total", i, ".txt")] = clitest.FalseAlarm
		}
		w.OpenPR(files)
		loop := w.Start("review-pr", "--auto-merge")
		for running := true; running; {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", loop.Process.Pid))
			_, line, _ := strings.Cut(string(status), "VmHWM:")
			var kb int
			if _, err := fmt.Sscan(line, &kb); err == nil {
				peakKB = max(peakKB, kb)
			}
			select {
			case <-loop.Done():
				running = false
			case <-time.After(10 * time.Millisecond):
			}
		}
		loop.Result().Want(cmdutil.ExitOK, "merged")
	}
	b.ReportMetric(float64(peakKB)/1000, "peak-MB")
}
