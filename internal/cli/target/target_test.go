package target_test

import (
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/app/background"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/fake/hub"
	"github.com/buddhi/buddhi/internal/review"
)

func wantRef(t *testing.T, what string, got review.Ref, err error, want string) {
	t.Helper()
	if err == nil && got.Key() != want || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("%s gave %s, %v; want %s", what, got.Key(), err, want)
	}
}

func TestEveryWayToNameAPullRequest(t *testing.T) {
	w := clitest.New(t, clitest.Options{})
	w.OpenPR(hub.Files{"a": "1"})
	second := w.OpenPR(hub.Files{"b": "2"})
	const shop = "github.example/acme/shop#"
	for _, c := range []struct {
		flags     target.Flags
		arg, want string
		checkout  string
	}{
		{want: shop + "2", checkout: w.Checkout},
		{arg: "1", want: shop + "1", checkout: w.Checkout},
		{arg: " #7 ", want: shop + "7", checkout: w.Checkout},
		{arg: "ACME/Shop#3", want: shop + "3", checkout: w.Checkout},
		{arg: second.URL() + "/files", want: shop + "2", checkout: w.Checkout},
		{arg: "acme/blog#3", want: "github.example/acme/blog#3"},
		{flags: target.Flags{Repo: "acme/blog"}, arg: "3", want: "github.example/acme/blog#3"},
		{flags: target.Flags{Repo: "acme/blog"}, want: "no branch of acme/blog is checked out"},
		{flags: target.Flags{Repo: "shop"}, arg: "3", want: "write OWNER/REPO"},
		{flags: target.Flags{Cwd: w.Home}, arg: "3", want: "pass --repo"},
		{flags: target.Flags{Cwd: w.Home}, want: "not a checkout"},
		{flags: target.Flags{Cwd: "missing"}, arg: "3", want: "is not a folder"},
	} {
		pr, err := c.flags.Resolve(t.Context(), w.App(), c.arg)
		if wantRef(t, c.arg+c.flags.Repo+c.flags.Cwd, pr.Ref, err, c.want); pr.Checkout != c.checkout {
			t.Errorf("%+v has the checkout %q", c, pr.Checkout)
		}
	}
	for branch, want := range map[string]string{"main": "buddhi create-pr", "--detach": "name the pull request by its number"} {
		w.Git("switch", "-q", branch)
		pr, err := target.Flags{}.Resolve(t.Context(), w.App(), "")
		wantRef(t, branch, pr.Ref, err, want)
	}
}

func TestAForksBranchIsFoundUpstream(t *testing.T) {
	w := clitest.New(t, clitest.Options{})
	w.Repo.Open(hub.PRConfig{Branch: "topic", Files: hub.Files{"theirs": "1"}})
	w.Repo.Open(hub.PRConfig{From: w.Repo.Fork(clitest.User), Branch: "topic", Files: hub.Files{"mine": "1"}})
	w.Git("remote", "rename", "origin", "upstream")
	w.Git("remote", "add", "origin", "git@github.example:author/shop.git")
	w.Git("switch", "-q", "-c", "topic")
	w.Git("config", "branch.topic.remote", "origin")
	pr, err := target.Flags{}.Resolve(t.Context(), w.App(), "")
	wantRef(t, "the fork's branch", pr.Ref, err, "github.example/acme/shop#2")

	w.Git("config", "remote.origin.gh-resolved", "base")
	pr, err = target.Flags{}.Resolve(t.Context(), w.App(), "5")
	wantRef(t, "gh's default", pr.Ref, err, "github.example/author/shop#5")
}

func TestTrackedPullRequestsAreFoundWithNoNetwork(t *testing.T) {
	w := clitest.New(t, clitest.Options{})
	db := w.Store()
	for _, ref := range []review.Ref{
		{Repo: review.Repo{Host: clitest.Host, Owner: "acme", Name: "shop"}, Number: 1},
		{Repo: review.Repo{Host: clitest.Host, Owner: "acme", Name: "blog"}, Number: 1},
		{Repo: review.Repo{Host: "other.example", Owner: "acme", Name: "wiki"}, Number: 2},
	} {
		if err := db.Track(t.Context(), ref, app.Me, w.Clock.Now()); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range [][3]string{
		{"", "", "github.example/acme/shop#1"},
		{"", "1", "github.example/acme/shop#1"},
		{"", "2", "no loop has worked on acme/shop#2"},
		{"", "Acme/Wiki#2", "other.example/acme/wiki#2"},
		{w.Home, "#2", "other.example/acme/wiki#2"},
		{w.Home, "1", "which pull request?"},
		{w.Home, "", "which pull request?"},
	} {
		pr, err := target.Flags{Cwd: c[0]}.Tracked(t.Context(), w.App(), c[1])
		wantRef(t, c[0]+" "+c[1], pr.Ref, err, c[2])
	}
	blog := review.Ref{Repo: review.Repo{Host: clitest.Host, Owner: "acme", Name: "blog"}, Number: 1}
	owner, release, err := background.NewOwner(w.Folders(), blog)
	if err == nil {
		defer release()
		_, err = db.Acquire(t.Context(), blog, owner, w.Clock.Now(), time.Minute)
	}
	if err != nil {
		t.Fatal(err)
	}
	pr, err := target.Flags{Cwd: w.Home}.Tracked(t.Context(), w.App(), "")
	wantRef(t, "the only one that runs", pr.Ref, err, "github.example/acme/blog#1")
	if requests := w.Hub.Usage().Requests; requests > 0 {
		t.Errorf("%d requests", requests)
	}
}

func TestNamesOnAGitea(t *testing.T) {
	w := clitest.New(t, clitest.Options{})
	w.Env["GITEA_INSTANCE_URL"], w.Env["GITEA_TOKEN"] = "http://git.example:3000/git", "token"
	const gitea = "git.example:3000"
	for _, repo := range []review.Repo{{Host: gitea, Owner: "john.doe", Name: "wiki"}, {Host: gitea, Owner: "acme", Name: "blog"}, {Host: clitest.Host, Owner: "acme", Name: "blog"}} {
		if err := w.Store().Track(t.Context(), review.Ref{Repo: repo, Number: 1}, app.Me, w.Clock.Now()); err != nil {
			t.Fatal(err)
		}
	}
	resolve := func(arg, want string) {
		t.Helper()
		pr, err := target.Flags{}.Resolve(t.Context(), w.App(), arg)
		if wantRef(t, arg, pr.Ref, err, want); err == nil && pr.Client.Host() != pr.Ref.Host {
			t.Errorf("%s has a client for %s", arg, pr.Client.Host())
		}
	}
	resolve("john.doe/wiki#2", gitea+"/john.doe/wiki#2")
	resolve("acme/blog#1", "write HOST/acme/blog")
	resolve(gitea+"/acme/blog#1", gitea+"/acme/blog#1")
	resolve("acme/new#1", "github.example/acme/new#1")

	w.Git("remote", "rename", "origin", "github")
	w.Git("remote", "add", "origin", "ssh://git@git.example:2222/acme/shop.git")
	resolve("4", gitea+"/acme/shop#4")
	resolve("github.example/acme/shop#4", "github.example/acme/shop#4")
}
