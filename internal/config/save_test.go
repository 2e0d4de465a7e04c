package config

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

const originalSettings = `plan: pro
active_reviewers: &all [copilot, claude]
auto_on_open: {copilot: false}
notifications: console
cwd: /somewhere
max_rounds: lots
repos:
  ACME/shop:
    active_reviewers: [codex]
    label_gated_ci: true
  acme/site:
    active_reviewers: *all
`

func (h home) read(t *testing.T, file string) string {
	t.Helper()
	content, err := os.ReadFile(h.path(file))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func (h home) save(t *testing.T, repo review.Repo, layer Layer) {
	t.Helper()
	if err := Save(h.env, repo, layer); err != nil {
		t.Fatal(err)
	}
}

func TestOriginalsFileIsReadLeniently(t *testing.T) {
	named := newHome(t, "old.yaml", originalSettings)
	named["BUDDHI_CONFIG"] = named.path("old.yaml")
	for _, h := range []home{newHome(t, originalFile, originalSettings), named} {
		s := h.settings(t, "")
		same(t, s.Reviewers, Names{"codex"})
		same(t, s.AutoOnOpen, map[string]bool{"copilot": false})
		same(t, s.Plan, PlanPro)
		same(t, len(s.Notices), 2)

		h.save(t, shop, Layer{Reviewers: &Names{"gemini"}})
		s = h.settings(t, "")
		same(t, s.Reviewers, Names{"gemini"})
		same(t, s.Plan, PlanPro)
	}
	if saved := named.read(t, "old.yaml"); !strings.Contains(saved, "active_reviewers: [codex]") || !strings.Contains(saved, "cwd:") {
		t.Errorf("the Python tool lost its keys:\n%s", saved)
	}
	if s := newHome(t, originalFile, "plan: [").settings(t, ""); len(s.Notices) != 1 {
		t.Errorf("a broken file gave %q", s.Notices)
	}
}

func TestFirstSaveCarriesTheOriginalOver(t *testing.T) {
	h := newHome(t, originalFile, originalSettings)
	h.save(t, review.Repo{}, Layer{Budget: new(5)})
	same(t, h.read(t, originalFile), originalSettings)
	same(t, h.read(t, ownFile), `plan: pro
reviewers: [copilot, claude]
auto_on_open: {copilot: false}
repos:
  ACME/shop:
    reviewers: [codex]
  acme/site:
    reviewers: [copilot, claude]
budget: 5
`)
	if info, _ := os.Stat(h.path(ownFile)); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("saved with mode %v", info.Mode())
	}
}

func TestSaveKeepsWhatTheUserWrote(t *testing.T) {
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	h := newHome(t, ownFile, crlf(`# Mine.
Max-Rounds: 3 # enough
repos:
  acme/site: &usual
    ci: none
  # The shop.
  Acme/Shop: *usual
`))
	h.save(t, review.Repo{}, Layer{MaxRounds: new(4)})
	h.save(t, shop, Layer{AutoMerge: new(true), TestCommand: new("make: all # of it")})
	same(t, h.read(t, ownFile), crlf(`# Mine.
Max-Rounds: 4 # enough
repos:
  acme/site: &usual
    ci: none
  # The shop.
  Acme/Shop:
    ci: none
    auto_merge: true
    test_command: 'make: all # of it'
`))

	h = newHome(t, ownFile, "# Nothing yet.")
	h.save(t, shop, Layer{CI: new(CINone)})
	same(t, h.read(t, ownFile), "# Nothing yet.\nrepos:\n  acme/shop:\n    ci: none\n")
}

func TestSaveWritesThroughALink(t *testing.T) {
	h := newHome(t, "dotfiles.yaml", "ci: none\n")
	h["BUDDHI_CONFIG"] = h.path("link.yaml")
	if err := os.Symlink(h.path("dotfiles.yaml"), h.path("link.yaml")); err != nil {
		t.Skip(err)
	}
	h.save(t, review.Repo{}, Layer{Budget: new(5)})
	same(t, h.read(t, "dotfiles.yaml"), "ci: none\nbudget: 5\n")
}

func TestRefusedSaveChangesNothing(t *testing.T) {
	for content, want := range map[string]string{"ci: none\n": "nothing was saved", "ci: [\n": "not valid YAML"} {
		h := newHome(t, ownFile, content)
		fails(t, Save(h.env, shop, Layer{Budget: new(5)}), want)
		same(t, h.read(t, ownFile), content)
	}
}
