package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/ui"
)

// widestHelp keeps lines readable on a wide terminal.
const widestHelp = 100

// printHelp stands in for cobra's, which does not fit its text to the terminal.
func printHelp(out io.Writer, cmd *cobra.Command, width int) {
	width = min(width, widestHelp)
	about := cmd.Long
	if about == "" {
		about = cmd.Short + "."
	}
	for paragraph := range strings.SplitSeq(strings.TrimSpace(about), "\n\n") {
		// Spaces or tabs that line things up mark a table or a command, which must stay as it is.
		if !strings.Contains(paragraph, "  ") && !strings.Contains(paragraph, "\t") {
			paragraph = strings.Join(ui.Wrap(strings.ReplaceAll(paragraph, "\n", " "), width), "\n")
		}
		fmt.Fprint(out, paragraph, "\n\n")
	}
	fmt.Fprintf(out, "Usage:\n  %s\n", strings.Join(forms(cmd), "\n  "))
	section := func(title, body string) {
		if body = strings.TrimRight(body, "\n"); body != "" {
			fmt.Fprintf(out, "\n%s:\n%s\n", title, body)
		}
	}
	if len(cmd.Aliases) > 0 {
		section("Also called", "  "+strings.Join(cmd.Aliases, ", "))
	}
	section("Examples", cmd.Example)
	for _, group := range cmd.Groups() {
		section(group.Title, commandList(cmd, group.ID, width))
	}
	section("Commands", commandList(cmd, "", width))
	section("Flags", cmd.LocalFlags().FlagUsagesWrapped(width)+cmd.InheritedFlags().FlagUsagesWrapped(width))
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(out, "\n`%s COMMAND --help` describes one.\n", cmd.CommandPath())
	}
}

func forms(cmd *cobra.Command) []string {
	var lines []string
	if cmd.HasParent() {
		lines = append(lines, cmd.UseLine())
	}
	if cmd.HasAvailableSubCommands() {
		lines = append(lines, cmd.CommandPath()+" COMMAND")
	}
	return lines
}

func commandList(parent *cobra.Command, group string, width int) string {
	var list string
	for _, cmd := range parent.Commands() {
		if cmd.GroupID == group && cmd.IsAvailableCommand() {
			list += ui.Screen{Width: width}.Hang(fmt.Sprintf("  %-*s  ", cmd.NamePadding(), cmd.Name()), ui.Plain, cmd.Short)
		}
	}
	return list
}

// newHelp differs from cobra's in that a topic that does not exist is an error.
func newHelp() *cobra.Command {
	return &cobra.Command{
		Use:    "help [COMMAND]",
		Short:  "Describe a command",
		Hidden: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			topic, _, err := cmd.Root().Find(args)
			if err != nil {
				return cmdutil.Usagef("%w", err)
			}
			topic.InitDefaultHelpFlag()
			return topic.Help()
		},
	}
}
