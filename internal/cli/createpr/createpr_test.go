package createpr_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/fake/model"
)

func withWork(t *testing.T) *clitest.World {
	t.Helper()
	t.Parallel()
	w := clitest.New(t, clitest.Options{})
	w.Write("cart.txt", clitest.Bug)
	return w
}

func wantURLLast(t *testing.T, got clitest.Result, pr *hub.PR) {
	t.Helper()
	if pr == nil || !strings.HasSuffix(got.Stdout, "\n"+pr.URL()+"\n") {
		t.Fatalf("the last line is not the pull request's URL: %s", got)
	}
}

// untouched fails the test if a command changes the checkout or GitHub.
func untouched(t *testing.T, w *clitest.World, command func()) {
	t.Helper()
	state := func() string {
		return w.Git("status", "--porcelain", "--branch") + w.Git("for-each-ref") + w.Git("remote")
	}
	before, events := state(), len(w.Hub.Events())
	command()
	if after := state(); after != before || len(w.Hub.Events()) != events {
		t.Errorf("before:\n%s\nafter:\n%s\non GitHub: %v", before, after, w.Hub.Events()[events:])
	}
}

func TestTheOriginalsFlags(t *testing.T) {
	w := withWork(t)
	w.Repo.Commit("acme", "release", "Cut a release", hub.Files{"VERSION": "1\n"})
	got := w.Run("create-pr", "--title", "Add a cart", "--body", "It holds things.", "--repo", "acme/shop", "--cwd", w.Checkout,
		"--base", "release", "--branch-prefix", "wip", "--no-loop").Want(cmdutil.ExitOK, "added cart.txt", "1 commit behind origin/release")
	pr := w.Repo.PR(1)
	wantURLLast(t, got, pr)
	if v := pr.View(); v.Title != "Add a cart" || v.Body != "It holds things." || v.BaseBranch != "release" || pr.Branch() != "wip/add-a-cart" || len(pr.Events(hub.Summoned)) > 0 {
		t.Errorf("got %+v on %s", v, pr.Branch())
	}
}

func TestNothingIsPushedToTheDefaultBranchWhenAnotherIsTheBase(t *testing.T) {
	w := withWork(t)
	w.Git("push", "-q", "origin", "main:release")
	before := w.Repo.Tip("main")
	w.Run("create-pr", "-t", "Add a cart", "--base", "release", "--no-loop").Want(cmdutil.ExitOK, "Create the branch")
	if w.Repo.Tip("main") != before || w.Git("rev-parse", "main") != before {
		t.Error("main has moved")
	}
}

func TestLoopFlagsArePassedOn(t *testing.T) {
	for _, how := range []string{"--yes", "--detach"} {
		t.Run(how, func(t *testing.T) {
			w := withWork(t)
			got := w.Run("create-pr", "--title", "Add a cart", "--auto-merge", how).Want(cmdutil.ExitOK)
			wantURLLast(t, got, w.Repo.PR(1))
			if merged := w.Repo.Files("main")["cart.txt"]; merged != clitest.Fixed || how == "--detach" && !strings.Contains(got.Stdout, "\nlog: ") {
				t.Errorf("main has %q after %s", merged, got)
			}
		})
	}
}

func TestTheURLIsLastHoweverTheReviewEnds(t *testing.T) {
	w := withWork(t)
	w.Write("keep.txt", clitest.Doubt)
	wantURLLast(t, w.Run("create-pr", "-t", "Add a cart").Want(cmdutil.ExitWaiting), w.Repo.PR(1))

	w = clitest.New(t, clitest.Options{Script: &model.Script{Faults: []model.Fault{{Kind: model.LoggedOut}}}})
	w.Write("cart.txt", clitest.Bug)
	wantURLLast(t, w.Run("create-pr", "-t", "Add a cart").Want(cmdutil.ExitError, "not logged in", "buddhi review-pr 1"), w.Repo.PR(1))
}

func TestJSONIsOneObject(t *testing.T) {
	w := withWork(t)
	got := clitest.JSON[struct {
		URL     string
		Created bool
		Plan    struct{ Commit []struct{ Path string } }
		Review  map[string]any
	}](w.Run("create-pr", "-t", "Add a cart", "--json").Want(cmdutil.ExitOK))
	if got.URL != w.Repo.PR(1).URL() || !got.Created || len(got.Plan.Commit) != 1 || len(got.Review) == 0 {
		t.Errorf("got %+v", got)
	}
}

