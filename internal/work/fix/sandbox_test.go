package fix

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/internal/work/git/gittest"
	"github.com/buddhi/buddhi/internal/work/sandbox"
)

// documentedSandbox is the manual's example, word for word.
func documentedSandbox(t *testing.T) []string {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("bubblewrap is for Linux")
	}
	testenv.Program(t, "bwrap")
	manual, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "reference", "sandbox.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(manual), "```sh\nbwrap")
	example, _, _ = strings.Cut(example, "```")
	return strings.Fields(strings.ReplaceAll("bwrap"+example, `\`, ""))
}

func TestTheDocumentedSandboxConfinesTheTests(t *testing.T) {
	wrapper := documentedSandbox(t)
	s := newShop(t)
	private := filepath.Join(s.Checkout, "a.txt")
	s.config.Tests.Sandbox.Wrapper = []string{"env"}
	s.config.Tests.Command = fmt.Sprintf("git log -1 && touch out && ! cat %s && ! ls %s/clones && ! ls ../index", private, s.cache)
	s.writes(files{"a.txt": edited("bug", "good")})
	task := review.Task{Point: "p", Path: "a.txt"}
	wantNote(t, s.fix(task), "failed before the change too")

	s.config.Tests.Sandbox.Wrapper = wrapper
	s.writes(files{"a.txt": edited("bug", "better")})
	report := s.fix(task)
	if wantOutcome(t, report, "p", review.FixApplied); len(report.Notes) > 0 {
		t.Errorf("in the sandbox: %q", report.Notes)
	}
}

func TestTheRealClaudeFixesInTheDocumentedSandbox(t *testing.T) {
	wrapper := documentedSandbox(t)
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
	config.Command, config.Sandbox = []string{claude}, append(wrapper, "--ro-bind", claude, claude)
	program, err := agent.NewProgram(config)
	if err != nil {
		t.Fatal(err)
	}
	s.config.Agent, s.config.Verify, s.config.Tests.Sandbox.Wrapper = agent.New(program), VerifyOn, wrapper
	report := s.fix(review.Task{Point: "p", Path: "a.txt", Title: "A bug", Spend: spends[1]})
	wantOutcome(t, report, "p", review.FixApplied)
	if got := s.Bare("show", "--format=", "--numstat", "topic"); got != "1\t1\ta.txt" || report.Usage.Launches != 2 || len(report.Notes) > 0 {
		t.Errorf("pushed %q after %+v; notes: %q", got, report.Usage, report.Notes)
	}
}

const plantedToken = "planted-7c1e90ab"

// plant gives the user a token in the environment and in the home folder, and a script that looks for both.
func (s *shop) plant() (script string) {
	if _, why := sandbox.Best(); s.config.Tests.Sandbox.Means() == sandbox.None {
		testenv.Missing(s.t, why.Error())
	}
	home := s.t.TempDir()
	gittest.Write(s.t, home, files{".token": plantedToken})
	s.config.Tests.Sandbox.Environ = append(slices.Clone(s.Env), "HOME="+home, "DEPLOY_TOKEN="+plantedToken)
	return "env; cat ~/.token " + home + "/.token"
}

func TestByDefaultATestCannotReadAPlantedToken(t *testing.T) {
	s := newShop(t)
	s.config.Tests.Command = fmt.Sprintf("! (%s) | grep planted-", s.plant())
	task := review.Task{Point: "p", Path: "a.txt"}
	s.writes(files{"a.txt": edited("bug", "good")})
	if report := s.fix(task); len(report.Notes) > 0 {
		t.Errorf("the test found the token: %q", report.Notes)
	}
	s.config.Tests.Sandbox.Use = sandbox.None
	s.writes(files{"a.txt": edited("bug", "better")})
	wantNote(t, s.fix(task), "failed before the change too")
}

func TestTheFixerGetsNoShellWithoutConsent(t *testing.T) {
	s := newShop(t)
	s.config.Tests.Command = "" // so there is nothing to ask about
	for consent, want := range map[review.TestConsent]bool{review.TestsRun: true, review.TestsSkip: false, review.TestsAsk: false} {
		var got []bool
		s.agent.fix = func(call agent.FixCall) (agent.FixReply, error) {
			got = append(got, call.Shell != nil)
			return agent.FixReply{}, nil
		}
		pr := s.PR()
		_, err := s.Fix(t.Context(), review.FixRequest{PR: pr, From: pr.Head, Tasks: []review.Task{{Point: "p", Path: "a.txt"}}, Tests: consent})
		if err != nil || len(got) == 0 || slices.Contains(got, !want) {
			t.Errorf("with %q it had a shell: %v, %v", consent, got, err)
		}
	}
}

func TestTheRealClaudeRunsAGeneratorInTheSandbox(t *testing.T) {
	testenv.Program(t, "claude")
	s := newShop(t)
	search, home := s.plant(), t.TempDir()
	gittest.Write(t, home, files{".claude/login": plantedToken})
	s.Commit(files{"generate.sh": "tr a-z A-Z <a.txt >upper.txt\n", "upper.txt": strings.ToUpper(source)})
	run := func(script string) model.Step {
		return model.Step{Tool: "mcp__buddhi__run", Input: map[string]string{"command": script}}
	}
	server := model.NewTurnServer(model.Steps(
		model.Step{Tool: "Edit", Input: map[string]string{"file_path": "a.txt", "old_string": "bug", "new_string": "good"}},
		run("sh generate.sh"), run(search+" "+home+"/.claude/login; expr 6000 + 1234"),
		model.Step{Tool: "StructuredOutput", Input: json.RawMessage(
			`{"claims":[{"task":"t1","result":"fixed","files":["a.txt","upper.txt"],"lines":[],"summary":"Done."}],"deletes":[],"renames":[]}`)},
	))
	defer server.Close()
	config, err := server.Config(agent.Claude, home)
	if err != nil {
		t.Fatal(err)
	}
	program, err := agent.NewProgram(config)
	if err != nil {
		t.Fatal(err)
	}
	s.config.Agent, s.config.Verify = agent.New(program), VerifyOff
	wantOutcome(t, s.fix(review.Task{Point: "p", Path: "a.txt", Title: "A bug", Spend: spends[1]}), "p", review.FixApplied)
	if got := s.Bare("show", "topic:upper.txt"); !strings.Contains(got, "GOOD") {
		t.Errorf("the generated file holds %q", got)
	}
	told := strings.Join(server.Requests(), "\n")
	for word, want := range map[string]bool{`7234\n`: true, "You have a `run` tool": true, plantedToken: false, "DEPLOY_TOKEN": false, "ANTHROPIC_API_KEY=": false} {
		if strings.Contains(told, word) != want {
			t.Errorf("the model was told %q: %t", word, !want)
		}
	}
}
