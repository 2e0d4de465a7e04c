package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/review"
)

// leastClaude is the version whose isolation the tests prove.
const leastClaude = "2.1.328"

type claude struct{ *launcher }

func newClaude(c Config) claude {
	l := newLauncher(c, "claude", "install or update it with `npm install -g @anthropic-ai/claude-code`")
	if outer := l.getenv("CLAUDE_CODE_EXECPATH"); outer != "" && len(c.Command) == 0 {
		if _, err := exec.LookPath(l.path); err != nil {
			l.path = outer
		}
	}
	return claude{l}
}

var claudeEnv = []string{
	// Without this, "@path" in a comment attaches that file to the request.
	"CLAUDE_CODE_DISABLE_ATTACHMENTS=1",
	// The default is ten retries, over three silent minutes.
	"CLAUDE_CODE_MAX_RETRIES=2",
	"MAX_STRUCTURED_OUTPUT_RETRIES=3",
}

const claudeShell = `{"mcpServers":{%q:{"type":"http","url":%q,"headers":{"Authorization":"Bearer ${%s}"}}}}`

// Check starts claude as a job would, and gives it no prompt. It then says whose account it would use, and ends.
func (c claude) Check(ctx context.Context) error {
	result, err := c.launch(ctx, emptyCall)
	if err != nil {
		return err
	}
	if result.Code != 0 {
		return c.doesNotStart(result)
	}
	type greeting struct {
		Response struct {
			Response struct {
				Account struct{ TokenSource, APIKeySource string }
			}
		}
	}
	for event := range jsonLines[greeting](result.Stdout) {
		if account := event.Response.Response.Account; account.TokenSource == "none" && cmp.Or(account.APIKeySource, "none") == "none" {
			return &review.RefusedError{Problem: "claude is not logged in", Cure: c.loginCure()}
		}
	}
	return nil
}

func (c claude) authStatus(ctx context.Context) (proc.Result, error) {
	login, err := c.userLogin()
	if err != nil {
		return proc.Result{}, err
	}
	return c.probe(ctx, invocation{args: []string{"auth", "status"}, userEnv: login.env})
}

func (c claude) loginCure() string {
	cure := "run `claude auth login`, or set ANTHROPIC_API_KEY"
	if c.getenv("CLAUDECODE") != "" {
		cure += " (Claude Code does not pass CLAUDE_CODE_OAUTH_TOKEN to the commands that it runs)"
	}
	return cure
}

func (c claude) Run(ctx context.Context, call Call) (Reply, error) {
	result, err := c.launch(ctx, call)
	if err != nil {
		return Reply{Usage: usageOf(result)}, err
	}
	return c.read(result)
}

func (c claude) launch(ctx context.Context, call Call) (proc.Result, error) {
	if err := c.needVersion(ctx, leastClaude); err != nil {
		return proc.Result{}, err
	}
	login, err := c.userLogin()
	if err != nil {
		return proc.Result{}, err
	}
	w, err := c.open(call)
	if err != nil {
		return proc.Result{}, err
	}
	defer w.close()
	shell, err := c.lendShell(ctx, &call, w.dir)
	if err != nil {
		return proc.Result{}, err
	}
	defer shell.stop()
	args := claudeArgs(call, c.modelFor(call.Spend, login))
	if call.Shell != nil {
		path, err := w.write("mcp.json", fmt.Appendf(nil, claudeShell, shellServer, shell.url, shellKeyVariable))
		if err != nil {
			return proc.Result{}, err
		}
		args = append(args, "--mcp-config="+path, "--allowedTools=mcp__"+shellServer+"__run")
		shell.env = append(shell.env, fmt.Sprint("MCP_TOOL_TIMEOUT=", call.Timeout.Milliseconds()), "ENABLE_TOOL_SEARCH=false",
			"CLAUDE_CODE_DISABLE_CLAUDE_MDS=1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1")
	} else {
		args = append(args, "--safe-mode") // it would turn that server off; --restricted alone keeps the branch's settings out
	}
	if login.settings != nil {
		path, err := w.write("login.json", login.settings)
		if err != nil {
			return proc.Result{}, err
		}
		args = append(args, "--settings", path)
	}
	return c.run(ctx, w, invocation{
		args: append(args, c.args...), userEnv: login.env, env: slices.Concat(claudeEnv, shell.env), stdin: claudeInput(call), timeout: call.Timeout,
	})
}

