package text

import (
	"regexp"
	"strings"
	"unicode"
)

// Each shape has literal openings, so that most text is passed without running a pattern.
var secretShapes = []struct {
	openings []string
	pattern  func() *regexp.Regexp
}{
	{[]string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_"}, Pattern(`gh[pousr]_[A-Za-z0-9_]{20,}(?:\.[\w-]+)*`)},
	{[]string{"github_pat_"}, Pattern(`github_pat_\w{20,}`)},
	{[]string{"sk-"}, Pattern(`\bsk-(?:(?:ant|proj)-[\w-]{20,}|[A-Za-z0-9]{32,})`)},
	{[]string{"k_live_"}, Pattern(`\b[sr]k_live_[A-Za-z0-9]{20,}`)},
	{[]string{"AKIA", "ASIA"}, Pattern(`\bA[KS]IA[0-9A-Z]{16}\b`)},
	{[]string{"AIza"}, Pattern(`AIza[\w-]{35}`)},
	{[]string{"xox"}, Pattern(`xox[abeprs]-[\w-]{10,}`)},
	{[]string{"hooks.slack.com/"}, Pattern(`hooks\.slack\.com/services/[\w/]+`)},
	{[]string{"glpat-"}, Pattern(`glpat-[\w-]{20,}`)},
	{[]string{"npm_"}, Pattern(`npm_[A-Za-z0-9]{36}`)},
	{[]string{"eC1hY2Nlc3MtdG9rZW46"}, Pattern(`eC1hY2Nlc3MtdG9rZW46[A-Za-z0-9+/=]+`)}, // a token as git sends it
	{[]string{"PRIVATE KEY-----"}, Pattern(`-----BEGIN [A-Z ]*PRIVATE KEY-----(?:[\s+-]*[A-Za-z0-9+/=]{16,})*`)},
}

const mask = "[secret]"

// Redact is the one masker. It masks the values given to Hide, whatever is shaped like a well-known credential,
// and literal values given to names such as "password".
func Redact(s string) string { return maskLiterals(maskTokens(s), true) }

// HoldsToken reports whether s holds what is surely a credential: a hidden value, or a well-known shape.
func HoldsToken(s string) bool { return maskTokens(s) != s }

// HoldsSecret reports whether Redact would mask anything. In source code, a value without quotes is a name or a type.
func HoldsSecret(s string, source bool) bool { return maskLiterals(maskTokens(s), !source) != s }

func maskTokens(s string) string { return maskShapes(maskHidden(s)) }

func maskShapes(s string) string {
	for _, shape := range secretShapes {
		if ContainsAny(s, shape.openings...) {
			s = shape.pattern().ReplaceAllString(s, mask)
		}
	}
	return s
}

const secretName = `(?:passw(?:or)?d|passphrase|secret|token|credentials?|(?:api|access|private|secret|signing|encryption|auth)[_-]?key)`

var (
	// In each of these, the first group is the value.
	quoted = Pattern(`(?i)` + secretName + `["'\]]*(?:\s*:\s*&?\w+|\s+string)?\s*(?::=|=>|[:=])\s*["'\x60]([^\s"'\x60]{8,})["'\x60]`)
	bare   = Pattern(`(?i)^[-+ ]?\s*(?:export\s+)?[\w.-]*` + secretName + `(?:=|:\s+)([\w+/=!@#%^*-]{8,})\s*$`)
	inURL  = Pattern(`\w://[^\s:/@]+:([^\s@/]{6,})@`)
	bearer = Pattern(`\b(?:Bearer|Basic) ([\w.+/=-]{20,})`)

	placeholder = Pattern(`(?i:example|dummy|fake|sample|placeholder|changeme|redacted|your[_-]|test|xxx|\*\*\*|\$[{(a-z]|\{|^<|%[sv]|://|\[secret\])|^[A-Z]+(_[A-Z0-9]+)+$`)

	secretWords = []string{"passw", "passphrase", "secret", "token", "credential", "key"}
)

// maskLiterals runs its patterns only on the lines that have one of their words, since a log may be megabytes long.
func maskLiterals(s string, unquoted bool) string {
	var out strings.Builder
	out.Grow(len(s))
	for line := range strings.Lines(s) {
		if strings.ContainsAny(line, ":=") && ContainsAny(strings.ToLower(line), secretWords...) {
			if line = maskValue(line, quoted()); unquoted {
				line = maskValue(line, bare())
			}
		}
		if strings.Contains(line, "://") && strings.Contains(line, "@") {
			line = maskValue(line, inURL())
		}
		if strings.Contains(line, "Bearer ") || strings.Contains(line, "Basic ") {
			line = maskValue(line, bearer())
		}
		out.WriteString(line)
	}
	return out.String()
}

func maskValue(line string, pattern *regexp.Regexp) string {
	return pattern.ReplaceAllStringFunc(line, func(match string) string {
		at := pattern.FindStringSubmatchIndex(match)
		if at == nil || !looksSecret(match[at[2]:at[3]]) {
			return match
		}
		return match[:at[2]] + mask + match[at[3]:]
	})
}

// looksSecret tells a value from a name: names seldom mix letters with digits.
func looksSecret(value string) bool {
	return strings.ContainsFunc(value, unicode.IsLetter) && strings.ContainsAny(value, "0123456789!#") && !placeholder().MatchString(value)
}
