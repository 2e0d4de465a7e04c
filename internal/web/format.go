package web

import (
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/loop/report"
	"github.com/buddhi/buddhi/internal/review"
)

// formats are the templates' functions. None gives template.HTML, so all text is escaped.
func (h *Handler) formats() template.FuncMap {
	return template.FuncMap{
		"asset":   h.assets.address,
		"ago":     func(t time.Time) string { return ago(h.o.Clock.Now().Sub(t)) },
		"stamp":   func(t time.Time) string { return t.UTC().Format(time.RFC3339) },
		"clean":   text.Clean,
		"line":    func(s string) string { return text.Line(s, 120) },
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
		"label":   report.LabelWords,
		"diff":    diffLines,
		"host":    hostOf,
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

func hostOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return u.Hostname()
}

type diffLine struct{ Text, Class string }

func diffLines(diff string) (lines []diffLine) {
	classes := map[byte]string{'+': "added", '-': "removed", '@': "hunk"}
	for line := range strings.Lines(text.Clean(diff)) {
		class := classes[line[0]]
		if fileLine().MatchString(line) {
			class = "hunk"
		}
		lines = append(lines, diffLine{line, class})
	}
	return lines
}

var fileLine = text.Pattern(`^(---|\+\+\+) ("?[ab]/|/dev/null)`)

func prPath(ref review.Ref) string {
	return fmt.Sprintf("/pr/%s/%s/%s/%d", url.PathEscape(ref.Host), url.PathEscape(ref.Owner), url.PathEscape(ref.Name), ref.Number)
}

type span struct {
	Text         string
	Code, Strong bool
}

var (
	strongText = text.Pattern("`[^`\n]+`|" + `\B\*\*([^\s*][^*\n]*[^\s*])\*\*\B`)
	codeText   = text.Pattern("(?s)```\\w*\n(.*?)\n?```|`([^`\n]+)`")
)

// spans finds **emphasis** and `code` in prose. No other markup is read, so nothing in it can link, load or hide.
func spans(prose string) (found []span) {
	prose = text.Clean(prose)
	at := 0
	for _, m := range strongText().FindAllStringSubmatchIndex(prose, -1) {
		if m[2] >= 0 {
			found = slices.Concat(found, codeSpans(prose[at:m[0]], false), codeSpans(prose[m[2]:m[3]], true))
			at = m[1]
		}
	}
	return append(found, codeSpans(prose[at:], false)...)
}

func codeSpans(prose string, strong bool) (found []span) {
	at := 0
	for _, m := range codeText().FindAllStringSubmatchIndex(prose, -1) {
		found = append(found, span{prose[at:m[0]], false, strong}, span{prose[max(m[2], m[4]):max(m[3], m[5])], true, strong})
		at = m[1]
	}
	return append(found, span{prose[at:], false, strong})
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
