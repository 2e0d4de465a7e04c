// Package demo shows Buddhi at work with no network and no model.
package demo

import (
	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/demokernel"
)

// New builds the command.
func New(streams *cmdutil.Streams) *cobra.Command {
	cmd := &cobra.Command{Use: "demo", Short: "See Buddhi at work, offline", Example: "  buddhi demo kernel"}
	cmd.AddCommand(demokernel.New(streams))
	return cmd
}
