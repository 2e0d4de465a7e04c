package fix

import (
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/work/patch"
)

// shownDiff gives a fix's change as the journal keeps it for people.
func shownDiff(d patch.Diff) string {
	const longest = 16 << 10
	shown := text.Clean(d.String())
	if len(shown) <= longest {
		return shown
	}
	return shown[:strings.LastIndexByte(shown[:longest], '\n')+1] + "(The commit has the rest.)\n"
}
