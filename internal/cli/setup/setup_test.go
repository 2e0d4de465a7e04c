package setup_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/claudecode/workflow"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/setup"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/work/agent"
)

// busy has Copilot by a branch rule, a Codex that reviews unasked, CI and tests.
func busy(t *testing.T) *clitest.World {
	t.Helper()
	repo := clitest.Shop()
	repo.Files, repo.Bots[0].OnOpen = hub.Files{"go.mod": "module shop\n"}, true
	repo.Bots = append(repo.Bots, hub.Bot{Voice: hub.Codex, OnOpen: true})
	w := clitest.New(t, clitest.Options{Repo: repo})
	w.Repo.Open(hub.PRConfig{Files: hub.Files{"old.txt": "old\n"}})
	w.Clock.(*clock.Virtual).Advance(time.Hour)
	return w
}

// bare has no bot, no CI, no tests and no past.
func bare(t *testing.T) *clitest.World {
	t.Helper()
	return clitest.New(t, clitest.Options{Repo: &hub.RepoConfig{Name: "acme/shop", Access: map[string]hub.Permission{clitest.User: hub.Write}}})
}

func read(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

func wantSaved(t *testing.T, w *clitest.World, want string) {
	t.Helper()
	if diff := cmp.Diff(want, read(w.Folders().ConfigFile)); diff != "" {
		t.Errorf("config.yaml: %s", diff)
	}
}

// interview answers by flag, or else as suggested, and gives each question as flag=suggestion.
func interview(t *testing.T, w *clitest.World, answers map[string]string) string {
	t.Helper()
	var asked []string
	err := setup.Interview(t.Context(), w.App(), func(q setup.Question) (string, error) {
		asked = append(asked, q.Flag+"="+q.Suggested)
		if answer, ok := answers[q.Flag]; ok {
			return answer, nil
		}
		return q.Suggested, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(asked, " ")
}

func TestItAsksOnlyWhatItCannotFindOutAndOnlyOnce(t *testing.T) {
	w := busy(t)
	if got := interview(t, w, map[string]string{"plan": "pro"}); got != "plan=max reviewers=codex,copilot workflow=false auto-merge=false desktop=true" {
		t.Errorf("asked %s", got)
	}
	const want = "plan: pro\nnotify:\n  desktop: true\nrepos:\n  acme/shop:\n    reviewers:\n      - codex\n      - copilot\n    auto_on_open:\n      codex: true\n    auto_merge: false\n"
	wantSaved(t, w, want)
	if read(filepath.Join(w.Home, ".claude", "skills", "review-pr", "SKILL.md")) == "" {
		t.Error("the skills were not installed")
	}
	if got := interview(t, w, nil); got != "reviewers=codex,copilot" {
		t.Errorf("asked again %s", got)
	}
	wantSaved(t, w, want)
}

func TestAPersonAndAScriptSaveTheSame(t *testing.T) {
	answers := map[string]string{
		"plan": "api", "workflow": "true", "local-reviewer": "always", "test-command": "make check && echo '#ok'",
		"ci": "none", "auto-merge": "true", "merge-on-local-review": "true", "desktop": "false",
	}
	byPerson, byScript := bare(t), bare(t)
	const want = "plan=max reviewers=none workflow=false local-reviewer=fallback test-command= ci=auto auto-merge=false merge-on-local-review=false desktop=true"
	if got := interview(t, byPerson, answers); got != want {
		t.Errorf("asked %s", got)
	}
	args := []string{"setup", "--yes"}
	for flag, value := range answers {
		args = append(args, "--"+flag+"="+value)
	}
	byScript.Run(args...).Want(cmdutil.ExitOK, "CLAUDE_CODE_OAUTH_TOKEN", "spends your own claude login")
	wantSaved(t, byScript, read(byPerson.Folders().ConfigFile))
	for _, w := range []*clitest.World{byPerson, byScript} {
		if read(filepath.Join(w.Checkout, workflow.Path)) != workflow.ClaudeReview() {
			t.Error("the workflow was not written")
		}
		w.Run("doctor").Want(cmdutil.ExitOK, "make check && echo '#ok'", "declared absent", "when ready, by squash")
	}
}

func TestWithoutATerminalItListsItsQuestionsAndSavesNothing(t *testing.T) {
	w := busy(t)
	w.Run("setup").Want(cmdutil.ExitWaiting, "--reviewers=codex,copilot", "spends the ChatGPT plan of whoever summons it", "Nothing was saved.")
	got := clitest.JSON[setup.Outcome](w.Run("setup", "--dry-run", "--json", "--yes").Want(cmdutil.ExitOK))
	if got.Saved || len(got.Questions) != 4 || got.TestCommand != "go test ./..." || len(got.Detected.Reviewers) != 2 {
		t.Errorf("got %+v", got)
	}
	wantSaved(t, w, "")
	if _, err := os.Stat(filepath.Join(w.Home, ".claude")); err == nil {
		t.Error("the skills were installed")
	}
	w.Run("setup", "--plan", "Pro", "--reviewers", "Copilot, ", "--workflow=false", "--auto-merge=false", "--no-skills").Want(cmdutil.ExitOK, "plan: pro")
}

func TestYesNeverTurnsMergingOnOrDeclaresThatThereIsNoCI(t *testing.T) {
	w := bare(t)
	w.Run("setup", "--yes").Want(cmdutil.ExitOK, "local-claude reviews on this machine if no bot does")
	wantSaved(t, w, "repos:\n  acme/shop:\n    local_reviewers:\n      - agent: claude\n        when: fallback\n")
}

func TestPullRequestsWithoutChecksShowThatThereIsNoCI(t *testing.T) {
	w := bare(t)
	for range 3 {
		w.Repo.Open(hub.PRConfig{Files: hub.Files{"old.txt": "old\n"}})
	}
	w.Run("setup", "--yes").Want(cmdutil.ExitOK, "no check ran on the last 3 pull requests", "ci: none")
}

func TestWhatTheUserHasStays(t *testing.T) {
	w := busy(t)
	const mine = "# mine\r\nBudget: 5 # enough\r\nplan: pro\r\nrepos:\r\n  ACME/Shop:\r\n    reviewers: [copilot]\r\n    local_reviewers: [codex]\r\n"
	w.Configure(mine)
	w.Run("setup", "--yes", "--auto-merge").Want(cmdutil.ExitOK, "not among your reviewers: codex")
	wantSaved(t, w, mine+"    auto_merge: true\r\n")
	w.Run("setup", "--yes", "--local-reviewer", "fallback").Want(cmdutil.ExitOK, "local-codex", "local-claude")
}

func TestThePythonToolsFileIsCarriedOverWithoutPreselectingGemini(t *testing.T) {
	w := busy(t)
	const old = "plan: pro\nactive_reviewers: [copilot, gemini, codex]\nrepo: acme/shop\n"
	w.Write(w.Folders().OriginalConfigFile, old)
	if got := interview(t, w, nil); got != "reviewers=codex,copilot auto-merge=false desktop=true" {
		t.Errorf("asked %s", got)
	}
	if saved := read(w.Folders().ConfigFile); !strings.HasPrefix(saved, "plan: pro\nreviewers: [copilot, gemini, codex]\nnotify:") || read(w.Folders().OriginalConfigFile) != old {
		t.Errorf("saved %s", saved)
	}
}

func TestAnotherWorkflowIsNotOverwritten(t *testing.T) {
	w := bare(t)
	w.Write(workflow.Path, "name: mine\n")
	w.Run("setup", "--yes", "--workflow").Want(cmdutil.ExitOK, "was kept")
	if got := read(filepath.Join(w.Checkout, workflow.Path)); got != "name: mine\n" {
		t.Errorf("the file holds %q", got)
	}
}

func TestAnAgentThatIsReadyIsOfferedWhenClaudeIsNot(t *testing.T) {
	w := busy(t)
	a := w.App()
	a.NewProgram = func(c agent.Config) (agent.Program, error) {
		if c.Kind == agent.Codex {
			return w.Model, nil
		}
		return model.NewProgram(model.Script{Faults: []model.Fault{{Kind: model.LoggedOut}}}), nil
	}
	if err := setup.Interview(t.Context(), a, func(q setup.Question) (string, error) { return q.Suggested, nil }); err != nil {
		t.Fatal(err)
	}
	if saved := read(w.Folders().ConfigFile); !strings.HasPrefix(saved, "agent: codex\nnotify:") {
		t.Errorf("saved %s", saved)
	}
}

func TestThePlanIsReadFromTheRealClaudesLogin(t *testing.T) {
	w := clitest.New(t, clitest.Options{RealTime: true})
	w.UseClaude()
	got := clitest.JSON[setup.Outcome](w.Exec("setup", "--yes", "--json").Want(cmdutil.ExitOK))
	if slices.ContainsFunc(got.Questions, func(q setup.Question) bool { return q.Flag == "plan" }) || !strings.HasPrefix(read(got.File), "plan: api\n") {
		t.Errorf("got %+v", got)
	}
}

func TestWhatKeepsAReviewFromRunningIsExitCodeFour(t *testing.T) {
	w := bare(t)
	w.Run("setup", "--yes", "--local-reviewer", "off").Want(cmdutil.ExitNotReady, "no pull request can become ready")
	delete(w.Env, "GH_TOKEN")
	w.Run("setup", "--yes", "--plan", "pro").Want(cmdutil.ExitNotReady, "gh auth login", "plan: pro", "run `buddhi setup` again")
}

func TestOutsideARepositoryOnlyGlobalAnswersAreTaken(t *testing.T) {
	w := bare(t)
	w.Run("setup", "--cwd", w.Home, "--yes", "--auto-merge").Want(cmdutil.ExitUsage, "--global")
	w.Run("setup", "--cwd", w.Home, "--yes", "--global", "--reviewers", "codex,copilot", "--unasked", "codex").Want(cmdutil.ExitOK)
	wantSaved(t, w, "reviewers:\n  - codex\n  - copilot\nauto_on_open:\n  codex: true\n  copilot: false\n")
}

func TestBadInputSavesNothing(t *testing.T) {
	w := bare(t)
	for flag, want := range map[string]string{
		"--plan=gold": "pro, max", "--reviewers=copilt": "choose from", "--unasked=bob": "choose from", "--ci=maybe": "auto, none",
		"--local-reviewer=yes": "always, fallback or off", "--agent=command": "agent_command", "--repo=shop": "OWNER/REPO",
	} {
		w.Run("setup", "--yes", flag).Want(cmdutil.ExitUsage, want)
	}
	stopped := errors.New("stopped")
	if err := setup.Interview(t.Context(), w.App(), func(setup.Question) (string, error) { return "", stopped }); !errors.Is(err, stopped) {
		t.Errorf("got %v", err)
	}
	wantSaved(t, w, "")
	w.Configure("budgit: 5\n")
	w.Run("setup", "--yes").Want(cmdutil.ExitError, "config.yaml:1", "budget")
	wantSaved(t, w, "budgit: 5\n")
}

func TestTheFormTakesKeys(t *testing.T) {
	w := busy(t)
	const untickTheFirstAndGoOn = " \r"
	streams := cmdutil.Streams{In: strings.NewReader(untickTheFirstAndGoOn), InTerminal: true, OutTerminal: true}
	w.RunWith(t.Context(), streams, "setup", "--plan=max", "--workflow=false", "--auto-merge=false", "--desktop=false").Want(cmdutil.ExitOK)
	if saved := read(w.Folders().ConfigFile); !strings.Contains(saved, "reviewers:\n      - copilot\n    auto") {
		t.Errorf("saved %s", saved)
	}
}
