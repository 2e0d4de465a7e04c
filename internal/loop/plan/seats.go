package plan

import (
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// A seat is one reviewer's standing on the head.
type seat struct {
	review.ReviewerStatus
	reviewer review.Reviewer
	pass     review.Pass
	// back is when an exclusion ends.
	back time.Time
}

func (s seat) pending() bool {
	return s.Standing == review.NotAsked || s.Standing == review.Asked || s.Standing == review.Reviewing
}

func (p *planner) seatPanel() []seat {
	var hosted, local []seat
	for _, reviewer := range p.Policy.Panel {
		if !reviewer.Local() {
			hosted = append(hosted, p.seat(reviewer))
		}
	}
	covered := slices.ContainsFunc(hosted, func(s seat) bool { return s.pending() || s.Standing == review.Finished })
	for _, reviewer := range p.Policy.Panel {
		seat := p.seat(reviewer)
		if spare := reviewer.Fallback && covered && seat.pending(); reviewer.Local() && !spare {
			local = append(local, seat)
		}
	}
	return append(hosted, local...)
}

func (p *planner) seat(reviewer review.Reviewer) seat {
	member := p.st.Panel.Members[reviewer.Name]
	s := seat{reviewer: reviewer, pass: member.Pass(p.st.Branch.Head)}
	s.Name, s.Since = reviewer.Name, s.pass.AskedAt
	quota := p.Reservations[quotaKey(reviewer.Name)]
	switch {
	case s.pass.Finished():
		s.Standing, s.Since = review.Finished, s.pass.FinishedAt
	case declined(s.pass) != "":
		s.Standing, s.Detail = review.Excluded, refusals[declined(s.pass)]
	case member != nil && member.Exclusion.InForce(p.Now):
		s.Standing, s.Detail, s.back = review.Excluded, refusals[member.Exclusion.Cause], member.Exclusion.Until
	case s.pass.Stage == review.PassTimedOut:
		s.Standing, s.Detail = review.TimedOut, "no answer in "+text.Span(reviewer.Timeout)
	case s.pass.Stage == review.PassWorking, s.pass.Stage == review.PassVolunteered:
		s.Standing = review.Reviewing
	case s.pass.Stage == review.PassAsked, s.pass.Stage == review.PassExpected:
		s.Standing = review.Asked
	case quota.Until.After(p.Now) && quota.Owner != p.pr.Ref.Key():
		s.Standing, s.Detail, s.back = review.Excluded, refusals[review.KindQuota], quota.Until
		if quota.Owner != "" {
			s.Detail, s.back = "another pull request is finding out whether its quota is back", p.Now.Add(slowPoll)
		}
	default:
		s.Standing = review.NotAsked
	}
	return s
}

// declined gives the cause for which a reviewer is not asked for a head again, if there is one.
// A failure gets one more try, and a quota notice that names a time gets two.
func declined(pass review.Pass) review.Kind {
	switch {
	case pass.Refusals[review.KindSkipped] >= 1:
		return review.KindSkipped
	case pass.Refusals[review.KindError] >= 2:
		return review.KindError
	case pass.Refusals[review.KindQuota] >= 3:
		return review.KindQuota
	}
	return ""
}

var refusals = map[review.Kind]string{
	review.KindQuota:         "out of quota",
	review.KindTooLarge:      "the pull request is too large for it",
	review.KindError:         "its review failed",
	review.KindNotConfigured: "not set up for this repository",
	review.KindSkipped:       "it skipped this head",
}

func (p *planner) panelDone() bool { return !slices.ContainsFunc(p.seats, seat.pending) }
