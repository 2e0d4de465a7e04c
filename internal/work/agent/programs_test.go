//go:build unix

package agent_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
)

const recent = "9.0.0"

var noon = time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)

// script is a program that states a version, and otherwise runs body with its own folder as $HOME.
func script(t *testing.T, kind agent.Kind, version, body string) (agent.Program, string) {
	t.Helper()
	home := t.TempDir()
	writeFiles(t, home, map[string]string{
		"program": "#!/bin/sh\ncase $1 in --version) echo x >>\"$HOME/asked\"; echo '" + version + "'; exit;; esac\n" + body,
	})
	return newProgram(t, agent.Config{
		Kind: kind, Command: []string{filepath.Join(home, "program")}, Clock: clock.NewVirtual(noon),
		Env: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home},
	}), home
}

func sortOf(err error) string {
	var limit *review.LimitError
	switch {
	case err == nil:
		return "ok"
	case errors.As(err, &limit):
		return "limit " + limit.Until.UTC().Format("Jan 2 15:04")
	case refused(err):
		return "refused"
	case errors.Is(err, agent.ErrUnusable):
		return "unusable"
	case errors.Is(err, agent.ErrUnavailable):
		return "unavailable"
	case errors.Is(err, agent.ErrTimeout):
		return "timeout"
	}
	return err.Error()
}

func replay(t *testing.T, kind agent.Kind, output string) (agent.Reply, error) {
	t.Helper()
	p, home := script(t, kind, recent, `cat "$HOME/output"`)
	writeFiles(t, home, map[string]string{"output": output})
	return p.Run(t.Context(), agent.Call{Access: agent.AccessNone})
}

func TestRecordedOutputsAreSortedRightly(t *testing.T) {
	dir := testenv.Shared(t, "data/agent-replies")
	for name, want := range map[string]string{
		"claude_classify_ok": "ok", "claude_fix_permission_denials": "ok", "codex_ok_events": "ok", "gemini_ok": "ok",
		"claude_bad_schema_output": "unusable", "claude_max_budget": "unusable", "claude_max_turns": "unusable",
		"claude_prose_no_structured_output": "unusable", "claude_stream_events": "unusable",
		"claude_http_401": "refused", "claude_not_logged_in": "refused", "claude_timeout": "timeout",
		"claude_http_429": "unavailable", "claude_http_500": "unavailable", "claude_http_529": "unavailable", "gemini_429_stderr_tail": "unavailable",
		"claude_usage_limit": "limit Dec 25 12:30", "codex_usage_limit_events": "limit Dec 25 12:30",
	} {
		// The recordings are indented, and some are gathered into an array.
		recorded := readFile(t, dir, name+".json")
		events := []json.RawMessage{}
		if json.Unmarshal([]byte(recorded), &events) != nil {
			events = append(events, json.RawMessage(recorded))
		}
		var output strings.Builder
		for _, event := range events {
			if err := json.NewEncoder(&output).Encode(event); err != nil {
				t.Fatal(err)
			}
		}
		kind, _, _ := strings.Cut(name, "_")
		reply, err := replay(t, agent.Kind(kind), output.String())
		if sortOf(err) != want || (err == nil) != json.Valid([]byte(reply.Answer)) || reply.Usage.Launches != 1 {
			t.Errorf("%s: %+v, %v; want %s", name, reply, err, want)
		}
		if unpriced := name == "codex_ok_events" || name == "gemini_ok"; unpriced != (reply.Usage.Tokens > 0) && want == "ok" {
			t.Errorf("%s counts %d tokens", name, reply.Usage.Tokens)
		}
		if name == "claude_max_turns" && reply.Usage.USD == 0 {
			t.Error("a failed launch's cost was lost")
		}
	}
}

func TestFailuresAreSortedRightly(t *testing.T) {
	const apiError = `{"type":"result","is_error":true,"terminal_reason":"api_error",`
	for _, c := range []struct {
		kind         agent.Kind
		output, want string
	}{
		{agent.Claude, apiError + `"api_error_status":400,"result":"Credit balance is too low"}`, "refused"},
		{agent.Claude, apiError + `"api_error_status":404,"result":"no such model"}`, "refused"},
		{agent.Claude, apiError + `"result":"Unable to connect"}`, "unavailable"},
		{agent.Claude, apiError + `"stop_reason":"refusal","result":"flagged"}`, "unusable"},
		{agent.Claude, `{"type":"result","result":"The handler has no usage limit, and /login needs an API key."}`, "unusable"},
		{agent.Codex, `{"type":"turn.failed","error":{"message":"You’ve hit your usage limit. Try again at Dec 27th, 2026 6:34 PM."}}`, "limit Dec 27 18:35"},
		{agent.Claude, apiError + `"api_error_status":429,"result":"Server is temporarily limiting requests (not your usage limit)"}`, "unavailable"},
		{agent.Claude, apiError + `"api_error_status":400,"result":"input length and max_tokens exceed context limit"}`, "unusable"},
		{agent.Claude, apiError + `"api_error_status":400,"result":"Budget has been exceeded! Current cost: 11, Max budget: 10"}`, "limit Dec 25 12:30"},
		{agent.Codex, `{"type":"turn.failed","error":{"message":"You hit your spend cap set by the owner of your workspace."}}`, "limit Dec 25 12:30"},
		{agent.Gemini, `{"error":{"message":"You exceeded your current quota. Please retry in 300.5s.","code":429}}`, "limit Dec 25 12:05"},
		{agent.Codex, `{"type":"turn.failed","error":{"message":"exceeded retry limit, last status: 429 Too Many Requests"}}`, "unavailable"},
		{agent.Codex, `{"type":"item.completed","item":{"type":"agent_message","text":"{}"}}`, "unusable"},
		{agent.Gemini, `{"error":{"message":"API key not valid.","code":400}}`, "refused"},
		{agent.Command, `{"error":{"kind":"limit","until":"2026-12-25T15:00:00Z"}}`, "limit Dec 25 15:00"},
		{agent.Command, `{"error":{"kind":"limit","until":"2020-01-01T00:00:00Z"}}`, "limit Dec 25 12:01"},
		{agent.Command, `{"error":{"kind":"Refused","message":"no key"}}`, "refused"},
		{agent.Command, `{"error":{"kind":"unavailable"}}`, "unavailable"},
		{agent.Command, `{"error":"oops"}`, "unusable"},
		{agent.Command, "", "unusable"},
	} {
		if _, err := replay(t, c.kind, c.output); sortOf(err) != c.want {
			t.Errorf("%s: got %v, want %s", c.output, err, c.want)
		}
	}
}

