package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// responses is OpenAI's Responses API, as codex uses it.
func (s *Server) responses(w http.ResponseWriter, r *http.Request, body []byte) error {
	var req struct {
		Model     string
		Reasoning struct{ Effort string }
		Input     []struct {
			Type    string
			Content blocks
		}
	}
	if err := json.Unmarshal(body, &req); err != nil {
		return err
	}
	var told strings.Builder
	turns := 0
	for _, item := range req.Input {
		told.WriteString(item.Content.text() + "\n")
		if item.Type == "custom_tool_call" {
			turns++
		}
	}
	m, err := s.next(Launch{Model: req.Model, Effort: req.Reasoning.Effort}, told.String(), turns)
	item := object{"type": "message", "role": "assistant", "id": "msg_1", "content": []object{{"type": "output_text", "text": m.text()}}}
	switch {
	case err != nil || s.failed(w, r, m):
		return err
	case m.write != nil:
		item = object{"type": "custom_tool_call", "name": "apply_patch", "call_id": fmt.Sprintf("call_%d", turns), "input": patch(*m.write)}
	case m.run != nil:
		arguments, _ := json.Marshal(m.run) // it holds only text
		// As a model must, it calls the tool from a script. It also lists the tools that it has.
		script := fmt.Sprintf("text((await tools.mcp__buddhi__run(%s)).content[0].text); text(ALL_TOOLS.map(t => 'has:' + t.name).join())", arguments)
		item = object{"type": "custom_tool_call", "name": "exec", "call_id": "call_run", "input": script}
	case m.Fault.Kind == Limit:
		sendError(w, http.StatusTooManyRequests, "usage_limit_reached", "The script has a usage limit.",
			object{"resets_at": m.Fault.reset(time.Now()).Unix()})
		return nil
	}
	return sendEvents(w,
		object{"type": "response.created", "response": object{"id": "resp_1"}},
		object{"type": "response.output_item.done", "item": item},
		object{"type": "response.completed", "response": object{
			"id": "resp_1", "usage": object{"input_tokens": 1000, "output_tokens": 50, "total_tokens": 1050},
		}},
	)
}

// patch adds a file, which also replaces one that is there.
func patch(file File) string {
	lines := strings.ReplaceAll(strings.TrimSuffix(file.Content, "\n"), "\n", "\n+")
	return "*** Begin Patch\n*** Add File: " + file.Path + "\n+" + lines + "\n*** End Patch\n"
}
