// Package cli assembles the buddhi command.
package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/base/version"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/store"
)

// NewRoot gives the tree of commands.
func NewRoot(streams *cmdutil.Streams, a *app.App) *cobra.Command {
	root := &cobra.Command{
		Use:   "buddhi",
		Short: "Take a pull request through its review bots to a merge",
		Long: `Buddhi takes a pull request through its review bots to a merge. It summons them, fixes or answers
each finding, and asks you only what it should not decide.`,
		Example: `  buddhi demo                        a whole review, offline
  buddhi check 12                    is it ready? It only reads
  buddhi review-pr 12 --auto-merge   review, fix and merge it`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(streams.In)
	root.SetOut(streams.Out)
	root.SetErr(streams.Err)
	root.SetHelpFunc(func(cmd *cobra.Command, _ []string) { printHelp(streams.Out, cmd, streams.Width()) })
	root.SetHelpCommand(newHelp())
	root.SetFlagErrorFunc(suggestFlag)
	for _, g := range groups(streams, a) {
		root.AddGroup(&cobra.Group{ID: g.title, Title: g.title})
		for _, cmd := range g.commands {
			cmd.GroupID = g.title
			root.AddCommand(cmd)
		}
	}
	addCompletion(root)
	return root
}

// addCompletion makes a mistyped shell an error, since cobra would print help for the shell to run.
func addCompletion(root *cobra.Command) {
	root.SetCompletionCommandGroupID(setUp)
	root.InitDefaultCompletionCmd()
	if cmd, _, err := root.Find([]string{"completion"}); err == nil {
		cmd.Short = "Print the completion script for a shell"
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
}

// Run runs one command line and gives its exit code.
func Run(ctx context.Context, streams *cmdutil.Streams, a *app.App, args []string) cmdutil.ExitCode {
	defer a.Close()
	text.HideEnviron(a.Environ())
	root := NewRoot(streams, a)
	root.SetArgs(args)
	// Whatever fails before a command starts is a mistake in the command line.
	started := false
	prepare(root, &started)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return cmdutil.ExitOK
	}
	if code, ok := errors.AsType[cmdutil.ExitCode](err); ok {
		return code
	}
	if folders, unknown := a.Folders(); unknown == nil && store.Damaged(err) {
		err = fmt.Errorf("the database %s is damaged: %s", folders.Database(), store.CureDamage)
	}
	fmt.Fprintln(streams.Err, "buddhi:", text.Clean(err.Error()))
	if !started || errors.As(err, new(cmdutil.UsageError)) || errors.As(err, new(config.FlagError)) {
		fmt.Fprintf(streams.Err, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return cmdutil.ExitUsage
	}
	return cmdutil.ExitError
}

func prepare(cmd *cobra.Command, started *bool) {
	explainArgs(cmd)
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			*started = true
			return run(cmd, args)
		}
	}
	for _, child := range cmd.Commands() {
		prepare(child, started)
	}
}
