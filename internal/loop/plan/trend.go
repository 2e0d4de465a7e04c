package plan

import (
	"strconv"
	"strings"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/review"
)

// roundsOf counts each round's real defects, and those among them on lines that the loop wrote.
func roundsOf(st *review.State) []buddhi.Round {
	rounds := make([]buddhi.Round, st.Branch.Round)
	for _, point := range st.Findings.Points {
		if point.Label == review.Substantive && point.Stage != review.StageSkipped {
			rounds[point.Round-1].Found++
			if point.Excerpt.WrittenBy != "" {
				rounds[point.Round-1].SelfMade++
			}
		}
	}
	return rounds
}

func showTrend(rounds []buddhi.Round) string {
	counts := make([]string, len(rounds))
	for i, round := range rounds {
		counts[i] = strconv.Itoa(round.Found)
	}
	return "Defects found in each round: " + strings.Join(counts, " → ") + "."
}

func (p *planner) noProgress() *blocker {
	stop := stopFor(p.stops, buddhi.SelfMade, buddhi.NoProgress)
	if stop == nil || !p.needsFix() {
		return nil
	}
	return found("", stop.Reason)
}

func (p *planner) askAboutTrend(b *blocker) *step {
	goOn := review.Option{Label: "Go on fixing", Effect: review.EffectRetry}
	q := review.Question{
		Kind: review.AskTrend, Title: capital(strings.TrimPrefix(b.Problem, "no progress: ")), Detail: showTrend(roundsOf(p.st)), FreeText: true,
		Choices: choices("More rounds are likely to bring more of the same.", stopOption, goOn),
	}
	if stopFor(p.stops, buddhi.SelfMade) != nil {
		q.Title, q.Detail = "The fixes are breeding the findings", q.Title+": each is on lines that Buddhi wrote. "+q.Detail
		q.Choices = choices("Patching a patch has not worked.",
			review.Option{Label: "Rethink the first fix", Effect: review.EffectRethink,
				Text: "The earlier fixes keep causing findings. Replace them with one simpler change that solves the first problem and these."},
			review.Option{Label: "Revert the fixes that caused them", Effect: review.EffectRethink,
				Text: "Revert the earlier fixes that these findings are about, and change nothing else."},
			goOn, stopOption)
	}
	return ask(review.PhaseWaiting, b, q)
}
