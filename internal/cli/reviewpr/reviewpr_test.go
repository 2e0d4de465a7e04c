package reviewpr_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/looprun"
	"github.com/buddhi/buddhi/internal/cli/reviewpr"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/loop/reconcile"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func read(tb testing.TB, path string) string {
	tb.Helper()
	content, err := os.ReadFile(path)
	must(tb, err)
	return string(content)
}

func TestLandsTheCurrentBranchsPullRequestAndLeavesTheCheckoutAlone(t *testing.T) {
	t.Parallel()
	w := clitest.New(t, clitest.Options{})
	pr := w.OpenPR(hub.Files{"cart.txt": clitest.Bug + clitest.FalseAlarm})
	w.Write("cart.txt", "my unsaved work\n")
	before := w.Git("rev-parse", "HEAD")

	got := w.Run("review-pr", "--auto-merge").Want(cmdutil.ExitOK, "⚙ [auto] summon copilot", "skipped The total is unused", "acme/shop#1: merged")
	if main := w.Repo.Files("main")["cart.txt"]; main != clitest.Fixed+clitest.FalseAlarm {
		t.Errorf("main has %q", main)
	}
	if w.Git("rev-parse", "HEAD") != before || read(t, filepath.Join(w.Checkout, "cart.txt")) != "my unsaved work\n" {
		t.Error("the checkout was changed")
	}
	if log := read(t, background.LogPath(w.Folders(), w.Ref(pr))); log != got.Stdout {
		t.Errorf("the log differs from the output:\n%s", log)
	}
	if left, _ := filepath.Glob(filepath.Join(w.Folders().State, "loops", "*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}

	writes := w.Hub.Usage().Writes
	w.Run("review-pr", "1", "--auto-merge").Want(cmdutil.ExitOK, "acme/shop#1: merged")
	if again := w.Hub.Usage().Writes - writes; again > 0 {
		t.Errorf("the same command wrote %d more times", again)
	}
}

func TestEndings(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		file, config string
		args         []string
		prepare      func(*hub.PR)
		code         cmdutil.ExitCode
		outcome      review.Phase
	}{
		"merging is opt-in":           {outcome: review.PhaseReady},
		"the settings opt in":         {config: "auto_merge: on", outcome: review.PhaseMerged},
		"a flag overrules them":       {config: "auto_merge: on", args: []string{"--no-auto-merge"}, outcome: review.PhaseReady},
		"an open question":            {file: clitest.Doubt, args: []string{"--auto-merge"}, code: cmdutil.ExitWaiting, outcome: review.PhaseWaiting},
		"a draft":                     {prepare: func(pr *hub.PR) { pr.SetDraft(clitest.User, true) }, code: cmdutil.ExitNotReady, outcome: review.PhaseNotReady},
		"a reviewer that never comes": {args: []string{"--reviewers", "Codex", "--auto-merge"}, code: cmdutil.ExitNotReady, outcome: review.PhaseNotReady},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := clitest.New(t, clitest.Options{})
			w.Configure(c.config)
			pr := w.OpenPR(hub.Files{"keep.txt": "carts\n" + c.file})
			if c.prepare != nil {
				c.prepare(pr)
			}
			result := clitest.JSON[looprun.Result](w.Run(append([]string{"review-pr", "--json"}, c.args...)...).Want(c.code))
			if merged := pr.View().State == hub.StateMerged; result.Outcome != c.outcome || merged != (c.outcome == review.PhaseMerged) {
				t.Errorf("merged is %v, with %+v", merged, result)
			}
			if asked := len(result.Questions) > 0; asked != (c.code != cmdutil.ExitOK) {
				t.Errorf("questions: %+v", result.Questions)
			}
		})
	}
}

