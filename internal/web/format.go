package web

import (
	"fmt"
	"html/template"
	"net/url"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/text"
)

// formats are the templates' functions. None gives template.HTML, so all text is escaped.
func (h *Handler) formats() template.FuncMap {
	return template.FuncMap{
		"asset":   h.assets.address,
		"ago":     func(t time.Time) string { return ago(h.o.Clock.Now().Sub(t)) },
		"stamp":   func(t time.Time) string { return t.UTC().Format(time.RFC3339) },
		"clean":   text.Clean,
		"count":   text.Count,
		"place":   func(path string, line int) string { return text.Place(text.Clean(path), line) },
		"join":    strings.Join,
		"next":    func(i int) int { return i + 1 },
		"outside": outside,
		"prPath":  prPath,
		"phase":   phaseName,
		"words":   func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", " ")) },
		"percent": func(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) },
		"seconds": func(s float64) string { return text.Span(time.Duration(s) * time.Second) },
		"spans":   spans,
	}
}

// ago is coarse, so that a quiet page stays the same from one look to the next.
func ago(d time.Duration) string {
	switch {
	case d < time.Minute:
		return "just now"
	case d < time.Hour:
		return fmt.Sprintf("%d min ago", d/time.Minute)
	case d < 48*time.Hour:
		return fmt.Sprintf("%d h ago", d/time.Hour)
	}
	return fmt.Sprintf("%d days ago", d/(24*time.Hour))
}

// outside gives an address that is safe to link to, or nothing.
func outside(address string) string {
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return ""
	}
	return address
}

func prPath(ref review.Ref) string {
	return fmt.Sprintf("/pr/%s/%s/%s/%d", url.PathEscape(ref.Host), url.PathEscape(ref.Owner), url.PathEscape(ref.Name), ref.Number)
}

type span struct {
	Text string
	Code bool
}

// spans finds `code` in prose. It is the only markup that is read.
func spans(prose string) []span {
	prose = text.Clean(prose)
	parts := strings.Split(prose, "`")
	if len(parts)%2 == 0 || strings.Contains(prose, "``") {
		return []span{{Text: prose}}
	}
	found := make([]span, len(parts))
	for i, part := range parts {
		found[i] = span{part, i%2 == 1}
	}
	return found
}

func phaseName(p review.Phase) string {
	switch p {
	case "":
		return "queued"
	case review.PhaseWaiting:
		return "needs an answer"
	default:
		return strings.ReplaceAll(string(p), "_", " ")
	}
}
