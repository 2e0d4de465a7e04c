package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
)

const (
	// flatRounds is how many rounds in a row may fail to lower the count of findings.
	flatRounds = 3
	// selfInflictedRounds is how many rounds in a row may be about the loop's own lines alone.
	selfInflictedRounds = 2
)

// A tally counts one round's real defects, and those among them on lines that the loop wrote.
type tally struct{ defects, own int }

func (p *planner) rounds() []tally {
	tallies := make([]tally, p.st.Branch.Round)
	for _, point := range p.st.Findings.Points {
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

// trend gives the rounds since the user last said to go on, or since new work came on top of a clean head.
func (p *planner) trend() []tally {
	all := p.rounds()
	return all[min(max(p.st.Limits.TrendRound, p.st.Limits.CleanRound-1), len(all)):]
}

func (p *planner) noProgress() *blocker {
	switch {
	case !p.needsFix():
	case selfInflicted(p.trend()):
		return found("", noProgressPrefix+"the fixes are breeding the findings")
	case flat(p.trend()):
		return found("", fmt.Sprintf("%s%d rounds in a row have not lowered the count of findings", noProgressPrefix, flatRounds))
	}
	return nil
}

const noProgressPrefix = "no progress: "

func (p *planner) askAboutTrend(b *blocker) *step {
	goOn := review.Option{Label: "Go on fixing", Effect: review.EffectRetry}
	q := review.Question{
		Kind: review.AskTrend, Title: capital(strings.TrimPrefix(b.Problem, noProgressPrefix)), Detail: showTrend(p.rounds()), FreeText: true,
		Choices: choices("More rounds are likely to bring more of the same.", stopOption, goOn),
	}
	if selfInflicted(p.trend()) {
		q.Detail = fmt.Sprintf("Every defect of the last %d rounds is on lines that Buddhi wrote. %s", selfInflictedRounds, q.Detail)
		q.Choices = choices("Patching a patch has not worked.",
			review.Option{Label: "Rethink the first fix", Effect: review.EffectRethink,
				Text: "The earlier fixes keep causing findings. Replace them with one simpler change that solves the first problem and these."},
			review.Option{Label: "Revert the fixes that caused them", Effect: review.EffectRethink,
				Text: "Revert the earlier fixes that these findings are about, and change nothing else."},
			goOn, stopOption)
	}
	return ask(review.PhaseWaiting, b, q)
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
