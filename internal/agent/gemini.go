package agent

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/proc"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	geminiLogin     = "run `gemini` once and sign in, or set GEMINI_API_KEY"
	geminiLoggedOut = 41 // its exit status
)

type gemini struct{ *launcher }

func newGemini(c Config) gemini {
	return gemini{newLauncher(c, "gemini", "install or update it with `npm install -g @google/gemini-cli`")}
}

// Check lists the sessions of an empty folder: that signs in, and calls no model.
func (g gemini) Check(ctx context.Context) error {
	result, err := g.probe(ctx, invocation{args: []string{"--skip-trust", "--list-sessions"}})
	if err == nil && result.Code != 0 {
		return &review.RefusedError{Problem: "gemini cannot sign in (" + complaint(result) + ")", Cure: geminiLogin}
	}
	return err
}

func (g gemini) Run(ctx context.Context, call Call) (Reply, error) {
	w, err := g.open(call)
	if err != nil {
		return Reply{}, err
	}
	defer w.close()
	policy, err := w.write("policy.toml", geminiPolicy(call.Access))
	if err != nil {
		return Reply{}, err
	}
	args := []string{"-o", "json", "--skip-trust", "--policy", policy, "--extensions", "none", "-p", "Answer now."}
	if call.Access == AccessWrite {
		args = append(args, "--approval-mode", "auto_edit")
	}
	if model := ownModel(call.Spend); model != "" {
		args = append(args, "--model="+model)
	}
	result, err := g.run(ctx, w, invocation{args: append(args, g.args...), stdin: call.Whole(), timeout: call.Timeout})
	if err != nil {
		return Reply{Usage: usageOf(result)}, err
	}
	return g.read(result)
}

// geminiPolicy denies every tool, the web among them, but those that the access needs.
func geminiPolicy(access Access) []byte {
	policy := []byte("[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 900\n")
	if access == AccessNone {
		return policy
	}
	tools := []string{"read_file", "list_directory", "glob", "grep_search"}
	if access == AccessWrite {
		tools = append(tools, "replace", "write_file")
	}
	return fmt.Appendf(policy, "\n[[rule]]\ntoolName = %s\ndecision = \"allow\"\npriority = 950\n", compact(tools))
}

type geminiOutput struct {
	Response string `json:"response"`
	Error    *struct {
		Type    string          `json:"type"`
		Message string          `json:"message"`
		Code    json.RawMessage `json:"code"`
	} `json:"error"`
}

// lastGeminiObject reads the indented object that ends a stream, after any warnings and stack traces.
func lastGeminiObject(stream string) (geminiOutput, bool) {
	var out geminiOutput
	start := strings.LastIndex("\n"+stream, "\n{")
	return out, start >= 0 && json.NewDecoder(strings.NewReader(stream[start:])).Decode(&out) == nil
}

func (g gemini) read(result proc.Result) (Reply, error) {
	reply := Reply{Usage: usageOf(result)}
	out, ok := lastGeminiObject(result.Stdout)
	if !ok {
		out, ok = lastGeminiObject(result.Stderr)
	}
	switch {
	case result.Code == geminiLoggedOut:
		return reply, &review.RefusedError{Problem: "gemini is not logged in", Cure: geminiLogin}
	case ok && out.Error != nil:
		return reply, g.failure(out)
	case !ok || result.Code != 0:
		return reply, unusable("gemini gave no result (%s)", complaint(result))
	}
	reply.Answer = out.Response
	return reply, nil
}

func (g gemini) failure(out geminiOutput) error {
	var status int
	_ = json.Unmarshal(out.Error.Code, &status) // a code that is no number says nothing
	message := out.Error.Message
	switch {
	case mentions(out.Error.Type+" "+message, "terminalquota", "daily quota", "exhausted your", "quota will reset"):
		return g.limited(geminiResetTime(message, g.clock.Now()))
	case mentions(message, "api key not valid", "api_key_invalid", "api key expired"):
		status = http.StatusUnauthorized
	case mentions(message, "fetch failed"):
		status = 0
	case status < http.StatusBadRequest:
		return unusable("gemini: %s", oneLine(message))
	}
	return g.httpFailure(status, message, geminiLogin)
}

// geminiResetTime reads "Your quota will reset after 2h3m10s."
func geminiResetTime(message string, now time.Time) time.Time {
	_, rest, _ := strings.Cut(message, "reset after ")
	word, _, _ := strings.Cut(rest, " ")
	wait, err := time.ParseDuration(strings.TrimRight(word, ".\n"))
	if err != nil {
		return time.Time{}
	}
	return now.Add(wait)
}
