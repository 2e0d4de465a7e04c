package plan

import (
	"slices"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// mostInquiries bounds one look, in which the agent reads files for each.
const mostInquiries = 20

// look has an agent read the code for each point that would otherwise cost a person a doubt about a fact.
// Past a limit on spending, the person is asked as things stand.
func (p *planner) look() *step {
	var inquiries []review.Inquiry
	why := "the code may spare a question"
	for _, point := range p.st.Findings.Points {
		doubt := p.doubtAbout(point)
		if doubt == "" || len(inquiries) == mostInquiries {
			continue
		}
		inquiry := review.Inquiry{Task: p.taskFor(point), Doubt: doubt, Label: point.Label, Outside: point.OutOfScope(), Reason: point.Reason}
		if inquiry.Outside {
			why = "the change may make an old defect worse"
		}
		if doubt == review.DoubtDeclined {
			inquiry.Reason = point.Trouble.Detail
		}
		if doubt == review.DoubtPushed {
			inquiry.Code, why = point.Excerpt.Code, "someone has pushed since"
		}
		if doubt == review.DoubtAsked {
			why = "someone has asked a question, and the code may hold the reply"
		}
		inquiries = append(inquiries, inquiry)
	}
	if len(inquiries) == 0 || OverBudget(p.st, p.Policy) {
		return nil
	}
	if rest := p.awaitBudget("a look into "+text.Count(len(inquiries), "finding"), readingSeverity); rest != nil {
		return p.afterFinishedWork(rest)
	}
	return p.optional(Look{review.LookRequest{PR: p.pr, Inquiries: inquiries}}, "look into "+text.Count(len(inquiries), "finding"), why)
}

// doubtAbout gives the doubt that calls for a look, if there is one. A point gets one look before its question, and one after each push.
func (p *planner) doubtAbout(point *review.Point) review.Doubt {
	if point.Stage.Settled() || point.FixedByHand || point.Label == review.ClassificationFailed || p.st.AwaitsItsOriginal(point) {
		return ""
	}
	raised := func(test func(review.Finding) bool) bool { return slices.ContainsFunc(p.findingsOf(point), test) }
	if point.Asks {
		// No push answers a question, and no model dismisses one.
		if point.Stage == review.StageUndecided && !point.LookedInto && point.Ruling == nil && !p.settled(point) && !p.askedByUser(point) {
			return review.DoubtAsked
		}
		return ""
	}
	if point.Stage != review.StageUndecided {
		// The fixer, where it may run, finds out for itself whether a defect is still there, and a check runs again.
		// A person's word outside a thread of their own stands until they are answered.
		open := point.Stage == review.StageAsking || point.Stage == review.StageToFix && (p.settled(point) || p.blockedBy(review.SharedFix) != nil)
		if open && p.st.Branch.TheirPush > point.ReadAt && point.Label != review.PRDescription && !raised(func(f review.Finding) bool {
			return f.Origin == review.FromCI || threadless(f)
		}) {
			return review.DoubtPushed
		}
		return ""
	}
	switch {
	case point.LookedInto || point.Reverted || p.settled(point):
	case point.Trouble == nil && point.OutOfScope() && point.Label == review.Substantive && (point.Ruling == nil || point.LeftEarlier()):
		return review.DoubtUnsure // neither the diff nor an answer about another change shows whether this one makes old code worse
	case point.Ruling != nil:
	case point.Trouble != nil:
		if point.Trouble.Outcome == review.FixDeclined {
			return review.DoubtDeclined
		}
	case point.Confidence < review.SureFrom, p.wouldAsk(p.caseOf(point)):
		return review.DoubtUnsure
	case point.Label == review.BusinessQuestion && point.Path != "" && !raised(func(f review.Finding) bool { return !f.Origin.Bot() }):
		return review.DoubtQuestion
	}
	return ""
}

// wouldAsk reports whether a verdict falls short of the confidence that the kernel wants at its stakes.
func (p *planner) wouldAsk(c review.Case) bool {
	return c.Judged() && c.Confidence < p.Pack.Threshold(c.Stakes())
}
