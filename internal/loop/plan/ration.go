package plan

import (
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

// The severities at which work that is no fix is rationed. Reading is how the stakes of a finding become known, so it is the last to wait.
const (
	readingSeverity = review.Critical
	// WholeSeverity is that of a review or an update, which are about the whole pull request.
	WholeSeverity = review.High
)

// Tomorrow gives the time at which a pack's day ends.
func Tomorrow(pack buddhi.PolicyPack, now time.Time) time.Time {
	if now = now.UTC(); pack.Zone != nil {
		now = now.In(pack.Zone)
	}
	next := time.Date(now.Year(), now.Month(), now.Day()+1, 0, 0, 0, 0, now.Location())
	if next.Day() == now.Day() {
		return next.Add(time.Hour) // daylight saving has skipped midnight
	}
	return next
}

// rationFor gives what the day's spend takes from a point's fix.
func (p *planner) rationFor(point *review.Point) buddhi.Ration {
	if point.Approved != nil {
		return buddhi.Ration{} // it is applied as it is
	}
	severity, _ := p.severityOf(point)
	stakes := severity.Stakes()
	if point.Reactivated {
		stakes = max(stakes, review.High.Stakes()) // a person has asked for it
	}
	return p.Pack.Ration(p.Spending, stakes, buddhi.Effort(point.Decision().Spend.Effort))
}

// postponed applies while fixes wait for the day's model budget. They stay open, so nothing merges over them.
func (p *planner) postponed() *blocker {
	var waiting []string
	for _, point := range p.st.At(review.StageToFix) {
		if ration := p.rationFor(point); ration.Postponed {
			waiting = append(waiting, ration.Reason)
		}
	}
	if len(waiting) == 0 {
		return nil
	}
	return p.untilTomorrow(text.Count(len(waiting), "fix"), waiting[0])
}

func (p *planner) untilTomorrow(what, why string) *blocker {
	b := met(review.Postponed, "", what+" postponed: "+why)
	b.until, b.Cure = Tomorrow(p.Pack, p.Now), postponedCure
	return b
}

const postponedCure = "The loop goes on by itself tomorrow, or when it is started with a higher daily_cost or daily_tokens."

// awaitBudget gives the rest for work that the kernel postpones, or nil if it may be launched.
func (p *planner) awaitBudget(what string, severity review.Severity) *step {
	ration := p.Pack.Ration(p.Spending, severity.Stakes(), "")
	if !ration.Postponed {
		return nil
	}
	b := p.untilTomorrow(what, ration.Reason)
	s := pause(b.Problem, b.until)
	s.postponed = b
	return s
}

// thrift adds to the reason for a review or an update that its effort is lowered, if it is.
func (p *planner) thrift(why string) string {
	if ration := p.Pack.Ration(p.Spending, WholeSeverity.Stakes(), buddhi.High); ration.Lowered.Effort != "" {
		return why + "; " + ration.Reason
	}
	return why
}
