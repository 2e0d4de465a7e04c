package text

import (
	"fmt"
	"time"
)

// Count gives "1 finding" or "3 findings".
func Count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case noun[len(noun)-1] == 'x' || noun[len(noun)-1] == 'h':
		return fmt.Sprintf("%d %ses", n, noun)
	default:
		return fmt.Sprintf("%d %ss", n, noun)
	}
}

// Span gives a duration as a person would say it: 45s, 12m, 3h 5m, 2d.
func Span(d time.Duration) string {
	switch hours, minutes := int(d.Hours()), int(d.Minutes())%60; {
	case d < time.Minute:
		return fmt.Sprintf("%ds", int(max(d, 0).Seconds()))
	case hours == 0:
		return fmt.Sprintf("%dm", minutes)
	case hours >= 48:
		return fmt.Sprintf("%dd", hours/24)
	case minutes == 0:
		return fmt.Sprintf("%dh", hours)
	default:
		return fmt.Sprintf("%dh %dm", hours, minutes)
	}
}

// Place gives PATH:LINE, PATH or nothing.
func Place(path string, line int) string {
	if path == "" || line <= 0 {
		return path
	}
	return fmt.Sprintf("%s:%d", path, line)
}
