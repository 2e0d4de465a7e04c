package clitest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/fake/model"
)

// Conversation is how a user's own Claude Code session ended.
type Conversation struct {
	// Reply is the model's last words.
	Reply string `json:"result"`
	// Denied lists the tool calls that a hook or a missing permission stopped.
	Denied []struct {
		Tool  string          `json:"tool_name"`
		Input json.RawMessage `json:"tool_input"`
	} `json:"permission_denials"`
}

func (c Conversation) String() string {
	return fmt.Sprintf("%q, after the denials %s", c.Reply, c.Denied)
}

// Claude runs the real claude in the checkout, as the user would, with the built binary on PATH. It ends the test if claude fails.
func (w *World) Claude(stdin string, args ...string) string {
	w.tb.Helper()
	if w.Env["ANTHROPIC_BASE_URL"] == "" {
		w.UseClaude()
	}
	ctx, cancel := context.WithTimeout(w.tb.Context(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, testenv.Program(w.tb, "claude"), args...)
	path := "PATH=" + filepath.Dir(Binary(w.tb)) + string(os.PathListSeparator) + w.Env["PATH"]
	var stdout, stderr Output
	cmd.Dir, cmd.Env, cmd.WaitDelay = w.Checkout, append(w.Environ(), path), 5*time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); err != nil {
		w.tb.Fatalf("%s: %v\n%s%s", cmd, err, &stdout, &stderr)
	}
	return stdout.String()
}

// Converse types a prompt into the real claude, whose model's turns next decides, on another goroutine.
// A loop that it starts inherits the same address and gets the world's model there. The world needs RealTime.
func (w *World) Converse(prompt string, next func(model.Turn) model.Step, args ...string) Conversation {
	w.tb.Helper()
	turns := model.NewTurnServer(next)
	w.tb.Cleanup(turns.Close)
	session, loops := w.proxyTo(turns.URL), w.proxyTo(w.UseClaude().URL)
	api := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // the model's server refuses a broken request
		r.Body = io.NopCloser(bytes.NewReader(body))
		// Only Buddhi's own launches must answer to a schema.
		if bytes.Contains(body, []byte(`"name":"StructuredOutput"`)) {
			loops.ServeHTTP(rw, r)
		} else {
			session.ServeHTTP(rw, r)
		}
	}))
	w.tb.Cleanup(api.Close)
	w.Env["ANTHROPIC_BASE_URL"] = api.URL

	var c Conversation
	out := w.Claude(prompt, append([]string{"-p", "--output-format", "json", "--permission-mode", "default"}, args...)...)
	if err := json.Unmarshal([]byte(out), &c); err != nil {
		w.tb.Fatalf("%v in %s", err, out)
	}
	return c
}

func (w *World) proxyTo(address string) http.Handler {
	target, err := url.Parse(address)
	w.check(err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport = &http.Transport{DisableKeepAlives: true}
	return proxy
}
