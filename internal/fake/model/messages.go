package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Turn is one request to the Messages API.
type Turn struct {
	// Number counts the model's earlier turns in this conversation, from 0.
	Number int
	// Text is the system prompt and all that the model was told, without tool results.
	Text string
	// Tools names the tools on offer.
	Tools []string
	// Result is that of the last tool call, and Failed says whether it was an error.
	Result string
	Failed bool
}

// Step is the model's reply to a Turn: a call of Tool with Input, or else Text, which ends its work.
type Step struct {
	Tool  string
	Input any
	Text  string
}

// Steps plays the given steps in order, and then says "Done.".
func Steps(steps ...Step) func(Turn) Step {
	return func(turn Turn) Step {
		if turn.Number < len(steps) {
			return steps[turn.Number]
		}
		return Step{Text: "Done."}
	}
}

type block struct {
	Type    string `json:"type"`
	Text    string `json:"text"`
	Content blocks `json:"content"`
	IsError bool   `json:"is_error"`
}

// blocks is content, which the API takes as a string or as a list.
type blocks []block

func (b *blocks) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*b = blocks{{Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]block)(b))
}

func (b blocks) text() string {
	var texts []string
	for _, part := range b {
		texts = append(texts, part.Text)
	}
	return strings.Join(texts, "\n")
}

type messagesRequest struct {
	Model    string
	System   blocks
	Tools    []struct{ Name string }
	Output   struct{ Effort string } `json:"output_config"`
	Messages []struct {
		Role    string
		Content blocks
	}
}

func (req messagesRequest) turn() Turn {
	turn := Turn{Text: req.System.text()}
	for _, tool := range req.Tools {
		turn.Tools = append(turn.Tools, tool.Name)
	}
	for _, message := range req.Messages {
		if message.Role == "assistant" {
			turn.Number++
			continue
		}
		turn.Text += "\n" + message.Content.text()
		for _, part := range message.Content {
			if part.Type == "tool_result" {
				turn.Result, turn.Failed = part.Content.text(), part.IsError
			}
		}
	}
	return turn
}

func (s *Server) messages(w http.ResponseWriter, r *http.Request, body []byte) error {
	var req messagesRequest
	if err := json.Unmarshal(body, &req); err != nil {
		return err
	}
	turn := req.turn()
	if s.turns != nil {
		return sendStep(w, req.Model, turn, s.turns(turn))
	}
	m, err := s.next(Launch{Model: req.Model, Effort: req.Output.Effort}, turn.Text, turn.Number)
	step := Step{Tool: "StructuredOutput", Input: m.Answer}
	switch {
	case err != nil || s.failed(w, r, m):
		return err
	case m.write != nil:
		step = Step{Tool: "Write", Input: object{"file_path": filepath.Join(m.dir, m.write.Path), "content": m.write.Content}}
	case m.run != nil:
		step = Step{Tool: "mcp__buddhi__run", Input: m.run}
	case m.Fault.Kind == Prose:
		step = Step{Text: proseAnswer}
	case m.Fault.Kind == Limit:
		const header = "Anthropic-Ratelimit-Unified-"
		w.Header().Set(header+"Status", "rejected")
		w.Header().Set(header+"Reset", strconv.FormatInt(m.Fault.reset(time.Now()).Unix(), 10))
		w.Header().Set(header+"Representative-Claim", "five_hour")
		sendError(w, http.StatusTooManyRequests, "rate_limit_error", "The script has a usage limit.", nil)
		return nil
	}
	return sendStep(w, req.Model, turn, step)
}

func sendStep(w http.ResponseWriter, model string, turn Turn, step Step) error {
	content, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": step.Text}, "end_turn"
	if step.Tool != "" {
		if step.Input == nil {
			step.Input = object{}
		}
		input, err := json.Marshal(step.Input)
		if err != nil {
			return err
		}
		content = object{"type": "tool_use", "id": fmt.Sprintf("toolu_%d", turn.Number), "name": step.Tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": string(input)}, "tool_use"
	}
	return sendEvents(w,
		object{"type": "message_start", "message": object{
			"id": fmt.Sprintf("msg_%d", turn.Number), "type": "message", "role": "assistant", "model": model,
			"content": []object{}, "stop_reason": nil, "usage": object{"input_tokens": 1000, "output_tokens": 1},
		}},
		object{"type": "content_block_start", "index": 0, "content_block": content},
		object{"type": "content_block_delta", "index": 0, "delta": delta},
		object{"type": "content_block_stop", "index": 0},
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 50}},
		object{"type": "message_stop"},
	)
}
