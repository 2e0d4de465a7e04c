package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/fake/model"
	"github.com/buddhi/buddhi/internal/work/agent"
)

const sample = `{"findings":[{"id":"id-a","body":"nil map","group":"label-1"},{"id":"id-b","body":"nil write","group":"label-1"},` +
	`{"id":"id-c","body":"it panics","group":"label-1"},{"id":"id-d","path":null,"line":null,"body":"nil is a poor name","group":"label-2"}]}`

func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestPairsAreCounted(t *testing.T) {
	pulls, err := readPulls(strings.NewReader(sample), "s")
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	program := model.NewProgram(model.Script{Labels: []model.Label{{When: "nil", Group: "nil"}, {Omit: true}}})
	err = trial{out: &out}.score(t.Context(), pulls, func(pull) agent.Program { return program })
	if want := "1 of 1 pull requests: precision 0.333 (1/3), recall 0.333 (1/3), 1 unclassified"; err != nil || !strings.Contains(out.String(), want) {
		t.Errorf("%s%v", &out, err)
	}
}

func TestPromptsHideTheLabelsAndRepliesAreScored(t *testing.T) {
	dir := t.TempDir()
	file := write(t, dir, "s.jsonl", "\ufeff"+sample+"\r\n\r\n"+sample+" \r\n")
	var out strings.Builder
	if err := run(t.Context(), []string{"-prompts", dir, file}, &out); err != nil {
		t.Fatal(err)
	}
	prompt, err := os.ReadFile(filepath.Join(dir, "s-02.txt"))
	if s := string(prompt); err != nil || !strings.Contains(s, "it panics") || strings.Contains(s, "label-1") || strings.Contains(s, "id-a") {
		t.Errorf("%s, %v", prompt, err)
	}
	if err := run(t.Context(), []string{"-replies", dir, file}, &out); err == nil {
		t.Error("no replies gave a score")
	}
	write(t, dir, "s-02.json", `{"verdicts":[{"label":"SUBSTANTIVE","findings":["f1","f2","f3","f4"]}]}`)
	err = run(t.Context(), []string{"-replies", dir, file}, &out)
	if want := "1 of 2 pull requests: precision 0.500 (3/6), recall 1.000 (3/3)"; err != nil || !strings.Contains(out.String(), want) {
		t.Errorf("%s%v", &out, err)
	}
}

func TestABadFileIsNamed(t *testing.T) {
	for _, content := range []string{sample + "\n{", `{"findings":[{"id":"a","body":"x"}]}`, strings.Replace(sample, "id-b", "id-a", 1)} {
		if _, err := load([]string{write(t, t.TempDir(), "bad.jsonl", content)}); err == nil || !strings.Contains(err.Error(), "bad.jsonl: pull request") {
			t.Errorf("%s: %v", content, err)
		}
	}
}
