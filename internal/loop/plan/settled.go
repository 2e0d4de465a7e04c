package plan

import (
	"slices"
	"sync"

	"github.com/buddhi/buddhi/internal/review"
)

const answeredElsewhere = "Another loop has answered it."

// dismissSettled spares the classifier what someone has dealt with before the loop read it, for as long as that stands.
func (p *planner) dismissSettled() *step {
	var events []review.Event
	rewritten := sync.OnceValue(p.rewritten)
	for _, finding := range p.st.Findings.All {
		thread := p.threads[finding.Thread]
		switch {
		case finding.Reading == review.ReadDismissed && finding.Resolved && thread != nil && !thread.Resolved,
			finding.Reading == review.ReadDismissed && (finding.Resolved || finding.Note == answeredElsewhere) && p.takenBackByAnother(finding):
			events = append(events, review.Reopened{Finding: finding.ID})
		case finding.Reading != review.Unread || finding.Reactivated:
		case finding.Origin == review.FromCI && p.passesNow(finding):
			events = append(events, review.Dismissed{Finding: finding.ID, Why: "The check passes now."})
		case finding.Origin == review.FromCI && finding.Seq < p.st.Branch.TheirPush:
			events = append(events, review.Dismissed{Finding: finding.ID, Why: "A later push runs the check again."})
		case p.resolved(finding) && (finding.OpensThread() || finding.At.Before(p.st.FirstAt)):
			events = append(events, review.Dismissed{Finding: finding.ID, Why: "The thread was resolved by " + thread.ResolvedBy.Login + ".", Resolved: true})
		case len(finding.Points) == 0 && p.closedByAnother(finding):
			events = append(events, review.Dismissed{Finding: finding.ID, Why: answeredElsewhere})
		case finding.Origin == review.FromPerson && rewritten()[finding.ID]:
			events = append(events, review.Dismissed{Finding: finding.ID, Why: "It has been rewritten."})
		}
	}
	return record(events...)
}

func (p *planner) passesNow(finding *review.Tracked) bool {
	// Jobs of different workflows may share a name.
	named := slices.DeleteFunc(slices.Clone(p.Observation.CI), func(c review.Check) bool { return c.Name != finding.Author })
	passed := func(c review.Check) bool { return c.Result == review.CheckPassed }
	amiss := func(c review.Check) bool { return !passed(c) && c.Result != review.CheckNeutral }
	return slices.ContainsFunc(named, passed) && !slices.ContainsFunc(named, amiss) || len(named) == 0 && p.ruled(review.EffectIgnoreCheck, finding.Author)
}

// resolved reports whether someone with a say has resolved a finding's thread, knowing of the finding.
func (p *planner) resolved(finding *review.Tracked) bool {
	thread := p.threads[finding.Thread]
	if thread == nil || !thread.Resolved || p.st.Posts.Resolved[thread.ID] || len(thread.Comments) == 0 || p.takenBackByAnother(finding) {
		return false
	}
	// A pull request's author can resolve threads without write access, and has no say.
	// Nor has a reviewer, which may call a finding addressed after any push: the code decides. Of another app, only open threads count.
	if withdrawn := finding.Origin == review.FromApp && thread.ResolvedBy == thread.Comments[0].Author; !thread.ResolvedBy.Writer && !withdrawn {
		return false
	}
	// The forge does not say when a thread was resolved, so a reply after the resolver's last word may be an objection.
	at := slices.IndexFunc(thread.Comments, func(c review.Comment) bool { return c.ID == finding.Comment })
	return at == 0 || at > 0 && slices.ContainsFunc(thread.Comments[at:], func(c review.Comment) bool {
		_, buddhis := review.MarkerOf(c.Body)
		return c.Author.Login == thread.ResolvedBy.Login && !buddhis
	})
}

// settled reports whether a point, or every thread or check of it, has been dealt with outside the loop.
func (p *planner) settled(point *review.Point) bool {
	if point.FixedByHand {
		return true
	}
	settled := false
	for _, id := range point.Findings {
		switch finding := p.st.Findings.ByID[id]; {
		case finding == nil, finding.Thread == "" && finding.Origin.Bot():
			continue
		case finding.Origin == review.FromCI:
			rerun := point.Stage == review.StageToFix && !point.Reactivated && finding.Seq < p.st.Branch.TheirPush
			settled = rerun || p.passesNow(finding)
		case !point.Reactivated && (p.closedByAnother(finding) || point.Asks && p.answeredByHand(finding)):
			settled = true
		default:
			// A thread may have been resolved because a fix was ordered, or made. That does not cover its failure, or its loss.
			ordered := point.Reactivated || slices.ContainsFunc(p.byThread()[finding.Thread], mayOrder)
			ownPoint := !finding.OpensThread() && finding.ID == point.Findings[0]
			settled = p.resolved(finding) && !ordered && !ownPoint
		}
		if !settled {
			return false
		}
	}
	return settled
}

func mayOrder(f *review.Tracked) bool {
	return f.Origin == review.FromPerson && (f.Reading == review.Unread || f.Instructs() || f.Repeats == review.BusinessQuestion)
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
	for _, finding := range p.st.Findings.All {
		if comments[finding.Comment] && !current[finding.ID] {
			stale[finding.ID] = true
		}
	}
	return stale
}
