// Package mcp is the command that lets any agent ask the user, within the user's budget of interruptions.
package mcp

import (
	"context"
	"io"
	"path/filepath"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/ask/mcp"
	"github.com/buddhi/buddhi/internal/claudecode/inflight"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/config"
)

type options struct {
	name string
}

// New makes the mcp command.
func New(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	var opts options
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Let any agent ask you questions, within your budget",
		Long: `A Model Context Protocol server on standard input and output, for an agent's
client to start. Its tools ask you a question and collect the answer. Such
questions share the budget, inbox and notifiers of your pull requests.`,
		Example: `  claude mcp add --scope user buddhi -- buddhi mcp
  claude mcp add buddhi -- buddhi mcp --name migration`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return run(cmd.Context(), streams, a, opts) },
	}
	cmd.Flags().StringVar(&opts.name, "name", "", "the agent's `name` in the inbox (default: client and folder)")
	return cmd
}

func run(ctx context.Context, streams *cmdutil.Streams, a *app.App, opts options) error {
	if streams.InTerminal {
		return cmdutil.Usagef("mcp is for an agent's client to start, as after: claude mcp add buddhi -- buddhi mcp")
	}
	if len(opts.name) > mcp.MaxName {
		return cmdutil.Usagef("--name may have at most %d bytes", mcp.MaxName)
	}
	settings, err := a.Settings(config.Layer{})
	if err != nil {
		return err
	}
	server := mcp.Server{Name: opts.name, Log: streams.Err}
	if server.Dir, err = filepath.Abs(a.Dir); err != nil {
		return err
	}
	server.Project = inflight.Project(server.Dir)
	if server.Decider, err = a.Decider(ctx, app.Me, settings); err != nil {
		return err
	}
	if server.Courier, err = a.Courier(ctx, settings); err != nil {
		return err
	}
	return server.Run(ctx, &sdk.IOTransport{Reader: io.NopCloser(streams.In), Writer: keptOpen{streams.Out}})
}

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }
