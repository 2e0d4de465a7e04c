package hub_test

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/fake/contract"
	"github.com/buddhi/buddhi/internal/fake/hub"
)

//go:embed testdata/everything.graphql
var everything string

type object = map[string]any

// world is a repository with one pull request, reached through the contract's checks.
type world struct {
	testing.TB
	clock     *clock.Virtual
	hub       *hub.Hub
	repo      *hub.Repo
	pr        *hub.PR
	token     string
	etag      string
	transport http.RoundTripper
}

func newWorld(tb testing.TB, opts hub.Options, config hub.RepoConfig) *world {
	w := &world{TB: tb, clock: clock.NewVirtual(time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC))}
	opts.Clock = w.clock
	w.hub = hub.New(opts)
	config.Name, config.Access = "acme/shop", map[string]hub.Permission{"author": hub.Write}
	config.Files = hub.Files{"README.md": "a\nb\nc\nd\ne\n"}
	var err error
	if w.repo, err = w.hub.AddRepo(config); err != nil {
		tb.Fatal(err)
	}
	w.pr = w.repo.Open(hub.PRConfig{Author: "author", Branch: "fix/cart", Labels: []string{"ready"}, Files: hub.Files{"src/cart.go": "one\nBUG\n"}})
	w.token, w.transport = w.hub.Token("author"), contract.Transport(tb, w.hub)
	return w
}

type answer struct {
	status int // 0 if the reply was lost
	header http.Header
	body   string
}

func (w *world) call(method, path string, body any) answer {
	var data []byte
	if body != nil {
		data, _ = json.Marshal(body)
	}
	request, _ := http.NewRequest(method, "http://hub.test"+strings.TrimPrefix(path, "http://hub.test"), bytes.NewReader(data))
	request.Header = http.Header{"Content-Type": {"application/json"}, "If-None-Match": {w.etag}}
	if w.token != "" {
		request.Header.Set("Authorization", "Bearer "+w.token)
	}
	response, err := w.transport.RoundTrip(request)
	if err != nil {
		return answer{}
	}
	defer response.Body.Close()
	data, _ = io.ReadAll(response.Body)
	return answer{response.StatusCode, response.Header, string(data)}
}

func (w *world) graph(query string, variables object) answer {
	return w.call("POST", "/graphql", object{"query": query, "variables": variables})
}

func (w *world) snapshot() answer { return w.graph(everything, object{"number": 1}) }

// at gives the value at a dotted path, printed; the step "#" gives a list's length.
func (a answer) at(path string) string {
	var value any
	decoder := json.NewDecoder(strings.NewReader(a.body))
	decoder.UseNumber()
	_ = decoder.Decode(&value)
	for step := range strings.SplitSeq(strings.Replace(path, "PR", "data.repository.pullRequest", 1), ".") {
		switch v := value.(type) {
		case object:
			value = v[step]
		case []any:
			if i, err := strconv.Atoi(step); err == nil {
				value = v[i]
			} else {
				value = len(v)
			}
		}
	}
	return fmt.Sprint(value)
}

func want[T comparable](tb testing.TB, what string, got, wanted T) {
	tb.Helper()
	if got != wanted {
		tb.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}

func bothBackends(t *testing.T, test func(*testing.T, hub.Options)) {
	t.Run("memory", func(t *testing.T) { test(t, hub.Options{}) })
	t.Run("git", func(t *testing.T) { test(t, hub.Options{Dir: t.TempDir()}) })
}

func everyBot(script ...hub.Act) []hub.Bot {
	var bots []hub.Bot
	for _, voice := range []hub.Voice{hub.Copilot, hub.Claude, hub.Codex, hub.Gemini, hub.CodeRabbit} {
		bots = append(bots, hub.Bot{Voice: voice, Delay: time.Minute, Script: script, Rules: []hub.Rule{hub.LineContains("BUG", "This is wrong. Fix it.")}})
	}
	return bots
}

func (w *world) summonAll() {
	w.call("POST", "/repos/acme/shop/pulls/1/requested_reviewers", object{"reviewers": []hub.Voice{hub.Copilot}})
	for _, summons := range []string{"@claude review", "@codex review", "/gemini review", "@coderabbitai review"} {
		w.call("POST", "/repos/acme/shop/issues/1/comments", object{"body": summons})
	}
}
