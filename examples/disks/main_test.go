package main

import (
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
)

func TestEachFillingUpPingsOnceAcrossRestarts(t *testing.T) {
	w := clitest.NewMachine(t)
	t.Setenv("XDG_STATE_HOME", strings.TrimSuffix(w.Folders().State, "buddhi"))
	restart := func(in, want string) {
		t.Helper()
		var out strings.Builder
		if err := run(t.Context(), strings.NewReader(in), &out); err != nil || out.String() != want {
			t.Fatalf("given %q: %q, %v; want %q", in, &out, err, want)
		}
	}
	restart("/ 40%\n/var 97%\n", "ping: Delete the old logs on /var? (buddhi inbox 1)\n")
	restart("/var 98%\n", "")
	w.Run("inbox").Want(cmdutil.ExitOK, "disks", "old logs on /var")
	w.Run("answer", "1", "keep them").Want(cmdutil.ExitOK)
	restart("/var 98%\n", "/var: Keep them\n")
	restart("/var 50%\n", "")
	restart("/var 95%\n", "ping: Delete the old logs on /var? (buddhi inbox 2)\n")
}
