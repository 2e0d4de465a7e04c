package inflight

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/review"
)

var ref = review.Ref{Repo: review.Repo{Host: "github.com", Owner: "Acme", Name: "shop"}, Number: 7}

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	cmd := exec.Command(testenv.Program(t, "git"), append([]string{"-c", "user.name=author", "-c", "user.email=author@example.com"}, args...)...)
	cmd.Dir, cmd.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}

func clone(t *testing.T, remote string) string {
	t.Helper()
	dir := t.TempDir()
	git(t, dir, "init")
	git(t, dir, "remote", "add", "upstream", remote)
	return dir
}

func mark(t *testing.T, state, checkout string) func() {
	t.Helper()
	release, err := Mark(state, ref, checkout)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(release)
	return release
}

func TestClonesAreKnownByTheirRemotes(t *testing.T) {
	state := t.TempDir()
	mark(t, state, "")
	for remote, want := range map[string]bool{
		"https://github.com/acme/shop":         true,
		"https://github.com/ACME/Shop.git/":    true,
		"git@github-work:acme/shop.git":        true,
		"ssh://git@github.com:22/acme/shop":    true,
		"https://github.com/acme/shop-web.git": false,
		"https://github.com/not-acme/shop.git": false,
	} {
		if got, ok := Find(state, clone(t, remote)); ok != want || ok && got != ref {
			t.Errorf("%s: got %v, %t", remote, got, ok)
		}
	}
	if _, ok := Find(state, t.TempDir()); ok {
		t.Error("a folder outside any repository is under review")
	}
}

func TestEveryWorktreeOfTheCheckoutCounts(t *testing.T) {
	state, checkout, worktree := t.TempDir(), clone(t, "https://github.com/author/fork"), filepath.Join(t.TempDir(), "topic")
	git(t, checkout, "commit", "--allow-empty", "-m", "Start")
	git(t, checkout, "worktree", "add", worktree)
	first, second := mark(t, state, checkout), mark(t, state, worktree)
	first()
	for _, dir := range []string{checkout, filepath.Join(checkout, ".git"), filepath.Join(worktree, "src", "deep")} {
		if _, ok := Find(state, dir); !ok {
			t.Errorf("%s is not under review", dir)
		}
	}
	second()
	if _, ok := Find(state, checkout); ok {
		t.Error("the mark outlived its release")
	}
}

func TestKilledLoopLeavesNothingInForce(t *testing.T) {
	if state := os.Getenv("INFLIGHT_TEST_STATE"); state != "" {
		mark(t, state, "")
		fmt.Println("marked")
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	state, dir := t.TempDir(), clone(t, "https://github.com/acme/shop")
	loop := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	loop.Env = append(os.Environ(), "INFLIGHT_TEST_STATE="+state)
	in, _ := loop.StdinPipe()
	defer in.Close()
	out, _ := loop.StdoutPipe()
	if err := loop.Start(); err != nil {
		t.Fatal(err)
	}
	bufio.NewScanner(out).Scan()
	if _, ok := Find(state, dir); !ok {
		t.Error("another process's mark is not seen")
	}
	if err := loop.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = loop.Wait()
	if _, ok := Find(state, dir); ok {
		t.Error("the mark outlived its process")
	}
	mark(t, state, "")()
	if left, _ := os.ReadDir(filepath.Join(state, folder)); len(left) > 0 {
		t.Errorf("the next loop left %v", left)
	}
}
