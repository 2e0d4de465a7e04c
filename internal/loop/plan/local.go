package plan

import "github.com/buddhi/buddhi/internal/review"

// localDue gives the first local reviewer that has yet to review the head, or nil.
func (p *planner) localDue() *review.Reviewer {
	for _, s := range p.seats {
		if s.reviewer.Local() && s.Standing == review.NotAsked {
			return &s.reviewer
		}
	}
	return nil
}

func (p *planner) reviewLocally() *step {
	reviewer := p.localDue()
	if reviewer == nil {
		return nil
	}
	if over := p.overBudget(); over != nil {
		return over
	}
	why := "it sits on the panel"
	if reviewer.Fallback {
		why = "no hosted reviewer has finished"
	}
	return p.act(LocalReview{*reviewer}, "have "+reviewer.Name+" review "+p.st.Branch.Head.Short(), why)
}
