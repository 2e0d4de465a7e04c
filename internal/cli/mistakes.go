package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// explainArgs replaces cobra's "accepts at most 1 arg(s)" with the form that the command takes.
func explainArgs(cmd *cobra.Command) {
	check := cmd.Args
	if check == nil {
		return
	}
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if check(cmd, args) == nil {
			return nil
		}
		problem := "an argument is missing"
		for taken := len(args) - 1; taken >= 0; taken-- {
			if check(cmd, args[:taken]) == nil {
				problem = fmt.Sprintf("unexpected argument %q", args[taken])
				break
			}
		}
		usages := []string{cmd.UseLine()}
		for _, child := range cmd.Commands() {
			usages = append(usages, child.CommandPath())
		}
		return fmt.Errorf("%s: write `%s`", problem, strings.Join(usages, "`, or `"))
	}
}

// suggestFlag names the flag that an unknown one was probably meant to be.
func suggestFlag(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || unknown.GetSpecifiedShortnames() != "" {
		return err
	}
	typed := strings.ToLower(unknown.GetSpecifiedName())
	nearest, least := "", 3
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if d := levenshtein.ComputeDistance(typed, flag.Name); d < min(least, len(typed)) && !flag.Hidden {
			nearest, least = flag.Name, d
		}
	})
	if nearest == "" {
		return err
	}
	return fmt.Errorf("%w; did you mean --%s?", err, nearest)
}
