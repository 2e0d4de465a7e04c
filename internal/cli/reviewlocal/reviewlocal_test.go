package reviewlocal_test

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/reviewlocal"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/internal/work/publish"
)

const ok = cmdutil.ExitOK

type world struct {
	testing.TB
	*clitest.World
}

// script has the local agent see what Shop's bot does.
func script() *model.Script {
	s := clitest.Script()
	s.Remarks = []model.Remark{
		{When: "_ = err", Text: "This error is dropped."}, {When: "total := 0", Text: "The total is never used."}, {When: "30 days", Text: "Is that long enough?"},
	}
	return s
}

// online is on a new branch of a clone.
func online(t *testing.T, s *model.Script) world {
	t.Parallel()
	w := world{t, clitest.New(t, clitest.Options{Script: s})}
	w.Git("switch", "-qc", "cart")
	return w
}

// offline has no token, and fails the test at any request.
func offline(t *testing.T) world {
	w := online(t, script())
	delete(w.Env, "GH_TOKEN")
	w.Adapt = func(a *app.App) { a.Transport = w }
	return w
}

func (w world) RoundTrip(r *http.Request) (*http.Response, error) {
	w.Errorf("a request went to %s", r.URL)
	return nil, http.ErrNotSupported
}

func (w world) commit(path, content string) {
	w.Write(path, content)
	w.Git("add", path)
	w.Git("commit", "-qm", "Add "+path)
}

func (w world) want(what, got, want string) {
	w.Helper()
	if got != want {
		w.Errorf("%s is %q, want %q", what, got, want)
	}
}

func (w world) file(path string) string {
	content, _ := os.ReadFile(filepath.Join(w.Checkout, path))
	return string(content)
}

func (w world) launches(role agent.Role) int {
	return len(slices.DeleteFunc(w.Model.Launches(), func(l model.Launch) bool { return l.Role != string(role) }))
}

// untouched gives a check that all of the user's is as it is now.
func (w world) untouched() func() {
	before := w.Fingerprint()
	return func() {
		w.Helper()
		w.want("the checkout", w.Fingerprint(), before)
	}
}

func TestPromise4TheFixesWaitOnABranchUntilTheUserAgrees(t *testing.T) {
	w := offline(t)
	w.commit("cart.txt", clitest.Bug+clitest.FalseAlarm)
	w.Write("README.md", "Stashed.\n")
	w.Git("stash", "-q")
	w.Write(".git/hooks/reference-transaction", "#!/bin/sh\ntouch hooked\n")
	if err := os.Chmod(filepath.Join(w.Checkout, ".git/hooks/reference-transaction"), fs.ModePerm); err != nil {
		t.Fatal(err)
	}
	check := w.untouched()
	w.Run("review").Want(ok, "acme/shop@cart", "since main", "reviewed and clean", "-_ = err", "+return err", "on the branch buddhi/cart")
	result := clitest.JSON[reviewlocal.Result](w.Run("review", "--json").Want(ok))
	check()
	if result.Outcome != review.PhaseReady || result.ReviewedHead != result.Fixes.Commits[0] || w.launches(agent.RoleReview) != 2 {
		t.Errorf("after %d reviews: %+v", w.launches(agent.RoleReview), result)
	}

	terminal := func(typed string) clitest.Result {
		return w.RunWith(t.Context(), cmdutil.Streams{In: strings.NewReader(typed), InTerminal: true, OutTerminal: true}, "review")
	}
	terminal("\n").Want(ok, "Take these fixes?", "untouched")
	check()
	terminal("y\n").Want(ok, "Your branch has the fixes")
	w.want("HEAD", w.Git("rev-parse", "HEAD"), string(result.ReviewedHead))
	w.want("Buddhi's branch", w.Git("branch", "--list", "buddhi/*"), "")
	w.Run("review", "apply").Want(ok, "no fixes")
}

func TestUncommittedWorkIsReviewedAndNeverCommitted(t *testing.T) {
	w := offline(t)
	w.Git("switch", "-q", "main")
	w.Write("README.md", "Staged.\n")
	w.Git("add", ".")
	w.Write("README.md", "Staged, and more.\n")
	w.Write("cart.txt", clitest.Bug)
	w.Write(".env", "KEY=1\n")
	check, head, index := w.untouched(), w.Git("rev-parse", "HEAD"), w.Git("ls-files", "--stage")
	w.Run("review").Want(cmdutil.ExitError, ".env", "--allow-secrets")
	w.Run("review", "--allow-secrets").Want(ok, "buddhi/main")
	check()
	w.want("what was reviewed", w.Git("show", "buddhi/main:README.md"), "Staged, and more.")
	w.Run("review", "apply").Want(ok, "Nothing was staged or committed")
	w.want("the file", w.file("cart.txt"), clitest.Fixed)
	w.want("HEAD and the index", w.Git("rev-parse", "HEAD")+w.Git("ls-files", "--stage"), head+index)
	w.Run("review", "--allow-secrets").Want(ok, "clean")
	w.want("the number of reviews", fmt.Sprint(w.launches(agent.RoleReview)), "2")
}

