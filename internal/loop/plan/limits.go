package plan

import (
	"fmt"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

func (p *planner) roundsLeft() int {
	return p.Policy.MaxRounds - (p.st.Branch.Round - 1 - p.st.Limits.Renewed.Rounds)
}

// allowance is what is left of each limit that is set.
func (p *planner) allowance() review.Usage {
	var left review.Usage
	if p.Policy.MaxUSD > 0 {
		left.USD = p.Policy.MaxUSD - (p.st.Limits.Usage.USD - p.st.Limits.Renewed.USD)
	}
	if p.Policy.MaxTime > 0 {
		left.Time = p.Policy.MaxTime - (p.st.Limits.Usage.Time - p.st.Limits.Renewed.Time)
	}
	return left
}

// OverBudget reports whether the limit on cost or time is reached, for work that can stop between launches.
func OverBudget(st *review.State, policy review.Policy) bool {
	left := (&planner{Inputs: Inputs{Policy: policy}, st: st}).allowance()
	return policy.MaxUSD > 0 && left.USD <= 0 || policy.MaxTime > 0 && left.Time <= 0
}

// needsAgent reports whether the way to a merge leads through a model's work.
func (p *planner) needsAgent() bool {
	return p.blockedBy(review.OpenFindings) != nil || p.needsUpdate() || p.localDue() != nil
}

func (p *planner) needsFix() bool { return len(p.st.At(review.StageToFix)) > 0 }

func (p *planner) overBudget() *step {
	return p.respond(p.blockedBy(review.CostLimit, review.TimeLimit))
}

func (p *planner) costLimit() *blocker {
	if p.Policy.MaxUSD <= 0 || p.allowance().USD > 0 || !p.needsAgent() {
		return nil
	}
	return found("cost", fmt.Sprintf("the model has cost $%.2f, and max_cost is $%.2f", p.st.Limits.Usage.USD, p.Policy.MaxUSD))
}

func (p *planner) timeLimit() *blocker {
	if p.Policy.MaxTime <= 0 || p.allowance().Time > 0 || !p.needsAgent() {
		return nil
	}
	return found("time", fmt.Sprintf("agents and tests have run for %s, and max_time is %s", text.Span(p.st.Limits.Usage.Time), text.Span(p.Policy.MaxTime)))
}

func (p *planner) roundLimit() *blocker {
	if p.roundsLeft() > 0 || !p.needsFix() {
		return nil
	}
	return found("rounds", fmt.Sprintf("out of rounds after %s of fixes", text.Count(p.st.Branch.Round-1, "round")))
}

func (p *planner) askToRenew(b *blocker) *step {
	return ask(review.PhaseNotReady, b, review.Question{
		Kind: review.AskLimit, Title: "The limit on " + b.Subject + " is reached, with " + text.Count(p.st.OpenFindings(), "finding") + " open",
		Detail:  sentence(b.Problem) + " " + showTrend(p.rounds()),
		Choices: choices("The limit is there so that a person looks before more is spent.", stopOption, review.Option{Label: "Allow as much again", Effect: review.EffectRetry}),
	})
}
