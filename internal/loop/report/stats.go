package report

import (
	"maps"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

// Score is what one reviewer has been worth.
type Score struct {
	Reviewer string `json:"reviewer"`
	// Reviews counts the heads that it finished.
	Reviews int `json:"reviews"`
	// Findings counts the points that it raised, and Judged those of them whose worth is known.
	Findings int `json:"findings"`
	Judged   int `json:"judged"`
	Valid    int `json:"valid"`
	// Alone counts the valid ones that no other reviewer raised.
	Alone int `json:"alone"`
	// DelaySeconds is the median time from a summons to the end of a review.
	DelaySeconds float64 `json:"delay_seconds"`
}

// ValidShare is the part of the judged findings that was valid, from 0 to 1.
func (s Score) ValidShare() float64 { return float64(s.Valid) / float64(max(s.Judged, 1)) }

// Scorecard adds up reviewers' work over any number of pull requests. The zero value is ready to use.
type Scorecard struct {
	scores map[string]*Score
	delays map[string][]time.Duration
}

func (c *Scorecard) score(name string) *Score {
	if c.scores == nil {
		c.scores, c.delays = map[string]*Score{}, map[string][]time.Duration{}
	}
	if c.scores[name] == nil {
		c.scores[name] = &Score{Reviewer: name}
	}
	return c.scores[name]
}

// Add counts one pull request.
func (c *Scorecard) Add(st *review.State) {
	for name, member := range st.Panel.Members {
		score := c.score(name)
		for _, pass := range member.Passes {
			if pass.Finished() {
				score.Reviews++
			}
			if pass.Delay > 0 {
				c.delays[name] = append(c.delays[name], pass.Delay)
			}
		}
	}
	for _, point := range st.Findings.Points {
		c.addPoint(CreditFor(point, st))
	}
}

// Credit is what one point counts for, with each reviewer that raised it.
type Credit struct {
	Reviewers            []string
	Judged, Valid, Alone bool
}

// CreditFor judges a point.
func CreditFor(point *review.Point, st *review.State) (c Credit) {
	for _, id := range point.Findings {
		if finding := st.Findings.ByID[id]; finding != nil && finding.Origin == review.FromReviewer && !slices.Contains(c.Reviewers, finding.Author) {
			c.Reviewers = append(c.Reviewers, finding.Author)
		}
	}
	c.Valid, c.Judged = worth(point, st)
	c.Alone = c.Valid && len(c.Reviewers) == 1
	return c
}

func (c *Scorecard) addPoint(credit Credit) {
	for _, name := range credit.Reviewers {
		score := c.score(name)
		score.Findings++
		if credit.Judged {
			score.Judged++
		}
		if credit.Valid {
			score.Valid++
		}
		if credit.Alone {
			score.Alone++
		}
	}
}

// worth goes by the ending: a point is valid if it was fixed, by anyone, and not if it was wrong or the user declined it.
// One that is open, an unapplied nit, or outdated with no push to show for it says nothing about its reviewer.
func worth(point *review.Point, st *review.State) (valid, judged bool) {
	declined := point.Ruling != nil && point.Ruling.Effect == review.EffectSkip
	valid = point.Stage == review.StageFixed || st.SettledByPush(point)
	return valid, valid || point.Stage == review.StageSkipped && (declined || point.Label == review.Invalid)
}

// Scores lists the reviewers, the one that alone found most first.
func (c *Scorecard) Scores() []Score {
	scores := []Score{}
	for _, name := range slices.Sorted(maps.Keys(c.scores)) {
		score := *c.scores[name]
		if delays := slices.Sorted(slices.Values(c.delays[name])); len(delays) > 0 {
			score.DelaySeconds = (delays[(len(delays)-1)/2] + delays[len(delays)/2]).Seconds() / 2
		}
		scores = append(scores, score)
	}
	slices.SortStableFunc(scores, func(a, b Score) int { return b.Alone - a.Alone })
	return scores
}