func TestTakingTheFixesAfterTheUserHasMovedOn(t *testing.T) {
	for name, c := range map[string]struct {
		uncommitted bool
		then        func(world)
		refusal     string
	}{
		"amended, and more":  {then: func(w world) { w.Git("commit", "-q", "--amend", "-m", "Reworded"); w.commit("more.txt", "More.\n") }},
		"another edit":       {then: func(w world) { w.Write("README.md", "Edited.\n") }},
		"merged by hand":     {then: func(w world) { w.Git("merge", "-q", "buddhi/cart") }},
		"committed since":    {uncommitted: true, then: func(w world) { w.commit("cart.txt", clitest.Bug) }},
		"the same lines":     {then: func(w world) { w.commit("cart.txt", "log(err)\n") }, refusal: "you have since changed"},
		"an unsaved edit":    {then: func(w world) { w.Write("cart.txt", "log(err)\n") }, refusal: "uncommitted work (cart.txt)"},
		"an edit of an edit": {uncommitted: true, then: func(w world) { w.Write("cart.txt", "log(err)\n") }, refusal: "you have since changed"},
		"stashed":            {uncommitted: true, then: func(w world) { w.Git("stash", "-qu") }, refusal: "you have since changed"},
		"another branch":     {then: func(w world) { w.Git("switch", "-qc", "other") }, refusal: "no local review"},
		"in a rebase":        {then: func(w world) { w.Git("-c", "sequence.editor=echo break >", "rebase", "-qi", "main") }, refusal: "git rebase is in progress"},
	} {
		t.Run(name, func(t *testing.T) {
			w := offline(t)
			if w.Write("cart.txt", clitest.Bug); !c.uncommitted {
				w.commit("cart.txt", clitest.Bug)
			}
			w.Run("review").Want(ok, "buddhi/cart")
			c.then(w)
			if check := w.untouched(); c.refusal != "" {
				w.Run("review", "apply").Want(cmdutil.ExitError, c.refusal)
				check()
				w.want("the kept fix", w.Git("show", "buddhi/cart:cart.txt")+"\n", clitest.Fixed)
				return
			}
			head, edits := w.Git("rev-parse", "HEAD"), w.Git("diff")
			w.Run("review", "apply").Want(ok)
			w.Git("merge-base", "--is-ancestor", head, "HEAD")
			w.want("the committed file", w.Git("show", "HEAD:cart.txt")+"\n", clitest.Fixed)
			w.want("the user's edits", w.Git("diff"), edits)
			w.want("Buddhi's drafts in the history", w.Git("log", "--oneline", "--author=buddhi@localhost"), "")
		})
	}
}

func TestTheBaseIsFoundInAnyCheckout(t *testing.T) {
	clone := func(w *world, args ...string) {
		to := filepath.Join(w.Home, "with a space")
		w.Git(append(args, to)...)
		w.Checkout = to
	}
	alone := func(w *world) {
		w.Git("switch", "-q", "main")
		w.Git("remote", "remove", "origin")
	}
	for name, c := range map[string]struct {
		before func(*world)
		since  string
	}{
		"the default branch": {func(w *world) { w.Git("switch", "-q", "main") }, "origin/main"},
		"no remote":          {alone, "the commit before the last"},
		"a detached head":    {func(w *world) { w.Git("switch", "-q", "--detach") }, "main"},
		"a linked worktree":  {func(w *world) { clone(w, "worktree", "add", "-qb", "feat/x") }, "main"},
		"the first commit":   {func(w *world) { clone(w, "init", "-q") }, "the beginning"},
		"a shallow clone": {func(w *world) {
			w.commit("deep.txt", "Deep.\n")
			clone(w, "clone", "-q", "--depth=1", "file://"+w.Checkout)
		}, "origin/cart"},
		"a partial clone": {func(w *world) {
			w.Git("config", "uploadpack.allowFilter", "true")
			w.commit("README.md", "The base's text is never checked out.\n")
			w.Git("switch", "-q", "main")
			clone(w, "clone", "-qb", "cart", "--filter=blob:none", "file://"+w.Checkout)
		}, "origin/main"},
		"a branch called buddhi": {func(w *world) { w.Git("branch", "buddhi") }, "main"},
	} {
		t.Run(name, func(t *testing.T) {
			w := offline(t)
			c.before(&w)
			if name != "no remote" && name != "a partial clone" {
				w.Run("review").Want(ok, "nothing to review")
			}
			w.commit("cart.txt", clitest.Bug)
			w.Run("review", "--apply").Want(ok, "since "+c.since, "Your branch has the fixes")
			w.want("the file", w.file("cart.txt"), clitest.Fixed)
			w.Git("fsck", "--no-dangling")
		})
	}
}

