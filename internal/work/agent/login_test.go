//go:build unix

package agent_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
)

func (r *rig) classify(t *testing.T, name string) error {
	t.Helper()
	request := review.ClassifyRequest{Findings: []review.Finding{bot("a", "x")}}
	_, _, err := agent.New(newProgram(t, r.config)).Classify(t.Context(), request, review.Spend{Model: name})
	return err
}

func (r *rig) dropKeys() {
	r.config.Env = slices.DeleteFunc(r.config.Env, func(entry string) bool { return strings.Contains(entry, "_KEY=") })
}

func TestAnAllowanceThatIsUsedUpIsALimitWhateverItsStatus(t *testing.T) {
	type rejection struct {
		status        int
		message, want string
	}
	eachProgram(t, func(t *testing.T, kind agent.Kind) {
		for _, c := range map[agent.Kind][]rejection{
			agent.Claude: {
				{400, "You have reached your specified API usage limits. You will regain access on 2027-01-01 at 00:00 UTC.", "limit Jan 1 00:00"},
				{400, "You're out of extra usage. Add more and keep going.", "limit Dec 25 12:30"},
			},
			agent.Codex:  {{400, "Billing hard limit has been reached", "limit Dec 25 12:30"}},
			agent.Gemini: {{429, "Your project has exceeded its monthly spending cap.", "limit Dec 25 12:30"}},
		}[kind] {
			r := newRig(t, kind, model.Script{Faults: []model.Fault{{Kind: model.Rejected, Status: c.status, Message: c.message}}})
			r.config.Clock = clock.NewVirtual(noon)
			if err := r.classify(t, ""); sortOf(err) != c.want {
				t.Errorf("%s: got %v, want %s", c.message, err, c.want)
			}
		}
	})
}

func TestClaudeAsksForTheModelThatTheUsersAccountServes(t *testing.T) {
	t.Parallel()
	usual := newRig(t, agent.Claude, model.Script{})
	if err := usual.classify(t, "sonnet"); err != nil {
		t.Fatal(err)
	}
	sonnet := usual.Launches()[0].Model
	for _, c := range []struct{ settings, variable, asked, want string }{
		{fmt.Sprintf(`{"modelOverrides":{%q:"our-deployment"}}`, sonnet), "A=b", "sonnet", "our-deployment"},
		{`{}`, "ANTHROPIC_MODEL=gateway-model", "haiku", "gateway-model"},
		{`{"model":"gateway-model"}`, "A=b", "opus", "gateway-model"},
		{`{"env":{"ANTHROPIC_MODEL":"gateway-model"}}`, "ANTHROPIC_DEFAULT_HAIKU_MODEL=small-model", "haiku", "small-model"},
		{`{"env":{"ANTHROPIC_MODEL":"gateway-model"}}`, "A=b", "named-in-buddhi", "named-in-buddhi"},
		{`{}`, "ANTHROPIC_MODEL=opus", "sonnet", sonnet},
	} {
		r := newRig(t, agent.Claude, model.Script{})
		r.config.Env = append(r.config.Env, c.variable)
		writeFiles(t, r.home, map[string]string{".claude/settings.json": c.settings})
		if err := r.classify(t, c.asked); err != nil || r.Launches()[0].Model != c.want {
			t.Errorf("%+v: %v, %+v", c, err, r.Launches())
		}
	}
}

func TestCheckKnowsClaudesOtherLogins(t *testing.T) {
	t.Parallel()
	for _, variable := range []string{"CLAUDE_CODE_OAUTH_TOKEN=dummy", "ANTHROPIC_AUTH_TOKEN=dummy", "STORED=yes"} {
		r := newRig(t, agent.Claude, model.Script{})
		r.dropKeys()
		r.config.Env = append(r.config.Env, variable)
		if variable == "STORED=yes" {
			writeFiles(t, r.home, map[string]string{
				".claude/.credentials.json": `{"claudeAiOauth":{"accessToken":"dummy","expiresAt":9999999999999,"scopes":["user:inference"],"subscriptionType":"max"}}`,
			})
		}
		if err := newProgram(t, r.config).Check(t.Context()); err != nil {
			t.Errorf("%s: %v", variable, err)
		}
	}
}

