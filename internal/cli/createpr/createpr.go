// Package createpr is the command that turns local work into a pull request, and has it reviewed.
package createpr

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/looprun"
	"github.com/buddhi/buddhi/internal/cli/target"
	"github.com/buddhi/buddhi/internal/work/publish"
)

type options struct {
	target         target.Flags
	loop           looprun.Flags
	request        publish.Request
	body, bodyFile string

	draft, createRepo, reviewFirst, noLoop, yes, dryRun, json bool
}

// New makes the command.
func New(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:     "create-pr",
		Aliases: []string{"open-pr"},
		Short:   "Commit, push and open a pull request, then review it",
		Long: `Make a branch if you are on the base, commit all changes, push, open a pull
request or find the open one, and review it as review-pr does. The plan is shown
first; on a terminal, nothing is committed until you agree.

With nothing left to commit, the title is by default the last commit's subject.
--create-repo takes its name from --repo, or else from the folder. With
--review-first, nothing is published until "buddhi review" comes out clean.

It only adds commits and branches: it never stashes, rebases, resets or forces a
push. The last line printed is the pull request's URL. The exit code is the
review's, or 0 if there is nothing to publish.`,
		Example: `  buddhi create-pr --title "Add a cart"
  buddhi create-pr --title "Add a cart" --dry-run
  buddhi create-pr -t "Add a cart" --body-file notes.md --auto-merge --detach`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return run(cmd.Context(), streams, a, o) },
	}
	f := cmd.Flags()
	f.SortFlags = false
	f.StringVarP(&o.request.Title, "title", "t", "", "the title, and the commit's subject")
	f.StringVarP(&o.body, "body", "b", "", "the description")
	f.StringVarP(&o.bodyFile, "body-file", "F", "", "a `file` with the description; - is stdin")
	f.StringVarP(&o.request.Base, "base", "B", "", "the `branch` to merge into")
	f.StringVar(&o.request.Branch, "branch", "", "the `name` of a new branch")
	f.StringVar(&o.request.Prefix, "branch-prefix", "feat", "for a new branch, `PREFIX`/title")
	f.BoolVarP(&o.draft, "draft", "d", false, "open it as a draft")
	o.target.Register(f)
	f.BoolVar(&o.createRepo, "create-repo", false, "with no remote, create a private repository")
	f.BoolVar(&o.request.AllowSecrets, "allow-secrets", false, "commit new files that look like credentials")
	f.BoolVar(&o.reviewFirst, "review-first", false, "review locally first, and take the fixes")
	f.BoolVar(&o.noLoop, "no-loop", false, "stop once the pull request is open")
	f.BoolVarP(&o.yes, "yes", "y", false, "commit without asking")
	f.BoolVar(&o.dryRun, "dry-run", false, "show the plan, and change nothing")
	f.BoolVar(&o.json, "json", false, "print JSON, and progress on stderr")
	o.loop.Register(f)
	cmd.MarkFlagsMutuallyExclusive("body", "body-file")
	for _, loopOnly := range []string{"detach", "auto-merge"} {
		cmd.MarkFlagsMutuallyExclusive("no-loop", loopOnly)
	}
	return cmd
}

func run(ctx context.Context, streams *cmdutil.Streams, a *app.App, o options) error {
	dir, err := o.target.Dir(a)
	if err != nil {
		return err
	}
	c := &command{options: o, streams: streams, app: a, checkout: publish.Checkout{Dir: dir, Env: a.Environ()}}
	if err := c.checkFlags(); err != nil {
		return err
	}
	err = c.open(ctx)
	switch {
	case errors.Is(err, publish.ErrNothingToDo):
		c.say("%s%s.", strings.ToUpper(err.Error()[:1]), err.Error()[1:])
		return c.finish(nil)
	case errors.As(err, new(cmdutil.ExitCode)):
		return c.finish(err)
	case err != nil:
		return err
	case o.dryRun || o.noLoop:
		return c.finish(nil)
	}
	return c.finish(c.review(ctx))
}

// GitHub's limits, in characters.
const longestTitle, longestBody = 256, 65536

// checkFlags refuses now what the forge or the loop would refuse after the push.
func (c *command) checkFlags() (err error) {
	if c.bodyFile != "" {
		if c.body, err = c.readBody(); err != nil {
			return cmdutil.Usagef("--body-file: %w", err)
		}
	}
	if utf8.RuneCountInString(c.body) > longestBody {
		return cmdutil.Usagef("the description is longer than %d characters: shorten it", longestBody)
	}
	if err := c.setTitle(c.request.Title); err != nil {
		return err
	}
	_, err = c.loop.Layer(c.app)
	return err
}

func (c *command) setTitle(typed string) error {
	if c.request.Title = strings.Join(strings.Fields(typed), " "); utf8.RuneCountInString(c.request.Title) > longestTitle {
		return cmdutil.Usagef("the title is longer than %d characters: move the rest to --body", longestTitle)
	}
	return nil
}

func (c *command) readBody() (string, error) {
	source := c.streams.In
	if path := c.bodyFile; path != "-" {
		if !filepath.IsAbs(path) {
			path = filepath.Join(c.app.Dir, path)
		}
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		defer file.Close()
		source = file
	}
	body, err := io.ReadAll(io.LimitReader(text.Reader(source), utf8.UTFMax*longestBody+1))
	return string(body), err
}

// progress is where words for a person go.
func (c *command) progress() io.Writer {
	if c.json {
		return c.streams.Err
	}
	return c.streams.Out
}

func (c *command) say(format string, args ...any) {
	fmt.Fprintln(c.progress(), text.Plain(fmt.Sprintf(format, args...)))
}
