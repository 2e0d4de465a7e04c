package plan

import (
	"testing"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/review"
)

func TestWhatCountsAsNoProgress(t *testing.T) {
	for name, c := range map[string]struct {
		rounds              []buddhi.Round
		flat, selfInflicted bool
	}{
		"too early to say":        {rounds: []buddhi.Round{{Found: 3}, {Found: 3}, {Found: 3}}},
		"three level rounds":      {rounds: []buddhi.Round{{Found: 3}, {Found: 3}, {Found: 3}, {Found: 3}}, flat: true},
		"a wobble":                {rounds: []buddhi.Round{{Found: 3}, {Found: 5}, {Found: 4}, {Found: 5}}, flat: true},
		"one lower round":         {rounds: []buddhi.Round{{Found: 3}, {Found: 3}, {Found: 2}, {Found: 3}}},
		"rounds of polish":        {rounds: []buddhi.Round{{Found: 0}, {Found: 0}, {Found: 0}, {Found: 0}}},
		"all on the loop's lines": {rounds: []buddhi.Round{{Found: 4}, {Found: 2, SelfMade: 2}, {Found: 1, SelfMade: 1}}, selfInflicted: true},
		"one on the author's":     {rounds: []buddhi.Round{{Found: 4}, {Found: 2, SelfMade: 2}, {Found: 2, SelfMade: 1}}},
	} {
		stops := limitsOf(review.Policy{}).Check(buddhi.Progress{Trend: c.rounds})
		if (stopFor(stops, buddhi.NoProgress) != nil) != c.flat || (stopFor(stops, buddhi.SelfMade) != nil) != c.selfInflicted {
			t.Errorf("%s: %v", name, stops)
		}
	}
}