func TestAnOpenPullRequestIsReusedWithItsOwnBase(t *testing.T) {
	w := withWork(t)
	// Held against main, this branch would have main's history merged into it.
	w.Git("switch", "-q", "--orphan", "pages")
	w.Git("commit", "-q", "--allow-empty", "-m", "Start the site")
	w.Git("push", "-q", "origin", "pages")
	w.Run("create-pr", "-t", "Add a cart", "--base", "pages", "--no-loop").Want(cmdutil.ExitOK)
	w.Write("more.txt", "more\n")
	untouched(t, w, func() {
		w.Run("create-pr", "-t", "More", "--base", "main").Want(cmdutil.ExitUsage, "already open against pages")
	})
	pr := w.Repo.PR(1)
	wantURLLast(t, w.Run("create-pr", "-t", "More", "--no-loop").Want(cmdutil.ExitOK, "acme/shop#1 is already open"), pr)
	if files := w.Repo.Files(pr.Head()); len(files) != 2 || files["more.txt"] == "" || w.Repo.PR(2) != nil || pr.View().Title != "Add a cart" {
		t.Errorf("the head has %v", files)
	}
	untouched(t, w, func() { wantURLLast(t, w.Run("create-pr", "--no-loop").Want(cmdutil.ExitOK), pr) })
}

func TestCommittedWorkNeedsNoTitle(t *testing.T) {
	w := withWork(t)
	w.Git("add", ".")
	w.Git("commit", "-qm", "Add a cart")
	streams := cmdutil.Streams{In: strings.NewReader("\uFEFFWhy.\n")}
	w.RunWith(t.Context(), streams, "create-pr", "--no-loop", "--draft", "--body-file", "-").Want(cmdutil.ExitOK)
	if v := w.Repo.PR(1).View(); v.Title != "Add a cart" || v.Body != "Why.\n" || !v.Draft {
		t.Errorf("got %+v", v)
	}
}

func TestWhatIsRefusedChangesNothing(t *testing.T) {
	for name, test := range map[string]struct {
		spoil func(*clitest.World)
		args  []string
		code  cmdutil.ExitCode
		want  string
	}{
		"a dry run":          {args: []string{"--dry-run"}, want: "added cart.txt"},
		"nothing to publish": {spoil: func(w *clitest.World) { w.Git("clean", "-fq") }, want: "Nothing to publish"},
		"no title":           {args: []string{"--title", " "}, code: cmdutil.ExitUsage, want: "--title"},
		"a long title":       {args: []string{"--title", strings.Repeat("é", 257)}, code: cmdutil.ExitUsage, want: "256"},
		"a long body":        {args: []string{"--body", strings.Repeat("a", 65537)}, code: cmdutil.ExitUsage, want: "65536"},
		"a bad loop flag":    {args: []string{"--verify-fixes", "often"}, code: cmdutil.ExitUsage, want: "often"},
		"a merge of nothing": {args: []string{"--no-loop", "--auto-merge"}, code: cmdutil.ExitUsage, want: "no-loop"},
		"no such folder":     {args: []string{"--cwd", "nowhere"}, code: cmdutil.ExitUsage, want: "not a folder"},
		"another repository": {args: []string{"--repo", "acme/blog"}, code: cmdutil.ExitUsage, want: "not of acme/blog"},
		"no token":           {spoil: func(w *clitest.World) { delete(w.Env, "GH_TOKEN") }, code: cmdutil.ExitError, want: "gh auth login"},
		"a secret":           {spoil: func(w *clitest.World) { w.Write(".env", "A=1\n") }, code: cmdutil.ExitError, want: "--allow-secrets"},
		"no remote":          {spoil: func(w *clitest.World) { w.Git("remote", "remove", "origin") }, code: cmdutil.ExitError, want: "--create-repo"},
		"a remote elsewhere": {spoil: func(w *clitest.World) { w.Git("remote", "set-url", "origin", w.Repo.CloneURL()) }, code: cmdutil.ExitError, want: "not on GitHub"},
		"no write access": {
			spoil: func(w *clitest.World) { w.Repo.Configure(func(c *hub.RepoConfig) { c.Access = nil }) }, code: cmdutil.ExitError, want: "fork it",
		},
		"a secret, and a repository to create": {
			spoil: func(w *clitest.World) { w.Git("remote", "remove", "origin"); w.Write(".env", "A=1\n") },
			args:  []string{"--create-repo"}, code: cmdutil.ExitError, want: ".env",
		},
		"a branch that was merged": {
			spoil: func(w *clitest.World) {
				w.Run("create-pr", "-t", "Add a cart", "--auto-merge").Want(cmdutil.ExitOK)
				w.Write("more.txt", "more\n")
			}, code: cmdutil.ExitError, want: "has been deleted on origin",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := withWork(t)
			if test.spoil != nil {
				test.spoil(w)
			}
			untouched(t, w, func() {
				w.Run(append([]string{"create-pr", "-t", "Add a cart"}, test.args...)...).Want(test.code, test.want)
			})
		})
	}
}

