package doctor_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/checkup"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/review"
)

type report struct {
	OK     bool
	Checks []checkup.Check
}

func healthy(t *testing.T, script *model.Script) *clitest.World {
	t.Helper()
	repo := clitest.Shop()
	repo.Bots[0].OnOpen, repo.Files["go.mod"], repo.Rules.Checks = true, "module shop\n", []string{"test"}
	w := clitest.New(t, clitest.Options{Repo: repo, Script: script})
	w.Run("install-skills").Want(cmdutil.ExitOK)
	return w
}

func TestAHealthyRepositoryPassesEveryCheckAndIsNotWrittenTo(t *testing.T) {
	w := healthy(t, nil)
	got := w.Run("doctor").Want(cmdutil.ExitOK, "signed in to github.example as author", "copilot: a branch rule asks it", "go test ./...", "Ready to review.")
	if strings.Contains(got.Stdout, "→") || strings.Contains(got.Stdout, w.Env["GH_TOKEN"]) || w.Hub.Usage().Writes != 0 {
		t.Errorf("%d writes, and %s", w.Hub.Usage().Writes, got)
	}
}

func TestEachFaultIsNamedWithItsCure(t *testing.T) {
	configure := func(yaml string) func(*clitest.World) { return func(w *clitest.World) { w.Configure(yaml) } }
	for name, test := range map[string]struct {
		spoil func(*clitest.World)
		want  checkup.Check
	}{
		"a mistyped key": {configure("max_round: 3\n"), checkup.Check{Name: checkup.Settings, Result: checkup.Failed, Detail: "max_rounds", Cure: "correct"}},
		"a bad repository file": {
			func(w *clitest.World) {
				w.Repo.Commit("acme", "main", "Merge", hub.Files{config.RepoFile: "auto_merge: on\n"})
			},
			checkup.Check{Name: checkup.Settings, Result: checkup.Failed, Detail: config.RepoFile, Cure: "correct"},
		},
		"no place for the database": {
			func(w *clitest.World) { w.Write(w.Folders().State, "a file") },
			checkup.Check{Name: checkup.Storage, Result: checkup.Failed, Cure: "XDG_STATE_HOME"},
		},
		"no token": {
			func(w *clitest.World) { delete(w.Env, "GH_TOKEN") },
			checkup.Check{Name: checkup.GitHub, Result: checkup.Failed, Detail: "no token", Cure: "gh auth login"},
		},
		"a revoked token": {
			func(w *clitest.World) { w.Hub.Revoke(w.Env["GH_TOKEN"]) },
			checkup.Check{Name: checkup.GitHub, Result: checkup.Failed, Cure: "gh auth login"},
		},
		"a missing sandbox": {configure("sandbox: no-such-jail {dir}\n"), checkup.Check{Name: checkup.Sandbox, Result: checkup.Failed, Detail: "no-such-jail", Cure: "config.yaml:1"}},
		"no skills": {
			func(w *clitest.World) { _ = os.RemoveAll(filepath.Join(w.Home, ".claude")) },
			checkup.Check{Name: checkup.Skills, Result: checkup.Warning, Detail: "/review-pr", Cure: "install-skills"},
		},
		"no remote": {
			func(w *clitest.World) { w.Git("remote", "remove", "origin") },
			checkup.Check{Name: checkup.Repository, Result: checkup.Warning, Cure: "--repo"},
		},
		"no such repository": {
			func(w *clitest.World) { w.Env["GH_REPO"] = "acme/gone" },
			checkup.Check{Name: checkup.Repository, Result: checkup.Failed, Detail: "acme/gone"},
		},
		"no write access": {
			func(w *clitest.World) { w.Repo.Configure(func(c *hub.RepoConfig) { c.Access = nil }) },
			checkup.Check{Name: checkup.Repository, Result: checkup.Warning, Detail: "without write access"},
		},
		"no reviewers":       {configure("reviewers: none\n"), checkup.Check{Name: checkup.Reviewers, Result: checkup.Failed, Cure: "buddhi setup"}},
		"an unseen reviewer": {configure("reviewers: codex\n"), checkup.Check{Name: checkup.Reviewers, Result: checkup.Warning, Detail: "codex: not seen"}},
		"CI declared absent": {configure("ci: none\n"), checkup.Check{Name: checkup.CI, Result: checkup.Warning, Cure: "--ci auto"}},
		"no tests": {
			func(w *clitest.World) { w.Git("rm", "-q", "go.mod") },
			checkup.Check{Name: checkup.Tests, Result: checkup.Warning, Cure: "--test-command"},
		},
		"a merge that cannot happen": {
			configure("reviewers: none\nlocal_reviewers: [claude]\nauto_merge: on\n"),
			checkup.Check{Name: checkup.Merging, Result: checkup.Warning, Cure: "--merge-on-local-review"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := healthy(t, nil)
			test.spoil(w)
			wantCheck(t, w, test.want)
		})
	}
}

func TestALoggedOutAgentFails(t *testing.T) {
	w := healthy(t, &model.Script{Faults: []model.Fault{{Kind: model.LoggedOut}}})
	wantCheck(t, w, checkup.Check{Name: checkup.Agent, Result: checkup.Failed, Detail: "not logged in", Cure: "log in"})
}

func TestARepositoryWithNoCommitCanBeExamined(t *testing.T) {
	w := healthy(t, nil)
	client, err := w.App().Forge(t.Context(), app.ForgeOptions{})
	if err == nil {
		_, err = client.CreateRepo(t.Context(), review.Repo{Host: clitest.Host, Owner: clitest.User, Name: "new"}, true)
	}
	if err != nil {
		t.Fatal(err)
	}
	w.Run("doctor", "--repo", "author/new").Want(cmdutil.ExitNotReady, "no review bot has answered here", "1 problem")
}

func TestMissingGitFails(t *testing.T) {
	w := healthy(t, nil)
	t.Setenv("PATH", t.TempDir())
	wantCheck(t, w, checkup.Check{Name: checkup.Git, Result: checkup.Failed, Cure: "install git"})
}

func wantCheck(t *testing.T, w *clitest.World, want checkup.Check) {
	t.Helper()
	code := cmdutil.ExitOK
	if want.Result == checkup.Failed {
		code = cmdutil.ExitNotReady
	}
	got := clitest.JSON[report](w.Run("doctor", "--json").Want(code))
	if got.OK != (code == cmdutil.ExitOK) || !slices.ContainsFunc(got.Checks, func(c checkup.Check) bool {
		return c.Name == want.Name && c.Result == want.Result && c.Cure != "" && strings.Contains(c.Detail, want.Detail) && strings.Contains(c.Cure, want.Cure)
	}) {
		t.Errorf("want %+v in %+v", want, got)
	}
}
