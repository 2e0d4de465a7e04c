package review

import "time"

// Limits is what the pull request has used, and where the user's answers had the counting start again.
type Limits struct {
	Usage Usage
	// Renewed is how much had been used of each limit when the user last renewed that one.
	Renewed struct {
		Rounds int
		USD    float64
		Time   time.Duration
	}
	// TrendRound is the round in which the user last said to go on without progress.
	TrendRound int
	// CleanRound is the round in which someone last pushed on top of a head that was reviewed and clean.
	CleanRound int
}

// Spent is the cost of an action, whether or not it went well.
type Spent struct{ Usage }

func (Spent) kind() string                   { return "spent" }
func (e Spent) apply(st *State, _ time.Time) { st.Limits.Usage = st.Limits.Usage.Plus(e.Usage) }
