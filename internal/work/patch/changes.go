package patch

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
)

// Changes reads which lines git's unified diff has changed, in the files that it is known to be about.
// A file whose part cannot be read gets no spans.
func Changes(diff string, files []string) review.Changes {
	changes := review.Changes{}
	for _, file := range files {
		changes[file] = nil
	}
	file, next, inHeader, removed := "", 0, true, false
	for line := range strings.Lines(diff) {
		mark := line[0]
		// Lines that were only removed leave their mark on the two beside them.
		if removed && mark != '-' && mark != '+' && mark != '\\' {
			changes[file] = append(changes[file], review.Span{First: next - 1, Last: next})
		}
		removed = !inHeader && (mark == '-' || mark == '\\' && removed)
		switch {
		case strings.HasPrefix(line, "diff --git "):
			file, inHeader = "", true
		case strings.HasPrefix(line, "@@ "):
			_, added, _ := strings.Cut(line, " +")
			_, _ = fmt.Sscanf(added, "%d", &next) // git writes the header
			inHeader = false
		case inHeader && strings.HasPrefix(line, "+++ "):
			file = newName(line)
		case inHeader:
		case mark == '+':
			if spans := changes[file]; len(spans) > 0 && spans[len(spans)-1].Last == next-1 {
				spans[len(spans)-1].Last = next
			} else {
				changes[file] = append(spans, review.Span{First: next, Last: next})
			}
			next++
		case mark == ' ', mark == '\n':
			next++
		}
	}
	if removed {
		changes[file] = append(changes[file], review.Span{First: next - 1, Last: next})
	}
	delete(changes, "")
	return changes
}

// newName reads a line such as `+++ b/cart.go`. Git quotes an unusual name, and ends one that has a space with a tab.
func newName(line string) string {
	name := strings.TrimSuffix(strings.TrimSuffix(line[len("+++ "):], "\n"), "\t")
	if plain, err := strconv.Unquote(name); err == nil {
		name = plain
	}
	if name, ok := strings.CutPrefix(name, "b/"); ok {
		return name
	}
	return ""
}
