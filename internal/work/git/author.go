package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/review"
)

// Nobody is who commits where the user's git names no one.
var Nobody = review.Identity{Name: "Buddhi", Email: "buddhi@localhost"}

// Signature is who a commit is from, and how they vouch for it. The zero value is for drafts, which are never pushed.
type Signature struct {
	Author, Committer review.Identity
	// Sign and SignOff are commit.gpgSign and format.signOff.
	Sign, SignOff bool
}

// Signature gives what the user's own git would put on a commit.
func (c *Clone) Signature(ctx context.Context) (Signature, error) {
	out, err := c.asUser(ctx, "", nil, "config", "--null", "--list")
	if err != nil {
		return Signature{}, &review.RefusedError{Problem: "cannot read your git configuration (" + err.Error() + ")", Cure: "mend it"}
	}
	values := map[string]string{}
	for _, entry := range c.cache.config.Environ {
		name, value, _ := strings.Cut(entry, "=")
		values[name] = value
	}
	for _, s := range parseSettings(out) {
		values[s.key] = s.value
	}
	identity := func(role string) review.Identity {
		variable := "GIT_" + strings.ToUpper(role)
		return review.Identity{
			Name:  cmp.Or(values[variable+"_NAME"], values[role+".name"], values["user.name"], Nobody.Name),
			Email: cmp.Or(values[variable+"_EMAIL"], values[role+".email"], values["user.email"], values["EMAIL"], Nobody.Email),
		}
	}
	on := func(key string) bool {
		return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(values[key]))
	}
	by := Signature{Author: identity("author"), Committer: identity("committer"), Sign: on("commit.gpgsign"), SignOff: on("format.signoff")}
	// Git trims names and addresses in its own way, and a sign-off must match to the letter.
	out, err = c.run(ctx, call{args: []string{"var", "-l"}, env: by.environ()})
	for line := range strings.Lines(out) {
		switch name, value, _ := strings.Cut(line, "="); name {
		case "GIT_AUTHOR_IDENT":
			by.Author = parseIdentity(value)
		case "GIT_COMMITTER_IDENT":
			by.Committer = parseIdentity(value)
		}
	}
	return by, err
}

func parseIdentity(s string) review.Identity {
	name, rest, _ := strings.Cut(s, " <")
	email, _, _ := strings.Cut(rest, ">")
	return review.Identity{Name: name, Email: email}
}

func (s Signature) environ() []string {
	author, committer := cmp.Or(s.Author, Nobody), cmp.Or(s.Committer, Nobody)
	return []string{
		"GIT_AUTHOR_NAME=" + author.Name, "GIT_AUTHOR_EMAIL=" + author.Email,
		"GIT_COMMITTER_NAME=" + committer.Name, "GIT_COMMITTER_EMAIL=" + committer.Email,
	}
}

// TrySigning signs a commit that is thrown away. A key that cannot be used is a *review.RefusedError.
func (c *Clone) TrySigning(ctx context.Context, by Signature) error {
	const emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"
	_, err := c.commitTree(ctx, by, "Test the signing key\n", emptyTree)
	return err
}

func (c *Clone) commitTree(ctx context.Context, by Signature, message string, args ...string) (string, error) {
	env := by.environ()
	if !by.Sign {
		return c.run(ctx, call{args: append([]string{"commit-tree"}, args...), stdin: message, env: env})
	}
	// The user's git signs, with all its settings, and writes the commit into the clone. This command runs no hook and reads no file of the tree.
	env = append(env, "GIT_OBJECT_DIRECTORY="+filepath.Join(c.dir, "objects"), "GIT_NO_REPLACE_OBJECTS=1")
	out, err := c.asUser(ctx, message, env, append([]string{"-c", "i18n.commitEncoding=UTF-8", "commit-tree", "-S"}, args...)...)
	if err != nil && ctx.Err() == nil {
		return "", &review.RefusedError{
			Problem: "commits must be signed, and git cannot sign as " + by.Committer.String() + " without a prompt (" + err.Error() + ")",
			Cure:    "set user.signingKey for the account that runs Buddhi, and unlock that key in gpg-agent or with ssh-add",
		}
	}
	return out, err
}