func TestBadInputIsFoundBeforeAnyReviewerIsSummoned(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		args    string
		script  *model.Script
		prepare func(*clitest.World, *hub.PR)
		code    cmdutil.ExitCode
		cure    string
	}{
		"no token":            {prepare: func(w *clitest.World, _ *hub.PR) { delete(w.Env, "GH_TOKEN") }, code: 1, cure: "set GH_TOKEN"},
		"a bad token":         {prepare: func(w *clitest.World, _ *hub.PR) { w.Hub.Revoke(w.Env["GH_TOKEN"]) }, code: 1, cure: "gh auth login"},
		"no such PR":          {args: "99", code: 1, cure: "check the"},
		"closed":              {args: "1", prepare: func(_ *clitest.World, pr *hub.PR) { pr.Close(clitest.User) }, code: 1, cure: "reopen it"},
		"merged":              {args: "1", prepare: func(_ *clitest.World, pr *hub.PR) { _ = pr.Merge(clitest.User, hub.Squash) }, code: 1, cure: "already merged"},
		"logged out":          {script: &model.Script{Faults: []model.Fault{{Kind: model.LoggedOut}}}, code: 1, cure: "log in"},
		"no push":             {prepare: func(w *clitest.World, _ *hub.PR) { w.Env["GH_TOKEN"] = w.Hub.Token("visitor") }, code: 1, cure: "ask for write access"},
		"no reviewer":         {args: "--reviewers none", code: 1, cure: "name one with --reviewers"},
		"dies at start":       {args: "--reviewers none --detach", code: 1, cure: "the loop did not start: there are no reviewers"},
		"a mistyped reviewer": {args: "--reviewers copilt", code: 2, cure: "copilot"},
		"a bad setting":       {prepare: func(w *clitest.World, _ *hub.PR) { w.Configure("max_round: 2") }, code: 1, cure: "max_rounds"},
		"not a PR":            {args: "twelve", code: 2, cure: "OWNER/REPO#12"},
		"no rounds":           {args: "--max-rounds 0", code: 2, cure: "--max-rounds"},
		"a bad mode":          {args: "--verify-fixes maybe", code: 2, cure: "auto"},
		"a bad test mode":     {args: "--test-failure-mode ignore", code: 2, cure: "escalate or off"},
		"a debt":              {args: "--max-cost -1", code: 2, cure: "--max-cost"},
		"both merges":         {args: "--auto-merge --no-auto-merge", code: 2, cure: "not both"},
		"both rr":             {args: "--rr --rr-active", code: 2, cure: "not both"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := clitest.New(t, clitest.Options{Script: c.script})
			pr := w.OpenPR(hub.Files{"cart.txt": clitest.Bug})
			if c.prepare != nil {
				c.prepare(w, pr)
			}
			w.Run(append([]string{"review-pr"}, strings.Fields(c.args)...)...).Want(c.code, c.cure)
			tracked, err := w.Store().PRs(t.Context(), store.PRFilter{})
			if writes := w.Hub.Usage().Writes; writes > 0 || len(tracked) > 0 || err != nil {
				t.Errorf("%d writes, and tracked %v (%v)", writes, tracked, err)
			}
		})
	}
}

func TestOnlyRRBringsBackAReviewerThatWasOutOfQuota(t *testing.T) {
	t.Parallel()
	repo := clitest.Shop()
	repo.Bots[0].Script = []hub.Act{hub.Quota}
	w := clitest.New(t, clitest.Options{Repo: repo})
	pr := w.OpenPR(hub.Files{"cart.txt": clitest.Fixed})
	w.Run("review-pr").Want(cmdutil.ExitNotReady, "out of quota")
	w.Run("review-pr", "--rr-active").Want(cmdutil.ExitNotReady, "out of quota")
	w.Run("review-pr", "--rr", "--detach", "--max-cost", "2.5").Want(cmdutil.ExitOK)

	tracked, err := w.Store().PR(t.Context(), w.Ref(pr))
	must(t, err)
	if tracked.Status.Phase != review.PhaseReady || len(pr.Events(hub.Summoned)) != 2 {
		t.Errorf("%+v after %d summons", tracked.Status, len(pr.Events(hub.Summoned)))
	}
	if args := tracked.Launch.Args; slices.Contains(args, "--rr") || !slices.Contains(args, "--max-cost=2.5") {
		t.Errorf("a later start would get %q", args)
	}
}

func TestAnAnswerRestartsTheLoopWithItsFlags(t *testing.T) {
	t.Parallel()
	w := clitest.New(t, clitest.Options{})
	pr := w.OpenPR(hub.Files{"keep.txt": clitest.Doubt})
	w.Run("review-pr", "--auto-merge", "--detach").Want(cmdutil.ExitOK, "log: "+background.LogPath(w.Folders(), w.Ref(pr)))
	w.Run("answer", "1", "1").Want(cmdutil.ExitOK)
	if got := w.Repo.Files("main")["keep.txt"]; got != "90 days\n" {
		t.Errorf("main has %q after\n%s", got, w.Run("logs"))
	}
}

func TestARestartDoesNotMergeWhatTheLoopBeforeItWouldNot(t *testing.T) {
	t.Parallel()
	w := clitest.New(t, clitest.Options{})
	w.Configure("auto_merge: on")
	w.OpenPR(hub.Files{"keep.txt": clitest.Doubt})
	w.Env["BUDDHI_AUTO_MERGE"] = "off"
	w.Run("review-pr").Want(cmdutil.ExitWaiting)
	delete(w.Env, "BUDDHI_AUTO_MERGE")
	w.Run("answer", "1", "2").Want(cmdutil.ExitOK)
	w.Run("status", "1").Want(cmdutil.ExitOK, "ready to merge")
}

