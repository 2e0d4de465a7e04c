package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/claudecode/skills"
)

func output(t *testing.T, dir string, env []string, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, env, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// It installs what is committed, so it also finds a file that was never added.
func TestAnInstalledBinaryNeedsNoCheckout(t *testing.T) {
	git, root := testenv.Program(t, "git"), testenv.Root(t)
	if _, err := os.Stat(filepath.Join(root, ".git")); err != nil {
		testenv.Missing(t, "the module is not a git checkout")
	}
	clone, bin, home := t.TempDir(), t.TempDir(), t.TempDir()
	output(t, clone, nil, git, "clone", "--quiet", "--depth=1", "file://"+filepath.ToSlash(root), ".")
	commit := output(t, clone, nil, git, "rev-parse", "HEAD")[:12]
	tag := strings.TrimPrefix(output(t, clone, nil, git, "tag", "--list", "v*"), "v")
	// The user's build and module caches already hold every dependency. The clone's own packages have a new path,
	// so they must be compiled again, which is quicker with no optimiser or debug data.
	output(t, clone, append(os.Environ(), "GOBIN="+bin, "GOPROXY=off"), "go", "install", "-buildvcs=true",
		"-gcflags=./...=-N -l -dwarf=false", "-ldflags=-w", "./cmd/buddhi")
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	buddhi := func(args ...string) string {
		t.Helper()
		env := []string{"HOME=" + home, "PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH")}
		return output(t, home, env, filepath.Join(bin, "buddhi"), args...)
	}

	if got := buddhi("--version"); !strings.HasSuffix(got, commit) && (tag == "" || !strings.HasSuffix(got, tag)) {
		t.Errorf("--version gave %q for commit %s", got, commit)
	}

	var demo struct{ Outcome string }
	if err := json.Unmarshal([]byte(buddhi("demo", "--json")), &demo); err != nil || demo.Outcome != "merged" {
		t.Errorf("the demo ended %q (%v)", demo.Outcome, err)
	}

	var results []skills.Result
	if err := json.Unmarshal([]byte(buddhi("install-skills", "--json")), &results); err != nil || len(results) != len(skills.Names()) {
		t.Fatalf("install-skills gave %v (%v)", results, err)
	}
	for _, result := range results {
		content, err := os.ReadFile(filepath.Join(home, ".claude", "skills", result.Name, "SKILL.md"))
		if result.Action != skills.Installed || !strings.Contains(string(content), "name: "+result.Name) {
			t.Errorf("%v, with %.40q (%v)", result, content, err)
		}
	}

	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		if script := buddhi("completion", shell); !strings.Contains(script, "# "+shell+" completion") || !strings.Contains(script, "__complete") {
			t.Errorf("the %s completion begins %.80q", shell, script)
		}
	}
	if got := buddhi("__complete", "rev"); !strings.Contains(got, "review-pr\t") {
		t.Errorf(`"rev" completes to %q`, got)
	}
}
