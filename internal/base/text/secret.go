package text

import (
	"regexp"
	"slices"
	"strings"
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
	{[]string{"PRIVATE KEY-----"}, Pattern(`-----BEGIN [A-Z ]*PRIVATE KEY-----(?:[\s+-]*[A-Za-z0-9+/=]{16,})*`)},
}

// Redact masks everything shaped like a well-known credential.
func Redact(s string) string {
	for _, shape := range secretShapes {
		if slices.ContainsFunc(shape.openings, func(o string) bool { return strings.Contains(s, o) }) {
			s = shape.pattern().ReplaceAllString(s, "[secret]")
		}
	}
	return s
}

var secretVariable = Pattern(`(?i)token|secret|passw(or)?d|passphrase|credential|api_?key|(^|_)(key|pass|pwd|pat|auth|dsn|cookie|webhook(_url)?)$|_key_`)

// SecretName reports whether a variable's name says that it holds a secret.
func SecretName(name string) bool {
	return name != "PWD" && !strings.HasPrefix(name, "GIT_CONFIG_KEY_") && secretVariable().MatchString(name)
}
