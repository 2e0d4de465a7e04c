package config

import (
	"strings"
	"testing"
)

func TestWhatYAMLOrAnEditorWouldChangeIsRefused(t *testing.T) {
	for content, want := range map[string]string{
		"test_command: ! grep -r TODO src":                            "exclamation mark",
		"ci: none\ntest_setup:\n  ! grep x":                           "exclamation mark",
		"{hold_labels: [é], test_command: ! grep x}":                  "exclamation mark",
		"test_command: &a ! grep x\ntest_setup: *a":                   "exclamation mark",
		"test_command: ! 'grep x'":                                    "exclamation mark",
		"test_command: !":                                             "exclamation mark",
		"test_command: !!make test":                                   "exclamation mark",
		"hold_labels: !merge":                                         "exclamation mark",
		"hold_labels: [wip, ! merge]":                                 "exclamation mark",
		"test_command: &make test":                                    `drops "&make"`,
		"test_command: *.sh":                                          "straight quotes around the whole",
		"test_command: [ -f x ] && make":                              "straight quotes around the whole",
		"test_command: grep -q 'a #b' x":                              "as a comment",
		"hold_labels: wip, #blocked":                                  `drops "#blocked"`,
		"hold_labels: #blocked\nci: none":                             `drops "#blocked"`,
		"hold_labels:\n- #wip\n- hold":                                `drops "#wip"`,
		"hold_labels:\n  - hold\n  - #wip":                            `drops "#wip"`,
		"hold_labels:\n- see #12":                                     `drops "#12"`,
		"reviewer_rules:\n codex:\n  summons:\n   comment: look #all": `drops "#all"`,
		`test_command: ".\test.bat"`:                                  "single quotes",
		"test_command: “make test”":                                   "curly quote “",
		"test_command: pytest -k ‘not slow’":                          "curly quote ‘",
		"test_command: go test —race":                                 "long dash",
		"reviewer_rules: {codex: {summons: {comment: “/go”}}}":        "curly quotes",
	} {
		_, err := newHome(t, ownFile, content).resolve("", Layer{})
		fails(t, err, want)
		_, err = newHome(t, "", "").resolve(content, Layer{})
		fails(t, err, want)
	}
	for content, want := range map[string]string{
		"sandbox: jail “a b”": "curly", "sandbox: [jail, “a b”]": "curly", "sandbox: [jail, ~]": "as nothing", "sandbox: ! jail": "exclamation",
	} {
		_, err := newHome(t, ownFile, content).resolve("", Layer{})
		fails(t, err, want)
	}
}

func TestCommandsAreKeptAsTyped(t *testing.T) {
	for _, command := range []string{"! grep -r TODO src", "&x y", `grep "don’t – #1" x`, `grep "a\tb"`, "null"} {
		h := newHome(t, "", "")
		s, err := h.resolve("", Layer{TestCommand: &command})
		if err != nil || s.TestCommand != command {
			t.Errorf("the flag %q gave %q, %v", command, s.TestCommand, err)
		}
		same(t, h.settings(t, "test_command: '"+command+"' #mine").TestCommand, command)
		same(t, h.settings(t, "test_command: |\n  "+command).TestCommand, command)
		if err := Save(h.env, shop, Layer{TestCommand: &command}); err != nil {
			t.Error(err)
		}
		same(t, h.settings(t, "").TestCommand, command)
		h["BUDDHI_TEST_COMMAND"] = "x " + command
		same(t, h.settings(t, "").TestCommand, "x "+command)
	}
	h := newHome(t, "", "")
	same(t, h.settings(t, "test_command: &t make #fast\ntest_setup: *t\nhold_labels: wip # mine").TestSetup, "make")
	_, err := h.resolve("", Layer{TestCommand: new("pytest -k “a b”")})
	fails(t, err, "--test-command: a shell takes the curly quote")
	h["BUDDHI_SANDBOX"] = "jail “a b”"
	_, err = h.resolve("", Layer{})
	fails(t, err, "BUDDHI_SANDBOX: sandbox: a shell takes the curly quote")
}

func TestNamesHoweverTheyAreSetApart(t *testing.T) {
	want := Names{"wip", "on hold"}
	for _, typed := range []string{"wip; on hold", "[wip; on hold]", "[“wip”, ‘on hold’]", "“wip, on hold”", "“wip” “on hold”", `["wip", 'on hold']`, "wip，\u200bon\u00a0hold;"} {
		h := newHome(t, "", "")
		same(t, h.settings(t, "hold_labels: "+typed).HoldLabels, want)
		h["BUDDHI_HOLD_LABELS"] = typed
		same(t, h.settings(t, "").HoldLabels, want)
	}
	h := newHome(t, ownFile, "hold_labels: ['a; b', '[WIP]']\nserve: {authors: '@ann bob'}\nreviewer_rules: {codex: {logins: a; b}}")
	s := h.settings(t, "")
	same(t, s.HoldLabels, Names{"a; b", "[WIP]"})
	same(t, s.Serve.Authors, Names{"ann", "bob"})
	same(t, strings.Join(s.ReviewerRules["codex"].Logins, "+"), "a+b")
	same(t, splitNames("[WIP]"), []string{"[WIP]"})
	same(t, ParseNames("“Codex”;copilot"), Names{"codex", "copilot"})
}

func TestRepositoriesAsTheyArePasted(t *testing.T) {
	for _, name := range []string{
		"acme/shop.git", "ACME/Shop/", "“acme/shop”", "https://github.com/Acme/shop.git", "https://www.github.com/acme/shop/", "github.com/acme/shop.git",
		"git@github.com:acme/shop.git", "ssh://git@github.com:22/acme/shop", "https://github.com/acme/*",
	} {
		s := newHome(t, ownFile, "repos:\n  "+name+":\n    max_rounds: 2\nserve:\n  repos: "+name).settings(t, "")
		if s.MaxRounds != 2 || !s.Serve.Allows(shop) {
			t.Errorf("%s gave %d rounds, and serves %v", name, s.MaxRounds, s.Serve.Repos)
		}
	}
	same(t, newHome(t, ownFile, "repos: {'https://git.example/acme/shop': {max_rounds: 2}}").settings(t, "").MaxRounds, 10)
	for _, name := range []string{"https://github.com/acme", "github.com/acme", "https://github.com/acme/shop/pull/1", "acme/shop#1", "acme/shop,acme/web", "acme/shop.git: {}\n  acme/shop"} {
		_, err := newHome(t, ownFile, "repos:\n  "+name+": {}").resolve("", Layer{})
		fails(t, err, "repos: ")
	}
}
