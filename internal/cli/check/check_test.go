package check_test

import (
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/check"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
)

func TestCheckNamesEveryReasonAndOnlyReads(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		file    string
		args    []string
		repo    func(*hub.RepoConfig)
		prepare func(*hub.PR)
		reasons []string
	}{
		"clean":             {},
		"with no settings":  {repo: func(r *hub.RepoConfig) { r.Files = hub.Files{"README.md": "A shop.\n"} }},
		"a finding":         {file: clitest.Bug, reasons: []string{"1 finding not settled"}},
		"a settled finding": {file: clitest.Bug, prepare: func(pr *hub.PR) { pr.Resolve("acme", pr.View().Threads[0].ID, true) }},
		"a newer head": {
			prepare: func(pr *hub.PR) { pr.Commit(clitest.User, "More", hub.Files{"more": "1"}) },
			reasons: []string{"no finished review from copilot"},
		},
		"a reviewer to come": {args: []string{"--reviewers", "copilot,codex"}, reasons: []string{"no finished review from codex"}},
		"no reviewers":       {args: []string{"--reviewers", "none"}, reasons: []string{"was not reviewed"}},
		"out of quota":       {repo: func(r *hub.RepoConfig) { r.Bots[0].Then = hub.Quota }, reasons: []string{"out of quota"}},
		"no CI":              {repo: func(r *hub.RepoConfig) { r.CI = nil }, reasons: []string{"no check has started"}},
		"no CI, declared":    {repo: func(r *hub.RepoConfig) { r.CI = nil }, args: []string{"--ci", "none"}},
		"closed":             {prepare: func(pr *hub.PR) { pr.Close("acme") }, reasons: []string{"it is closed"}},
		"much at once": {
			file: "panic(1)\n",
			repo: func(r *hub.RepoConfig) { r.Rules.Approvals = 1 },
			prepare: func(pr *hub.PR) {
				pr.SetDraft(clitest.User, true)
				pr.SetLabel("acme", "wip", true)
			},
			reasons: []string{"CI is red: test", "draft", "label wip", "approving review"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := clitest.Shop()
			if repo.Bots[0].OnOpen = true; c.repo != nil {
				c.repo(repo)
			}
			w := clitest.New(t, clitest.Options{Repo: repo})
			pr := w.OpenPR(hub.Files{"cart.txt": "cart\n" + c.file})
			if pr.View(); c.prepare != nil {
				c.prepare(pr)
			}
			w.Env["GH_TOKEN"] = w.Hub.Token("visitor")
			code, args := cmdutil.ExitOK, append([]string{"check", "1"}, c.args...)
			if len(c.reasons) > 0 {
				code = cmdutil.ExitNotReady
			}

			w.Run(args...).Want(code, c.reasons...)
			got := clitest.JSON[check.Result](w.Run(append(args, "--json")...).Want(code))
			if len(got.Blockers) != len(c.reasons) || got.Ready != (code == cmdutil.ExitOK) {
				t.Errorf("%+v", got)
			}
			if w.Hub.Usage().Writes > 0 || len(w.Model.Launches()) > 0 || !strings.Contains(w.Run("status").Stdout, "No loops") {
				t.Error("it did more than read")
			}
		})
	}
}

func TestCheckAgreesWithTheLoop(t *testing.T) {
	t.Parallel()
	w := clitest.New(t, clitest.Options{})
	w.OpenPR(hub.Files{"cart.txt": clitest.Bug + clitest.FalseAlarm, "keep.txt": clitest.Doubt})
	w.Run("review-pr").Want(cmdutil.ExitWaiting)
	w.Run("check").Want(cmdutil.ExitNotReady, "1 finding not settled", "Is that long enough?")
	w.Run("answer", "1", "2").Want(cmdutil.ExitOK)
	w.Run("check").Want(cmdutil.ExitOK, "Ready")
	w.Run("review-pr", "--auto-merge").Want(cmdutil.ExitOK, "merged")
	w.Run("check", "1").Want(cmdutil.ExitOK, "It is merged")
}

func TestAPageThatCannotBeReadIsNeverAnAllClear(t *testing.T) {
	t.Parallel()
	repo := clitest.Shop()
	repo.Bots[0].OnOpen = true
	w := clitest.New(t, clitest.Options{Repo: repo})
	w.OpenPR(hub.Files{"cart.txt": clitest.Bug})
	w.Hub.SetFaults(func(hub.Request) hub.Fault { return hub.Fault{FailField: "reviewThreads"} })
	w.Run("check", "1").Want(cmdutil.ExitError, "could not read")
}
