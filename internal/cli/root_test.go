package cli

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/ui"
)

// everyCommand gives them by the words after "buddhi". It leaves out cobra's own, one for each shell.
func everyCommand() map[string]*cobra.Command {
	all := map[string]*cobra.Command{}
	var add func(*cobra.Command)
	add = func(parent *cobra.Command) {
		for _, cmd := range parent.Commands() {
			all[strings.TrimPrefix(cmd.CommandPath(), "buddhi ")] = cmd
			if cmd.Name() != "completion" {
				add(cmd)
			}
		}
	}
	add(newRoot(&cmdutil.Streams{Out: io.Discard}, app.New(func(string) string { return "" })))
	return all
}

func page(t *testing.T, name string) string {
	content, err := os.ReadFile(filepath.Join("..", "..", "docs", name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

// withLinked adds to a cell of the reference the pages and sections that it links to.
func withLinked(t *testing.T, cell string) string {
	for _, link := range regexp.MustCompile(`\]\(([^#)]*)#?([^)]*)\)`).FindAllStringSubmatch(cell, -1) {
		name, anchor := link[1], link[2]
		if name == "" {
			name = "commands.md"
		}
		for section := range strings.SplitSeq(page(t, name), "\n#") {
			title, _, _ := strings.Cut(section, "\n")
			if anchor == "" || strings.ReplaceAll(strings.ToLower(strings.Trim(title, "# ")), " ", "-") == anchor {
				cell += section
			}
		}
	}
	return cell
}

func TestTheReferenceHasEveryCommandAndFlag(t *testing.T) {
	table, _, _ := strings.Cut(page(t, "commands.md"), "\n## ")
	commands := everyCommand()
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z -]*[a-z]).*\\|(.*)\\|$").FindAllStringSubmatch(table, -1) {
		name, cmd := row[1], commands[row[1]]
		if cmd == nil {
			t.Errorf("there is no command %q", name)
			continue
		}
		delete(commands, name)
		described := withLinked(t, row[2])
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden && !regexp.MustCompile("--"+flag.Name+"[` =]").MatchString(described) {
				t.Errorf("docs/commands.md lacks %s --%s", name, flag.Name)
			}
		})
	}
	for name := range commands {
		t.Errorf("docs/commands.md lacks %s", name)
	}
}

func TestHelpFitsEightyColumns(t *testing.T) {
	for name, cmd := range everyCommand() {
		var help strings.Builder
		printHelp(&help, cmd, 80)
		for line := range strings.SplitSeq(help.String(), "\n") {
			// Examples are copied, and tables aligned, so neither is broken up.
			asWritten := strings.HasPrefix(line, " ") && strings.Contains(cmd.Example+cmd.Long, line)
			if ui.Width(line) > 80 && !asWritten {
				t.Errorf("%s: %s", name, line)
			}
		}
	}
}
