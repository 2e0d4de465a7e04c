// Package guardrail is the Claude Code hook that keeps an agent from rewriting history under a running review.
package guardrail

import (
	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/claudecode/guard"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/guardrail/hook"
	"github.com/buddhi/buddhi/internal/config"
)

// New makes the guardrail command.
func New(streams *cmdutil.Streams, env config.Env) *cobra.Command {
	var always bool
	cmd := &cobra.Command{
		Use:   "guardrail",
		Short: "Stop an agent from rewriting git history during a review",
		Long: `A PreToolUse hook for Claude Code. It reads the event on standard input and, while a
review of that repository is in flight, denies rebase, merge, reset --hard,
cherry-pick, force-push and their kin. It prints a denial or nothing, and exits 0.

It prevents accidents and is no sandbox. To let one command through, put
` + guard.Override + ` before it.`,
		Example: `  echo '{"tool_name":"Bash","tool_input":{"command":"git push -f"}}' | buddhi guardrail --always`,
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if streams.InTerminal {
				return cmdutil.Usagef("guardrail reads a Claude Code hook event on standard input")
			}
			return hook.Run(streams, env, always)
		},
	}
	cmd.Flags().BoolVar(&always, "always", false, "deny even when no review is in flight")
	return cmd
}
