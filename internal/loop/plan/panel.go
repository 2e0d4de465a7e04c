package plan

import (
	"cmp"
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
		} else if s.pass.Summoned() && !p.hasUnreadProse(s) && !p.Now.Before(s.deadline()) {
			events = append(events, review.GaveUp{Reviewer: s.Name, After: s.reviewer.Timeout})
		}
	}
	return record(events...)
}

// deadline is when a reviewer that was asked has had its time. One that is posting findings keeps its quiet window.
func (s seat) deadline() time.Time {
	if s.pass.Stage == review.PassExpected {
		return s.pass.AskedAt.Add(min(unaskedGrace, s.reviewer.Timeout))
	}
	return latest(s.pass.AskedAt.Add(s.reviewer.Timeout), s.quietAt())
}

func (s seat) quietAt() time.Time {
	return latest(s.pass.LastFinding, s.pass.LastProse).Add(s.reviewer.Quiet)
}

// concluded says why a reviewer that gave no end signal has finished, if it has.
func (p *planner) concluded(s seat) string {
	spoke := !s.pass.LastFinding.IsZero()
	for _, id := range s.pass.Prose {
		prose := p.st.Findings.ByID[id]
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
		return p.st.Findings.ByID[id] != nil && p.st.Findings.ByID[id].Reading == review.Unread
	})
}

func (p *planner) reviewsUnasked(s seat) bool {
	if s.pass.Stage != review.PassNew || s.reviewer.Local() || p.pr.Draft {
		return false
	}
	byRule := p.Snapshot.Rules.AutoReviews[s.reviewer.Summons]
	if p.st.Branch.Before != "" {
		return s.reviewer.OnPush || byRule.OnPush
	}
	justOpened := p.Now.Sub(p.pr.CreatedAt) < unaskedGrace
	return justOpened && (s.reviewer.OnOpen || byRule.OnOpen)
}

// summonAtOnce puts a summons before the replies, which can take many minutes. One that is failing must not hold them back.
func (p *planner) summonAtOnce() *step {
	if s := p.summon(); s != nil && s.do != nil {
		return s
	}
	return nil
}

func (p *planner) summon() *step {
	var due []review.Reviewer
	var names []string
	for _, s := range p.seats {
		overdue := s.pending() && s.pass.Unasked() && !p.Now.Before(s.deadline())
		if s.reviewer.Local() || s.Standing != review.NotAsked && !overdue {
			continue
		}
		// A request that is made while the last one is still open is taken for that one, and gets no review of its own.
		if s.reviewer.Summons.Request != "" && p.Now.Before(p.st.Panel.Members[s.Name].BusySince(p.st.Branch.Head).Add(s.reviewer.Timeout)) {
			continue
		}
		// After a quota notice, one pull request asks first, so that a second refusal is collected once.
		key := quotaKey(s.Name)
		if quota, reserved := p.Reservations[key]; reserved && !quota.Until.After(p.Now) {
			return updateStore(Reserve{Key: key, Until: p.Now.Add(s.reviewer.Timeout)})
		}
		due, names = append(due, s.reviewer), append(names, s.Name)
	}
	if len(due) == 0 {
		return nil
	}
	return p.act(Summon{due}, "summon "+list(names), p.st.Branch.Head.Short()+" needs a review")
}

func (p *planner) reviewPending() *blocker {
	var names []string
	var until time.Time
	for _, s := range p.seats {
		if s.pending() {
			names, until = append(names, s.Name), p.earliest(until, s.deadline(), s.quietAt())
		}
	}
	if len(names) == 0 {
		return nil
	}
	b := found(list(names), p.st.Branch.Head.Short()+" has no finished review from "+list(names))
	b.until = until
	return b
}

func (p *planner) awaitPanel(b *blocker) *step {
	return wait(review.PhaseReviewing, "waiting for "+b.Subject+" to review "+p.st.Branch.Head.Short(), b.until)
}

// absence says why no reviewer has finished the head or is at work on it, and when the first will be back.
// The excuse is empty if one has, or is.
func (p *planner) absence() (excuse string, back time.Time) {
	var excuses []string
	for _, s := range p.seats {
		if s.Standing == review.Finished || s.pending() {
			return "", time.Time{}
		}
		excuses, back = append(excuses, s.Name+": "+s.Detail), p.earliest(back, s.back)
	}
	return cmp.Or(strings.Join(excuses, "; "), "the panel is empty"), back
}

func (p *planner) reviewersAway() *blocker {
	excuse, back := p.absence()
	if back.IsZero() {
		return nil
	}
	head := p.st.Branch.Head.Short()
	b := found(excuse, fmt.Sprintf("no reviewer can take %s before %s (%s)", head, back.UTC().Format("Jan 2 15:04 UTC"), excuse))
	b.instance, b.until = back.UTC().Format(time.DateOnly), back
	if back.Sub(p.Now) < longAbsence {
		b.Problem = fmt.Sprintf("no reviewer can take %s yet (%s)", head, excuse)
		b.meanwhile = pause(b.Problem, back)
	}
	return b
}

// unreviewed keeps the gate shut when the whole panel has fallen away.
func (p *planner) unreviewed() *blocker {
	excuse, back := p.absence()
	if excuse == "" || !back.IsZero() {
		return nil
	}
	b := found(excuse, fmt.Sprintf("%s was not reviewed (%s)", p.st.Branch.Head.Short(), excuse))
	b.instance = string(p.st.Branch.Head)
	return b
}

func (p *planner) askToResummon(b *blocker) *step {
	return ask(review.PhaseNotReady, b, review.Question{
		Kind: review.AskBlocked, Title: "No reviewer has reviewed " + p.st.Branch.Head.Short(),
		Detail:  sentence(b.Subject) + " It will not be merged unreviewed. " + b.Cure,
		Choices: choices("Quotas and outages pass.", review.Option{Label: "Summon the reviewers again", Effect: review.EffectResummon}, stopOption),
	})
}
