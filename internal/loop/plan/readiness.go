package plan

import (
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// Readiness is whether a pull request could be merged now, by the rules of the gate.
type Readiness struct {
	Ready     bool                    `json:"ready"`
	Head      review.SHA              `json:"head"`
	Reviewers []review.ReviewerStatus `json:"reviewers"`
	// Reasons has everything that stands in the way, where the loop would name only the first.
	Reasons []Reason `json:"reasons"`
	// Open is the findings that are not settled.
	Open []review.Finding `json:"open_findings"`
}

// Reason is one thing that keeps the gate shut.
type Reason struct {
	Problem string `json:"problem"`
	Cure    string `json:"cure,omitempty"`
}

// catchUpWith folds into in.State all that the snapshot shows, as the loop's first steps would.
func catchUpWith(in Inputs) *planner {
	for {
		p := newPlanner(in)
		next := first(p.seeCalls, p.seeState, p.seeHead, p.seeMessages, p.seeTarget, p.dismissSettled, p.followPanel)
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
	r := Readiness{Head: in.Snapshot.PR.Head, Reviewers: []review.ReviewerStatus{}, Reasons: []Reason{}, Open: []review.Finding{}}
	if len(in.Snapshot.Gaps) > 0 {
		r.Reasons = append(r.Reasons, Reason{"could not read all of the pull request: " + text.Line(strings.Join(in.Snapshot.Gaps, "; "), reasonLimit), "Try again."})
		return r
	}
	if state := in.Snapshot.PR.State; state != review.PROpen {
		r.Reasons = append(r.Reasons, Reason{Problem: "it is " + strings.ToLower(string(state))})
		return r
	}
	p := catchUpWith(in)
	for _, seat := range p.seats {
		r.Reviewers = append(r.Reviewers, seat.ReviewerStatus)
	}
	for _, finding := range p.st.Tracked {
		if !finding.Settled() {
			r.Open = append(r.Open, finding.Finding)
		}
	}
	r.Reasons = slices.Concat(r.Reasons, p.workLeft(len(r.Open)), p.gateReasons())
	if s := p.githubAgrees(); s != nil && len(r.Reasons) == 0 {
		r.Reasons = append(r.Reasons, reasonOf(s))
	}
	r.Ready = len(r.Reasons) == 0
	return r
}

// workLeft is what the loop would see to before it came to the gate.
func (p *planner) workLeft(open int) []Reason {
	var reasons []Reason
	var pending []string
	for _, seat := range p.seats {
		if seat.pending() {
			pending = append(pending, seat.Name)
		}
	}
	if p.st.Head != p.pr.Head {
		reasons = append(reasons, Reason{Problem: "GitHub does not show the latest push yet"})
	}
	if len(pending) > 0 {
		reasons = append(reasons, Reason{Problem: p.st.Head.Short() + " has no finished review from " + list(pending)})
	} else if s := p.unreviewed(); s != nil {
		reasons = append(reasons, Reason{Problem: s.why})
	}
	if open > 0 {
		reasons = append(reasons, Reason{Problem: text.Count(open, "finding") + " not settled"})
	}
	if p.st.AuditFrom != "" {
		reasons = append(reasons, Reason{Problem: "someone has pushed since Buddhi's fixes, which have yet to be looked for in the new head"})
	}
	if p.pr.MergeState == review.MergeDirty {
		reasons = append(reasons, Reason{Problem: "it has a conflict with " + text.Line(p.pr.BaseBranch, titleLimit)})
	}
	return reasons
}

func (p *planner) gateReasons() []Reason {
	var reasons []Reason
	// The gate waits while a red check is being read, and only then calls it red.
	if failed := p.checks(review.CheckFailed); len(failed) > 0 {
		reasons = append(reasons, Reason{Problem: "CI is red: " + checkNames(failed)})
	} else if s := p.ciGreen(); s != nil && p.lacksCI() && len(p.Observation.Queued) == 0 {
		reasons = append(reasons, Reason{"no check has started on " + p.st.Head.Short(), "If the repository has no CI, pass --ci none."})
	} else if s != nil {
		reasons = append(reasons, reasonOf(s))
	}
	for _, s := range p.objections() {
		reasons = append(reasons, reasonOf(s))
	}
	return reasons
}

func reasonOf(s *step) Reason {
	if s.block == nil {
		return Reason{Problem: s.why}
	}
	return Reason{s.why, s.block.Detail}
}

// Rehearse gives the next step of a dry run, which reads and decides, and never waits for a reviewer.
// It is nil when every finding has its disposition. Like Check, it changes in.State.
func Rehearse(in Inputs) Action {
	p := catchUpWith(in)
	p.seats = nil
	if next := first(p.classify, p.decide); next != nil {
		return next.do
	}
	return nil
}