// claudeInput hands over the schema and the rules as the Agent SDK does, since claude takes a schema from no file.
func claudeInput(call Call) string {
	type members = map[string]any
	start := members{"subtype": "initialize", "jsonSchema": call.Schema}
	if call.Access == AccessNone {
		start["systemPrompt"] = []string{call.Rules}
	} else {
		start["appendSystemPrompt"] = call.Rules
	}
	input := string(compact(members{"type": "control_request", "request_id": "start", "request": start})) + "\n"
	if call.Prompt != "" {
		input += string(compact(members{"type": "user", "message": members{"role": "user", "content": call.Prompt}})) + "\n"
	}
	return input
}

func claudeArgs(call Call, model string) []string {
	args := []string{
		"-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose", "--model=" + model,
		"--strict-mcp-config", "--restricted", "--no-session-persistence", "--disable-slash-commands", "--permission-prompts", "none",
	}
	if call.Spend.Effort != "" {
		args = append(args, "--effort", string(call.Spend.Effort))
	}
	if call.Access == AccessNone {
		return append(args, "--tools=", "--max-turns", "6")
	}
	args = append(args, "--disallowedTools", "Read(./"+scratchPrefix+"*/**)")
	if call.Access == AccessWrite {
		if !call.Workflows {
			args = append(args, "Edit(./.github/**)")
		}
		args = append(args, "--tools", "Read,Edit,Write,Glob,Grep", "--permission-mode", "acceptEdits")
	} else {
		args = append(args, "--tools", "Read,Glob,Grep")
	}
	return append(args, "--max-turns", "100")
}

type claudeEvent struct {
	Type      string `json:"type"`
	RateLimit struct {
		Status   string `json:"status"`
		ResetsAt int64  `json:"resetsAt"`
	} `json:"rate_limit_info"`

	IsError        bool            `json:"is_error"`
	TerminalReason string          `json:"terminal_reason"`
	StopReason     string          `json:"stop_reason"`
	Result         string          `json:"result"`
	Errors         []string        `json:"errors"`
	Output         json.RawMessage `json:"structured_output"`
	Status         int             `json:"api_error_status"`
	APIError       string          `json:"api_error"`
	USD            float64         `json:"total_cost_usd"`
}

func (c claude) read(result proc.Result) (Reply, error) {
	reply := Reply{Usage: usageOf(result)}
	var end claudeEvent
	var reset time.Time
	for event := range jsonLines[claudeEvent](result.Stdout) {
		if event.Type == "result" {
			end = event
		} else if event.RateLimit.Status == "rejected" && event.RateLimit.ResetsAt > 0 {
			reset = time.Unix(event.RateLimit.ResetsAt, 0)
		}
	}
	reply.Usage.USD = max(end.USD, 0)
	switch {
	case end.Type == "":
		return reply, unusable("claude gave no result (%s)", complaint(result))
	case end.IsError || result.Code != 0:
		return reply, c.failure(end, reset)
	case len(end.Output) == 0 || string(end.Output) == "null":
		return reply, unusable("claude answered in prose: %s", oneLine(end.Result))
	}
	reply.Answer = string(end.Output)
	return reply, nil
}

// failure goes by terminal_reason and the status, since subtype is "success" on API errors.
func (c claude) failure(end claudeEvent, reset time.Time) error {
	message := oneLine(cmp.Or(end.Result, strings.Join(end.Errors, "; ")))
	fromAPI := end.TerminalReason == "api_error" || end.TerminalReason == "" && len(end.Errors) == 0
	switch {
	case !fromAPI, end.StopReason == "refusal":
		return unusable("claude: %s", message)
	case end.APIError == "usage_limit_reached", end.Status == http.StatusTooManyRequests && !reset.IsZero(), !reset.IsZero() && isLimit(message):
		return c.limited(reset)
	case mentions(message, "credit balance"):
		end.Status = http.StatusPaymentRequired
	case end.Status == 0 && mentions(message, "/login", "api key"):
		end.Status = http.StatusUnauthorized
	case end.Status == 0 && mentions(message, "timed out"):
		return fmt.Errorf("claude's request %w", ErrTimeout)
	}
	return c.httpFailure(end.Status, message, c.loginCure())
}
