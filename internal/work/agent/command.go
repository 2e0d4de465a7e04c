package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/review"
)

type command struct{ *launcher }

func newCommand(c Config) command {
	return command{newLauncher(c, filepath.Base(c.Command[0]), "correct the agent's command line")}
}

// commandRequest is documented in docs/reference/agents.md.
type commandRequest struct {
	Version int             `json:"version"`
	Role    Role            `json:"role"`
	Rules   string          `json:"rules"`
	Prompt  string          `json:"prompt"`
	Input   json.RawMessage `json:"input"`
	Schema  json.RawMessage `json:"schema"`
	Model   string          `json:"model"`
	Effort  review.Effort   `json:"effort"`
	Dir     string          `json:"dir"`
	Access  Access          `json:"access"`
	Timeout int             `json:"timeout_seconds"`
}

// commandExtras are the keys that a command may add to its answer.
type commandExtras struct {
	USD    float64 `json:"usd"`
	Tokens uint32  `json:"tokens"`
	Error  *struct {
		Kind    string `json:"kind"`
		Message string `json:"message"`
		Until   string `json:"until"`
	} `json:"error"`
}

func (c command) Check(context.Context) error {
	_, err := c.locate()
	if err == nil && len(c.sandbox) > 0 {
		if _, missing := exec.LookPath(c.sandbox[0]); missing != nil {
			return &review.RefusedError{Problem: missing.Error(), Cure: "install it, or correct the sandbox setting"}
		}
	}
	return err
}

func (c command) Run(ctx context.Context, call Call) (Reply, error) {
	w, err := c.open(call)
	if err != nil {
		return Reply{}, err
	}
	defer w.close()
	request := compact(commandRequest{
		Version: 1, Role: call.Role, Rules: call.Rules, Prompt: call.Prompt, Input: call.Input, Schema: call.Schema,
		Model: call.Spend.Model, Effort: call.Spend.Effort, Dir: w.dir, Access: call.Access, Timeout: int(call.Timeout.Seconds()),
	})
	result, err := c.run(ctx, w, invocation{args: c.args, stdin: string(request) + "\n", timeout: call.Timeout})
	if err != nil {
		return Reply{Usage: usageOf(result)}, err
	}
	return c.read(result)
}

func (c command) read(result proc.Result) (Reply, error) {
	reply := Reply{Usage: usageOf(result)}
	if result.Cut {
		return reply, unusable("%s wrote more than %d MiB", c.name, maxOutput>>20)
	}
	var extras commandExtras
	malformed := decodeAnswer(result.Stdout, &extras)
	if reply.Usage.USD = max(extras.USD, 0); reply.Usage.USD == 0 {
		reply.Usage.Tokens = int64(extras.Tokens)
	}
	switch {
	case extras.Error != nil && malformed == nil:
		return reply, c.failure(extras)
	case result.Code != 0:
		return reply, unusable("%s failed (%s)", c.name, complaint(result))
	}
	reply.Answer = result.Stdout
	return reply, malformed
}

func (c command) failure(extras commandExtras) error {
	problem := c.name + ": " + oneLine(extras.Error.Message)
	switch keyword(extras.Error.Kind) {
	case "limit":
		until, _ := time.Parse(time.RFC3339, extras.Error.Until) // without a time, the usual wait
		return c.limited(until)
	case "refused":
		return &review.RefusedError{Problem: problem}
	case "unavailable":
		return fmt.Errorf("%w: %s", ErrUnavailable, problem)
	default:
		return unusable("%s", problem)
	}
}
