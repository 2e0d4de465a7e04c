// Package agent has a model classify, look, fix, verify and review, through whichever agent program the user has.
//
// A Program is one isolated launch. An Agent writes the prompts and distrusts the replies.
package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/review"
)

// Besides these, a launch can fail with *review.LimitError, *review.RefusedError or the context's error.
var (
	// ErrUnusable says that the program ran, and gave no answer that can be used.
	ErrUnusable = errors.New("the agent's reply is unusable")
	// ErrTimeout says that the program did not answer in time.
	ErrTimeout = proc.ErrTimeout
	// ErrUnavailable says that the model's service is down or overloaded. Waiting may help; asking the user will not.
	ErrUnavailable = errors.New("the model is unavailable")
)

// Program is an agent program. It is safe for concurrent use.
type Program interface {
	// Run launches it once. The reply's Usage is set even beside an error.
	Run(ctx context.Context, call Call) (Reply, error)
	// Check gives a *review.RefusedError if it is missing or logged out. It calls no model.
	Check(ctx context.Context) error
}

// Role is the job of a launch.
type Role string

// The roles.
const (
	RoleClassify Role = "classify"
	RoleLook     Role = "look"
	RoleFix      Role = "fix"
	RoleVerify   Role = "verify"
	RoleReview   Role = "review"
)

// Access is what a launch may do to its folder.
type Access string

// The kinds of access.
const (
	AccessNone  Access = "none"
	AccessRead  Access = "read"
	AccessWrite Access = "write"
)

// Call is one launch.
type Call struct {
	Role Role
	// Rules is the system prompt. It holds no untrusted text.
	Rules string
	// Prompt is fixed text around Input.
	Prompt string
	Input  json.RawMessage
	// Schema is the JSON Schema of the answer.
	Schema json.RawMessage
	Spend  review.Spend
	// Dir is unused with AccessNone: such a launch gets an empty folder.
	Dir    string
	Access Access
	// Workflows lets AccessWrite reach .github, where the program can tell the difference.
	Workflows bool
	// Shell lets the model run commands in Dir, where the program takes such a tool. It may be nil.
	Shell   Shell
	Timeout time.Duration
}

// Whole gives the rules, schema and prompt as one text, for a model that takes nothing else.
func (c Call) Whole() string {
	return fmt.Sprintf("%s\n\nEnd with one JSON object, and no other text, that satisfies this JSON Schema:\n\n%s\n\n%s",
		c.Rules, c.Schema, c.Prompt)
}

// Reply is what a launch gave.
type Reply struct {
	// Answer should be a JSON object of the call's schema. Nothing has checked that it is.
	Answer string
	Usage  review.Usage
}

// Kind names an agent program.
type Kind string

// The programs.
const (
	Claude Kind = "claude"
	Codex  Kind = "codex"
	Gemini Kind = "gemini"
	// Command is any program that speaks the protocol of docs/reference/agents.md.
	Command Kind = "command"
)

// Config says which program to run, and how.
type Config struct {
	// Kind is Claude by default.
	Kind Kind
	// Command is the program and its arguments. Kind Command needs it. For the others it is optional:
	// where the program is, then any further arguments for each launch.
	Command []string
	// Sandbox is a command that wraps each launch. In it, {dir} stands for the working folder.
	Sandbox []string
	// Env is the environment before secrets are taken out; os.Environ() by default.
	Env []string
	// Clock dates a usage limit that states no reset; the system's by default.
	Clock clock.Clock
}

// NewProgram checks the configuration, and runs nothing.
func NewProgram(c Config) (Program, error) {
	if c.Env == nil {
		c.Env = os.Environ()
	}
	if c.Clock == nil {
		c.Clock = clock.System{}
	}
	switch Kind(strings.ToLower(strings.TrimSpace(string(c.Kind)))) {
	case Claude, "":
		return newClaude(c), nil
	case Codex:
		return newCodex(c), nil
	case Gemini:
		return newGemini(c), nil
	case Command:
		if len(c.Command) == 0 {
			return nil, errors.New(`the agent "command" needs a command line: give the program to run`)
		}
		return newCommand(c), nil
	default:
		return nil, fmt.Errorf("unknown agent %q: use claude, codex, gemini or command", c.Kind)
	}
}
