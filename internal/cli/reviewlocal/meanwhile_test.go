package reviewlocal_test

import (
	"context"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
)

// meanwhile is a model during whose first call the user does something.
type meanwhile struct {
	agent.Program
	user func()
}

func (p meanwhile) Run(ctx context.Context, call agent.Call) (agent.Reply, error) {
	p.user()
	return p.Program.Run(ctx, call)
}

func TestWorkThatChangesDuringItsReviewIsNotPublished(t *testing.T) {
	for name, c := range map[string]struct {
		work string
		user func(world)
	}{
		"an edit, beside fixes": {clitest.Bug, func(w world) { w.Write("late.txt", "Late.\n") }},
		"a commit":              {clitest.Fixed, func(w world) { w.commit("late.txt", "Late.\n") }},
		"another branch":        {clitest.Fixed, func(w world) { w.Git("switch", "-qc", "other") }},
	} {
		t.Run(name, func(t *testing.T) {
			w := online(t, script())
			w.commit("cart.txt", c.work)
			user := sync.OnceFunc(func() { c.user(w) })
			w.Adapt = func(a *app.App) {
				a.NewProgram = func(agent.Config) (agent.Program, error) { return meanwhile{w.Model, user}, nil }
			}
			args := []string{"create-pr", "--review-first", "--no-loop", "--title", "Add a cart"}
			w.Run(args...).Want(cmdutil.ExitNotReady, "Your work has changed since this review began", "Nothing was published")
			w.want("the pushed branches", w.Git("ls-remote", "origin", "cart", "other"), "")
			w.Run(args...).Want(ok, "reviewed and clean", "Opened")
		})
	}
}

func TestWorkThatChangesDuringItsReviewIsNotClean(t *testing.T) {
	w := offline(t)
	w.commit("cart.txt", clitest.Fixed)
	user := sync.OnceFunc(func() { w.commit("late.txt", "Late.\n") })
	w.Adapt = func(a *app.App) {
		a.NewProgram = func(agent.Config) (agent.Program, error) { return meanwhile{w.Model, user}, nil }
	}
	w.Run("review", "--json").Want(cmdutil.ExitNotReady, `"work_changed":true`)
	w.Run("review").Want(ok)
}

func TestDecliningToPublishSaysThatTheFixesWereTaken(t *testing.T) {
	w := online(t, script())
	w.Write("cart.txt", clitest.Bug)
	terminal := cmdutil.Streams{In: iotest.OneByteReader(strings.NewReader("y\nn\n")), InTerminal: true, OutTerminal: true}
	w.RunWith(t.Context(), terminal, "create-pr", "--review-first", "--title", "Add a cart").Want(cmdutil.ExitError, "your work keeps the fixes")
	w.want("the file", w.file("cart.txt"), clitest.Fixed)
}

func TestADeletedBranchsQuestionGoesEvenWithNothingToReview(t *testing.T) {
	w := offline(t)
	w.commit("keep.txt", clitest.Doubt)
	w.Run("review").Want(cmdutil.ExitWaiting)
	w.Git("switch", "-q", "main")
	w.Git("branch", "-D", "cart")
	w.Run("review").Want(ok, "nothing to review")
	if said := w.Run("inbox", "--list").Want(ok).String(); strings.Contains(said, "How long") {
		t.Error(said)
	}
	w.want("the marks", w.Git("for-each-ref", "refs/buddhi"), "")
}

func TestFixesThatWereKeptSayThatTheyAreUntested(t *testing.T) {
	w := offline(t)
	w.Configure("test_command: exit 0\n")
	w.commit("cart.txt", clitest.Bug)
	w.Run("review").Want(ok, "exit 0 passed")
	w.commit("more.txt", "More.\n")
	w.Run("review").Want(ok, "Not tested on your work as it is now")
}

// linked is the same machine, in a new worktree on a detached head.
func (w world) linked() world {
	other := *w.World
	other.Checkout = filepath.Join(w.Home, "linked")
	w.Git("worktree", "add", "-q", "--detach", other.Checkout)
	return world{w.TB, &other}
}

func TestDetachedWorktreesKeepTheirOwnFixes(t *testing.T) {
	w := offline(t)
	w.Git("switch", "-q", "--detach")
	other := w.linked()
	w.Write("cart.txt", clitest.Bug)
	w.Run("review").Want(ok, "buddhi/detached,")
	other.Write("cart.txt", clitest.Bug+"Other.\n")
	other.Run("review", "--apply").Want(ok, "Your files have the fixes")
	w.want("the first one's fix", w.Git("show", "buddhi/detached:cart.txt")+"\n", clitest.Fixed)
}

func TestWorktreesOnNoForgeShareTheirHouseRules(t *testing.T) {
	s := script()
	s.Labels = []model.Label{{When: "is dropped", Label: review.Invalid, Severity: review.High, Confidence: 0.7, SameAs: "Errors may be"}}
	w := online(t, s)
	w.Git("remote", "remove", "origin")
	w.Run("rulings", "add", "Errors may be dropped").Want(ok)
	other := w.linked()
	other.Write("cart.txt", clitest.Bug)
	other.Run("review").Want(ok, "A house rule of this repository says")
}

func TestANewFileOutsideASparseCheckoutIsReviewed(t *testing.T) {
	w := offline(t)
	w.Git("sparse-checkout", "set", "--no-cone", "/*.go")
	w.Write("cart.txt", clitest.Bug)
	w.Write(".env", "KEY=1\n")
	w.Run("review").Want(cmdutil.ExitError, "nothing was reviewed: .env")
	w.Run("review", "--allow-secrets").Want(ok, "buddhi/cart")
	w.want("what was reviewed", w.Git("diff", "--name-only", "main", "buddhi/cart"), ".env\ncart.txt")
}
