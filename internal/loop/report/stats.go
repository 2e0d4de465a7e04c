package report

import (
	"maps"
	"math"
	"slices"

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
	// Alone counts the valid ones that no other reviewer raised, and FollowUps those that were outside their pull request.
	Alone     int `json:"alone"`
	FollowUps int `json:"follow_ups"`
	// DelaySeconds is the median time from a summons to the end of a review.
	DelaySeconds float64 `json:"delay_seconds"`
}

// ValidShare is the part of the judged findings that was valid, from 0 to 1.
func (s Score) ValidShare() float64 { return float64(s.Valid) / float64(max(s.Judged, 1)) }

// Tally adds up one pull request.
func Tally(st *review.State) review.Tally {
	t := review.Tally{
		PRs: 1, Rounds: st.Branch.Round, Findings: len(st.Findings.Points) + len(pointless(st)), Questions: len(st.Questions.ByID),
		Launches: st.Limits.Usage.Launches, NanoUSD: int64(math.Round(st.Limits.Usage.USD * 1e9)), Reviewers: map[string]review.ReviewerTally{},
	}
	for name, member := range st.Panel.Members {
		r := review.ReviewerTally{Delays: map[int]int{}}
		for _, pass := range member.Passes {
			r.Reviews += one(pass.Finished())
			if pass.Delay > 0 {
				r.Delays[int(math.Ceil(pass.Delay.Seconds()))]++
			}
		}
		t.Reviewers[name] = r
	}
	for _, point := range st.Findings.Points {
		credit := CreditFor(point, st)
		for _, name := range credit.Reviewers {
			r := t.Reviewers[name]
			r.Findings++
			r.Judged += one(credit.Judged)
			r.Valid += one(credit.Valid)
			r.Alone += one(credit.Alone)
			r.FollowUps += one(credit.FollowUp)
			t.Reviewers[name] = r
		}
	}
	return t
}

func one(counts bool) int {
	if counts {
		return 1
	}
	return 0
}

// Credit is what one point counts for, with each reviewer that raised it.
type Credit struct {
	Reviewers                      []string
	Judged, Valid, Alone, FollowUp bool
}

// CreditFor judges a point.
func CreditFor(point *review.Point, st *review.State) (c Credit) {
	for _, id := range point.Findings {
		if finding := st.Findings.ByID[id]; finding != nil && finding.Origin == review.FromReviewer && !slices.Contains(c.Reviewers, finding.Author) {
			c.Reviewers = append(c.Reviewers, finding.Author)
		}
	}
	c.Valid, c.Judged = worth(point, st)
	c.Alone, c.FollowUp = c.Valid && len(c.Reviewers) == 1, point.FollowUp()
	return c
}

// worth goes by the ending: a point is valid if it was fixed, by anyone, or left as a follow-up, and not if it was wrong or the user declined it.
// One that is open, an unapplied nit, or outdated with no push to show for it says nothing about its reviewer.
func worth(point *review.Point, st *review.State) (valid, judged bool) {
	declined := point.Ruling != nil && point.Ruling.Effect == review.EffectSkip
	valid = point.Stage == review.StageFixed || st.SettledByPush(point) || point.FollowUp()
	return valid, valid || point.Stage == review.StageSkipped && (declined || point.Label == review.Invalid)
}

// Scores lists a tally's reviewers, the one that alone found most first.
func Scores(t review.Tally) []Score {
	scores := []Score{}
	for _, name := range slices.Sorted(maps.Keys(t.Reviewers)) {
		r := t.Reviewers[name]
		scores = append(scores, Score{name, r.Reviews, r.Findings, r.Judged, r.Valid, r.Alone, r.FollowUps, r.MedianDelay()})
	}
	slices.SortStableFunc(scores, func(a, b Score) int { return b.Alone - a.Alone })
	return scores
}
