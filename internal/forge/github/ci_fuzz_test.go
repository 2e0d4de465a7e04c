package github

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzFailureIn(f *testing.F) {
	f.Add("2026-01-05T09:00:00.0000000Z \x1b[31mFAIL\r\n")
	f.Add(strings.Repeat("é", keptLogBytes))
	f.Add("##[error]an earlier one\xff")
	f.Fuzz(func(t *testing.T, before string) {
		kept := failureIn(before+"\n2026-01-05T09:00:01Z ##[error]the cause\nCleaning up\n", keptLogBytes)
		if len(kept) > keptLogBytes || !utf8.ValidString(kept) || strings.Contains(kept, "\x1b") || !strings.HasSuffix(kept, "##[error]the cause") {
			t.Errorf("the log is %q", kept)
		}
	})
}
