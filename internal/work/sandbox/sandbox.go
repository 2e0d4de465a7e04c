// Package sandbox runs a pull request's code confined: its tests, its set-up, its tools and the fixer's commands.
// Such a command writes only to its folder and to a home of its own, and reads the system and the toolchains.
// The network stays open.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/buddhi/buddhi/internal/base/atomicfile"
	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/base/text"
)

// Means is what confines a command.
type Means string

// The means.
const (
	Bubblewrap Means = "bubblewrap"
	Landlock   Means = "Landlock"
	Seatbelt   Means = "Seatbelt"
	// Wrapper is the user's own sandbox command.
	Wrapper Means = "your sandbox command"
	// None confines nothing. To run a command so takes the user's consent, which is the caller's to get.
	None Means = "none"
)

// Sandbox says how commands are confined. The zero value uses the system's best means, and a home that is thrown away.
type Sandbox struct {
	// Wrapper is the user's own command, which takes the place of ours. In it, {dir} stands for the working folder.
	Wrapper []string
	// Read and Write are further paths that the user lets in, and Variables further names, with * for any text.
	Read, Write, Variables []string
	// Hidden are paths that stay out of sight even inside one that is shown.
	Hidden []string
	// Home is the command's home folder, which keeps its build caches. Nothing unconfined may run what is in it.
	Home string
	// Environ is the user's environment; os.Environ() by default.
	Environ []string
	// Use overrides the choice of a means.
	Use Means
}

// Means says what will confine the commands.
func (s Sandbox) Means() Means {
	if len(s.Wrapper) > 0 {
		return Wrapper
	}
	if s.Use != "" {
		return s.Use
	}
	means, _ := Best()
	return means
}

// Best gives the first of the system's means that works here, and says why any before it did not.
func Best() (Means, error) { return best() }

var best func() (Means, error)

// An initialiser cannot refer to Run, which refers back to it.
func init() {
	best = sync.OnceValues(func() (Means, error) {
		var faults error
		for _, means := range systemMeans {
			err := Sandbox{Use: means}.Try(context.Background())
			if err == nil {
				return means, faults
			}
			faults = errors.Join(faults, fmt.Errorf("%s: %w", means, err))
		}
		return None, cmp.Or(faults, errors.New("this system has no sandbox that Buddhi can use"))
	})
}

// Try starts a shell as a job would.
func (s Sandbox) Try(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "buddhi-")
	if err != nil {
		return err
	}
	defer os.Remove(dir)
	res, err := s.Run(ctx, proc.Command{Argv: proc.Shell("exit 0"), Dir: dir, Timeout: time.Minute, Combined: true})
	if err == nil && res.Code != 0 {
		return errors.New(cmp.Or(text.Line(res.Stdout, 200), "it does not start"))
	}
	return err
}

// Run is proc.Run for a pull request's code. The command's Env is added to the allowed variables, and its Dir is
// the folder that it may change. A program that is missing may show as an exit status, and not as an error.
func (s Sandbox) Run(ctx context.Context, c proc.Command) (proc.Result, error) {
	if s.Environ == nil {
		s.Environ = os.Environ()
	}
	// CI keeps tools out of their watch modes and prompts.
	c.Env = append([]string{"CI=true", "NO_COLOR=1", "PWD=" + c.Dir}, c.Env...)
	means := s.Means()
	if means == Wrapper || means == None {
		c.Wrapper, c.Env = s.Wrapper, append(s.openVariables(means), c.Env...)
		return proc.Run(ctx, c)
	}
	scratch, err := os.MkdirTemp("", "buddhi-")
	if err == nil {
		defer func() { _ = atomicfile.RemoveAll(scratch) }()
		c, err = s.confine(means, c, scratch)
	}
	if err != nil {
		return proc.Result{Code: -1}, fmt.Errorf("preparing the sandbox: %w", err)
	}
	return proc.Run(ctx, c)
}

func (s Sandbox) confine(means Means, c proc.Command, scratch string) (proc.Command, error) {
	home, tmp := cmp.Or(s.Home, filepath.Join(scratch, "home")), filepath.Join(scratch, "tmp")
	if err := errors.Join(os.MkdirAll(home, 0o700), os.Mkdir(tmp, 0o700)); err != nil {
		return c, err
	}
	u := newUser(s.Environ)
	env := allowedVariables(u.env, s.Variables)
	read, write := u.expand(s.Read), u.expand(s.Write)
	tools := u.toolchains(env)
	// PATH finds the user's programs. In the home, their folders stay free for what a build installs.
	linked := slices.DeleteFunc(slices.Clone(tools), func(path string) bool { return slices.Contains(installFolders(u.home), path) })
	harmless, err := u.furnish(home, slices.Concat(linked, read, write))
	if err != nil {
		return c, err
	}
	cacheVariables, caches := u.packageCaches(env)

	var v view
	v.add(readable, slices.Concat(systemFolders, tools, caches, harmless)...)
	v.add(hidden, slices.Concat(systemSecrets, []string{u.home, os.TempDir()}, s.Hidden)...)
	v.add(readable, read...)
	v.add(writable, append(write, home, c.Dir)...)

	wrapper, seenTmp, err := wrap(means, v, tmp)
	c.Wrapper = wrapper
	c.Env = slices.Concat(env, cacheVariables, installVariables(home), []string{
		"HOME=" + home, "TMPDIR=" + seenTmp,
		"PATH=" + strings.Join(append([]string{cmp.Or(proc.Lookup(env, "PATH"), "/usr/bin:/bin")}, installFolders(home)...), ":"),
		// Java takes neither of those from the environment.
		"JAVA_TOOL_OPTIONS=" + strings.TrimSpace(fmt.Sprintf(`%s -Duser.home="%s" -Djava.io.tmpdir="%s"`, proc.Lookup(env, "JAVA_TOOL_OPTIONS"), home, seenTmp)),
	}, c.Env)
	return c, err
}
