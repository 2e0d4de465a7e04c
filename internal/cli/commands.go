package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/guardrail"
)

func commands(streams *cmdutil.Streams) []*cobra.Command {
	return []*cobra.Command{
		guardrail.New(streams, os.Getenv),
	}
}
