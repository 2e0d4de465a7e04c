package review

import (
	"maps"
	"slices"
)

// Tally is what some pull requests add up to. Tallies are stored, so a change in how they are counted takes a migration that clears them.
type Tally struct {
	PRs       int `json:"prs,omitempty"`
	Rounds    int `json:"rounds,omitempty"`
	Findings  int `json:"findings,omitempty"`
	Questions int `json:"questions,omitempty"`
	Launches  int `json:"launches,omitempty"`
	// NanoUSD is a whole number, so that taking a tally out again leaves no remainder.
	NanoUSD   int64                    `json:"nano_usd,omitempty"`
	Reviewers map[string]ReviewerTally `json:"reviewers,omitempty"`
}

// ReviewerTally is one reviewer's part of a Tally.
type ReviewerTally struct {
	Reviews   int `json:"reviews,omitempty"`
	Findings  int `json:"findings,omitempty"`
	Judged    int `json:"judged,omitempty"`
	Valid     int `json:"valid,omitempty"`
	Alone     int `json:"alone,omitempty"`
	FollowUps int `json:"follow_ups,omitempty"`
	// Delays counts its reviews by the seconds that they took.
	Delays map[int]int `json:"delays,omitempty"`
}

// USD gives the model cost.
func (t Tally) USD() float64 { return float64(t.NanoUSD) / 1e9 }

// Add counts another tally in.
func (t *Tally) Add(u Tally) { t.add(u, 1) }

// Remove is the reverse of Add.
func (t *Tally) Remove(u Tally) { t.add(u, -1) }

func (t *Tally) add(u Tally, sign int) {
	t.PRs += sign * u.PRs
	t.Rounds += sign * u.Rounds
	t.Findings += sign * u.Findings
	t.Questions += sign * u.Questions
	t.Launches += sign * u.Launches
	t.NanoUSD += int64(sign) * u.NanoUSD
	if t.Reviewers == nil {
		t.Reviewers = map[string]ReviewerTally{}
	}
	for name, other := range u.Reviewers {
		r := t.Reviewers[name]
		r.Reviews += sign * other.Reviews
		r.Findings += sign * other.Findings
		r.Judged += sign * other.Judged
		r.Valid += sign * other.Valid
		r.Alone += sign * other.Alone
		r.FollowUps += sign * other.FollowUps
		if r.Delays == nil {
			r.Delays = map[int]int{}
		}
		for seconds, n := range other.Delays {
			if r.Delays[seconds] += sign * n; r.Delays[seconds] == 0 {
				delete(r.Delays, seconds)
			}
		}
		t.Reviewers[name] = r
	}
}

// MedianDelay gives the middle of the delays, in seconds, or 0 if there are none.
func (r ReviewerTally) MedianDelay() (median float64) {
	total, passed := 0, 0
	for _, n := range r.Delays {
		total += n
	}
	for _, seconds := range slices.Sorted(maps.Keys(r.Delays)) {
		for _, middle := range []int{(total - 1) / 2, total / 2} {
			if passed <= middle && middle < passed+r.Delays[seconds] {
				median += float64(seconds) / 2
			}
		}
		passed += r.Delays[seconds]
	}
	return median
}
