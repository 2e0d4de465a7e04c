package tripwire

import (
	"regexp"
	"strings"
	"sync"
)

// anyOf compiles on first use, since the binary also runs as a hook and must start quickly.
func anyOf(patterns ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("(?:" + strings.Join(patterns, ")|(?:") + ")")
	})
}
