package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/spf13/cobra"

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
	add(NewRoot(&cmdutil.Streams{Out: io.Discard}, app.New(func(string) string { return "" })))
	return all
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
