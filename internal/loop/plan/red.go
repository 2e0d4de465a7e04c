package plan

import (
	"slices"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// red is the block for checks that have failed, and that no fix is coming for.
func (p *planner) red(failed []review.Check) *step {
	names := checkNames(failed)
	s := p.blocked("ci-red/"+review.Digest(names), "CI is red: "+names, "No fix was made for it. Someone with write access can run it again, or push one.")
	if !slices.ContainsFunc(failed, func(c review.Check) bool { return !p.leftByUser(c.Name) }) {
		s.block = nil // they know
	} else if option, ok := p.ignoreOption(failed[0].Name); ok {
		s.block.Options = append(s.block.Options, option)
	}
	return s
}

// leftByUser reports whether the user has chosen, on this pull request, to leave a check's failure.
func (p *planner) leftByUser(name string) bool {
	return slices.ContainsFunc(p.st.At(review.StageSkipped), func(pt *review.Point) bool {
		return pt.Asked != nil && pt.Asked.Answer != nil &&
			slices.ContainsFunc(p.findingsOf(pt), func(f review.Finding) bool { return f.Origin == review.FromCI && f.Author == name })
	})
}

// ignoreOption lets the user rule out a check that is red for reasons of its own.
func (p *planner) ignoreOption(name string) (review.Option, bool) {
	return review.Option{Label: "Always ignore the check " + text.Line(name, titleLimit), Effect: review.EffectIgnoreCheck, Text: name}, p.mayIgnore(name)
}

// mayIgnore is false for a check that the branch rules require, and for a name that several checks share.
func (p *planner) mayIgnore(name string) bool {
	named := slices.DeleteFunc(slices.Clone(p.Snapshot.Checks), func(c review.Check) bool { return c.Name != name })
	return len(named) == 1 && !named[0].Required && !slices.Contains(p.Snapshot.Rules.RequiredChecks, name)
}

func (p *planner) withoutIgnored(checks []review.Check) []review.Check {
	return slices.DeleteFunc(slices.Clone(checks), func(c review.Check) bool { return p.ruled(review.EffectIgnoreCheck, c.Name) && p.mayIgnore(c.Name) })
}
