// Package publish is all that Buddhi does in the user's own checkout.
//
//   - Before a pull request, Propose puts the work up for a local review, and Take brings in the fixes.
//   - To open one, Inspect reads the checkout, Decide makes a plan that can be shown, and Apply commits and pushes.
//   - After the loop has pushed, Sync fast-forwards the user's branch.
//
// It only ever adds commits and branches. It never stashes, rebases, resets or forces a push.
package publish

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

var (
	// ErrNothingToDo says that there is no work that the base lacks.
	ErrNothingToDo = errors.New("nothing to publish")
	// ErrNoTitle says that there is something to commit, and no subject for it.
	ErrNoTitle = errors.New("the commit needs a subject: give one with --title")
	// ErrNoRemote says that there is work, and nowhere to push it.
	ErrNoRemote = errors.New("this repository has no remote: add one with `git remote add origin URL`")
)

// Request is what the user asked for.
type Request struct {
	// Title is the subject of the commit, and names a new branch.
	Title string
	// Base is by default the remote's default branch.
	Base string
	// Branch is by default the current one or, on the base, Prefix/title. Prefix is by default "feat".
	Branch, Prefix string
	// AllowSecrets is the user's consent to commit the files of a SecretsError.
	AllowSecrets bool
}

// Checkout is the user's own working copy. Git runs there with their settings, hooks and credentials.
type Checkout struct {
	Dir string
	// Env is git's environment; the process's own if nil.
	Env []string

	// options and stdin are for the next git command.
	options []string
	stdin   string
}

// git does not go through package proc, whose process group would keep ssh and gpg from asking for a passphrase.
func (c Checkout) git(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", slices.Concat([]string{"--no-optional-locks", "-C", c.Dir}, c.options, args)...)
	var stdout, stderr strings.Builder
	cmd.Env, cmd.Stdout, cmd.Stderr = c.Env, &stdout, &stderr
	if c.stdin != "" {
		cmd.Stdin = strings.NewReader(c.stdin)
	}
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("git %s: %w\n%s", args[0], err, text.Tail(strings.TrimSpace(text.Clean(stdout.String()+stderr.String())), 4000))
	}
	return strings.TrimSuffix(stdout.String(), "\n"), nil
}

// ask runs a git command whose exit status 1 means "no" or "none", and gives "" for that.
func (c Checkout) ask(ctx context.Context, args ...string) (string, error) {
	out, err := c.git(ctx, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", nil
	}
	return out, err
}

// fetch gets only what its arguments name: no tag or submodule, and it prunes nothing.
func (c Checkout) fetch(ctx context.Context, args ...string) error {
	_, err := c.git(ctx, append([]string{"fetch", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head"}, args...)...)
	return err
}

func refuse(cure, problem string, args ...any) error {
	return &review.RefusedError{Problem: fmt.Sprintf(problem, args...), Cure: cure}
}

func splitZ(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