func TestChangedWorkKeepsItsFixesAndOtherWorkStartsAfresh(t *testing.T) {
	w := offline(t)
	w.commit("cart.txt", clitest.Bug)
	w.Run("review").Want(ok)
	w.Git("switch", "-q", "buddhi/cart")
	w.Run("review").Want(cmdutil.ExitError, "Buddhi's own branch", "git switch cart")
	w.commit("mine.txt", "Mine.\n")
	mine := w.Git("rev-parse", "HEAD")
	w.Git("switch", "-q", "cart")
	w.commit("more.txt", "More.\n")
	rebase := func(path string) {
		w.Git("switch", "-q", "main")
		w.commit(path, "Moved.\n")
		w.Git("rebase", "-q", "main", "cart")
	}
	rebase("first.txt")
	w.Run("review").Want(ok, "your work has changed", "buddhi/cart-2")
	w.want("the branch with the user's commit", w.Git("rev-parse", "buddhi/cart"), mine)
	w.want("the number of fixes made", fmt.Sprint(w.launches(agent.RoleFix)), "1")
	w.Run("review", "apply").Want(ok)

	rebase("second.txt")
	if r := clitest.JSON[reviewlocal.Result](w.Run("review", "--json").Want(ok)); len(r.Findings) > 0 || r.Fixes != nil {
		t.Errorf("the new review has %+v", r)
	}
	w.Run("status").Want(ok, "closed, since its branch", "reviewed and clean")
	w.Run("status", "acme/shop@cart").Want(ok, "reviewed and clean")
	w.want("the number of marks", fmt.Sprint(len(strings.Split(w.Git("for-each-ref", "refs/buddhi"), "\n"))), "3")
}

func TestAnAnswerGoesOnWithTheWorkAsItWas(t *testing.T) {
	w := offline(t)
	w.Git("remote", "remove", "origin")
	w.commit("keep.txt", clitest.Doubt)
	w.Run("review", "--apply").Want(cmdutil.ExitWaiting, "How long are carts kept?")
	for _, args := range [][]string{{"status"}, {"status", "checkout@cart"}, {"inbox"}, {"explain"}, {"stop"}, {"digest"}, {"logs"}} {
		if said := w.Run(args...).Want(ok, "checkout@cart").String(); strings.Contains(said, "#") || strings.Contains(said, "review-pr") {
			t.Error(said)
		}
	}
	w.Git("switch", "-q", "main")
	check := w.untouched()
	w.Run("answer", "1", "1").Want(ok, "checkout@cart")
	check()
	w.want("the fix", w.Git("show", "buddhi/cart:keep.txt"), "90 days")
}

func TestTheTestsRunOnTheWorkWithItsSubmodules(t *testing.T) {
	w := offline(t)
	w.Configure("test_command: grep -q shop lib/README.md\n")
	w.Git("config", "core.autocrlf", "true")
	w.Git("submodule", "add", "-q", w.Git("config", "remote.origin.url"), "lib")
	w.Git("config", "--global", "--remove-section", "url."+w.Repo.CloneURL())
	w.Write("cart.txt", "_ = err\r\n")
	w.Run("review", "--apply").Want(ok, "lib/README.md passed", "Your files have the fixes")
	w.want("the file", w.file("cart.txt"), "return err\r\n")
}

// interrupting is a model at whose second review the user presses Ctrl-C.
type interrupting struct {
	agent.Program
	w      world
	cancel context.CancelFunc
}

func (p interrupting) Run(ctx context.Context, call agent.Call) (agent.Reply, error) {
	if call.Role == agent.RoleReview && p.w.launches(agent.RoleFix) > 0 {
		p.cancel()
		return agent.Reply{}, context.Canceled
	}
	return p.Program.Run(ctx, call)
}

