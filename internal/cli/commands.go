package cli

import (
	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/cli/cmdutil"
)

func commands(streams *cmdutil.Streams) []*cobra.Command {
	return []*cobra.Command{
	}
}
