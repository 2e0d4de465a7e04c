package houserules

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

type files = map[string]string

func rulesFor(t *testing.T, repo files, instructions string, paths ...string) string {
	t.Helper()
	// The book is loaded for more files than it is asked about, as it is for a round with several batches.
	book, err := Load(slices.Sorted(maps.Keys(repo)), append(paths, "web/app.ts", "api/x.go"), instructions, func(names []string) (files, error) {
		found := maps.Clone(repo)
		maps.DeleteFunc(found, func(name, _ string) bool { return !slices.Contains(names, name) })
		return found, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return book.For(paths)
}

func TestWhichRulesApply(t *testing.T) {
	for name, c := range map[string]struct {
		repo files
		want string // the words in capitals, in order
	}{
		"nested, nearest first":  {files{"AGENTS.md": "ROOT rule", "api/AGENTS.md": "API rule", "api/v1/CLAUDE.md": "NEAR rule", "web/AGENTS.md": "WEB rule", "ap/AGENTS.md": "AP rule"}, "NEAR API ROOT"},
		"in a .claude folder":    {files{".claude/CLAUDE.md": "ROOT rule", "api/.claude/CLAUDE.md": "API rule"}, "API ROOT"},
		"another letter case":    {files{"agents.md": "ROOT rule"}, "ROOT"},
		"imports, with a cycle":  {files{"api/CLAUDE.md": "See @../docs/a.md.", "docs/a.md": "ONE @b.md", "docs/b.md": "TWO @a.md"}, "ONE TWO"},
		"no import from code":    {files{"CLAUDE.md": "Say `x @a.md`\n```\n@a.md\n```\nme@a.md", "a.md": "ONE"}, ""},
		"no import from outside": {files{"CLAUDE.md": "@/a.md @~/a.md @../a.md", "a.md": "ONE", "~/a.md": "TWO"}, ""},
		"a link, and a copy":     {files{"CLAUDE.md": "docs/ai.md", "docs/ai.md": "ONE rule", "AGENTS.md": "ONE rule"}, "ONE"},
		"claude's rules": {files{
			".claude/rules/a.md":    "ALL of it",
			".claude/rules/go/b.md": "\ufeff---\r\npaths:\r\n  # code\r\n  - \"web/**\"\r\n  - 'api/**/*.{go,sql}' # ours\r\n---\r\nGO",
			".claude/rules/c.md":    "---\npaths: [\"*.go\", web/**]\n---\nNO",
		}, "ALL GO"},
		"cursor's rules": {files{
			".cursor/rules/a.mdc":     "---\ndescription: x\nglobs: *.ts,*.go\nalwaysApply: false\n---\nGO",
			".cursor/rules/b.mdc":     "---\nglobs: *.ts\nalwaysApply: true\n---\nALWAYS",
			".cursor/rules/c.mdc":     "---\nglobs:\nalwaysApply: false\n---\nMANUAL",
			".cursor/rules/d.mdc":     "---\nglobs: web/**\n---\nWEB",
			"api/.cursor/rules/e.mdc": "---\nglobs: v1/*.go\n---\nNESTED",
			"web/.cursor/rules/f.mdc": "---\nalwaysApply: true\n---\nELSEWHERE",
		}, "NESTED GO ALWAYS"},
		"copilot's rules": {files{".github/instructions/a.instructions.md": "---\napplyTo: \"**/*.ts, **/*.go\"\n---\nGO"}, "GO"},
	} {
		got := regexp.MustCompile(`(?m)^From .*$`).ReplaceAllString(rulesFor(t, c.repo, "", "api/v1/user.go"), "")
		if got = strings.Join(regexp.MustCompile(`[A-Z]{2,}`).FindAllString(got, -1), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestALongFileCrowdsNothingOut(t *testing.T) {
	got := rulesFor(t, files{"api/AGENTS.md": strings.Repeat("Go on. ", 20000), "CONTRIBUTING.md": "Use tabs."}, "Be brief.", "api/a.go")
	if len(got) > maxText || len(got) < maxText-10 || !strings.HasPrefix(got, "From the instructions setting:\nBe brief.") || !strings.HasSuffix(got, "Use tabs.\n\n") {
		t.Errorf("%d bytes: %.60q…%q", len(got), got, got[len(got)-40:])
	}
}