func TestPromise8TheSameCommandGoesOnAfterCtrlC(t *testing.T) {
	w := offline(t)
	w.Write("cart.txt", clitest.Bug)
	check := w.untouched()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	w.Adapt = func(a *app.App) {
		a.NewProgram = func(agent.Config) (agent.Program, error) { return interrupting{w.Model, w, cancel}, nil }
	}
	w.RunWith(ctx, cmdutil.Streams{}, "review", "--apply").Want(cmdutil.ExitNotReady, "`buddhi review` goes on", "buddhi/cart")
	check()
	w.Adapt = nil
	result := clitest.JSON[reviewlocal.Result](w.Run("review", "--apply", "--json").Want(ok))
	if result.Fixes.Taken != publish.AsEdits || w.launches(agent.RoleFix) != 1 {
		t.Errorf("after %d fixes: %+v", w.launches(agent.RoleFix), result.Fixes)
	}
}

func TestCreatePRPublishesOnlyWhatIsClean(t *testing.T) {
	w := online(t, script())
	w.commit("keep.txt", clitest.Doubt)
	w.commit("cart.txt", clitest.Bug)
	args := []string{"create-pr", "--review-first", "--auto-merge"}
	w.Run(args...).Want(cmdutil.ExitWaiting, "Nothing was published")
	w.want("the pushed branch", w.Git("ls-remote", "origin", "cart"), "")
	w.Run("answer", "1", "2").Want(ok)
	w.Run("create-pr", "--dry-run").Want(ok, "A local review has fixes that are not in this work")
	w.Run(args...).Want(ok, "Your branch has the fixes", "#1 Add cart.txt", "answered earlier", "merged")
	w.Git("fetch", "-q")
	w.want("the merged file", w.Git("show", "origin/main:cart.txt")+"\n", clitest.Fixed)
}

func TestABranchThatWasReviewedAndPushedByHandGetsItsPR(t *testing.T) {
	w := online(t, script())
	w.commit("cart.txt", clitest.Fixed)
	w.Run("review").Want(ok, "clean")
	w.Git("push", "-qu", "origin", "cart")
	w.Run("create-pr", "--no-loop").Want(ok, "Opened acme/shop#1")
}

func TestPromise7WhatWasSettledLocallyIsNotAskedOnThePR(t *testing.T) {
	const workflow = ".github/workflows/ci.yml"
	held := func(s *model.Script) {
		s.Labels[0].SameAs = "error is dropped"
		s.Fixes[0].Edits = append(s.Fixes[0].Edits, model.Edit{Path: workflow, New: "on: push\n"})
	}
	for name, c := range map[string]struct {
		path, content, answer string
		script                func(*model.Script)
		onMain, noRemote      bool
		said                  string
	}{
		"an answer, before there was a remote": {path: "keep.txt", content: clitest.Doubt, answer: "2", noRemote: true, said: "answered earlier"},
		"a refused fix, on the base":           {path: "cart.txt", content: clitest.Bug, answer: "3", script: held, onMain: true, said: "answered earlier"},
		"an approved fix that was not taken":   {path: "cart.txt", content: clitest.Bug, answer: "2", script: held, said: "pushed"},
		"a skip, of which the model is less sure by then": {path: "cart.txt", content: clitest.FalseAlarm, said: "answered earlier by the local review", script: func(s *model.Script) {
			s.Remarks[1].Text = "Nothing reads the total."
			doubtful := model.Label{When: "never used", Label: review.Invalid, Severity: "high", Confidence: 0.3, SameAs: "total is unused"}
			s.Labels[1].When = "Nothing reads"
			s.Labels = append(s.Labels, doubtful)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := script()
			if c.script != nil {
				c.script(s)
			}
			w := online(t, s)
			remote := w.Git("config", "remote.origin.url")
			if c.noRemote {
				w.Git("remote", "remove", "origin")
			}
			if c.onMain {
				w.Git("switch", "-q", "main")
			}
			w.Write(c.path, c.content)
			if reviewed := w.Run("review"); c.answer != "" {
				reviewed.Want(cmdutil.ExitWaiting)
				w.Run("answer", "1", c.answer).Want(ok)
			}
			if c.noRemote {
				w.Git("remote", "add", "origin", remote)
			}
			w.Run("create-pr", "--title", "Add a cart").Want(ok, c.said, "0 questions")
		})
	}
}

func TestADryRunKnowsWhatWasSettledLocally(t *testing.T) {
	s := script()
	s.Remarks[1].Text, s.Labels[1].When = "Nothing reads the total.", "Nothing reads"
	s.Labels = append(s.Labels, model.Label{When: "never used", Label: review.Invalid, Severity: "high", Confidence: 0.3, SameAs: "total is unused"})
	w := online(t, s)
	w.commit("cart.txt", clitest.FalseAlarm)
	w.Run("review").Want(ok)
	w.Run("create-pr", "--no-loop").Want(ok)
	w.Repo.PR(1).RequestReview(clitest.User, string(hub.Copilot))
	w.Run("review-pr", "--dry-run").Want(ok, "skip 1 finding")
}
