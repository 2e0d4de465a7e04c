package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/buddhi/buddhi/internal/bots"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/demo"
	"github.com/buddhi/buddhi/internal/cli/evaluate"
	"github.com/buddhi/buddhi/internal/cli/guardrail"
	"github.com/buddhi/buddhi/internal/cli/reviewers"
)

func commands(streams *cmdutil.Streams) []*cobra.Command {
	return []*cobra.Command{
		demo.New(streams),
		evaluate.New(streams),
		guardrail.New(streams, os.Getenv),
		reviewers.New(streams, func() (map[string]bots.Spec, error) { return nil, nil }),
	}
}
