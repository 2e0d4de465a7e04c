package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/base/text"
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

func (c claude) Check(ctx context.Context) error {
	if err := c.needVersion(ctx, leastClaude); err != nil {
		return err
	}
	result, err := c.authStatus(ctx)
	if err == nil && result.Code != 0 {
		return &review.RefusedError{Problem: "claude is not logged in", Cure: c.loginCure()}
	}
	return err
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
	if err := c.needVersion(ctx, leastClaude); err != nil {
		return Reply{}, err
	}
	login, err := c.userLogin()
	if err != nil {
		return Reply{}, err
	}
	w, err := c.open(call)
	if err != nil {
		return Reply{}, err
	}
	defer w.close()
	args := claudeArgs(call)
	if login.settings != nil {
		path, err := w.write("login.json", login.settings)
		if err != nil {
			return Reply{}, err
		}
		args = append(args, "--settings", path)
	}
	result, err := c.run(ctx, w, invocation{
		args: append(args, c.args...), userEnv: login.env, env: claudeEnv, stdin: call.Prompt, timeout: call.Timeout,
	})
	if err != nil {
		return Reply{Usage: usageOf(result)}, err
	}
	return c.read(result)
}

func claudeArgs(call Call) []string {
	args := []string{
		"-p", "--output-format", "stream-json", "--verbose", "--json-schema", string(call.Schema), "--model=" + cmp.Or(call.Spend.Model, "sonnet"),
		"--strict-mcp-config", "--restricted", "--safe-mode", "--no-session-persistence", "--disable-slash-commands", "--permission-prompts", "none",
	}
	if call.Spend.Effort != "" {
		args = append(args, "--effort", string(call.Spend.Effort))
	}
	if call.Access == AccessNone {
		return append(args, "--tools", "", "--system-prompt", call.Rules, "--max-turns", "6")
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
	return append(args, "--append-system-prompt", call.Rules, "--max-turns", "100")
}

// claudeLogin is the part of the user's own settings that signing in needs. Isolation hides that file from claude.
type claudeLogin struct {
	env      []string
	settings []byte
}

var claudeLoginKeys = []string{"apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "forceLoginMethod", "forceLoginOrgUUID"}

func (c claude) userLogin() (claudeLogin, error) {
	path := filepath.Join(cmp.Or(c.getenv("CLAUDE_CONFIG_DIR"), filepath.Join(c.home(), ".claude")), "settings.json")
	if !filepath.IsAbs(path) {
		return claudeLogin{}, nil // there is no home, and the current folder's settings are not the user's
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return claudeLogin{}, nil
	} else if err != nil {
		return claudeLogin{}, &review.RefusedError{Problem: err.Error(), Cure: "make claude's settings readable"}
	}
	defer file.Close()
	login, err := parseClaudeLogin(text.Reader(file))
	if err != nil {
		return login, &review.RefusedError{Problem: fmt.Sprintf("%s is not valid settings (%v)", path, err), Cure: "correct it"}
	}
	return login, nil
}

func parseClaudeLogin(r io.Reader) (claudeLogin, error) {
	var login claudeLogin
	var settings map[string]json.RawMessage
	if err := json.NewDecoder(r).Decode(&settings); err != nil && !errors.Is(err, io.EOF) {
		return login, err
	}
	var env map[string]json.RawMessage
	if raw, ok := settings["env"]; ok {
		if err := json.Unmarshal(raw, &env); err != nil {
			return login, err
		}
	}
	for name, raw := range env {
		var value string
		if json.Unmarshal(raw, &value) != nil {
			value = string(raw) // a number or a boolean
		}
		login.env = append(login.env, name+"="+value)
	}
	maps.DeleteFunc(settings, func(key string, _ json.RawMessage) bool { return !slices.Contains(claudeLoginKeys, key) })
	if len(settings) > 0 {
		login.settings = compact(settings)
	}
	return login, nil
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
	case end.APIError == "usage_limit_reached", end.Status == http.StatusTooManyRequests && !reset.IsZero():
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
