package sandbox

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/base/testenv"
)

// connect is a script that says whether it reached a socket of the test's own.
func connect(t *testing.T, network string) string {
	testenv.Program(t, "perl")
	address, client := "127.0.0.1:0", "INET"
	if network == "unix" {
		dir, err := os.MkdirTemp("", "") // the name of a socket must be short
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = os.RemoveAll(dir) })
		address, client = filepath.Join(dir, "agent"), "UNIX"
	}
	listener, err := net.Listen(network, address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return fmt.Sprintf(`perl -MIO::Socket -e 'print IO::Socket::%s->new("%s") ? "open " : "closed "';`, client, listener.Addr())
}

func TestAnAgentsSocketIsClosedAndTheNetworkOpen(t *testing.T) {
	eachMeans(t, func(t *testing.T, m *machine) {
		script := connect(t, "unix") + connect(t, "tcp")
		if out := m.run(script); out != "closed open " {
			t.Errorf("confined: %q", out)
		}
		if m.Use = None; m.run(script) != "open open " {
			t.Error("the script reaches nothing even unconfined")
		}
	})
}

func TestOlderKernelsRefuseUnixSockets(t *testing.T) {
	if err := (Sandbox{Use: Landlock}).Try(t.Context()); err != nil {
		t.Skip(err)
	}
	script := connect(t, "unix") + connect(t, "tcp")
	for refuse, want := range map[bool]string{false: "open open", true: "closed open"} {
		rules := landlockRules{Write: []string{"/"}, NoSockets: refuse}
		res, err := proc.Run(t.Context(), proc.Command{Argv: proc.Shell(script), Wrapper: rules.wrapper(), Env: []string{"PATH=/usr/bin:/bin"}, Combined: true})
		if err != nil || strings.TrimSpace(res.Stdout) != want {
			t.Errorf("refusing %t: %q, %v", refuse, res.Stdout, err)
		}
	}
}
