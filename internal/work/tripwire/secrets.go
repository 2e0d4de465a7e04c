package tripwire

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/work/patch"
)

const secretName = `(?:passw(?:or)?d|passphrase|secret|token|credentials?|(?:api|access|private|secret|signing|encryption|auth)[_-]?key)`

var (
	// In each of these, the first group is the value.
	quoted = anyOf(`(?i)` + secretName + `["'\]]*(?:\s*:\s*&?\w+|\s+string)?\s*(?::=|=>|[:=])\s*["'\x60]([^\s"'\x60]{8,})["'\x60]`)
	bare   = anyOf(`(?im)^[-+ ]?\s*(?:export\s+)?[\w.-]*` + secretName + `(?:=|:\s+)([\w+/=!@#%^*-]{8,})\s*$`)
	inURL  = anyOf(`\w://[^\s:/@]+:([^\s@/]{6,})@`)
	bearer = anyOf(`\b(?:Bearer|Basic) ([\w.+/=-]{20,})`)

	// In these languages a value without quotes is a name or a type.
	sourcePath = anyOf(`\.(go|py|rs|java|kt|scala|cs|swift|rb|[cm]?[jt]sx?)$`)

	placeholder = anyOf(`(?i)example|dummy|fake|sample|placeholder|changeme|redacted|your[_-]|test|xxx|\*\*\*|\$[{(a-z]|\{|^<|%[sv]|://|\[secret\]`, `^[A-Z]+(_[A-Z0-9]+)+$`)
)

// Mask hides well-known credentials, and literal values given to names such as "password".
func Mask(s string) string { return mask(s, quoted(), bare(), inURL(), bearer()) }

func mask(s string, patterns ...*regexp.Regexp) string {
	s = text.Redact(s)
	for _, pattern := range patterns {
		s = pattern.ReplaceAllStringFunc(s, func(match string) string {
			at := pattern.FindStringSubmatchIndex(match)
			if at == nil || !looksSecret(match[at[2]:at[3]]) {
				return match
			}
			return match[:at[2]] + "[secret]" + match[at[3]:]
		})
	}
	return s
}

// looksSecret tells a value from a name: names seldom mix letters with digits.
func looksSecret(value string) bool {
	return strings.ContainsFunc(value, unicode.IsLetter) && strings.ContainsAny(value, "0123456789!#") && !placeholder().MatchString(value)
}

func addedSecret(f patch.File, hunks []patch.Hunk) (int, bool) {
	before := patch.Count(patch.Trimmed(patch.Lines(f.Before)))
	patterns := []*regexp.Regexp{quoted(), inURL(), bearer()}
	if !sourcePath().MatchString(f.Path()) {
		patterns = append(patterns, bare())
	}
	return firstAdded(hunks, func(_ int, line string) bool {
		return before[strings.TrimSpace(line)] == 0 && mask(line, patterns...) != line
	})
}
