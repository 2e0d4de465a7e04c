package plan

import (
	"github.com/buddhi/buddhi/internal/review"
)

// Readiness is whether a pull request could be merged now.
type Readiness struct {
	Ready     bool                    `json:"ready"`
	Head      review.SHA              `json:"head"`
	Reviewers []review.ReviewerStatus `json:"reviewers"`
	Blockers  []review.Blocker        `json:"reasons"`
}

// catchUpWith folds into in.State all that the snapshot shows, as the loop's first steps would.
func catchUpWith(in Inputs) *planner {
	for {
		p := newPlanner(in)
		next := first(p.seeCalls, p.seeState, p.seeHead, p.placeFindings, p.seeMessages, p.seeTarget, p.dismissSettled, p.followPanel)
		if next == nil || len(next.record) == 0 {
			return p
		}
		for _, event := range next.record {
			in.State.Apply(review.Entry{At: in.Now, Event: event})
		}
	}
}

// Check judges a pull request with no model and no write. It changes in.State, which must be a copy that is never saved.
func Check(in Inputs) Readiness {
	p := newPlanner(in)
	if p.firstIn(final) != nil {
		p.seats = nil
	} else {
		p = catchUpWith(in)
	}
	return Readiness{Ready: len(p.blockers) == 0, Head: p.pr.Head, Reviewers: p.reviewers(), Blockers: p.listBlockers()}
}

func (p *planner) reviewers() []review.ReviewerStatus {
	all := []review.ReviewerStatus{}
	for _, seat := range p.seats {
		all = append(all, seat.ReviewerStatus)
	}
	return all
}

func (p *planner) listBlockers() []review.Blocker {
	all := []review.Blocker{}
	for _, b := range p.blockers {
		all = append(all, b.Blocker)
	}
	return all
}

// Rehearse gives the next step of a dry run, which reads and decides, and never waits for a reviewer.
// It is nil when every finding has its disposition. Like Check, it changes in.State.
func Rehearse(in Inputs) Action {
	in.Spending.Used = 0 // the user has asked for this reading, now
	p := catchUpWith(in)
	p.seats = nil
	if next := first(p.classify, p.look, p.decide); next != nil {
		return next.do
	}
	return nil
}
