// Package hook answers Claude Code's PreToolUse event. It must import little: see package early.
package hook

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/claudecode/guard"
	"github.com/buddhi/buddhi/internal/claudecode/inflight"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/config/places"
)

const eventLimit = 8 << 20

type event struct {
	Dir   string `json:"cwd"`
	Tool  string `json:"tool_name"`
	Input struct {
		Command string `json:"command"`
	} `json:"tool_input"`
}

type reply struct {
	Output decision `json:"hookSpecificOutput"`
}

type decision struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision"`
	Reason   string `json:"permissionDecisionReason"`
}

// Run reads one event, and prints a denial or nothing. With always, no review need be in flight.
func Run(streams *cmdutil.Streams, env places.Env, always bool) error {
	reason, err := denial(streams.In, env, always)
	if err != nil {
		// A hook that fails would be in the way of every shell command.
		fmt.Fprintln(streams.Err, "buddhi guardrail: nothing was checked:", err)
	}
	if reason == "" {
		// An explicit "allow" would skip the user's own permission prompt.
		return nil
	}
	return cmdutil.PrintJSON(streams.Out, reply{decision{"PreToolUse", "deny", reason}})
}

// denial gives the reason to deny the event's command, or "".
func denial(in io.Reader, env places.Env, always bool) (string, error) {
	var e event
	if err := json.NewDecoder(text.Reader(io.LimitReader(in, eventLimit))).Decode(&e); err != nil {
		return "", fmt.Errorf("expected a hook event as JSON, of at most %d MB: %w", eventLimit>>20, err)
	}
	if e.Tool != "Bash" {
		return "", nil
	}
	start := cmp.Or(e.Dir, ".")
	violations := guard.Check(e.Input.Command, start, env.Home())
	if len(violations) == 0 {
		return "", nil
	}
	if always {
		return explain(violations[0], "in this session"), nil
	}
	folders, err := places.Find(env)
	if err != nil {
		return "", err
	}
	for _, v := range violations {
		// After a cd that fails, the command runs where it started.
		if _, err := os.Stat(v.Dir); err != nil {
			v.Dir = start
		}
		if ref, ok := inflight.Find(folders.State, v.Dir); ok {
			return explain(v, "while it reviews "+ref.String()), nil
		}
	}
	return "", nil
}

func explain(v guard.Violation, when string) string {
	return fmt.Sprintf("Buddhi does not allow `%s` %s, because it can lose commits or replace reviewed ones. %s "+
		"Only if the user asked for this very command, run it again with %s before it.", v.Operation, when, v.Instead, guard.Override)
}
