// Package serve is `buddhi serve`.
package serve

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/config"
	server "github.com/buddhi/buddhi/internal/server/serve"
)

type options struct {
	flags               config.Layer
	json, verbose, link bool
	adjust              []func(*server.Options)
}

// New makes the command. Tests against a stand-in GitHub may adjust what no flag reaches.
func New(streams *cmdutil.Streams, a *app.App, adjust ...func(*server.Options)) *cobra.Command {
	o := options{adjust: adjust}
	var (
		repos, labels, authors    []string
		owner, listen, publicURL  string
		forks, unsandboxed, merge bool
		fixers                    int
	)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Look after a team's pull requests, with a web inbox",
		Long: `Run the review loop on the open pull requests of some repositories, until stopped.

With no --label and no --author it adopts every pull request that is no draft. Anyone with
write access can also have one adopted by commenting /buddhi.

On Gitea or Forgejo, name the repositories by their URLs.

Secrets come from the environment, and all are optional:
  BUDDHI_DATABASE_URL            PostgreSQL, so that several copies share the work
  BUDDHI_WEBHOOK_SECRET          take the forge's webhooks at /webhook, and poll less
  BUDDHI_APP_ID,
  BUDDHI_APP_KEY_FILE            act as a GitHub App, not with gh's token
  BUDDHI_SUMMONS_TOKEN           a user's token, for reviewers that ignore an App
  BUDDHI_OAUTH_CLIENT_ID,
  BUDDHI_OAUTH_CLIENT_SECRET     let the team sign in with the forge`,
		Example: `  buddhi serve --repo acme/shop
  buddhi serve --repo 'acme/*' --label buddhi --auto-merge
  buddhi serve --repo https://git.example/acme/shop
  buddhi serve --link`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			set := cmd.Flags().Changed
			o.flags = config.Layer{AutoMerge: given(set("auto-merge"), merge), Serve: config.ServeLayer{
				Repos: given(set("repo"), config.Names(repos)), Labels: given(set("label"), config.Names(labels)),
				Authors: given(set("author"), config.Names(authors)), Forks: given(set("forks"), forks), Owner: given(set("owner"), owner),
				Listen: given(set("listen"), listen), PublicURL: given(set("public-url"), publicURL),
				Fixers: given(set("fixers"), fixers), UnsandboxedTests: given(set("unsandboxed-tests"), unsandboxed),
			}}
			return run(cmd.Context(), streams, a, o)
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVarP(&repos, "repo", "R", nil, "a repository to work on, as `OWNER/REPO` or a URL, with * for any text (repeatable)")
	flags.StringSliceVar(&labels, "label", nil, "adopt pull requests with this `label` (repeatable)")
	flags.StringSliceVar(&authors, "author", nil, "adopt pull requests by this `login` (repeatable)")
	flags.BoolVar(&forks, "forks", false, "also adopt pull requests from forks")
	flags.StringVar(&owner, "owner", "", "send all questions to this `login`, not to each author")
	flags.BoolVar(&merge, "auto-merge", false, "merge each pull request once it is ready")
	flags.StringVar(&listen, "listen", "", "the `address` to listen on (default 127.0.0.1:8377)")
	flags.StringVar(&publicURL, "public-url", "", "the `URL` at which people reach the server")
	flags.IntVar(&fixers, "fixers", 0, "how many agents run at once (default 2)")
	flags.BoolVar(&unsandboxed, "unsandboxed-tests", false, "run pull requests' tests even with no sandbox")
	flags.BoolVar(&o.link, "link", false, "print a new sign-in link for a running server, and exit")
	flags.BoolVar(&o.json, "json", false, "log in JSON")
	flags.BoolVarP(&o.verbose, "verbose", "v", false, "log every step and poll")
	return cmd
}

func given[T any](set bool, value T) *T {
	if !set {
		return nil
	}
	return &value
}

func run(ctx context.Context, streams *cmdutil.Streams, a *app.App, o options) error {
	how, err := server.OptionsFrom(a.Env)
	if err != nil {
		return err
	}
	level := slog.LevelInfo
	if o.verbose {
		level = slog.LevelDebug
	}
	how.Flags, how.Log = o.flags, server.NewLog(streams.Err, level, o.json)
	for _, adjust := range o.adjust {
		adjust(&how)
	}
	if o.link {
		link, err := server.Link(ctx, a, how)
		if err == nil {
			fmt.Fprintln(streams.Out, link)
		}
		return err
	}

	ctx, restore := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer restore()
	context.AfterFunc(ctx, restore) // so that a second signal kills
	s, err := server.Open(ctx, a, how)
	if errors.Is(err, server.ErrNoRepos) {
		return cmdutil.Usagef("%w", err)
	} else if err != nil {
		return err
	}
	defer s.Close()
	if err := greet(ctx, streams, s, how.OAuthID != ""); err != nil {
		return err
	}
	return s.Run(ctx)
}

// greet shows a sign-in link only on a terminal: any other output is likely kept in a log.
func greet(ctx context.Context, streams *cmdutil.Streams, s *server.Server, team bool) error {
	switch {
	case team:
		fmt.Fprintln(streams.Out, "The inbox is at", s.URL)
	case streams.OutTerminal:
		link, err := s.Link(ctx)
		if err != nil {
			return err
		}
		fmt.Fprintln(streams.Out, "Open the inbox with this link, which works once:", link)
	default:
		fmt.Fprintf(streams.Out, "The inbox is at %s. For a link that signs you in, run: buddhi serve --link\n", s.URL)
	}
	return nil
}
