// Package cli assembles the buddhi command.
package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/text"
	"github.com/buddhi/buddhi/internal/version"
)

func newRoot(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	root := &cobra.Command{
		Use:           "buddhi",
		Short:         "Take a pull request through its review bots to a merge",
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(streams.In)
	root.SetOut(streams.Out)
	root.SetErr(streams.Err)
	root.AddCommand(commands(streams, a)...)
	return root
}

// Run runs one command line and gives its exit code.
func Run(ctx context.Context, streams *cmdutil.Streams, a *app.App, args []string) cmdutil.ExitCode {
	defer a.Close()
	root := newRoot(streams, a)
	root.SetArgs(args)
	// Whatever fails before a command starts is a mistake in the command line.
	started := false
	markStart(root, &started)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return cmdutil.ExitOK
	}
	if code, ok := errors.AsType[cmdutil.ExitCode](err); ok {
		return code
	}
	fmt.Fprintln(streams.Err, "buddhi:", text.Clean(err.Error()))
	if !started || errors.As(err, new(cmdutil.UsageError)) {
		fmt.Fprintf(streams.Err, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return cmdutil.ExitUsage
	}
	return cmdutil.ExitError
}

func markStart(cmd *cobra.Command, started *bool) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			*started = true
			return run(cmd, args)
		}
	}
	for _, child := range cmd.Commands() {
		markStart(child, started)
	}
}
