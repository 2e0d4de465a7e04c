package plan

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/buddhi/buddhi/internal/base/text"
)

const (
	titleLimit  = 200
	reasonLimit = 600
	// detailLimit keeps a question readable at a glance; the link leads to the rest.
	detailLimit = 1200
)

func (p *planner) title() string { return text.Line(text.Redact(p.pr.Title), titleLimit) }

func (p *planner) base() string { return text.Line(p.pr.BaseBranch, titleLimit) }

func (p *planner) forge() string { return cmp.Or(p.Snapshot.Forge.Name, "the forge") }

// list gives "a", "a and b" or "a, b and c", and cuts a long list short.
func list(names []string) string {
	const most = 6
	switch n := len(names); {
	case n <= 1:
		return strings.Join(names, "")
	case n > most:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), n-most+1)
	default:
		return strings.Join(names[:n-1], ", ") + " and " + names[n-1]
	}
}

// sentence gives s a capital and a full stop.
func sentence(s string) string {
	if s = strings.TrimSpace(s); s == "" {
		return ""
	}
	s = capital(s)
	if strings.ContainsRune(".!?", rune(s[len(s)-1])) {
		return s
	}
	return s + "."
}

func capital(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(first)) + s[size:]
}
