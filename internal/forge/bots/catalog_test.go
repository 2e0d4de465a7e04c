package bots_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/buddhi/buddhi/internal/forge/bots"
	"github.com/buddhi/buddhi/internal/review"
)

func load(t *testing.T, settings string) (*bots.Catalog, error) {
	t.Helper()
	var rules map[string]bots.Spec
	if err := yaml.Unmarshal([]byte(settings), &rules); err != nil {
		t.Fatal(err)
	}
	return bots.Load(rules)
}

func mustLoad(t *testing.T, settings string) *bots.Catalog {
	t.Helper()
	catalog, err := load(t, settings)
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func TestBuiltInRulesAreValidAsSettings(t *testing.T) {
	catalog := builtIn(t)
	want := []string{"bugbot", "claude", "claude-managed", "coderabbit", "codex", "copilot", "gemini", "greptile", "pr-agent"}
	if diff := cmp.Diff(want, catalog.Names()); diff != "" {
		t.Fatal(diff)
	}
	for _, name := range want {
		spec, _ := catalog.Spec(name)
		written, err := yaml.Marshal(map[string]bots.Spec{"copy": spec})
		if err != nil {
			t.Fatal(err)
		}
		original, _ := catalog.Reviewer(name)
		copied, _ := mustLoad(t, string(written)).Reviewer("copy")
		if copied.Name = name; copied != original {
			t.Errorf("got %+v, want %+v", copied, original)
		}
	}
}

func TestALoginNamesItsReviewer(t *testing.T) {
	for login, want := range map[string]string{"claude[bot]": "claude", "Copilot": "copilot", "cursor": "bugbot", "jean-claude": "", "": "", "github-actions": ""} {
		if got := builtIn(t).Read(login, bots.TopLevel, "Hello").Reviewer; got != want {
			t.Errorf("%q is %q, want %q", login, got, want)
		}
	}
}

func TestUserAddsAReviewer(t *testing.T) {
	catalog := mustLoad(t, `
Lint-Bot:
  logins: lint-bot[bot]
  summons: {comment: " /lint "}
  timeout: 5m
  signals:
    - {kind: Clean, opens: 'All good at (?P<commit>\w+)$'}
  sections:
    - title: 'Problems \((?P<count>\d+)\)'
      item: '^- (?P<path>\S+):(?P<line>\d+) '
  severity: {HIGH: '\[error\]'}
`)
	want := review.Reviewer{Name: "lint-bot", Summons: review.Summons{Comment: "/lint"}, Timeout: 5 * time.Minute, Quiet: time.Minute}
	if got, _ := catalog.Reviewer("lint-bot"); got != want {
		t.Errorf("got %+v", got)
	}
	for body, want := range map[string]string{
		"✅ all good at abcdef1":                                 "clean @abcdef1",
		"## Problems (2)\n- a.go:1 [error] leak\n- b.go:2 typo": "findings a.go:1/high b.go:2/",
	} {
		if got := brief(catalog.Read("lint-bot", bots.TopLevel, body)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOverrideKeepsTheRestAndLeavesTheBuiltInAlone(t *testing.T) {
	catalog := mustLoad(t, "gemini: {on_open: false, signals: [{kind: skipped, opens: You have reached}]}")
	if r, _ := catalog.Reviewer("gemini"); r.OnOpen || r.Summons.Comment != "/gemini review" {
		t.Errorf("got %+v", r)
	}
	const notice = "You have reached your daily quota limit."
	if got := catalog.Read("gemini-code-assist", bots.TopLevel, notice).Kind; got != review.KindSkipped {
		t.Errorf("the user's rule gave way to %s", got)
	}
	if got := builtIn(t).Read("gemini-code-assist", bots.TopLevel, notice).Kind; got != review.KindQuota {
		t.Errorf("the built-in rule now gives %s", got)
	}
}

func TestBadRulesNameTheirKey(t *testing.T) {
	for settings, want := range map[string]string{
		"codex: {signals: [{kind: clean, opens: 'Done (really'}]}":            "reviewer_rules.codex.signals[0].opens: error parsing regexp: missing closing ): `Done (really`",
		"codex: {signals: [{kind: clean, opens: '.*'}]}":                      "matches empty text",
		"codex: {signals: [{kind: clean}]}":                                   "signals[0]: give opens, last or has",
		"codex: {signals: [{kind: fine, opens: x}]}":                          `signals[0].kind: "fine" is not one of clean,`,
		"codex: {signals: [{kind: clean, opens: '(?P<sha>x)'}]}":              `the group "sha" means nothing`,
		"codex: {signals: [{kind: clean, from: other, opens: x}]}":            "can only report an error",
		"codex: {checks: {names: x, signals: [{kind: clean, says: passed}]}}": "checks.apps",
		"codex: {reactions: {smile: clean}}":                                  "is not one of THUMBS_UP",
		"codex: {commit: 'at \\w+'}":                                          "needs a group (?P<commit>",
		"codex: {timeout: -1m}":                                               "timeout",
		"new: {summons: {comment: go}}":                                       "new.logins",
		"new: {logins: x}":                                                    "new.summons",
		"a b: {}":                                                             "cannot name a reviewer",
		"{codex: {}, Codex: {}}":                                              "keep one",
	} {
		if _, err := load(t, settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
}