// asUser runs git with the user's own settings: in their checkout or, without one, as if in a fresh clone of the repository.
func (c *Clone) asUser(ctx context.Context, stdin string, env []string, args ...string) (string, error) {
	// With GPG_TTY, a prompt for a passphrase would take over the terminal and wait for someone who has left.
	env = append(proc.Without(c.cache.config.Environ, "GPG_TTY", "GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE", "GIT_CONFIG"), env...)
	dir := c.cache.checkout(ctx)
	if dir == "" {
		repo := c.pr.Ref.Repo
		dir, env = c.cache.dir, append(env, "GIT_DIR="+c.dir)
		// An includeIf may ask for either form of the address.
		args = append([]string{"-c", "remote.origin.url=" + c.pr.BaseURL, "-c", fmt.Sprintf("remote.ssh.url=git@%s:%s.git", repo.Host, repo)}, args...)
	}
	res, err := proc.Run(ctx, proc.Command{Argv: append([]string{"git"}, args...), Dir: dir, Env: env, Stdin: stdin, Timeout: time.Minute})
	if err == nil && res.Code != 0 {
		err = errors.New(said(res.Stderr))
	}
	return res.Stdout, err
}

// checkout gives the folder whose settings are the user's. A worktree that is removed meanwhile leaves them in its repository.
func (c *Cache) checkout(ctx context.Context) string {
	if c.config.Checkout == "" {
		return ""
	}
	c.findCommonDir.Do(func() {
		res, _ := proc.Run(ctx, proc.Command{ // a failure leaves only the checkout itself
			Argv: []string{"git", "rev-parse", "--path-format=absolute", "--git-common-dir"}, Dir: c.config.Checkout, Env: c.config.Environ, Timeout: time.Minute,
		})
		c.commonDir = strings.TrimSpace(res.Stdout)
	})
	for _, dir := range []string{c.config.Checkout, c.commonDir} {
		if _, err := os.Stat(dir); err == nil {
			return dir
		}
	}
	return ""
}

// Log gives the newest commits that tip has and others lack, without merges.
func (c *Clone) Log(ctx context.Context, tip review.SHA, others ...review.SHA) ([]review.Commit, error) {
	return c.log(ctx, []string{"--no-merges", "--max-count=50"}, tip, others...)
}

// Between gives the commits that a push from one commit to another would add, without those that a merge brings in.
func (c *Clone) Between(ctx context.Context, from, to review.SHA) ([]review.Commit, error) {
	return c.log(ctx, []string{"--first-parent"}, to, from)
}

func (c *Clone) log(ctx context.Context, options []string, tip review.SHA, others ...review.SHA) ([]review.Commit, error) {
	if err := errors.Join(valid(tip), valid(others...)); err != nil {
		return nil, err
	}
	args := slices.Concat([]string{"rev-list", "--header"}, options, []string{string(tip)})
	for _, other := range others {
		args = append(args, "^"+string(other))
	}
	out, err := c.git(ctx, append(args, "--")...)
	var commits []review.Commit
	for _, raw := range fields(out) {
		header, message, _ := strings.Cut(raw, "\n\n")
		commit := review.Commit{Message: strings.ReplaceAll(strings.TrimPrefix(message, "    "), "\n    ", "\n")}
		for line := range strings.Lines(header) {
			key, value, _ := strings.Cut(line, " ")
			switch key {
			case "author":
				commit.Author = parseIdentity(value)
			case "committer":
				commit.Committer = parseIdentity(value)
			case "gpgsig":
				commit.Signed = true
			}
		}
		commits = append(commits, commit)
	}
	return commits, err
}
