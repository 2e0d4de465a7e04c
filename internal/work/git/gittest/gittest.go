// Package gittest gives tests a real remote repository, and an author's checkout of it.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/review"
)

// Remote is a bare repository with the branches main and topic.
type Remote struct {
	tb testing.TB
	// Dir is the bare repository, and Checkout the author's clone, which starts on topic.
	Dir, Checkout string
	// Env has a home folder of its own.
	Env []string
}

// New commits some files to main, and others on top of them to topic.
func New(tb testing.TB, main, topic map[string]string) *Remote {
	tb.Helper()
	testenv.Program(tb, "git")
	home := tb.TempDir()
	r := &Remote{tb, filepath.Join(home, "origin.git"), tb.TempDir(), []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1"}}
	Write(tb, home, map[string]string{".gitconfig": "[user]\nname = Author\nemail = author@example.com\n[init]\ndefaultBranch = main\n"})
	r.Git("init", "--bare", r.Dir)
	r.Git("init")
	r.Commit(main)
	r.Git("switch", "-c", "topic")
	r.Commit(topic)
	return r
}

// Git runs git in the checkout.
func (r *Remote) Git(args ...string) string {
	r.tb.Helper()
	cmd := exec.CommandContext(r.tb.Context(), "git", args...)
	cmd.Dir, cmd.Env = r.Checkout, r.Env
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.tb.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// Bare runs git in the bare repository.
func (r *Remote) Bare(args ...string) string {
	r.tb.Helper()
	return r.Git(append([]string{"-C", r.Dir}, args...)...)
}

// Commit writes files in the checkout, commits all that has changed there, and force-pushes the current branch.
func (r *Remote) Commit(files map[string]string) review.SHA {
	r.tb.Helper()
	Write(r.tb, r.Checkout, files)
	r.Git("add", "--all")
	r.Git("commit", "--allow-empty", "-m", "Work")
	r.Git("push", "--force", r.Dir, "HEAD")
	return review.SHA(r.Git("rev-parse", "HEAD"))
}

// PR gives a pull request from topic to main, as they are now.
func (r *Remote) PR() review.PullRequest {
	r.tb.Helper()
	tips := strings.Fields(r.Bare("rev-parse", "topic", "main"))
	return review.PullRequest{
		Ref:  review.Ref{Repo: review.Repo{Host: "localhost", Owner: "owner", Name: "repo"}, Number: 1},
		Head: review.SHA(tips[0]), HeadBranch: "topic", HeadURL: r.Dir,
		Base: review.SHA(tips[1]), BaseBranch: "main", BaseURL: r.Dir,
	}
}

// Write puts files, all executable, under a folder.
func Write(tb testing.TB, dir string, files map[string]string) {
	tb.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
			tb.Fatal(err)
		}
	}
}
