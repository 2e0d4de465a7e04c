package tripwire

import (
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/work/patch"
)

// In these languages a value without quotes is a name or a type.
var sourcePath = anyOf(`\.(go|py|rs|java|kt|scala|cs|swift|rb|[cm]?[jt]sx?)$`)

func (f *file) checkSecrets() {
	source := sourcePath().MatchString(f.Path())
	for _, i := range surplus(patch.Trimmed(f.after.raw), patch.Trimmed(f.before.raw)) {
		if raw := f.after.raw[i]; text.HoldsSecret(raw, source) && !strings.Contains(f.Before, strings.TrimSpace(raw)) {
			f.trip(Secret, span{}, line(i))
			return
		}
	}
}
