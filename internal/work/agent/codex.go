package agent

import (
	"cmp"
	"context"
	"fmt"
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
	codexSignIn = "run `codex login`, or set CODEX_API_KEY"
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
	"web_search=disabled",
	"shell_environment_policy.inherit=core", // keeps the model's key from the commands that it runs
	"sandbox_workspace_write.exclude_slash_tmp=true",
	"sandbox_workspace_write.exclude_tmpdir_env_var=true",
}

// Check starts codex as a job would, with no prompt, and then looks for the login that its provider takes.
func (c codex) Check(ctx context.Context) error {
	result, err := c.launch(ctx, emptyCall)
	if err != nil {
		return err
	}
	if result.Code != 0 && !mentions(result.Stderr, "no prompt provided") {
		return c.doesNotStart(result)
	}
	login, err := c.userLogin()
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(c.args, func(arg string) bool { return mentions(arg, "model_provider", "--oss") }):
		return nil
	case login.keyVariable != "" && !c.hasKey(login.keyVariable):
		return &review.RefusedError{
			Problem: "codex's provider takes its key from " + login.keyVariable + ", which is empty, or is a forge's token and so withheld from agents",
			Cure:    "set it, or name another variable as env_key in codex's config.toml",
		}
	case login.ownProvider || c.hasKey("CODEX_API_KEY"): // "login status" knows of neither
		return nil
	}
	result, err = c.probe(ctx, invocation{args: append([]string{"login", "status"}, login.args...), userEnv: login.env})
	if err == nil && result.Code != 0 {
		return &review.RefusedError{Problem: "codex is not logged in (" + complaint(result) + ")", Cure: codexSignIn}
	}
	return err
}

func (c codex) Run(ctx context.Context, call Call) (Reply, error) {
	result, err := c.launch(ctx, call)
	if err != nil {
		return Reply{Usage: usageOf(result)}, err
	}
	return c.read(result)
}

func (c codex) launch(ctx context.Context, call Call) (proc.Result, error) {
	if err := c.needVersion(ctx, leastCodex); err != nil {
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
	schema, err := w.write("schema.json", call.Schema)
	if err != nil {
		return proc.Result{}, err
	}
	return c.run(ctx, w, invocation{
		args: slices.Concat(codexArgs(call, schema, shell), login.args, c.args, []string{"-"}), userEnv: login.env, env: shell.env,
		// The one file of instructions that codex takes would replace its own, which teach the model its tools.
		stdin: strings.TrimSpace(call.Rules + "\n\n" + call.Prompt), timeout: call.Timeout,
	})
}

func codexArgs(call Call, schema string, shell shellTool) []string {
	sandbox := "read-only"
	if call.Access == AccessWrite {
		sandbox = "workspace-write"
	}
	args := []string{
		"exec", "--json", "--ephemeral", "--ignore-user-config", "--ignore-rules", "--skip-git-repo-check",
		"--sandbox", sandbox, "--output-schema", schema,
	}
	settings := slices.Clone(codexSettings)
	if call.Access == AccessNone {
		settings = append(settings, "features.shell_tool=false", "features.view_image=false")
	}
	if call.Shell != nil {
		// Its own shell can read the whole home folder, its login included.
		server := "mcp_servers." + shellServer + "."
		settings = append(settings, "features.shell_tool=false", server+"url="+shell.url, server+"bearer_token_env_var="+shellKeyVariable,
			server+"required=true", server+"default_tools_approval_mode=approve", fmt.Sprint(server, "tool_timeout_sec=", int(call.Timeout.Seconds())))
	}
	if call.Spend.Effort != "" {
		settings = append(settings, "model_reasoning_effort="+string(call.Spend.Effort))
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
	Usage struct {
		Input  uint32 `json:"input_tokens"`
		Cached uint32 `json:"cached_input_tokens"`
		Output uint32 `json:"output_tokens"`
	} `json:"usage"`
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
			reply.Usage.Tokens += uncached(event.Usage.Input, event.Usage.Cached) + int64(event.Usage.Output)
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
	case isLimit(message):
		now := c.clock.Now()
		return c.limited(cmp.Or(codexResetTime(message, now), statedReset(message, now)))
	case mentions(message, "quota exceeded", "out of credits", "upgrade to plus"):
		status = http.StatusPaymentRequired
	case mentions(message, "sign in again", "missing environment variable"):
		status = http.StatusUnauthorized
	case status == 0 && mentions(message, "context window", "invalid_request_error", "invalid prompt"):
		status = http.StatusBadRequest
	}
	return c.httpFailure(status, message, codexSignIn)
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
