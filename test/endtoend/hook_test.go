//go:build unix

package endtoend_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/claudecode/inflight"
	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/review"
)

func TestTheHookAnswersBeforeTheServersLibrariesStart(t *testing.T) {
	t.Parallel()
	w := clitest.New(t, clitest.Options{RealTime: true})
	hook := func(args ...string) (denied, late bool) {
		cmd := exec.CommandContext(t.Context(), clitest.Binary(t), args...)
		cmd.Dir, cmd.Env = w.Checkout, append(w.Environ(), "GODEBUG=inittrace=1")
		cmd.Stdin = strings.NewReader(`{"tool_name":"Bash","tool_input":{"command":"git push -f"}}`)
		out, err := cmd.CombinedOutput()
		must(t, err)
		return strings.Contains(string(out), `"deny"`), strings.Contains(string(out), "init github.com/prometheus/client_golang/prometheus @")
	}
	if denied, late := hook("guardrail", "--always"); !denied || !late {
		t.Errorf("by way of the command line, denied is %v and late %v", denied, late)
	}
	unmark, err := inflight.Mark(w.Folders().State, review.Ref{Repo: review.Repo{Host: clitest.Host, Owner: "acme", Name: "shop"}, Number: 1}, w.Checkout)
	must(t, err)
	defer unmark()
	if denied, late := hook("guardrail"); !denied || late {
		t.Errorf("denied is %v and late %v", denied, late)
	}
}
