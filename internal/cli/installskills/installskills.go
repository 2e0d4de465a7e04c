// Package installskills is the command that installs and updates the skills for Claude Code.
package installskills

import (
	"fmt"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/claudecode/skills"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/config"
)

type options struct {
	force, json bool
}

// New makes the install-skills command.
func New(streams *cmdutil.Streams, env config.Env) *cobra.Command {
	var opts options
	cmd := &cobra.Command{
		Use:   "install-skills",
		Short: "Install or update the skills for Claude Code",
		Long: `Put /review-pr, /create-pr and /open-pr in ~/.claude/skills, or under
CLAUDE_CONFIG_DIR. Run it again after an upgrade.

A copy that you have edited is left as it is. A skill of the Python tool is
backed up and replaced.`,
		Example: `  buddhi install-skills
  buddhi install-skills --force --json`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return run(streams, env, opts) },
	}
	cmd.Flags().BoolVar(&opts.force, "force", false, "back up an edited copy, and replace it")
	cmd.Flags().BoolVar(&opts.json, "json", false, "print what was done as JSON")
	return cmd
}

func run(streams *cmdutil.Streams, env config.Env, opts options) error {
	dir, err := skills.Dir(env)
	if err != nil {
		return err
	}
	results, err := skills.Install(dir, opts.force)
	if !opts.json {
		for _, result := range results {
			fmt.Fprintln(streams.Out, result)
		}
	}
	if err != nil {
		return err
	}
	if _, err := exec.LookPath("buddhi"); err != nil {
		fmt.Fprintln(streams.Err, "The skills and their guardrail run `buddhi`, which is not on PATH: add its folder.")
	}
	if opts.json {
		return cmdutil.PrintJSON(streams.Out, results)
	}
	fmt.Fprintln(streams.Out, "The skills are in", dir)
	return nil
}
