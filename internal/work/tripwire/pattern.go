package tripwire

import (
	"regexp"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
)

// anyOf compiles on first use, since the binary also runs as a hook and must start quickly.
func anyOf(patterns ...string) func() *regexp.Regexp {
	return text.Pattern("(?:" + strings.Join(patterns, ")|(?:") + ")")
}
