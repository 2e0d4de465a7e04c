package fix

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
)

// documentedSandbox is the manual's example, word for word.
func documentedSandbox(t *testing.T) []string {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("bubblewrap is for Linux")
	}
	testenv.Program(t, "bwrap")
	manual, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "guide.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(manual), "```sh\nbwrap")
	example, _, _ = strings.Cut(example, "```")
	return strings.Fields(strings.ReplaceAll("bwrap"+example, `\`, ""))
}

func TestTheDocumentedSandboxConfinesTheTests(t *testing.T) {
	sandbox := documentedSandbox(t)
	s := newShop(t)
	private := filepath.Join(s.Checkout, "a.txt")
	s.config.Tests.Command = fmt.Sprintf("git log -1 && touch out && ! cat %s && ! ls %s/clones && ! ls ../index", private, s.cache)
	s.writes(files{"a.txt": edited("bug", "good")})
	task := review.Task{Point: "p", Path: "a.txt"}
	wantNote(t, s.fix(task), "failed before the change too")

	s.config.Tests.Sandbox = sandbox
	s.writes(files{"a.txt": edited("bug", "better")})
	report := s.fix(task)
	if wantOutcome(t, report, "p", review.FixApplied); len(report.Notes) > 0 {
		t.Errorf("in the sandbox: %q", report.Notes)
	}
}

func TestTheRealClaudeFixesInTheDocumentedSandbox(t *testing.T) {
	sandbox := documentedSandbox(t)
	claude, err := filepath.EvalSymlinks(testenv.Program(t, "claude"))
	if err != nil {
		t.Fatal(err)
	}
	s := newShop(t)
	server := model.NewServer(model.New(model.Script{Fixes: []model.Fix{{Edits: []model.Edit{{Path: "a.txt", Old: "bug", New: "good"}}}}}))
	defer server.Close()
	config, err := server.Config(agent.Claude, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	config.Command, config.Sandbox = []string{claude}, append(sandbox, "--ro-bind", claude, claude)
	program, err := agent.NewProgram(config)
	if err != nil {
		t.Fatal(err)
	}
	s.config.Agent, s.config.Verify, s.config.Tests.Sandbox = agent.New(program), VerifyOn, sandbox
	report := s.fix(review.Task{Point: "p", Path: "a.txt", Title: "A bug", Spend: spends[1]})
	wantOutcome(t, report, "p", review.FixApplied)
	if got := s.Bare("show", "--format=", "--numstat", "topic"); got != "1\t1\ta.txt" || report.Usage.Launches != 2 || len(report.Notes) > 0 {
		t.Errorf("pushed %q after %+v; notes: %q", got, report.Usage, report.Notes)
	}
}
