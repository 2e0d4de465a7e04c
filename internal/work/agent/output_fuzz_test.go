package agent

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/review"
)

func FuzzProgramOutput(f *testing.F) {
	for _, stdout := range []string{
		`{"type":"result","structured_output":{"a":1},"total_cost_usd":0.5}`,
		`{"type":"result","structured_output":{"a":1},"total_cost_usd":-3}`,
		`{"type":"result","is_error":true,"api_error_status":429,"result":"\u001b[2J"}`,
		`{"type":"item.completed","item":{"type":"agent_message","text":"{}"}}` + "\n" + `{"type":"turn.completed"}`,
		`{"type":"turn.failed","error":{"message":"usage limit, try again at Dec 27th, 2020 6:34 PM"}}`,
		"warning\n" + `{"error":{"code":429,"message":"Your quota will reset after 2h3m10s."}}`,
		`{"usd":-1,"error":{"kind":"limit","until":"soon"}}`,
	} {
		f.Add(stdout, "", 0)
		f.Add("", stdout, 1)
	}
	now := time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)
	config := Config{Command: []string{"agent"}, Clock: clock.NewVirtual(now)}
	readers := map[string]func(proc.Result) (Reply, error){
		"claude": newClaude(config).read, "codex": newCodex(config).read, "gemini": newGemini(config).read, "command": newCommand(config).read,
	}
	f.Fuzz(func(t *testing.T, stdout, stderr string, code int) {
		for name, read := range readers {
			reply, err := read(proc.Result{Stdout: stdout, Stderr: stderr, Code: code})
			limit, limited := errors.AsType[*review.LimitError](err)
			switch {
			case reply.Usage.USD < 0:
				t.Errorf("%s earns %v dollars", name, -reply.Usage.USD)
			case err == nil && code != 0:
				t.Errorf("%s succeeds with the exit status %d", name, code)
			case err != nil && strings.ContainsAny(err.Error(), "\x1b\r"):
				t.Errorf("%s fails with %q", name, err)
			case limited && !limit.Until.After(now):
				t.Errorf("%s is limited until %v, which has passed", name, limit.Until)
			}
		}
	})
}
