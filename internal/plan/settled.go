package plan

import (
	"slices"
	"sync"

	"github.com/buddhi/buddhi/internal/review"
)

// dismissSettled spares the classifier what someone has dealt with before the loop read it.
func (p *planner) dismissSettled() *step {
	var events []review.Event
	rewritten := sync.OnceValue(p.rewritten)
	for _, finding := range p.st.Tracked {
		if finding.Reading != review.Unread {
			continue
		}
		if why := p.settledElsewhere(finding); why != "" {
			events = append(events, review.Dismissed{Finding: finding.ID, Why: why, Resolved: finding.Thread != ""})
		} else if finding.Origin == review.FromPerson && rewritten()[finding.ID] {
			events = append(events, review.Dismissed{Finding: finding.ID, Why: "It has been rewritten."})
		}
	}
	return record(events...)
}

// settledElsewhere says how a finding was dealt with outside the loop, if it was.
func (p *planner) settledElsewhere(finding *review.Tracked) string {
	if finding.Origin == review.FromCI {
		// Jobs of different workflows may share a name.
		named := slices.DeleteFunc(slices.Clone(p.Observation.CI), func(c review.Check) bool { return c.Name != finding.Author })
		passed := func(c review.Check) bool { return c.Result == review.CheckPassed }
		amiss := func(c review.Check) bool { return !passed(c) && c.Result != review.CheckNeutral }
		if slices.ContainsFunc(named, passed) && !slices.ContainsFunc(named, amiss) {
			return "The check passes now."
		}
		return ""
	}
	thread := p.threads[finding.Thread]
	if thread == nil || !thread.Resolved || p.st.Resolved[thread.ID] || len(thread.Comments) == 0 {
		return ""
	}
	opener := thread.Comments[0]
	// A pull request's author can resolve threads without write access, and has no say.
	trusted := thread.ResolvedBy.Writer || opener.Author.Bot && thread.ResolvedBy == opener.Author
	// A later reply may be an objection to the very resolution.
	covered := finding.Comment == opener.ID || finding.At.Before(p.st.FirstAt)
	if !trusted || !covered {
		return ""
	}
	return "The thread was resolved by " + thread.ResolvedBy.Login + "."
}

// settled reports whether every thread or check of a point has been dealt with outside the loop.
func (p *planner) settled(point *review.Point) bool {
	settled := false
	for _, id := range point.Findings {
		finding := p.st.Findings[id]
		if finding == nil || finding.Thread == "" && finding.Origin == review.FromReviewer {
			continue
		}
		// A thread may have been resolved because a fix was ordered, or made. That does not cover its failure, or its loss.
		if p.settledElsewhere(finding) == "" || point.Pressed && finding.Origin != review.FromCI {
			return false
		}
		settled = true
	}
	return settled
}

// rewritten finds the people's comments that have been edited since, and whose new text is a finding of its own.
func (p *planner) rewritten() map[review.FindingID]bool {
	current, comments := map[review.FindingID]bool{}, map[string]bool{}
	for _, finding := range p.Observation.Findings {
		if finding.Origin == review.FromPerson {
			current[finding.ID], comments[finding.Comment] = true, true
		}
	}
	stale := map[review.FindingID]bool{}
	for _, finding := range p.st.Tracked {
		if comments[finding.Comment] && !current[finding.ID] {
			stale[finding.ID] = true
		}
	}
	return stale
}
