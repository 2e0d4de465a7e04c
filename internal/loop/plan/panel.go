package plan

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	// unaskedGrace is how long a reviewer that should start by itself has to show a sign of life.
	unaskedGrace = 3 * time.Minute
	// longAbsence is a wait for a reviewer's quota that is too long to pass in silence.
	longAbsence = 12 * time.Hour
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
	member := p.st.Members[reviewer.Name]
	s := seat{reviewer: reviewer, pass: member.Pass(p.st.Head)}
	s.Name, s.Since = reviewer.Name, s.pass.AskedAt
	hold := p.Reservations[quotaKey(reviewer.Name)]
	switch {
	case s.pass.Finished():
		s.Standing, s.Since = review.Finished, s.pass.FinishedAt
	case s.pass.Declined != "":
		s.Standing, s.Detail = review.Excluded, refusals[s.pass.Declined]
	case member != nil && member.Exclusion.InForce(p.Now):
		s.Standing, s.Detail, s.back = review.Excluded, refusals[member.Exclusion.Cause], member.Exclusion.Until
	case s.pass.TimedOut:
		s.Standing, s.Detail = review.TimedOut, "no answer in "+text.Span(reviewer.Timeout)
	case s.pass.Working && !s.pass.AskedAt.IsZero():
		s.Standing = review.Reviewing
	case !s.pass.AskedAt.IsZero():
		s.Standing = review.Asked
	case hold.Until.After(p.Now) && hold.Owner != p.pr.Ref.Key():
		s.Standing, s.Detail, s.back = review.Excluded, refusals[review.KindQuota], hold.Until
		if hold.Owner != "" {
			s.Detail, s.back = "another pull request is finding out whether its quota is back", p.Now.Add(slowPoll)
		}
	default:
		s.Standing = review.NotAsked
	}
	return s
}

var refusals = map[review.Kind]string{
	review.KindQuota:         "out of quota",
	review.KindTooLarge:      "the pull request is too large for it",
	review.KindError:         "its review failed",
	review.KindNotConfigured: "not set up for this repository",
	review.KindSkipped:       "it skipped this head",
}

// followPanel records what time alone has settled: quiet windows and timeouts.
func (p *planner) followPanel() *step {
	var events []review.Event
	for _, s := range p.seats {
		if !s.pending() {
			continue
		}
		if why := p.concluded(s); why != "" {
			events = append(events, review.Concluded{Reviewer: s.Name, Why: why})
		} else if s.Standing == review.NotAsked && p.reviewsUnasked(s) {
			events = append(events, review.Awaited{Reviewer: s.Name})
		} else if s.Standing != review.NotAsked && !s.pass.Unasked && !p.hasUnreadProse(s) && !p.Now.Before(s.deadline()) {
			events = append(events, review.GaveUp{Reviewer: s.Name, After: s.reviewer.Timeout})
		}
	}
	return record(events...)
}

// deadline is when a reviewer that was asked has had its time. One that is posting findings keeps its quiet window.
func (s seat) deadline() time.Time {
	if s.pass.Unasked && !s.pass.Working {
		return s.pass.AskedAt.Add(min(unaskedGrace, s.reviewer.Timeout))
	}
	return slices.MaxFunc([]time.Time{s.pass.AskedAt.Add(s.reviewer.Timeout), s.quietAt()}, time.Time.Compare)
}

func (s seat) quietAt() time.Time {
	return slices.MaxFunc([]time.Time{s.pass.LastFinding, s.pass.LastProse}, time.Time.Compare).Add(s.reviewer.Quiet)
}

// concluded says why a reviewer that gave no end signal has finished, if it has.
func (p *planner) concluded(s seat) string {
	spoke := !s.pass.LastFinding.IsZero()
	for _, id := range s.pass.Prose {
		prose := p.st.Findings[id]
		if prose == nil {
			continue
		}
		if prose.Reading == review.ReadClean {
			return "its message reports a clean review"
		}
		spoke = spoke || slices.ContainsFunc(prose.Points, func(pt *review.Point) bool { return pt.Label != review.ClassificationFailed })
	}
	if spoke && !p.Now.Before(s.quietAt()) && !slices.Contains(p.Observation.Running, s.Name) {
		return "it has been quiet for " + text.Span(s.reviewer.Quiet) + " since its last finding"
	}
	return ""
}

func (p *planner) hasUnreadProse(s seat) bool {
	return slices.ContainsFunc(s.pass.Prose, func(id review.FindingID) bool {
		return p.st.Findings[id] != nil && p.st.Findings[id].Reading == review.Unread
	})
}

func (p *planner) reviewsUnasked(s seat) bool {
	if s.pass.Awaited || s.reviewer.Local() || p.pr.Draft {
		return false
	}
	byRule := p.Snapshot.Rules.AutoReviews[s.reviewer.Summons]
	if p.st.Before != "" {
		return s.reviewer.OnPush || byRule.OnPush
	}
	justOpened := p.Now.Sub(p.pr.CreatedAt) < unaskedGrace
	return justOpened && (s.reviewer.OnOpen || byRule.OnOpen)
}

func (p *planner) summon() *step {
	var due []review.Reviewer
	var names []string
	for _, s := range p.seats {
		overdue := s.pending() && s.pass.Unasked && !p.Now.Before(s.deadline())
		if s.reviewer.Local() || s.Standing != review.NotAsked && !overdue {
			continue
		}
		// After a quota notice, one pull request asks first, so that a second refusal is collected once.
		key := quotaKey(s.Name)
		if hold, held := p.Reservations[key]; held && !hold.Until.After(p.Now) {
			return updateStore(Reserve{Key: key, Until: p.Now.Add(s.reviewer.Timeout)})
		}
		due, names = append(due, s.reviewer), append(names, s.Name)
	}
	if len(due) == 0 {
		return nil
	}
	return p.act(Summon{due}, "summon "+list(names), p.st.Head.Short()+" needs a review")
}

func (p *planner) reviewLocally() *step {
	for _, s := range p.seats {
		if !s.reviewer.Local() || s.Standing != review.NotAsked {
			continue
		}
		if over := p.overBudget(); over != nil {
			return over
		}
		why := "it sits on the panel"
		if s.reviewer.Fallback {
			why = "no hosted reviewer has finished"
		}
		return p.act(LocalReview{s.reviewer}, "have "+s.Name+" review "+p.st.Head.Short(), why)
	}
	return nil
}

func (p *planner) panelDone() bool { return !slices.ContainsFunc(p.seats, seat.pending) }

func (p *planner) awaitPanel() *step {
	var names []string
	var wake time.Time
	for _, s := range p.seats {
		if s.pending() {
			names = append(names, s.Name)
			wake = p.earliest(wake, s.deadline(), s.quietAt())
		}
	}
	if len(names) == 0 {
		return nil
	}
	return wait(review.PhaseReviewing, "waiting for "+list(names)+" to review "+p.st.Head.Short(), wake)
}

// earliest gives the first of the times that lie ahead, or zero.
func (p *planner) earliest(times ...time.Time) time.Time {
	var first time.Time
	for _, t := range times {
		if t.After(p.Now) && (first.IsZero() || t.Before(first)) {
			first = t
		}
	}
	return first
}

// unreviewed keeps the gate shut when the whole panel has fallen away.
func (p *planner) unreviewed() *step {
	var back time.Time
	var excuses []string
	for _, s := range p.seats {
		if s.Standing == review.Finished {
			return nil
		}
		back = p.earliest(back, s.back)
		excuses = append(excuses, s.Name+": "+s.Detail)
	}
	head, excuse := p.st.Head.Short(), strings.Join(excuses, "; ")
	if !back.IsZero() {
		why := fmt.Sprintf("no reviewer can take %s before %s (%s)", head, back.UTC().Format("Jan 2 15:04 UTC"), excuse)
		if back.Sub(p.Now) < longAbsence {
			return pause(fmt.Sprintf("no reviewer can take %s yet (%s)", head, excuse), back)
		}
		s := p.blocked("away/"+back.UTC().Format(time.DateOnly), why, "You can name other reviewers, or a local one, in the settings.")
		s.wake = back
		return s
	}
	if len(p.seats) == 0 {
		excuse = "the panel is empty"
	}
	return ask(review.PhaseNotReady, fmt.Sprintf("%s was not reviewed (%s)", head, excuse), &block{
		key: "unreviewed/" + string(p.st.Head),
		Question: review.Question{
			Kind: review.AskBlocked, Title: "No reviewer has reviewed " + head,
			Detail: sentence(excuse) + " It will not be merged unreviewed. You can mend the cause, name other reviewers or a local one " +
				"in the settings, or review and merge it yourself.",
			Choices: choices("Quotas and outages pass.", review.Option{Label: "Summon the reviewers again", Effect: review.EffectResummon}, stopOption),
		},
	})
}