func TestATerminalIsAskedBeforeTheCommit(t *testing.T) {
	w := withWork(t)
	typing := func(keys string) clitest.Result {
		streams := cmdutil.Streams{In: strings.NewReader(keys), InTerminal: true, OutTerminal: true}
		return w.RunWith(t.Context(), streams, "create-pr", "--no-loop")
	}
	for _, keys := range []string{"Add a cart\nwhat?\n No \n", "Add a cart\n", ""} {
		untouched(t, w, func() { typing(keys).Want(cmdutil.ExitError, "nothing was changed") })
	}
	wantURLLast(t, typing("Add a cart\n\n").Want(cmdutil.ExitOK), w.Repo.PR(1))
}

func TestARepositoryIsCreatedWhenAskedFor(t *testing.T) {
	w := withWork(t)
	if err := os.RemoveAll(filepath.Join(w.Checkout, ".git")); err != nil {
		t.Fatal(err)
	}
	w.Git("init", "-q")
	got := w.Run("create-pr", "-t", "Start", "--create-repo", "--no-loop").Want(cmdutil.ExitOK, "Create the private repository author/checkout")
	repo := w.Hub.Repo("author/checkout")
	wantURLLast(t, got, repo.PR(1))
	repo.Configure(func(c *hub.RepoConfig) {
		if !c.Private {
			t.Error("it is public")
		}
	})
	if repo.Files(repo.PR(1).Head())["cart.txt"] != clitest.Bug {
		t.Error("the work is not in the pull request")
	}
}

func TestAForksBranchGoesToItsParent(t *testing.T) {
	w := withWork(t)
	fork := w.Repo.Fork(clitest.User)
	url := "https://" + clitest.Host + "/" + fork.Name() + ".git"
	w.Git("config", "url."+fork.CloneURL()+".insteadOf", url)
	w.Git("remote", "rename", "origin", "upstream")
	w.Git("remote", "add", "origin", url)
	for range 2 {
		wantURLLast(t, w.Run("create-pr", "-t", "Add a cart", "--no-loop").Want(cmdutil.ExitOK), w.Repo.PR(1))
	}
	if fork.Tip("feat/add-a-cart") == "" || w.Repo.Tip("feat/add-a-cart") != "" {
		t.Error("the branch is not on the fork alone")
	}
}

func TestAFailedRequestLosesNothingAndOpensNoSecondPullRequest(t *testing.T) {
	w := withWork(t)
	onCreate := func(fault hub.Fault) {
		w.Hub.SetFaults(func(r hub.Request) hub.Fault {
			if r.Write {
				return fault
			}
			return hub.Fault{}
		})
	}
	onCreate(hub.Fault{Status: http.StatusForbidden})
	w.Run("create-pr", "-t", "Add a cart", "--no-loop").Want(cmdutil.ExitError, "Your work is pushed")
	onCreate(hub.Fault{LoseReply: true})
	got := w.Run("create-pr", "-t", "Add a cart", "--no-loop").Want(cmdutil.ExitOK)
	wantURLLast(t, got, w.Repo.PR(1))
	if n := len(w.Hub.Events(hub.Opened)); n != 1 {
		t.Errorf("%d pull requests", n)
	}
}

func TestMergedWorkIsNotProposedAgain(t *testing.T) {
	for _, keep := range []string{"on", "off"} {
		t.Run("keep_branch "+keep, func(t *testing.T) {
			w := withWork(t)
			w.Env["BUDDHI_KEEP_BRANCH"] = keep
			args := []string{"create-pr", "--title", "Add a cart", "--auto-merge"}
			w.Run(args...).Want(cmdutil.ExitOK, "merged")
			wantURLLast(t, w.Run(args...).Want(cmdutil.ExitOK, "already merged"), w.Repo.PR(1))
			if w.Repo.PR(2) != nil {
				t.Error("a second pull request was opened")
			}
		})
	}
}
