package mcp_test

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/cli/clitest"
	"github.com/buddhi/buddhi/internal/cli/cmdutil"
	"github.com/buddhi/buddhi/internal/fake/model"
)

func TestRealClaudeAsksAndGetsTheAnswer(t *testing.T) {
	w := clitest.New(t, clitest.Options{RealTime: true})
	w.Claude("", "mcp", "add", "--scope", "user", "buddhi", "--", "buddhi", "mcp")
	const ask, collect = "mcp__buddhi__ask_person", "mcp__buddhi__get_answer"

	type reply struct {
		Next   string
		Number int64
		Answer struct{ Text string }
	}
	var replies []reply
	conversation := w.Converse("Tidy the schema.", func(turn model.Turn) model.Step {
		if turn.Number == 0 {
			if !slices.Contains(turn.Tools, ask) {
				t.Errorf("the model was offered only %v", turn.Tools)
			}
			return model.Step{Tool: ask, Input: map[string]any{
				"question": "Drop the fax column?", "options": []string{"Drop it", "Keep it"}, "recommended": 1, "stakes": 0.7,
			}}
		}
		var r reply
		if err := json.Unmarshal([]byte(turn.Result), &r); err != nil {
			t.Errorf("%v in %s", err, turn.Result)
		}
		if replies = append(replies, r); turn.Number > 1 {
			return model.Step{Text: r.Answer.Text}
		}
		if inbox := w.Run("inbox"); !strings.Contains(inbox.Stdout, "claude-code in checkout") || !strings.Contains(inbox.Stdout, "fax column") {
			t.Error(inbox)
		}
		if answer := w.Run("answer", strconv.FormatInt(r.Number, 10), "2"); answer.Code != cmdutil.ExitOK {
			t.Error(answer)
		}
		return model.Step{Tool: collect, Input: map[string]any{"number": r.Number, "wait_seconds": 60}}
	}, "--allowedTools", "mcp__buddhi")
	if len(replies) != 2 || replies[0].Next != "wait" || replies[1].Next != "follow_answer" || conversation.Reply != "Keep it" {
		t.Errorf("the model got %+v, and ended with %+v", replies, conversation)
	}
}

func TestWhatCannotBeServedIsSaidAtOnce(t *testing.T) {
	w := clitest.New(t, clitest.Options{})
	w.RunWith(t.Context(), cmdutil.Streams{InTerminal: true}, "mcp").Want(cmdutil.ExitUsage, "claude mcp add")
	w.Run("mcp", "--name", strings.Repeat("x", 81)).Want(cmdutil.ExitUsage, "at most 80")
	w.Configure("budgte: 3\n")
	if r := w.Run("mcp").Want(cmdutil.ExitError, "budget"); r.Stdout != "" {
		t.Errorf("the protocol's stream got %q", r.Stdout)
	}
}
