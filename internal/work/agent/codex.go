package agent

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	codexLogin = "run `codex login`, or set CODEX_API_KEY"
	// leastCodex is the version whose isolation the tests prove.
	leastCodex = "0.169.0"
)

type codex struct{ *launcher }

func newCodex(c Config) codex {
	return codex{newLauncher(c, "codex", "install or update it with `npm install -g @openai/codex`")}
}

var codexSettings = []string{
	"project_doc_max_bytes=0",           // the pull request's AGENTS.md
	"skills.include_instructions=false", // and its .agents/skills
	"features.hooks=false", "features.plugins=false", "features.apps=false", "features.multi_agent=false",
	`web_search="disabled"`,
	`shell_environment_policy.inherit="core"`, // keeps the model's key from the commands that it runs
	"sandbox_workspace_write.exclude_slash_tmp=true",
	"sandbox_workspace_write.exclude_tmpdir_env_var=true",
}

func (c codex) Check(ctx context.Context) error {
	if err := c.needVersion(ctx, leastCodex); err != nil {
		return err
	}
	// "login status" knows of neither of these ways in.
	ownProvider := slices.ContainsFunc(c.args, func(arg string) bool { return mentions(arg, "model_provider", "--oss") })
	if ownProvider || c.getenv("CODEX_API_KEY") != "" {
		return nil
	}
	result, err := c.probe(ctx, invocation{args: []string{"login", "status"}})
	if err == nil && result.Code != 0 {
		return &review.RefusedError{Problem: "codex is not logged in", Cure: codexLogin}
	}
	return err
}

func (c codex) Run(ctx context.Context, call Call) (Reply, error) {
	if err := c.needVersion(ctx, leastCodex); err != nil {
		return Reply{}, err
	}
	w, err := c.open(call)
	if err != nil {
		return Reply{}, err
	}
	defer w.close()
	schema, err := w.write("schema.json", call.Schema)
	if err != nil {
		return Reply{}, err
	}
	args := slices.Concat(codexArgs(call, schema), c.args, []string{"-"})
	result, err := c.run(ctx, w, invocation{args: args, stdin: call.Prompt, timeout: call.Timeout})
	if err != nil {
		return Reply{Usage: usageOf(result)}, err
	}
	return c.read(result)
}

func codexArgs(call Call, schema string) []string {
	sandbox := "read-only"
	if call.Access == AccessWrite {
		sandbox = "workspace-write"
	}
	args := []string{
		"exec", "--json", "--ephemeral", "--ignore-user-config", "--ignore-rules", "--skip-git-repo-check",
		"--sandbox", sandbox, "--output-schema", schema,
	}
	// A JSON string is also a TOML string.
	settings := append(slices.Clone(codexSettings), "developer_instructions="+string(compact(call.Rules)))
	if call.Access == AccessNone {
		settings = append(settings, "features.shell_tool=false", "features.view_image=false")
	}
	if call.Spend.Effort != "" {
		settings = append(settings, "model_reasoning_effort="+string(compact(call.Spend.Effort)))
	}
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	if model := ownModel(call.Spend); model != "" {
		args = append(args, "--model="+model)
	}
	return args
}

type codexEvent struct {
	Type string `json:"type"`
	Item struct {
		Type string `json:"type"`
		Text string `json:"text"`
	} `json:"item"`
	Error struct {
		Message string `json:"message"`
	} `json:"error"`
}

func (c codex) read(result proc.Result) (Reply, error) {
	reply := Reply{Usage: usageOf(result)}
	answer, completed := "", false
	for event := range jsonLines[codexEvent](result.Stdout) {
		switch {
		case event.Type == "turn.failed":
			return reply, c.failure(event.Error.Message)
		case event.Type == "turn.completed":
			completed = true
		case event.Type == "item.completed" && event.Item.Type == "agent_message":
			answer = event.Item.Text
		}
	}
	if !completed || result.Code != 0 {
		return reply, unusable("codex gave no result (%s)", complaint(result))
	}
	reply.Answer = answer
	return reply, nil
}

var (
	codexStatus = text.Pattern(`status:? (\d{3})\b`)
	codexReset  = text.Pattern(`(?i)try again at (?:(\w{3} \d+)\w\w(, \d{4}) )?(\d+:\d\d [AP]M)`)
)

// failure has only prose to go by.
func (c codex) failure(message string) error {
	status := 0
	if m := codexStatus().FindStringSubmatch(message); m != nil {
		status, _ = strconv.Atoi(m[1])
	}
	switch {
	case mentions(message, "usage limit"):
		return c.limited(codexResetTime(message, c.clock.Now()))
	case mentions(message, "quota exceeded", "out of credits", "upgrade to plus"):
		status = http.StatusPaymentRequired
	case mentions(message, "sign in again", "missing environment variable"):
		status = http.StatusUnauthorized
	case status == 0 && mentions(message, "context window", "invalid_request_error", "invalid prompt"):
		status = http.StatusBadRequest
	}
	return c.httpFailure(status, message, codexLogin)
}

// codexResetTime reads "try again at 6:34 PM" or "at Dec 27th, 2026 6:34 PM", which are in local time.
func codexResetTime(message string, now time.Time) time.Time {
	m := codexReset().FindStringSubmatch(message)
	if m == nil {
		return time.Time{}
	}
	day := m[1] + m[2]
	if day == "" {
		day = now.Format("Jan 2, 2006")
	}
	at, err := time.ParseInLocation("Jan 2, 2006 3:04 PM", day+" "+strings.ToUpper(m[3]), now.Location())
	if err != nil {
		return time.Time{}
	}
	return at.Add(time.Minute) // the seconds were cut off
}
