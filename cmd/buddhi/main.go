// Command buddhi takes a pull request through its review bots to a merge.
package main

import (
	"context"
	"os"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/cli"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	_ "github.com/buddhi/buddhi/internal/cli/guardrail/early" // answers the hook before the rest has started
)

func main() {
	os.Exit(int(cli.Run(context.Background(), cmdutil.SystemStreams(), app.New(os.Getenv), os.Args[1:])))
}
