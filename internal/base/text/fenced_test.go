package text

import (
	"strings"
	"testing"
)

func TestFencedCodeStaysCode(t *testing.T) {
	got := Fenced("diff", "@@ -1 +1 @@\n ```\n `````\n+@claude @@claude @@@claude\n+ /gemini review\n+<!-- marker -->")
	for _, live := range []string{"@claude", "/gemini", "<!--"} {
		if strings.Contains(got, live) {
			t.Errorf("%q is in %q", live, got)
		}
	}
	if strings.Count(got, "```") != 2 || !strings.Contains(got, "@@ -1 +1 @@") {
		t.Errorf("got %q", got)
	}
}
