package agent

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

func TestWhiteSpaceInAPathIsKeptBothWays(t *testing.T) {
	names := []string{"two  spaces.go", "no\u00a0break.go", "wide\u3000.go", " first.go"}
	if runtime.GOOS != "windows" {
		names = append(names, "last.go ", "a\ttab.go")
	}
	dir := t.TempDir()
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if got := describeFinding(review.Finding{Path: name}).Path; got != name {
			t.Errorf("the agent is told of %q as %q", name, got)
		}
		if got, _ := pathIn(dir, name); got != name {
			t.Errorf("the agent's %q is read as %q", name, got)
		}
	}
	if got, _ := pathIn(dir, " stray.go\n"); got != "stray.go" {
		t.Errorf("stray white space gives %q", got)
	}
}
