package tripwire

import (
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/work/patch"
)

// In these languages a value without quotes is a name or a type.
var sourcePath = anyOf(`\.(go|py|rs|java|kt|scala|cs|swift|rb|[cm]?[jt]sx?)$`)

func addedSecret(f patch.File, hunks []patch.Hunk) (int, bool) {
	before := patch.Count(patch.Trimmed(patch.Lines(f.Before)))
	source := sourcePath().MatchString(f.Path())
	return firstAdded(hunks, func(_ int, line string) bool {
		return before[strings.TrimSpace(line)] == 0 && text.HoldsSecret(line, source)
	})
}
