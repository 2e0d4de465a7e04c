package tripwire

import (
	"fmt"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/work/patch"
)

// Trip is one reason not to push a change unseen.
type Trip struct {
	Kind Kind
	// Where is a file, with its line if there is one; for TooLarge, the size.
	Where string
	// Lines are the offending lines, marked as in a diff, with secrets masked. It is empty if no line is to blame.
	Lines string
}

// String gives the trip as a diff's hunk, whose heading is the reason.
func (t Trip) String() string {
	return fmt.Sprintf("@@ %s: %s @@\n%s", strings.Join(strings.Fields(t.Where), " "), t.Kind, t.Lines)
}

// mostTold is how many trips a person is told of.
const mostTold = 5

// Explain gives the trips as one sentence.
func Explain(trips []Trip) string {
	var parts []string
	for _, t := range trips[:min(len(trips), mostTold)] {
		parts = append(parts, fmt.Sprintf("%s (%s)", t.Kind, t.Where))
	}
	if len(trips) > mostTold {
		parts = append(parts, fmt.Sprintf("and %d more", len(trips)-mostTold))
	}
	return "the fix " + strings.Join(parts, "; ")
}

// Show gives a change with its offending lines first, so that they are in view wherever it is cut short.
func Show(trips []Trip, d patch.Diff) string {
	var b strings.Builder
	for _, t := range trips[:min(len(trips), mostTold)] {
		if t.Lines != "" {
			b.WriteString(t.String())
		}
	}
	if b.Len() > 0 {
		b.WriteString("\nThe whole change:\n")
	}
	return b.String() + d.String()
}

// Union adds to some trips those that they lack.
func Union(trips, more []Trip) []Trip {
	for _, t := range more {
		if !slices.Contains(trips, t) {
			trips = append(trips, t)
		}
	}
	return trips
}
