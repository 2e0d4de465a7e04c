package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/base/atomicfile"
	"github.com/buddhi/buddhi/internal/base/testenv"
	"github.com/buddhi/buddhi/internal/forge/bots"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/internal/work/fix"
)

var shop = review.Repo{Host: "github.com", Owner: "acme", Name: "shop"}

const ownFile, originalFile = ".config/buddhi/config.yaml", ".config/review-loop/config.yaml"

// home is a user's environment.
type home map[string]string

func newHome(t *testing.T, file, content string) home {
	t.Helper()
	h := home{"HOME": t.TempDir()}
	if file != "" {
		if err := atomicfile.Replace(h.path(file), []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	return h
}

func (h home) env(name string) string  { return h[name] }
func (h home) path(file string) string { return filepath.Join(h["HOME"], file) }

func (h home) resolve(repoFile string, flags Layer) (Settings, error) {
	source, err := Load(h.env)
	if err != nil {
		return Settings{}, err
	}
	return source.Resolve(shop, []byte(repoFile), flags)
}

func (h home) settings(t *testing.T, repoFile string) Settings {
	t.Helper()
	s, err := h.resolve(repoFile, Layer{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func fails(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func TestEachLayerBeatsThoseBelow(t *testing.T) {
	for want, user := range map[int]string{
		1: "",
		2: "max_rounds: 2\nrepos: {acme/other: {max_rounds: 9}, elsewhere.example/acme/shop: {max_rounds: 9}}",
		3: "repos: {acme/*: {max_rounds: 3}}\nmax_rounds: 2",
		4: "repos: {ACME/Shop: {max_rounds: 4}, acme/*: {max_rounds: 3}}",
	} {
		h := newHome(t, ownFile, user)
		same(t, h.settings(t, "max_rounds: 1").MaxRounds, want)
		h["BUDDHI_MAX_ROUNDS"] = "5"
		same(t, h.settings(t, "max_rounds: 1").MaxRounds, 5)
		s, err := h.resolve("max_rounds: 1", Layer{MaxRounds: new(6)})
		if err != nil || s.MaxRounds != 6 {
			t.Errorf("the flag gave %d, %v", s.MaxRounds, err)
		}
	}
}

func TestDefaultPolicy(t *testing.T) {
	s := newHome(t, "", "").settings(t, "")
	same(t, s.Policy(nil), review.Policy{
		Method: review.Squash, HoldLabels: review.UsualHolds(), MaxRounds: 10, MaxUSD: 20, MaxTime: 3 * time.Hour,
	})
	same(t, s.Reviewers, nil)
	same(t, newHome(t, ownFile, "reviewers: []").settings(t, "").Reviewers, Names{})
}

func TestEveryFlagReachesItsSetting(t *testing.T) {
	h := newHome(t, ownFile, "auto_merge: on\nreviewers: codex")
	s, err := h.resolve("", Layer{
		AutoMerge: new(false), Reviewers: &Names{}, MaxTime: new(time.Duration(0)), MaxCost: new(1e6), VerifyFixes: new(fix.VerifyOff),
		Sandbox: new("jail '{dir}'"), Serve: ServeLayer{Repos: &Names{"acme/*"}},
	})
	if err != nil || s.AutoMerge || len(s.Reviewers) > 0 || s.MaxTime != 0 || s.MaxCost != 1e6 || s.VerifyFixes != fix.VerifyOff || !s.Serve.Allows(shop) {
		t.Errorf("got %+v, %v", s, err)
	}
	same(t, s.Sandbox, []string{"jail", "{dir}"})
	_, err = h.resolve("", Layer{MaxRounds: new(0)})
	fails(t, err, "--max-rounds: must be more than zero")

	settable := variablesOf(reflect.TypeFor[Settings](), "")
	for _, flag := range variablesOf(reflect.TypeFor[Layer](), "") {
		if !slices.Contains(settable, flag) {
			t.Errorf("%s is in Layer and not in Settings", flag.Key)
		}
	}
}

func TestFilesAsPeopleTypeThem(t *testing.T) {
	const clean = `reviewers: [copilot, codex]
auto_merge: true
verify_fixes: "off"
hold_labels: [blocked]
max_time: 1h30m
max_cost: 7.5
pacing: linear
timezone: America/New_York
quiet_hours: 22:00-07:30
local_reviewers: [{agent: gemini}]
sandbox: [bwrap, --bind, "{dir}", a b]
reviewer_rules: {lint: {logins: [lint-bot], summons: {comment: /lint}, signals: [{kind: too_large, has: ["big, "]}]}}
notify: {desktop: true}
`
	const typed = `--- # mine

Reviewers: Copilot, CODEX,
AUTO-MERGE : Yes
verify fixes: no
hold_labels: " blocked "
max_time: 1 Hour 30 min
max_cost: $7.50
pacing: Linear
timezone: america/new_york
quiet_hours: 22:00 - 7:30
local_reviewers: Gemini
sandbox: bwrap --bind {dir} 'a b'
test_command:
reviewer_rules:
  Lint:
    <<: {Logins: lint-bot}
    summons: {Comment: /lint}
    signals: {Kind: Too-Large, has: "big, "}
notify:
    Desktop: ON
---
`
	describe := func(content string) string {
		s := newHome(t, ownFile, content).settings(t, "")
		zone := s.QuietHours.Zone.String()
		s.origins, s.Timezone, s.QuietHours.Zone = nil, Zone{}, nil
		return fmt.Sprintf("%s %#v", zone, s)
	}
	same(t, describe(typed), describe(clean))
	same(t, describe(strings.ReplaceAll(typed, " ", "\u00a0")), describe(clean))
	same(t, describe("\uFEFF"+strings.ReplaceAll(typed, "\n", "  \r\n\r\n")), describe(clean))
	if s := newHome(t, ownFile, typed).settings(t, ""); !s.AutoMerge || s.Pacing != buddhi.Linear || s.QuietHours.Until != 450*time.Minute {
		t.Errorf("got %+v", s)
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for content, want := range map[string]string{
		"\nmax_round: 3":                            `config.yaml:2: unknown key "max_round"; did you mean max_rounds?`,
		"active_reviewers: [codex]":                 "did you mean reviewers?",
		"repo: acme/shop":                           "did you mean repos?",
		"serve:\n  lisen: x":                        `:2: serve: unknown key "lisen"; did you mean listen?`,
		"reviewer_rules:\n  codex:\n    timeot: 1m": ":3: reviewer_rules.codex: unknown key",
		"reviewer_rules:\n  codex: {commit: '('}":   ":2: reviewer_rules.codex.",
		"repos:\n  acme/other:\n    tets: off":      ":3: unknown key",
		"repos:\n  acme/other:\n    budget: 3":      ":3: budget: this cannot differ by repository",
		"repos:\n  shop: {}":                        `:2: repos: "shop" is not OWNER/REPO`,
		"repos:\n  a/b: {}\n  A/B: {}":              ":3: repos: a/b is already set on line 2",
		"repos: [a/b]":                              ":1: repos: expected lines",
		"tests: on\nTests: off":                     `:2: "Tests" is already set on line 1`,
		"auto_merge: maybe":                         `:1: auto_merge: "maybe" is neither on nor off`,
		"max_rounds: 0":                             "must be more than zero",
		"max_rounds: -1":                            "not a whole number",
		"max_rounds: [1]":                           "expected a single value",
		"max_cost: 1,5":                             "not an amount",
		"max_cost: NaN":                             "not an amount",
		"max_time: 3":                               "not a time with its unit",
		"merge_method: ff":                          "not one of squash, merge, rebase",
		"timezone: Mars/Base":                       "is no time zone",
		"quiet_hours: night":                        "22:00-07:30",
		"sandbox_read: [~/a, tools]":                "no full path",
		"sandbox: a | b":                            "write one command",
		"test_command: !make test":                  "put quotes around",
		"fixer: command":                            ":1: fixer: command needs agent_command",
		"local_reviewers: {when: always}":           "needs an agent",
		"notify: {slack: {url: nowhere}}":           "config.yaml:1: notify",
		"serve: {listen: 80}":                       "not HOST:PORT",
		"serve: {public_url: example.com}":          "https://",
		"serve: {repos: 'https://github.com/acme'}": "not OWNER/REPO",
		"serve: {repos: ['https://a.example/acme/*', 'https://b.example/acme/*']}": "two servers",
		"max_rounds:3":             "a space after the colon",
		"serve:\n\tforks: on":      "line 2",
		"tests: on\n---\nci: none": ":2: a second document",
		"&a {<<: *a}":              "too many values",
		"#" + strings.Repeat(" ", MaxFileSize) + "\nci: none": "too large",
	} {
		_, err := newHome(t, ownFile, content).resolve("", Layer{})
		fails(t, err, want)
	}
}

func TestRepositoryMindsItsOwnBusiness(t *testing.T) {
	h := newHome(t, "", "")
	for _, line := range []string{
		"merge_on_local_review: on", "agent: codex", "fixer: codex", "agent_command: x", "local_reviewers: codex", "sandbox: x",
		"sandbox_read: /x", "sandbox_write: /x", "sandbox_env: X",
		"notify: {command: x}", "budget: 99", "test_untrusted: on", "serve: {forks: on}", "models: {low: opus}", "<<: {sandbox: x}",
	} {
		_, err := h.resolve(line, Layer{})
		fails(t, err, "a repository's file cannot set this")
	}
	_, err := h.resolve("ci: none\nAuto-Merge: yes", Layer{})
	fails(t, err, ".buddhi.yaml:2: auto_merge: a repository's file cannot turn merging on")
	_, err = h.resolve("repos: {acme/shop: {auto_merge: on}}", Layer{})
	fails(t, err, "unknown key")

	s := h.settings(t, "ci: none\nauto_merge: off\nmax_rounds: 50\nmax_cost: 0\nmax_time: 1h")
	if !s.Policy(nil).NoCI || s.MaxRounds != 10 || s.MaxCost != 20 || s.MaxTime != time.Hour || len(s.Notices) != 2 {
		t.Errorf("got %+v", s)
	}
	same(t, newHome(t, ownFile, "max_rounds:").settings(t, "max_rounds: 50").MaxRounds, 10)
	same(t, newHome(t, ownFile, "max_rounds: 30").settings(t, "max_rounds: 50").MaxRounds, 30)
}

func panelOf(t *testing.T, s Settings) ([]review.Reviewer, error) {
	t.Helper()
	catalog, err := bots.Load(s.ReviewerRules)
	if err != nil {
		t.Fatal(err)
	}
	return s.Panel(catalog, s.Reviewers)
}

func TestPanelAndTheOriginalsVariables(t *testing.T) {
	h := newHome(t, ownFile, `
reviewers: [codex, Codex]
auto_on_open: {Codex: yes}
reviewer_rules: {codex: {quiet: 5s}}
local_reviewers: [{agent: claude, when: fallback}]`)
	for name, value := range map[string]string{
		"MAX_WAIT_TOTAL": "600", "BOT_QUIESCENCE_SECS": "30", "TRIGGER_CODEX": "@codex look", "BIZQ_ANSWER_TIMEOUT": "60", "CLASSIFY_TIMEOUT": "90",
		"FIX_TRIPWIRE_OUTSIDE_LINES": "7", "TEST_COMMAND": "make check", "TEST_FAILURE_MODE": "off", "LOOP_PLAN": "Pro", "SERVE_FIXERS": "4",
	} {
		h["BUDDHI_"+name] = value
	}
	s := h.settings(t, "")
	panel, err := panelOf(t, s)
	if err != nil {
		t.Fatal(err)
	}
	same(t, panel, []review.Reviewer{
		{Name: "codex", Summons: review.Summons{Comment: "@codex look"}, OnOpen: true, Timeout: 10 * time.Minute, Quiet: 5 * time.Second},
		{Name: "local-claude", Agent: "claude", Fallback: true},
	})
	same(t, fmt.Sprint(s.AnswerTimeout, s.ClassifyTimeout, s.TripwireLines, s.Tests, s.Serve.Fixers, s.ReviewerQuiet, s.TestCommand), "1m0s 1m30s 7 false 4 30smake check")
	same(t, s.Models.Levels()[2], buddhi.Level{Effort: buddhi.High, Model: "sonnet"})

	h["BUDDHI_TEST_FAILURE_MODE"] = "escalate"
	same(t, h.settings(t, "tests: off").Tests, true)
	h["BUDDHI_MAX_ROUNDS"] = "many"
	_, err = h.resolve("", Layer{})
	fails(t, err, `BUDDHI_MAX_ROUNDS: max_rounds: "many"`)
	_, err = panelOf(t, newHome(t, ownFile, "\nreviewers: copliot").settings(t, ""))
	fails(t, err, `config.yaml:2: reviewers: there is no reviewer "copliot"; the nearest is copilot`)
}

func TestAgentCommandGoesToOneProgram(t *testing.T) {
	h := newHome(t, ownFile, "agent_command: ~/bin/tool --fast")
	command := []string{h["HOME"] + "/bin/tool", "--fast"}
	same(t, h.settings(t, "").AgentConfig(agent.Claude).Command, command)
	h["BUDDHI_CLASSIFIER"] = "command"
	s := h.settings(t, "")
	same(t, s.AgentConfig(s.Classifier).Command, command)
	same(t, s.AgentConfig(s.Fixer), agent.Config{Kind: agent.Claude})
}

func TestFolders(t *testing.T) {
	root := t.TempDir()
	at := func(path string) string { return filepath.Join(root, path) }
	got, err := FindFolders(home{"HOME": root, "XDG_STATE_HOME": at("s"), "XDG_CACHE_HOME": "relative", "BUDDHI_REVIEW_TMP": "~/tmp"}.env)
	if err != nil {
		t.Fatal(err)
	}
	same(t, got, Folders{
		ConfigFile: at(ownFile), OriginalConfigFile: at(originalFile),
		State: at("s/buddhi"), Logs: at("tmp/logs"), Answers: at("tmp/answers"), Cache: at(".cache/buddhi"),
	})
	_, err = FindFolders(home{}.env)
	fails(t, err, "set HOME")
}

func TestTheReferencesExampleLoads(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "reference", "settings.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(page), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	same(t, newHome(t, ownFile, example).settings(t, "").AutoMerge, true)
}

func FuzzRepoFile(f *testing.F) {
	f.Add("reviewers: a, b\nmax_cost: 3\nauto_merge: no\nreviewer_rules: {x: &x {logins: x, signals: [{kind: clean, has: ok}]}, y: {<<: *x}}")
	source := &Source{env: home{}.env, root: mapping()}
	f.Fuzz(func(t *testing.T, content string) {
		s, err := source.Resolve(shop, []byte(content), Layer{})
		if err == nil && (s.AutoMerge || s.TestUntrusted || s.Sandbox != nil || s.MaxCost == 0 || s.MaxCost > 20) {
			t.Errorf("a repository's file gave %+v", s)
		}
	})
}
