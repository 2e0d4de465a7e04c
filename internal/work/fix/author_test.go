package fix

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/git"
)

// at has the shop take its settings from a checkout.
func (s *shop) at(checkout string) {
	s.config.Git = git.NewCache(git.Config{Dir: s.cache, Environ: s.Env, Checkout: checkout})
}

func (s *shop) sh(script string) {
	s.t.Helper()
	cmd := exec.CommandContext(context.WithoutCancel(s.t.Context()), testenv.Program(s.t, "sh"), "-ec", script)
	cmd.Dir, cmd.Env = s.Checkout, s.Env
	if out, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// gpg makes a key. Its home is short, since a socket's name must be.
func (s *shop) gpg(passphrase string) {
	testenv.Program(s.t, "gpg")
	home, err := os.MkdirTemp("", "gpg")
	if err != nil {
		s.t.Fatal(err)
	}
	s.Env = append(s.Env, "GNUPGHOME="+home)
	s.t.Cleanup(func() { s.sh(`gpgconf --kill all; rm -rf "$GNUPGHOME"`) })
	s.sh("echo s2k-count 65536 > $GNUPGHOME/gpg-agent.conf; gpg --batch --pinentry-mode loopback --passphrase '" + passphrase +
		"' --quick-generate-key 'Author <author@example.com>' ed25519 sign; gpgconf --reload gpg-agent; git config commit.gpgSign true")
}

// ssh makes a key whose path is relative to the checkout.
func (s *shop) ssh(passphrase string) {
	testenv.Program(s.t, "ssh-keygen")
	s.sh("ssh-keygen -q -t ed25519 -a 1 -N '" + passphrase + `' -f .git/key; echo "author@example.com $(cat .git/key.pub)" > .git/signers
git config gpg.format ssh; git config user.signingKey .git/key; git config gpg.ssh.allowedSignersFile .git/signers; git config commit.gpgSign true`)
}

func (s *shop) fixOne() {
	s.writes(files{"a.txt": edited("1", "one") + "more\n"})
	s.fix(review.Task{Point: "p", Title: "Off by one", Path: "a.txt"})
}

func TestFixesAndMergesAreSigned(t *testing.T) {
	for name, makeKey := range map[string]func(*shop, string){"gpg": (*shop).gpg, "ssh": (*shop).ssh} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.Git("switch", "main")
			s.Commit(files{"c.txt": "c\n"})
			s.Git("switch", "topic")
			makeKey(s, "")
			s.Git("config", "format.signOff", "true")
			s.at(s.Checkout)
			s.fixOne()
			s.update(nil)
			const by = " Author <author@example.com>"
			want := "G Merge branch 'main' into topic" + by + "\nG Address review: Off by one" + by
			if got := s.Git("log", "-2", "--first-parent", "--format=%G? %s %(trailers:key=Signed-off-by,valueonly,separator=%x2C)"); got != want {
				t.Errorf("got %s", got)
			}
		})
		t.Run(name+" with a locked key", func(t *testing.T) {
			s := newShop(t)
			makeKey(s, "secret words")
			s.at(s.Checkout)
			s.refuses(s.PR(), "without a prompt")
		})
	}
}

// refuses checks that the refusal comes before an agent is launched: the shop has none that could answer.
func (s *shop) refuses(pr review.PullRequest, why string) {
	s.t.Helper()
	_, err := s.Fix(s.t.Context(), review.FixRequest{PR: pr, From: pr.Head, Tasks: []review.Task{{Point: "p"}}, Tests: review.TestsRun})
	for _, err := range []error{err, s.CanCommit(s.t.Context(), pr)} {
		if !errors.As(err, new(*review.RefusedError)) || !strings.Contains(err.Error(), why) {
			s.t.Errorf("got %v, want a refusal with %q", err, why)
		}
	}
}

func TestRulesThatCannotBeMet(t *testing.T) {
	work := []review.Pattern{{Operator: review.EndsWith, Text: "@work.example.com"}}
	for why, rules := range map[string]review.CommitRules{
		"must be signed":         {Signed: true},
		"author address must":    {AuthorEmail: work},
		"committer address must": {CommitterEmail: work},
		"messages must match":    {Message: []review.Pattern{{Operator: review.Regex, Text: `^SHOP-\d+`}}},
	} {
		t.Run(why, func(t *testing.T) {
			s := newShop(t)
			s.Git("config", "--global", "gpg.format", "ssh")
			s.config.Rules = func(_ context.Context, _ review.Repo, branch string) (review.CommitRules, error) {
				return map[string]review.CommitRules{"topic": rules}[branch], nil
			}
			s.refuses(s.PR(), why)
		})
	}
}

func TestTheAddressIsTheCheckouts(t *testing.T) {
	const include = `printf '[user]\nemail = author@work.example.com\n' > ~/work; git config --global `
	for name, c := range map[string]struct {
		script  string
		outside bool
	}{
		"local":             {script: "git config user.email author@work.example.com"},
		"gitdir":            {script: include + `"includeIf.gitdir:$(pwd -P)/.path" ~/work`},
		"remote":            {script: include + "'includeIf.hasconfig:remote.*.url:https://example.com/**.path' ~/work; git remote add origin https://example.com/shop"},
		"remote, elsewhere": {script: include + "'includeIf.hasconfig:remote.*.url:git@localhost:owner/**.path' ~/work", outside: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.sh(c.script)
			if !c.outside {
				s.at(s.Checkout)
			}
			s.fixOne()
			if got := s.Git("log", "-1", "--format=%ae %ce"); got != "author@work.example.com author@work.example.com" {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestAPullRequestsFilesSetNothing(t *testing.T) {
	s := newShop(t)
	s.Commit(files{".gitconfig": "[user]\nemail = other@example.com\n", ".github/dco.yml": "", ".commitlintrc": "extends: ['@commitlint/config-conventional']"})
	s.at(s.Checkout)
	s.fixOne()
	if got := s.Git("log", "-1", "--format=%ae %s, %(trailers)"); got != "author@example.com Address review: Off by one, Generated-by: Buddhi" {
		t.Errorf("got %s", got)
	}
}

func TestARemovedWorktreeKeepsItsSettings(t *testing.T) {
	s := newShop(t)
	tree := filepath.Join(t.TempDir(), "tree")
	s.Git("config", "user.email", "author@work.example.com")
	s.Git("worktree", "add", "--detach", tree)
	s.at(tree)
	if err := s.CanCommit(t.Context(), s.PR()); err != nil {
		t.Fatal(err)
	}
	s.Git("worktree", "remove", tree)
	s.fixOne()
	if got := s.Git("log", "-1", "--format=%ae"); got != "author@work.example.com" {
		t.Errorf("got %s", got)
	}
}

func TestACommitFromBeforeARuleIsNotPushed(t *testing.T) {
	s := newShop(t)
	s.writes(files{"a.txt": source + "more\n"})
	pr := s.PR()
	report, err := s.Fix(t.Context(), review.FixRequest{PR: pr, From: pr.Head, Tasks: []review.Task{{Point: "p"}}, Tests: review.TestsRun})
	if err != nil {
		t.Fatal(err)
	}
	for _, pr.Commits = range []review.CommitRules{{Signed: true}, {SignOff: true}, {Message: []review.Pattern{{Operator: review.StartsWith, Text: "fix"}}}} {
		if result, err := s.Push(t.Context(), pr, pr.Head, report.Tip); result != review.PushLost || err != nil || s.PR().Head != pr.Head {
			t.Errorf("%+v: %s, %v", pr.Commits, result, err)
		}
	}
}