func TestASecondLoopSaysWhoHoldsThePullRequestUnlessItIsDead(t *testing.T) {
	t.Parallel()
	w := clitest.New(t, clitest.Options{})
	ref, db := w.Ref(w.OpenPR(hub.Files{"cart.txt": clitest.Fixed})), w.Store()
	owner, die, err := background.NewOwner(w.Folders(), ref)
	must(t, err)
	must(t, db.Track(t.Context(), ref, app.Me, w.Clock.Now()))
	_, err = db.Acquire(t.Context(), ref, owner, w.Clock.Now(), reconcile.LeaseTTL)
	must(t, err)

	who := fmt.Sprintf("process %d on", os.Getpid())
	w.Run("review-pr").Want(cmdutil.ExitError, who, "buddhi stop acme/shop#1")
	w.Run("review-pr", "--detach").Want(cmdutil.ExitError, who)
	die()
	w.Run("review-pr").Want(cmdutil.ExitOK, "ready")
}

func TestADryRunShowsThePlanAndChangesNothing(t *testing.T) {
	t.Parallel()
	repo := clitest.Shop()
	repo.Bots[0].OnOpen = true
	w := clitest.New(t, clitest.Options{Repo: repo})
	pr := w.OpenPR(hub.Files{"cart.txt": clitest.Bug + clitest.FalseAlarm, "keep.txt": clitest.Doubt})
	w.Env["GH_TOKEN"] = w.Hub.Token("visitor")
	head := pr.Head()

	w.Run("review-pr", "--dry-run", "--reviewers", "copilot,codex").Want(cmdutil.ExitOK, "fix The error is dropped", "summon codex", "★ 1. Keep them for 90 days")
	plan := clitest.JSON[reviewpr.Rehearsal](w.Run("review-pr", "--dry-run", "--auto-merge", "--json").Want(cmdutil.ExitOK))
	var actions []review.Action
	for _, finding := range plan.Findings {
		actions = append(actions, finding.Action)
	}
	if slices.Sort(actions); !slices.Equal(actions, []review.Action{review.ActionEscalate, review.ActionFix, review.ActionSkip}) || plan.Launches != 2 {
		t.Errorf("the plan: %+v", plan)
	}

	tracked, err := w.Store().PRs(t.Context(), store.PRFilter{})
	must(t, err)
	questions, err := w.Store().Questions(t.Context(), store.QuestionFilter{})
	must(t, err)
	if w.Hub.Usage().Writes > 0 || pr.Head() != head || len(tracked) > 0 || len(questions) > 0 || spent(t, w) > 0 {
		t.Errorf("it left %+v, %v, %v and a spend of %d", w.Hub.Usage(), tracked, questions, spent(t, w))
	}
}

func TestControlSequencesAndTokensGoNowhere(t *testing.T) {
	t.Parallel()
	const escapes = "\x1b]0;owned\x07\x1b[2J\x1b[8m\u009b31m\u202e"
	secret := "ghp_" + strings.Repeat("aB3", 12)
	script := clitest.Script()
	script.Labels[2].Title += escapes + secret
	script.Labels[2].Choices.Options[0].Label += escapes
	repo := clitest.Shop()
	repo.Bots[0].Rules = []hub.Rule{hub.LineContains("30 days", "Is that long enough? "+escapes+secret)}
	w := clitest.New(t, clitest.Options{Repo: repo, Script: script})
	pr := w.Repo.Open(hub.PRConfig{
		Author: clitest.User, Title: "Carts " + escapes + secret, Body: secret, Labels: []string{escapes},
		Files: hub.Files{"keep.txt": clitest.Doubt + escapes + secret + "\n"},
	})
	terminal := cmdutil.Streams{OutTerminal: true}

	seen := map[string]string{}
	for _, args := range []string{"review-pr 1", "review-pr 1 --json", "review-pr 1 --dry-run", "status", "status 1", "status 1 --json", "logs 1", "check 1", "check 1 --json"} {
		seen[args] = w.Run(strings.Fields(args)...).String()
	}
	// The live view has sequences of its own.
	seen["a terminal"] = regexp.MustCompile(`\x1b\[(J|\d+A)`).ReplaceAllString(w.RunWith(t.Context(), terminal, "review-pr", "1").String(), "")
	seen["the log"] = read(t, background.LogPath(w.Folders(), w.Ref(pr)))
	seen["the answer file"] = read(t, answerFile(t, w))
	for _, launch := range w.Model.Launches() {
		seen["a prompt"] += launch.Prompt
	}
	entries, err := reconcile.History(t.Context(), w.Store(), w.Ref(pr))
	must(t, err)
	seen["the journal"] = fmt.Sprintf("%+v %v", entries, report.Timeline(entries))
	if !strings.Contains(seen["a terminal"], "Is that long enough?") {
		t.Fatalf("the comment was not shown:\n%s", seen["a terminal"])
	}
	for where, text := range seen {
		for _, bad := range []string{"\x1b", "\x07", "\u009b", "\u202e", secret, w.Env["GH_TOKEN"]} {
			if i := strings.Index(text, bad); i >= 0 {
				t.Errorf("%s has %q in %q", where, bad, text[max(i-60, 0):min(i+60, len(text))])
			}
		}
	}
}
