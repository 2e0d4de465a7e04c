//go:build unix

// Package gitea_test runs the built binary against a real Gitea. Only the reviewer, the CI and the model are scripted.
package gitea_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/forge/gitea/giteatest"
	"github.com/buddhi/buddhi/internal/work/agent"
)

// The test binary doubles as the agent program.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "scripted-agent" {
		if err := answerByScript(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	// These tests mostly wait, so more of them than there are cores can run at once.
	os.Args = append([]string{os.Args[0], "-test.parallel=8"}, os.Args[1:]...)
	defer giteatest.Stop()
	m.Run()
}

func answerByScript() error {
	if os.Getenv("GITEA_TOKEN") != "" {
		return errors.New("the agent was given the token")
	}
	var call agent.Call
	var request struct {
		Role        agent.Role
		Access      agent.Access
		Prompt, Dir string
		Input       json.RawMessage
	}
	if err := json.NewDecoder(os.Stdin).Decode(&request); err != nil {
		return err
	}
	call.Role, call.Access, call.Prompt, call.Dir, call.Input = request.Role, request.Access, request.Prompt, request.Dir, request.Input
	script := clitest.Script()
	script.Remarks = []model.Remark{{When: "_ = err", Text: remarks[clitest.Bug]}}
	script.Labels = append(script.Labels, model.Label{When: "loses a cent", Title: "Tax loses a cent (closes #1)", Outside: true})
	script.Fixes = append(script.Fixes, model.Fix{KeepBoth: true})
	reply, err := model.NewProgram(*script).Run(context.Background(), call)
	fmt.Println(reply.Answer)
	return err
}
