// Package early runs a plain `buddhi guardrail` while the program is still being initialised, and exits.
//
// The hook runs before each of an agent's shell commands, and most of its time would go to the initialisers of
// libraries that it never uses, above all Prometheus's. Go initialises a package as soon as its imports are ready,
// in the order of their paths, which puts this one ahead of all that need net/http. Were that to change, the hook
// would be slower, and no less right.
package early

import (
	"os"

	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/cli/guardrail/hook"
)

func init() {
	if len(os.Args) != 2 || os.Args[1] != "guardrail" {
		return
	}
	streams := cmdutil.SystemStreams()
	if streams.InTerminal {
		return // the command says what it expects
	}
	if hook.Run(streams, os.Getenv, false) != nil {
		os.Exit(int(cmdutil.ExitError))
	}
	os.Exit(int(cmdutil.ExitOK))
}
