package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	// flatRounds is how many rounds in a row may fail to lower the count of findings.
	flatRounds = 3
	// selfInflictedRounds is how many rounds in a row may be about the loop's own lines alone.
	selfInflictedRounds = 2
)

func (p *planner) roundsLeft() int { return p.Policy.MaxRounds - (p.st.Round - p.st.Granted.Round) }

// allowance is what is left of each limit that is set.
func (p *planner) allowance() review.Usage {
	var left review.Usage
	if p.Policy.MaxUSD > 0 {
		left.USD = p.Policy.MaxUSD - (p.st.Usage.USD - p.st.Granted.Usage.USD)
	}
	if p.Policy.MaxTime > 0 {
		left.Time = p.Policy.MaxTime - (p.st.Usage.Time - p.st.Granted.Usage.Time)
	}
	return left
}

// OverBudget reports whether the limit on cost or time is reached, for work that can stop between launches.
func OverBudget(st *review.State, policy review.Policy) bool {
	return (&planner{Inputs: Inputs{Policy: policy}, st: st}).overBudget() != nil
}

func (p *planner) overBudget() *step {
	switch left := p.allowance(); {
	case p.Policy.MaxUSD > 0 && left.USD <= 0:
		return p.limit("cost", fmt.Sprintf("the model has cost $%.2f, and max_cost is $%.2f", p.st.Usage.USD, p.Policy.MaxUSD))
	case p.Policy.MaxTime > 0 && left.Time <= 0:
		return p.limit("time", fmt.Sprintf("agents and tests have run for %s, and max_time is %s", text.Span(p.st.Usage.Time), text.Span(p.Policy.MaxTime)))
	}
	return nil
}

func (p *planner) outOfRounds() *step {
	if p.roundsLeft() > 0 {
		return nil
	}
	return p.limit("rounds", fmt.Sprintf("out of rounds after %s of fixes", text.Count(p.st.Round-1, "round")))
}

func (p *planner) limit(name, problem string) *step {
	return ask(review.PhaseNotReady, problem, &block{
		key: "limit/" + name,
		Question: review.Question{
			Kind: review.AskLimit, Title: "The limit on " + name + " is reached, with " + text.Count(p.st.OpenFindings(), "finding") + " open",
			Detail:  sentence(problem) + " " + showTrend(p.rounds()),
			Choices: choices("The limit is there so that a person looks before more is spent.", stopOption, review.Option{Label: "Allow as much again", Effect: review.EffectRetry}),
		},
	})
}

// A tally counts one round's real defects, and those among them on lines that the loop wrote.
type tally struct{ defects, own int }

func (p *planner) rounds() []tally {
	tallies := make([]tally, p.st.Round)
	for _, point := range p.st.Points {
		if point.Label == review.Substantive && point.Stage != review.StageSkipped {
			tallies[point.Round-1].defects++
			if point.Excerpt.WrittenBy != "" {
				tallies[point.Round-1].own++
			}
		}
	}
	return tallies
}

func showTrend(tallies []tally) string {
	counts := make([]string, len(tallies))
	for i, t := range tallies {
		counts[i] = strconv.Itoa(t.defects)
	}
	return "Defects found in each round: " + strings.Join(counts, " → ") + "."
}

// trend stops a loop that is getting nowhere.
func (p *planner) trend() *step {
	all := p.rounds()
	since := all[min(p.st.TrendFrom-1, len(all)):]
	goOn := review.Option{Label: "Go on fixing", Effect: review.EffectRetry}
	q := review.Question{Kind: review.AskTrend, Detail: showTrend(all), FreeText: true}
	switch {
	case selfInflicted(since):
		q.Title = "The fixes are breeding the findings"
		q.Detail = fmt.Sprintf("Every defect of the last %d rounds is on lines that Buddhi wrote. %s", selfInflictedRounds, q.Detail)
		q.Choices = choices("Patching a patch has not worked.",
			review.Option{Label: "Rethink the first fix", Effect: review.EffectRethink,
				Text: "The earlier fixes keep causing findings. Replace them with one simpler change that solves the first problem and these."},
			review.Option{Label: "Revert the fixes that caused them", Effect: review.EffectRethink,
				Text: "Revert the earlier fixes that these findings are about, and change nothing else."},
			goOn, stopOption)
	case flat(since):
		q.Title = fmt.Sprintf("%d rounds in a row have not lowered the count of findings", flatRounds)
		q.Choices = choices("More rounds are likely to bring more of the same.", stopOption, goOn)
	default:
		return nil
	}
	return ask(review.PhaseWaiting, "no progress: "+strings.ToLower(q.Title[:1])+q.Title[1:], &block{"trend", q})
}

func selfInflicted(tallies []tally) bool {
	return len(tallies) >= selfInflictedRounds &&
		!slices.ContainsFunc(tallies[len(tallies)-selfInflictedRounds:], func(t tally) bool { return t.defects == 0 || t.own < t.defects })
}

// flat compares with the round before the last few, so that a count that only wobbles is no progress either.
func flat(tallies []tally) bool {
	if len(tallies) <= flatRounds {
		return false
	}
	start := tallies[len(tallies)-flatRounds-1].defects
	return start > 0 && !slices.ContainsFunc(tallies[len(tallies)-flatRounds:], func(t tally) bool { return t.defects < start })
}
