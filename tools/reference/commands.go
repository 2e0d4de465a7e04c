package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/cli"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
)

// plain keeps Markdown from reading help text as markup.
var plain = strings.NewReplacer("*", `\*`, "<", `\<`)

// commands gives an index, and then a section for each command, in the order of the help.
func commands() (string, error) {
	tree := cli.NewRoot(&cmdutil.Streams{Out: io.Discard}, app.New(func(string) string { return "" }))
	var index, sections strings.Builder
	for _, group := range tree.Groups() {
		for _, cmd := range tree.Commands() {
			if cmd.GroupID == group.ID && documented(cmd) {
				index.WriteString(row(group.Title, fmt.Sprintf("[`%s`](#buddhi-%[1]s)", cmd.Name()), plain.Replace(cmd.Short)))
				describe(&sections, cmd)
			}
		}
	}
	return "\n## All commands\n" + header("Group", "Command", "Does") + index.String() + sections.String(), nil
}

func describe(page *strings.Builder, cmd *cobra.Command) {
	if !documented(cmd) {
		return
	}
	fmt.Fprintf(page, "\n### %s\n\n`%s`", cmd.CommandPath(), cmd.UseLine())
	for _, alias := range cmd.Aliases {
		fmt.Fprintf(page, ", also called `%s`", alias)
	}
	page.WriteString("\n")
	about := cmd.Long
	if about == "" {
		about = cmd.Short + "."
	}
	for paragraph := range strings.SplitSeq(strings.TrimSpace(about), "\n\n") {
		if strings.Contains(paragraph, "  ") { // an aligned table
			fmt.Fprintf(page, "\n```\n%s\n```\n", paragraph)
		} else {
			fmt.Fprintf(page, "\n%s\n", plain.Replace(paragraph))
		}
	}
	if cmd.Example != "" {
		fmt.Fprintf(page, "\n```sh%s\n```\n", strings.ReplaceAll("\n"+cmd.Example, "\n  ", "\n"))
	}
	if cmd.HasAvailableLocalFlags() {
		page.WriteString(header("Flag", "Meaning"))
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden {
				page.WriteString(flagRow(flag))
			}
		})
	}
	for _, child := range cmd.Commands() {
		describe(page, child)
	}
}

func flagRow(flag *pflag.Flag) string {
	value, usage := pflag.UnquoteUsage(flag)
	names, meaning := code(strings.TrimSpace("--"+flag.Name+" "+value)), plain.Replace(usage)
	if flag.Shorthand != "" {
		names += ", " + code("-"+flag.Shorthand)
	}
	if !slices.Contains([]string{"", "0", "0s", "false", "[]"}, flag.DefValue) {
		meaning += " (default " + code(flag.DefValue) + ")"
	}
	return row(names, meaning)
}

// documented leaves out completion: its help is cobra's own, and the page has a section on it that is written by hand.
func documented(cmd *cobra.Command) bool { return !cmd.Hidden && cmd.Name() != "completion" }
