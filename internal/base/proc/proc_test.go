//go:build unix

package proc

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func shell(script string) Command {
	return Command{Argv: []string{"sh", "-c", script}, Env: []string{"PATH=" + os.Getenv("PATH")}}
}

func TestRunGivesStreamsAndStatus(t *testing.T) {
	t.Setenv("INHERITED", "leaked")
	c := shell(`cat; echo "[$INHERITED]" >&2; exit 3`)
	c.Stdin = "in"
	if r, err := Run(t.Context(), c); err != nil || r.Stdout != "in" || r.Stderr != "[]\n" || r.Code != 3 || r.Cut {
		t.Errorf("%+v, %v", r, err)
	}
	c.Combined, c.Env = true, nil
	if r, err := Run(t.Context(), c); err != nil || r.Stdout != "in[]\n" {
		t.Errorf("combined, with no environment: %+v, %v", r, err)
	}
}

func TestRunKeepsTheEndOfAFlood(t *testing.T) {
	c := shell(`yes | head -n 200000; printf END`)
	c.Limit = 7
	if r, err := Run(t.Context(), c); err != nil || r.Stdout != "y\ny\nEND" || !r.Cut {
		t.Errorf("%+v, %v", r, err)
	}
}

func TestWrapperGetsTheFolderAsOneWord(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a b; c")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	r, err := Run(t.Context(), Command{Argv: []string{"inner", "{dir}"}, Dir: dir, Wrapper: []string{"printf", "%s|", "--in={dir}"}})
	if want := "--in=" + dir + "|inner|{dir}|"; err != nil || r.Stdout != want {
		t.Errorf("%q, %v; want %q", r.Stdout, err, want)
	}
}

func TestRunSaysWhatCannotStart(t *testing.T) {
	if _, err := Run(t.Context(), Command{Argv: []string{"no-such-program"}}); !errors.Is(err, exec.ErrNotFound) {
		t.Error(err)
	}
	if _, err := Run(t.Context(), Command{}); err == nil {
		t.Error("an empty command ran")
	}
}

func TestDeadlineEndsACommand(t *testing.T) {
	c := shell(`exec sleep 600`)
	c.Timeout = time.Nanosecond
	if r, err := Run(t.Context(), c); !errors.Is(err, ErrTimeout) || r.Code != -1 || r.Took == 0 {
		t.Errorf("%+v, %v", r, err)
	}
}

// lifeline is a named pipe that a process holds open, and so reaches its end only when all such processes have died.
func lifeline(t *testing.T) (path string, born, dead func()) {
	path = filepath.Join(t.TempDir(), "lifeline")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	var lines *bufio.Reader
	born = func() {
		pipe, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { pipe.Close() })
		lines = bufio.NewReader(pipe)
		if _, err := lines.ReadString('\n'); err != nil {
			t.Fatal(err)
		}
	}
	dead = func() {
		if rest, _ := io.ReadAll(lines); len(rest) > 0 {
			t.Errorf("a child lived on, and said %q", rest)
		}
	}
	return path, born, dead
}

func TestNoChildOutlivesItsCommand(t *testing.T) {
	for name, ending := range map[string]string{"cancelled": "wait", "finished": "exit 0"} {
		t.Run(name, func(t *testing.T) {
			path, born, dead := lifeline(t)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			ended := make(chan error)
			go func() {
				_, err := Run(ctx, shell(`exec >'`+path+`' 2>&1; (trap '' TERM; sleep 30; echo alive) & echo born; `+ending))
				ended <- err
			}()
			born()
			var want error
			if name == "cancelled" {
				cancel()
				want = context.Canceled
			}
			if err := <-ended; !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
			dead()
		})
	}
}

func TestCommandDiesWithAKilledParent(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has a parent-death signal")
	}
	if path := os.Getenv("LIFELINE"); path != "" {
		_, err := Run(t.Context(), shell(`exec >'`+path+`'; echo born; for i in $(seq 300); do sleep 0.1; done; echo alive`))
		t.Fatal("the parent was not killed:", err)
	}
	path, born, dead := lifeline(t)
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), "LIFELINE="+path)
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	born()
	_ = parent.Process.Kill()
	_ = parent.Wait()
	dead()
}

func TestEnvironDropsSecrets(t *testing.T) {
	everyone := []string{"PATH=/bin", "HOME=/home/author", "OLDPWD=/src/highs_and_lows", "GITHUB_ACTIONS=true", "HTTPS_PROXY=http://proxy.example", "GOFLAGS=-mod=mod"}
	agents := []string{"ANTHROPIC_API_KEY=k", "CLAUDE_CODE_OAUTH_TOKEN=k", "OPENAI_API_KEY=k", "GOOGLE_API_KEY=k", "AWS_SECRET_ACCESS_KEY=k"}
	nobody := []string{
		"GH_TOKEN=t", "github_token=t", "GH_ENTERPRISE_TOKEN=t", "HOMEBREW_GITHUB_API_TOKEN=t", "ANY_NAME=ghp_abc", "ACTIONS_ID_TOKEN_REQUEST_TOKEN=t",
		"GITEA_TOKEN=t", "FORGEJO_TOKEN=t", "GITEA_SERVER_TOKEN=t", "GITEA_INSTANCE_URL=https://u:p@git.example",
		"SSH_AUTH_SOCK=/s", "GIT_ASKPASS=/a", "GIT_CONFIG_VALUE_0=Authorization: t", "BUDDHI_WEBHOOK_SECRET=s",
		"DATABASE_URL=x", "STORE=postgres://u:p@db.example/x", "PGPASSWORD=p", "SOURCE=jdbc:postgresql://db.example/x?password=p",
		"NIX_CONFIG=access-tokens = github.com=ghp_" + strings.Repeat("a", 36),
	}
	base := slices.Concat(everyone, agents, nobody)
	for audience, want := range map[Audience][]string{ForTests: everyone, ForAgent: slices.Concat(everyone, agents)} {
		if got := Environ(base, audience); !slices.Equal(got, slices.Concat(want, noGitCredentials)) {
			t.Errorf("audience %d got %q", audience, got)
		}
	}
}

func TestEnvironSwitchesOffGitsCredentialHelper(t *testing.T) {
	home := t.TempDir()
	helper := "[credential]\nhelper = \"!f() { echo username=author; echo password=stored; }; f\"\n"
	if err := os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(helper), 0o600); err != nil {
		t.Fatal(err)
	}
	base := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "GIT_CONFIG_NOSYSTEM=1"}
	for want, env := range map[bool][]string{true: base, false: Environ(base, ForAgent)} {
		r, err := Run(t.Context(), Command{Argv: []string{"git", "credential", "fill"}, Dir: home, Env: env, Stdin: "url=https://forge.example\n"})
		if err != nil || strings.Contains(r.Stdout, "stored") != want {
			t.Errorf("want the password: %t; got %+v, %v", want, r, err)
		}
	}
}
