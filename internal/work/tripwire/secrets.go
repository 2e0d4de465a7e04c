package tripwire

import (
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/work/patch"
)

// In these languages a value without quotes is a name or a type.
var sourcePath = anyOf(`\.(go|py|rs|java|kt|scala|cs|swift|rb|[cm]?[jt]sx?)$`)

var (
	// A version follows the name of a package, which may well end in "token".
	version = anyOf(`[:=]\s*["'][~^v=<>]*\d+\.\d+\.\d+(-[a-z]+[.\d]*)?["']`)
	// A madeUp password is what a test of a login holds.
	madeUp = anyOf(`(?i)[:=>]\s*["']([a-z]{2,7}[-_]?)?(pass(word)?|secret|token|abc|hunter)[-_]?\d{0,6}!?["']`)
)

func (f *file) checkSecrets() {
	source := sourcePath().MatchString(f.Path())
	for _, i := range surplus(patch.Trimmed(f.after.raw), patch.Trimmed(f.before.raw)) {
		raw := f.after.raw[i]
		values := version().ReplaceAllString(raw, "")
		if isTest(f.Path()) {
			values = madeUp().ReplaceAllString(values, "")
		}
		if (text.HoldsToken(raw) || text.HoldsSecret(values, source)) && !strings.Contains(f.Before, strings.TrimSpace(raw)) {
			f.trip(Secret, span{}, line(i))
			return
		}
	}
}