func TestCommandGetsTheDocumentedRequestInAnEmptyFolder(t *testing.T) {
	p, home := script(t, " Command ", "", `cat >"$HOME/request"; ls -A >"$HOME/files"
		printf '\357\273\277{"usd":0.25,"verdicts":[{"findings":["f1"],"label":"COSMETIC"}]}\r\n'`)
	got, usage, err := agent.New(p).Classify(t.Context(), review.ClassifyRequest{Findings: []review.Finding{bot("a", "ask @author")}}, review.Spend{Model: "m", Effort: review.EffortHigh})
	if err != nil || outline(got) != "COSMETIC[a]" || usage.USD != 0.25 || readFile(t, home, "files") != "" {
		t.Errorf("%s, %+v, %v", outline(got), usage, err)
	}
	var request map[string]json.RawMessage
	if err := json.Unmarshal([]byte(readFile(t, home, "request")), &request); err != nil {
		t.Fatal(err)
	}
	manual := readFile(t, testenv.Root(t), "docs/reference/agents.md")
	for key := range request {
		if !strings.Contains(manual, "`"+key+"`") {
			t.Errorf("the key %s is not documented", key)
		}
	}
	for key, want := range map[string]string{
		"version": "1", "role": "classify", "access": "none", "model": `"m"`, "effort": "high", "input": "ask @author", "prompt": `ask \\u0040author`, "schema": "verdicts",
	} {
		if !strings.Contains(string(request[key]), want) {
			t.Errorf("%s is %s", key, request[key])
		}
	}
}

func TestAHungOrCrashedProgramStillReportsItsUsage(t *testing.T) {
	for body, want := range map[string]string{"sleep 600": "timeout", "echo '{}'; exit 2": "unusable"} {
		p, _ := script(t, agent.Command, "", body)
		call := agent.Call{Access: agent.AccessNone}
		if want == "timeout" {
			call.Timeout = 50 * time.Millisecond
		}
		if reply, err := p.Run(t.Context(), call); sortOf(err) != want || reply.Usage.Launches != 1 {
			t.Errorf("%s: %+v, %v", body, reply, err)
		}
	}
}

func TestAProgramThatIsTooOldIsRefusedAndAnotherIsAskedItsVersionOnce(t *testing.T) {
	for _, c := range []struct {
		kind    agent.Kind
		version string
		tooOld  bool
	}{
		{agent.Claude, "2.1.328 (Claude Code)", false},
		{agent.Claude, "2.1.1000 (Claude Code)", false},
		{agent.Claude, "2.1.99 (Claude Code)", true},
		{agent.Claude, "a wrapper", false},
		{agent.Codex, "codex-cli 0.169.0", false},
		{agent.Codex, "codex-cli 0.99.0", true},
	} {
		p, home := script(t, c.kind, c.version, `printf '%s|' "$@" >"$HOME/args"`)
		checked := p.Check(t.Context())
		_, ran := p.Run(t.Context(), agent.Call{Access: agent.AccessNone})
		for _, err := range []error{checked, ran} {
			if got := refused(err) && strings.Contains(err.Error(), "npm install"); got != c.tooOld {
				t.Errorf("%s: %v", c.version, err)
			}
		}
		if c.tooOld {
			continue
		}
		if asked := readFile(t, home, "asked"); asked != "x\n" {
			t.Errorf("%s was asked its version %d times", c.version, len(asked)/2)
		}
		if args := readFile(t, home, "args"); c.kind == agent.Claude && (!strings.Contains(args, "|--restricted|") || !strings.Contains(args, "|--safe-mode|")) {
			t.Errorf("%s ran with %s", c.version, args)
		}
	}
}

func TestBadConfigurationNamesTheCure(t *testing.T) {
	for _, c := range []agent.Config{{Kind: "claud"}, {Kind: agent.Command}} {
		if _, err := agent.NewProgram(c); err == nil {
			t.Errorf("%+v was accepted", c)
		}
	}
	for _, kind := range []agent.Kind{agent.Claude, agent.Codex, agent.Gemini, agent.Command} {
		for _, c := range []agent.Config{{Command: []string{"no-such-program"}}, {Command: []string{"true"}, Sandbox: []string{"no-such-program"}}} {
			c.Kind, c.Env = kind, []string{}
			p := newProgram(t, c)
			reply, runErr := p.Run(t.Context(), agent.Call{Access: agent.AccessNone})
			for _, err := range []error{p.Check(t.Context()), runErr} {
				if !refused(err) || !strings.Contains(err.Error(), "no-such-program") || reply.Usage.Launches > 0 {
					t.Errorf("%+v: %v", c, err)
				}
			}
		}
	}
}
