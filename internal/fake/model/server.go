package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/buddhi/buddhi/internal/work/agent"
)

const dummyKey = "dummy"

// Server serves Anthropic's Messages API, OpenAI's Responses API and Gemini's API on loopback.
type Server struct {
	URL string

	http  *httptest.Server
	model *Model
	turns func(Turn) Step
	done  chan struct{}

	mu       sync.Mutex
	requests []string
	// A launch takes a request for each file that it writes, and is decided at the first.
	underway map[string]Response
}

// NewServer puts m behind the real agent programs.
func NewServer(m *Model) *Server { return serve(&Server{model: m}) }

// NewTurnServer serves the Messages API alone, and has next decide each of the model's turns.
func NewTurnServer(next func(Turn) Step) *Server { return serve(&Server{turns: next}) }

func serve(s *Server) *Server {
	s.done, s.underway = make(chan struct{}), map[string]Response{}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", s.handler(s.messages))
	if s.model != nil {
		mux.HandleFunc("POST /v1/responses", s.handler(s.responses))
		mux.HandleFunc("POST /v1beta/models/{call}", s.handler(s.generate))
	}
	s.http = httptest.NewServer(mux)
	s.URL = s.http.URL
	return s
}

// Close ends any request that hangs, and stops the server.
func (s *Server) Close() {
	close(s.done)
	s.http.Close()
}

// Requests gives the headers and body of every model request so far.
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Env gives the whole environment in which a real program talks to this server and to nothing else:
// PATH, a dummy key, and home, which should be an empty folder. It writes gemini's settings there.
// codex also needs the arguments that Config gives it.
func (s *Server) Env(kind agent.Kind, home string) ([]string, error) {
	env := []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home,
		// Whatever else a program tries to reach ends here, with a 404.
		"HTTPS_PROXY=" + s.URL, "HTTP_PROXY=" + s.URL, "NO_PROXY=127.0.0.1",
	}
	switch kind {
	case agent.Claude:
		key := "ANTHROPIC_API_KEY="
		if s.model != nil && slices.ContainsFunc(s.model.script.Faults, func(f Fault) bool { return f.Kind == Limit }) {
			key = "CLAUDE_CODE_OAUTH_TOKEN=" // only a subscription has a usage limit
		}
		return append(env, "ANTHROPIC_BASE_URL="+s.URL, key+dummyKey, "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1",
			"DISABLE_ERROR_REPORTING=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"), nil
	case agent.Codex:
		return append(env, "SCRIPTED_MODEL_KEY="+dummyKey), nil
	case agent.Gemini:
		const settings = `{"security":{"auth":{"selectedType":"gemini-api-key"}},"privacy":{"usageStatisticsEnabled":false},` +
			`"general":{"maxAttempts":1,"enableAutoUpdate":false},"model":{"name":"gemini-2.5-pro"}}`
		return append(env, "GOOGLE_GEMINI_BASE_URL="+s.URL, "GEMINI_API_KEY="+dummyKey),
			writeFiles(home, []File{{filepath.Join(".gemini", "settings.json"), settings}})
	default:
		return nil, fmt.Errorf("there is no model API for the agent %q", kind)
	}
}

// Config points a real program at this server, in the environment of Env.
func (s *Server) Config(kind agent.Kind, home string) (agent.Config, error) {
	env, err := s.Env(kind, home)
	config := agent.Config{Kind: kind, Env: env}
	if kind == agent.Codex {
		config.Command = []string{"codex", "-c", `model_provider="scripted"`, "-c", "analytics.enabled=false", "-c", fmt.Sprintf(
			`model_providers.scripted={name="scripted",base_url="%s/v1",env_key="SCRIPTED_MODEL_KEY",wire_api="responses",request_max_retries=0,stream_max_retries=0}`,
			s.URL)}
	}
	return config, err
}

func (s *Server) handler(answer func(http.ResponseWriter, *http.Request, []byte) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err == nil {
			s.mu.Lock()
			s.requests = append(s.requests, fmt.Sprintf("%v\n%s", r.Header, body))
			s.mu.Unlock()
			err = answer(w, r, body)
		}
		if err != nil {
			sendError(w, http.StatusBadRequest, "invalid_request_error", err.Error(), nil)
		}
	}
}

var (
	promptOpening = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`Buddhi (\w+) request\.[^{]*`) })
	// Each program tells its model where it is working.
	workingFolder = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:orking directory: |<cwd>|Workspace Directories:\*\*\s+- )([^\n<]+)`)
	})
)

// move is the model's next act within a launch: a write, a command, or else the end.
type move struct {
	write *File
	run   object
	dir   string
	Response
}

// next finds the launch in the text of a request that comes after the given number of the model's turns.
func (s *Server) next(launch Launch, request string, turns int) (move, error) {
	at := promptOpening().FindStringSubmatchIndex(request)
	if at == nil {
		return move{}, errors.New("the request holds no prompt of Buddhi's")
	}
	decoder := json.NewDecoder(strings.NewReader(request[at[1]:]))
	if err := decoder.Decode(&launch.Input); err != nil {
		return move{}, err
	}
	end := at[1] + int(decoder.InputOffset())
	launch.Role, launch.Prompt = request[at[2]:at[3]], request[at[0]:end]
	if m := workingFolder().FindStringSubmatch(request[:at[0]] + request[end:]); m != nil {
		launch.Dir = strings.TrimSpace(m[1])
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	key := launch.Dir + launch.Prompt
	if turns == 0 {
		response, err := s.model.Respond(launch)
		if err != nil {
			return move{}, err
		}
		s.underway[key] = response
	}
	next := move{dir: launch.Dir, Response: s.underway[key]}
	if turns < len(next.Writes) {
		next.write = &next.Writes[turns]
	} else if turns == len(next.Writes) && next.Fault.Run != "" {
		next.run = object{"command": next.Fault.Run}
	}
	return next, nil
}

// text is the last thing that the model says.
func (m move) text() string {
	if m.Fault.Kind == Prose {
		return proseAnswer
	}
	return string(m.Answer)
}

// failed plays the faults that look alike in every API, and reports whether it did.
func (s *Server) failed(w http.ResponseWriter, r *http.Request, m move) bool {
	if m.write != nil || m.run != nil {
		return false
	}
	switch m.Fault.Kind {
	case Hang:
		select {
		case <-r.Context().Done():
		case <-s.done:
		}
	case Crash:
		sendError(w, http.StatusBadRequest, "invalid_request_error", "The script rejects this request.", nil)
	case Rejected:
		sendError(w, m.Fault.Status, "invalid_request_error", m.Fault.Message, nil)
	case Outage:
		sendError(w, http.StatusInternalServerError, "api_error", "The script has an outage.", nil)
	case LoggedOut:
		sendError(w, http.StatusUnauthorized, "authentication_error", "The script rejects this key.", nil)
	default:
		return false
	}
	return true
}

// object is JSON in the shape of somebody else's API.
type object = map[string]any

func sendError(w http.ResponseWriter, status int, kind, message string, more object) {
	failure := object{"type": kind, "message": message}
	if more == nil {
		more = object{"code": status}
	}
	maps.Copy(failure, more)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Should-Retry", "false")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(object{"type": "error", "error": failure})
}

func sendEvents(w http.ResponseWriter, events ...object) error {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		data, err := json.Marshal(event)
		if err != nil {
			return err
		}
		if name, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", data)
	}
	return nil
}
