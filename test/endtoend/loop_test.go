//go:build unix

package endtoend_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/buddhi/buddhi/internal/claudecode/inflight"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/status"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/review"
)

func TestTheRealClaudeLandsAPullRequest(t *testing.T) {
	t.Parallel()
	w := clitest.New(t, clitest.Options{RealTime: true})
	server := w.UseClaude()
	w.OpenPR(hub.Files{"cart.txt": clitest.Bug + clitest.FalseAlarm})

	got := w.Exec("review-pr", "1", "--repo", "acme/shop", "--cwd", w.Checkout, "--auto-merge").Want(cmdutil.ExitOK, "acme/shop#1: merged", "2 rounds")
	if main := w.Repo.Files("main")["cart.txt"]; main != clitest.Fixed+clitest.FalseAlarm {
		t.Errorf("main has %q", main)
	}
	token := w.Env["GH_TOKEN"]
	if sent := server.Requests(); len(sent) < 2 || strings.Contains(strings.Join(sent, "")+got.String(), token) {
		t.Errorf("the token was shown, or is in one of the model's %d requests", len(sent))
	}
	must(t, filepath.WalkDir(w.Home, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		if strings.Contains(string(content), token) {
			t.Errorf("%s holds the token", path)
		}
		return err
	}))
}

func TestAMissingAgentIsNamedWithItsCure(t *testing.T) {
	t.Parallel()
	w := clitest.New(t, clitest.Options{RealTime: true})
	// A relative path must mean the same in the background.
	w.Env["BUDDHI_CONFIG"] = "mine.yaml"
	w.Write("mine.yaml", "agent_command: "+filepath.Join(w.Home, "no-such-claude"))
	w.OpenPR(hub.Files{"cart.txt": clitest.Bug})
	w.Exec("review-pr", "--detach").Want(cmdutil.ExitError, "the loop did not start", "no-such-claude", "install")
	if writes := w.Hub.Usage().Writes; writes > 0 {
		t.Errorf("%d writes", writes)
	}
}

func TestADetachedLoopIsFollowedStoppedAndAnswered(t *testing.T) {
	t.Parallel()
	w := clitest.New(t, clitest.Options{RealTime: true})
	useAgent(t, w, "scripted-agent")
	w.Env["BUDDHI_ANSWER_TIMEOUT"] = "5m" // so that a failed test leaves no loop for long
	w.OpenPR(hub.Files{"keep.txt": clitest.Doubt})
	defer w.Exec("stop", "--all")

	w.Exec("review-pr", "--detach", "--auto-merge").Want(cmdutil.ExitOK, "log: ")
	follower := w.Start("logs", "-f")
	asking := clitest.JSON[status.Entry](w.Exec("status", "1", "--wait", "--json").Want(cmdutil.ExitWaiting))
	if !asking.Running || len(asking.Questions) != 1 || len(asking.Questions[0].Options) != 2 {
		t.Fatalf("%+v", asking)
	}
	if _, found := inflight.Find(w.Folders().State, w.Checkout); !found {
		t.Error("the guardrail does not know of the review")
	}
	w.Exec("review-pr").Want(cmdutil.ExitError, "a loop already has this pull request")
	follower.Out.Await(t, "How long are carts kept?")
	w.Exec("stop", "--json").Want(cmdutil.ExitOK, "Stopped the loop on acme/shop#1", `{"prs":["acme/shop#1"]}`)
	follower.Result().Want(cmdutil.ExitOK, "Stopped.")

	w.Exec("answer", "1", "2").Want(cmdutil.ExitOK, "moving again")
	if end := clitest.JSON[status.Entry](w.Exec("status", "1", "--wait", "--json").Want(cmdutil.ExitOK)); end.Phase != review.PhaseMerged || end.Running {
		t.Errorf("%+v", end)
	}
}

func TestASignalLeavesNoChildBehindAndTheSameCommandGoesOn(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			w := clitest.New(t, clitest.Options{RealTime: true})
			pidFile := filepath.Join(w.Home, "pid")
			useAgent(t, w, "hanging-agent", pidFile)
			w.OpenPR(hub.Files{"cart.txt": clitest.FalseAlarm})

			loop := w.Start("review-pr")
			var pid []byte
			clitest.Await(t, "the agent's child", func() bool {
				pid, _ = os.ReadFile(pidFile)
				return strings.HasSuffix(string(pid), "\n")
			})
			if !alive(t, string(pid)) {
				t.Fatal("the child is not seen")
			}
			must(t, loop.Process.Signal(signal))
			loop.Result().Want(cmdutil.ExitNotReady, "Stopped.")
			clitest.Await(t, "the child's end", func() bool { return !alive(t, string(pid)) })

			w.Exec("status").Want(cmdutil.ExitOK, "stopped")
			useAgent(t, w, "scripted-agent")
			w.Exec("review-pr").Want(cmdutil.ExitOK, "ready")
		})
	}
}

// alive does not count a zombie, which only waits to be reaped.
func alive(t *testing.T, pid string) bool {
	pid = strings.TrimSpace(pid)
	if _, err := os.Stat("/proc/self/stat"); err == nil {
		stat, err := os.ReadFile("/proc/" + pid + "/stat")
		return err == nil && !strings.Contains(string(stat), ") Z ")
	}
	state, err := exec.CommandContext(t.Context(), "ps", "-o", "stat=", "-p", pid).Output()
	return err == nil && !strings.Contains(string(state), "Z")
}