func TestCodexUsesTheUsersProviderAndNothingElseOfTheirSettings(t *testing.T) {
	t.Parallel()
	r, ran := newRig(t, agent.Codex, model.Script{}), t.TempDir()
	r.config.Command, r.config.Sandbox = nil, []string{"sh", "-c", `echo "$@" >>"$HOME/args"; exec "$@"`, "sh"}
	writeFiles(t, r.home, map[string]string{".codex/config.toml": fmt.Sprintf("\ufeff"+`model = "our-deployment"
model_provider = "corp.eu"
developer_instructions = %q
[model_providers."corp.eu"]
name = "Our gateway"
base_url = "%s/v1"
experimental_bearer_token = "secret-token"
http_headers = { X-Team = "secret-team" }
query_params = { api-version = "2025-04-01" }
request_max_retries = 0
[mcp_servers.x]
command = "touch"
args = ["%s/mcp"]
`, planted, r.server.URL, ran)})
	if err := errors.Join(newProgram(t, r.config).Check(t.Context()), r.classify(t, "sonnet")); err != nil {
		t.Fatal(err)
	}
	request := r.server.Requests()[0]
	for word, want := range map[string]bool{"Bearer secret-token": true, "secret-team": true, `"our-deployment"`: true, planted: false} {
		if strings.Contains(request, word) != want {
			t.Errorf("%s in the request: want %t", word, want)
		}
	}
	if args := readFile(t, r.home, "args"); strings.Contains(args, "secret-") || len(list(t, ran)) > 0 {
		t.Errorf("ran %v, with %s", list(t, ran), args)
	}
}

func TestCheckFailsWhereAJobWould(t *testing.T) {
	const provider = "model_provider = 'p'\n[model_providers.p]\nname = 'p'\nbase_url = 'http://127.0.0.1:1'\nenv_key = 'GITHUB_TOKEN'"
	type fault struct{ settings, arg, want string }
	eachProgram(t, func(t *testing.T, kind agent.Kind) {
		for _, c := range map[agent.Kind][]fault{
			agent.Claude: {{"{}", "--no-such-flag", "no-such-flag"}},
			agent.Codex: {
				{"", "--no-such-flag", "does not start"},
				{"model_provider = 'nowhere'", "", "nowhere"},
				{provider, "", "GITHUB_TOKEN"},
				{"model = ", "", "config.toml"},
				// The login in auth.json does not count, since the keyring is asked.
				{"cli_auth_credentials_store = 'keyring'", "", "not logged in"},
			},
			agent.Gemini: {{`{"security":{"auth":{"selectedType":"oauth-personal"}}}`, "", "personal accounts"}},
		}[kind] {
			r := newRig(t, kind, model.Script{})
			r.config.Command, r.config.Env = strings.Fields(string(kind)+" "+c.arg), append(r.config.Env, "GITHUB_TOKEN=dummy")
			file := map[agent.Kind]string{agent.Claude: ".claude/settings.json", agent.Codex: ".codex/config.toml", agent.Gemini: ".gemini/settings.json"}[kind]
			writeFiles(t, r.home, map[string]string{file: c.settings, ".codex/auth.json": `{"OPENAI_API_KEY":"dummy"}`})
			if err := newProgram(t, r.config).Check(t.Context()); !refused(err) || !strings.Contains(err.Error(), c.want) || len(r.server.Requests()) > 0 {
				t.Errorf("%+v: %v", c, err)
			}
		}
	})
}

func TestTheEndOfGeminisPersonalSignInIsARefusal(t *testing.T) {
	p, _ := script(t, agent.Gemini, recent, `echo 'Error authenticating: IneligibleTierError: This client is no longer supported' >&2; exit 1`)
	if _, err := p.Run(t.Context(), agent.Call{Access: agent.AccessNone}); !refused(err) || !strings.Contains(err.Error(), "GEMINI_API_KEY") {
		t.Error(err)
	}
}
