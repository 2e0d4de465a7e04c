package text_test

import (
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/base/text"
)

func FuzzCleanLeavesNoToken(f *testing.F) {
	f.Add("GH_TOKEN=", "\x1b[0m", "\n", uint8(9))
	f.Add("sk-ant-", "\u202e", ".x", uint8(2))
	f.Fuzz(func(t *testing.T, before, inside, after string, at uint8) {
		const secret = "ghp_Zq7Zq7Zq7Zq7Zq7Zq7Zq7Zq7Zq7Zq7Zq7Zq7"
		cut := int(at) % len(secret)
		// Whatever Clean drops from the middle must not leave the halves joined.
		if clean := text.Clean(before + secret[:cut] + inside + secret[cut:] + after); strings.Contains(clean, secret) {
			t.Errorf("Clean gives %q", clean)
		}
	})
}
