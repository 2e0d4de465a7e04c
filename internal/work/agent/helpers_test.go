package agent_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
)

func bot(id review.FindingID, text string) review.Finding {
	return review.Finding{ID: id, Author: "copilot", Origin: review.FromReviewer, Text: text}
}

// outline gives a classification in short, such as "INVALID[a b] clean[c]".
func outline(c review.Classification) string {
	var parts []string
	for _, v := range c.Verdicts {
		parts = append(parts, fmt.Sprintf("%s%v", v.Label, v.Findings))
	}
	if len(c.Clean) > 0 {
		parts = append(parts, fmt.Sprintf("clean%v", c.Clean))
	}
	if len(c.Nothing) > 0 {
		parts = append(parts, fmt.Sprintf("nothing%v", c.Nothing))
	}
	return strings.ReplaceAll(strings.Join(parts, " "), string(review.ClassificationFailed), "FAILED")
}

func refused(err error) bool {
	var refusal *review.RefusedError
	return errors.As(err, &refusal)
}

func newProgram(t *testing.T, c agent.Config) agent.Program {
	t.Helper()
	p, err := agent.NewProgram(c)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o700)); err != nil {
			t.Fatal(err)
		}
	}
}

func readFile(t *testing.T, dir, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func list(t *testing.T, dir string) []string {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(dir, "*"))
	if err != nil {
		t.Fatal(err)
	}
	return names
}
