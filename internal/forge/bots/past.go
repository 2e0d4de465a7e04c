package bots

import (
	"slices"

	"github.com/buddhi/buddhi/internal/review"
)

// readPast leaves the reviewers' own checks out of what CI is expected to bring.
func (o *observer) readPast() {
	ci := func(checks []review.Check) []review.Check {
		return slices.DeleteFunc(slices.Clone(checks), func(check review.Check) bool {
			return slices.ContainsFunc(o.catalog.bots, func(b *bot) bool { return b.runs(check) })
		})
	}
	o.out.Past.Earlier = ci(o.snap.Past.Earlier)
	for _, checks := range o.snap.Past.Merged {
		o.out.Past.Merged = append(o.out.Past.Merged, ci(checks))
	}
}
