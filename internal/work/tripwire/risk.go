package tripwire

import (
	"path"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/work/patch"
)

var (
	configPath = anyOf(
		`(?i)\.(ya?ml|toml|ini|cfg|conf|json|xml|properties|gradle|kts|lock|sql|tf|proto|graphql)$`,
		`(?i)(^|/)(go\.(mod|sum)|requirements[^/]*\.txt|dockerfile[^/]*|makefile|\.env[^/]*)$`, `(?i)(^|/)migrations?/`,
	)
	sensitive   = anyOf(`(?i)auth(n|z|enticat|ori[sz]|\b)|passw|secret|credential|permission|privilege|crypt|csrf|saniti[sz]|\b(tls|ssl|jwt|sudo|chmod|unsafe|eval|exec)\b|insecure`)
	silences    = anyOf(`(?i)\b(nolint|noqa|nosec|nosonar|no cover|ts-(ignore|expect-error)|type:\s*ignore|\w+[-:] ?(disable|ignore)|Suppress\w+|pragma warning)\b`, `#\[allow\(`, `\bcatch\b[^{]*\{\s*\}`, `^\s*(except.*:\s*)?pass\s*$`, `\brescue nil\b`)
	declaration = anyOf(`^\s*(pub(\(\w+\))?\s+)?(async\s+)?(func|def|fn|function|class|interface|trait|struct|enum|export|public|protected)\b`, `^type\s`)
)

// Risk says why a change deserves a second opinion, or gives "" if nothing does. It is a lower bar than a trip.
func Risk(d patch.Diff) string {
	const manyLost = 10
	for _, f := range d {
		switch {
		case f.From != "" && f.From != f.To:
			return "it deletes or renames a file"
		case f.Mode != "":
			return "it changes a file's mode"
		case configPath().MatchString(f.Path()):
			return "it changes configuration, dependencies or a schema"
		case slices.Contains([]string{".md", ".rst", ".txt"}, strings.ToLower(path.Ext(f.Path()))):
			continue
		}
		for _, h := range f.Hunks() {
			switch {
			case slices.ContainsFunc(h.Removed, declaration().MatchString):
				return "it changes or removes a declaration"
			case slices.ContainsFunc(slices.Concat(h.Removed, h.Added), sensitive().MatchString):
				return "it touches code that concerns security"
			case slices.ContainsFunc(h.Added, silences().MatchString):
				return "it silences a checker or an error"
			case slices.ContainsFunc(patch.Trimmed(h.Removed), func(line string) bool { return assertion().MatchString(line) || opensTest().MatchString(line) }):
				return "it changes or removes an assertion"
			case len(h.Removed)-len(h.Added) >= manyLost:
				return "it removes a block of code"
			}
		}
	}
	return ""
}
