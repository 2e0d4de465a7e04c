package plan

import "testing"

func TestWhatCountsAsNoProgress(t *testing.T) {
	for name, c := range map[string]struct {
		rounds              []tally
		flat, selfInflicted bool
	}{
		"too early to say":        {rounds: []tally{{3, 0}, {3, 0}, {3, 0}}},
		"three level rounds":      {rounds: []tally{{3, 0}, {3, 0}, {3, 0}, {3, 0}}, flat: true},
		"a wobble":                {rounds: []tally{{3, 0}, {5, 0}, {4, 0}, {5, 0}}, flat: true},
		"one lower round":         {rounds: []tally{{3, 0}, {3, 0}, {2, 0}, {3, 0}}},
		"rounds of polish":        {rounds: []tally{{0, 0}, {0, 0}, {0, 0}, {0, 0}}},
		"all on the loop's lines": {rounds: []tally{{4, 0}, {2, 2}, {1, 1}}, selfInflicted: true},
		"one on the author's":     {rounds: []tally{{4, 0}, {2, 2}, {2, 1}}},
	} {
		if flat(c.rounds) != c.flat || selfInflicted(c.rounds) != c.selfInflicted {
			t.Errorf("%s: flat is %t, and selfInflicted %t", name, flat(c.rounds), selfInflicted(c.rounds))
		}
	}
}
