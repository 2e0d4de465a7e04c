// Package text makes other people's words safe to store, print and post.
package text

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Pattern compiles a regular expression at its first use, so that no command pays for it at start-up.
func Pattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// ContainsAny reports whether s holds one of some phrases.
func ContainsAny(s string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(s, phrase) })
}

var escapeSequence = Pattern(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))`)

// Plain drops terminal escape sequences, control characters other than newline and tab,
// and the marks that reorder text on a screen.
func Plain(s string) string {
	if strings.Contains(s, "\x1b") {
		s = escapeSequence().ReplaceAllString(s, "")
	}
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || r > unicode.MaxASCII && unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, s)
}

// Clean is what untrusted text goes through before it is stored or shown to a model.
func Clean(s string) string { return Redact(Plain(s)) }

// Line gives s as one plain line of at most limit bytes.
func Line(s string, limit int) string {
	return Cut(strings.Join(strings.Fields(Plain(s)), " "), limit)
}

const ellipsis = "…"

// Cut keeps the start of s, within limit bytes, and marks the cut.
func Cut(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	if limit < len(ellipsis) {
		return ""
	}
	end := limit - len(ellipsis)
	for end > 0 && !utf8.RuneStart(s[end]) {
		end--
	}
	return s[:end] + ellipsis
}

// Tail keeps the end of s, within limit bytes, and marks the cut.
func Tail(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	if limit < len(ellipsis) {
		return ""
	}
	start := len(s) - limit + len(ellipsis)
	for start < len(s) && !utf8.RuneStart(s[start]) {
		start++
	}
	return ellipsis + s[start:]
}

// A word joiner is invisible, and keeps GitHub and the bots from seeing a mention or a command.
const joiner = "\u2060"

var (
	markup = strings.NewReplacer(
		"@", "@"+joiner, "&", "&amp;", "<", "&lt;", ">", "&gt;",
		`\`, `\\`, "[", `\[`, "]", `\]`, "|", `\|`, "`", "\\`", "*", `\*`,
	)
	botCommand = Pattern(`(?i)(^|\s)(/|bugbot|cursor)`)
)

// Inert gives s as one line of Markdown that renders as text: no mention, command, image or HTML,
// and no link but a bare address, which shows where it leads.
func Inert(s string, limit int) string { return unsummon(markup.Replace(Line(Clean(s), limit))) }

// Unmention disarms mentions and bot commands in Markdown, and leaves its formatting alone.
func Unmention(s string) string { return unsummon(strings.ReplaceAll(s, "@", "@"+joiner)) }

func unsummon(s string) string { return botCommand().ReplaceAllString(s, "${0}"+joiner) }

// FirstLines keeps the start of a text, and says how many lines it left out.
func FirstLines(s string, most int) string {
	lines := strings.Split(strings.TrimRight(s, "\n"), "\n")
	if len(lines) <= most {
		return strings.Join(lines, "\n")
	}
	return strings.Join(lines[:most], "\n") + "\n… and " + Count(len(lines)-most, "more line")
}

// Fenced gives code as a block of Markdown that it cannot close, and in which no program finds a mention, a command or a hidden marker.
func Fenced(language, code string) string {
	code = strings.NewReplacer("@@", "@@", "@", "@"+joiner, "<!--", "<"+joiner+"!--", "```", "``"+joiner+"`"+joiner).Replace(Clean(code))
	return "```" + language + "\n" + unsummon(pairedMention().ReplaceAllString(code, "@@"+joiner+"$1")) + "\n```\n"
}

// The pair of at signs that heads a hunk is left as it is, unless a name follows.
var pairedMention = Pattern(`@@(\w)`)
