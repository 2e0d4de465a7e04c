//go:build unix

// Package endtoend_test runs the built binary, in real time, against stand-ins on loopback.
package endtoend_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/work/agent"
)

// The test binary doubles as an agent program that starts faster than a real one.
func TestMain(m *testing.M) {
	var err error
	switch {
	case len(os.Args) == 2 && os.Args[1] == "scripted-agent":
		err = answerByScript()
	case len(os.Args) == 3 && os.Args[1] == "hanging-agent":
		err = hang(os.Args[2])
	default:
		// These tests mostly wait, so more of them than there are cores can run at once.
		os.Args = append([]string{os.Args[0], "-test.parallel=8"}, os.Args[1:]...)
		os.Exit(m.Run())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func answerByScript() error {
	var request struct {
		Role        agent.Role
		Access      agent.Access
		Prompt, Dir string
		Input       json.RawMessage
	}
	if err := json.NewDecoder(os.Stdin).Decode(&request); err != nil {
		return err
	}
	call := agent.Call{Role: request.Role, Access: request.Access, Prompt: request.Prompt, Dir: request.Dir, Input: request.Input}
	reply, err := model.NewProgram(*clitest.Script()).Run(context.Background(), call)
	fmt.Println(reply.Answer)
	return err
}

// hang waits for a child of its own, whose process ID it writes to a file.
func hang(pidFile string) error {
	child := exec.Command("sleep", "120")
	if err := child.Start(); err != nil {
		return err
	}
	if err := os.WriteFile(pidFile, []byte(strconv.Itoa(child.Process.Pid)+"\n"), 0o600); err != nil {
		return err
	}
	return child.Wait()
}

func useAgent(tb testing.TB, w *clitest.World, args ...string) {
	self, err := os.Executable()
	must(tb, err)
	command, err := json.Marshal(append([]string{self}, args...))
	must(tb, err)
	w.Configure("agent: command\nagent_command: " + string(command))
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
