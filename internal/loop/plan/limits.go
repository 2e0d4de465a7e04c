package plan

import (
	"slices"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

var standardLimits = buddhi.StandardPack().Limits

func limitsOf(policy review.Policy) buddhi.Limits {
	limits := standardLimits
	limits.Rounds, limits.Cost, limits.Time = policy.MaxRounds, buddhi.Cost{USD: policy.MaxUSD}, policy.MaxTime
	return limits
}

// progressOf counts from where the user last said to go on. The trend also starts again when new work comes on top of a clean head.
func progressOf(st *review.State) buddhi.Progress {
	used, rounds := &st.Limits, roundsOf(st)
	return buddhi.Progress{
		Rounds: st.Branch.Round - 1 - used.Renewed.Rounds,
		Cost:   buddhi.Cost{USD: used.Usage.USD - used.Renewed.USD}, Time: used.Usage.Time - used.Renewed.Time,
		Trend: rounds[min(max(used.TrendRound, used.CleanRound-1), len(rounds)):],
	}
}

// stopFor gives the kernel's first reason to stop that has one of some causes, or nil.
func stopFor(stops []buddhi.Stop, causes ...buddhi.StopCause) *buddhi.Stop {
	if i := slices.IndexFunc(stops, func(s buddhi.Stop) bool { return slices.Contains(causes, s.Cause) }); i >= 0 {
		return &stops[i]
	}
	return nil
}

func (p *planner) roundsLeft() int { return p.Policy.MaxRounds - progressOf(p.st).Rounds }

// allowance is what is left of each limit that is set.
func (p *planner) allowance() review.Usage {
	var left review.Usage
	used := progressOf(p.st)
	if p.Policy.MaxUSD > 0 {
		left.USD = p.Policy.MaxUSD - used.Cost.USD
	}
	if p.Policy.MaxTime > 0 {
		left.Time = p.Policy.MaxTime - used.Time
	}
	return left
}

// OverBudget reports whether the limit on cost or time is reached, for work that can stop between launches.
func OverBudget(st *review.State, policy review.Policy) bool {
	return stopFor(limitsOf(policy).Check(progressOf(st)), buddhi.OutOfCost, buddhi.OutOfTime) != nil
}

// needsAgent reports whether the way to a merge leads through a model's work.
func (p *planner) needsAgent() bool {
	return p.blockedBy(review.OpenFindings) != nil || p.needsUpdate() || p.localDue() != nil
}

func (p *planner) needsFix() bool { return len(p.st.At(review.StageToFix)) > 0 }

func (p *planner) overBudget() *step {
	return p.respond(p.blockedBy(review.CostLimit, review.TimeLimit))
}

func (p *planner) costLimit() *blocker { return p.limitOn("cost", buddhi.OutOfCost, p.needsAgent) }

func (p *planner) timeLimit() *blocker { return p.limitOn("time", buddhi.OutOfTime, p.needsAgent) }

func (p *planner) roundLimit() *blocker { return p.limitOn("rounds", buddhi.OutOfRounds, p.needsFix) }

// limitOn makes a blocker of the kernel's stop, if there is work for it to stop.
func (p *planner) limitOn(subject string, cause buddhi.StopCause, workIsDue func() bool) *blocker {
	stop := stopFor(p.stops, cause)
	if stop == nil || !workIsDue() {
		return nil
	}
	return found(subject, stop.Reason+" (max_"+subject+")")
}

func (p *planner) askToRenew(b *blocker) *step {
	return ask(review.PhaseNotReady, b, review.Question{
		Kind: review.AskLimit, Title: "The limit on " + b.Subject + " is reached, with " + text.Count(p.st.OpenFindings(), "finding") + " open",
		Detail:  sentence(b.Problem) + " " + showTrend(roundsOf(p.st)),
		Choices: choices("The limit is there so that a person looks before more is spent.", stopOption, review.Option{Label: "Allow as much again", Effect: review.EffectRetry}),
	})
}
