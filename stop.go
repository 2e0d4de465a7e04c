package buddhi

import (
	"fmt"
	"slices"
	"time"
)

// Limits say when one piece of work, such as a stream, has gone on long enough. A field at 0 sets no limit.
type Limits struct {
	Rounds int
	Cost   Cost
	Time   time.Duration
	// FlatRounds is how many rounds in a row may fail to lower the count of problems.
	FlatRounds int
	// SelfMadeRounds is how many rounds in a row may find only problems that the work itself made.
	SelfMadeRounds int
}

// Progress is how far a piece of work has come since it began, or since a person last said to go on.
type Progress struct {
	// Rounds counts the finished ones.
	Rounds int
	Cost   Cost
	Time   time.Duration
	// Trend is what each round found, oldest first.
	Trend []Round
}

// Round counts the problems that one round found, and those among them that earlier rounds had made.
type Round struct{ Found, SelfMade int }

// StopCause names a limit.
type StopCause uint8

// The causes, in the order that [Limits.Check] gives them.
const (
	OutOfCost StopCause = iota + 1
	OutOfTime
	OutOfRounds
	SelfMade
	NoProgress
)

// Stop is one reason not to go on.
type Stop struct {
	Cause  StopCause
	Reason string
}

// Check gives every reason to stop before the model does more, or none. It is pure, so a planner can call it.
// A controller applies its pack's limits to [Grant.Progress].
func (l Limits) Check(p Progress) []Stop {
	var stops []Stop
	stop := func(cause StopCause, format string, args ...any) {
		stops = append(stops, Stop{cause, fmt.Sprintf(format, args...)})
	}
	if p.Cost.shareOf(l.Cost) >= 1 {
		stop(OutOfCost, "the model has cost %v, and the limit is %s", p.Cost, l.Cost.asLimit())
	}
	if l.Time > 0 && p.Time >= l.Time {
		stop(OutOfTime, "the work has run for %v, and the limit is %v", p.Time.Round(time.Second), l.Time)
	}
	if l.Rounds > 0 && p.Rounds >= l.Rounds {
		stop(OutOfRounds, "out of rounds after %d", p.Rounds)
	}
	if selfMade(p.Trend, l.SelfMadeRounds) {
		stop(SelfMade, "no progress: the last %d rounds found only problems that the work itself made", l.SelfMadeRounds)
	}
	if flat(p.Trend, l.FlatRounds) {
		stop(NoProgress, "no progress: %d rounds in a row have not lowered the count of problems", l.FlatRounds)
	}
	return stops
}

func (l Limits) valid() bool {
	return min(l.Rounds, l.FlatRounds, l.SelfMadeRounds) >= 0 && l.Time >= 0 && l.Cost.valid()
}

func selfMade(trend []Round, n int) bool {
	return n > 0 && len(trend) >= n &&
		!slices.ContainsFunc(trend[len(trend)-n:], func(r Round) bool { return r.Found == 0 || r.SelfMade < r.Found })
}

// flat compares with the round before the last n, so that a count that only wobbles is no progress either.
func flat(trend []Round, n int) bool {
	if n <= 0 || len(trend) <= n {
		return false
	}
	start := trend[len(trend)-n-1].Found
	return start > 0 && !slices.ContainsFunc(trend[len(trend)-n:], func(r Round) bool { return r.Found < start })
}

// stop gives the first reason for which a grant allows no more work.
func (p *PolicyPack) stop(grant *Grant) (Stop, bool) {
	if grant.Progress != nil {
		if stops := p.Limits.Check(*grant.Progress); len(stops) > 0 {
			return stops[0], true
		}
	}
	if p.CountRounds && grant.countsRounds() && grant.RoundsRemaining <= 0 {
		return Stop{OutOfRounds, "out of rounds"}, true
	}
	return Stop{}, false
}

func (g *Grant) countsRounds() bool { return g.RoundsRemaining != 0 || g.MaxRounds > 0 }
