package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"time"
)

// generate is Gemini's streamGenerateContent.
func (s *Server) generate(w http.ResponseWriter, r *http.Request, body []byte) error {
	name, method, _ := strings.Cut(r.PathValue("call"), ":")
	if method != "streamGenerateContent" {
		return fmt.Errorf("the scripted model does not serve %s", method)
	}
	var req struct {
		Contents []struct {
			Role  string
			Parts blocks
		}
	}
	if err := json.Unmarshal(body, &req); err != nil {
		return err
	}
	var told strings.Builder
	turns := 0
	for _, content := range req.Contents {
		told.WriteString(content.Parts.text() + "\n")
		if content.Role == "model" {
			turns++
		}
	}
	m, err := s.next(Launch{Model: name}, told.String(), turns)
	part := object{"text": m.text()}
	switch {
	case err != nil || s.failed(w, r, m):
		return err
	case m.write != nil:
		part = object{"functionCall": object{
			"name": "write_file", "args": object{"file_path": filepath.Join(m.dir, m.write.Path), "content": m.write.Content},
		}}
	case m.Fault.Kind == Limit:
		wait := time.Until(m.Fault.reset(time.Now())).Round(time.Second)
		sendError(w, http.StatusTooManyRequests, "quota", fmt.Sprintf("Your quota will reset after %s.", wait), object{
			"code": http.StatusTooManyRequests, "status": "RESOURCE_EXHAUSTED",
			"details": []object{{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "QUOTA_EXHAUSTED", "domain": "cloudcode-pa.googleapis.com"}},
		})
		return nil
	}
	return sendEvents(w, object{
		"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 1000, "candidatesTokenCount": 50, "totalTokenCount": 1050},
	})
}
