package fix

import (
	"slices"
	"testing"

	"github.com/buddhi/buddhi/internal/work/agent"
)

func TestAMadeFileJoinsOnlyTheClaimsThatMayHaveCausedIt(t *testing.T) {
	for _, c := range []struct{ first, wantSecond []string }{
		{[]string{"units.txt", "units_gen.go"}, []string{"gen.go"}},
		{[]string{"units.txt"}, []string{"gen.go", "units_gen.go"}},
	} {
		claims := []agent.Claim{{Result: agent.Fixed, Files: c.first}, {Result: agent.Fixed, Files: []string{"gen.go"}}}
		if claimMade(claims, "units_gen.go", []string{"gen.go", "units_gen.go"}); !slices.Equal(claims[1].Files, c.wantSecond) {
			t.Errorf("beside a claim on %v, the other has %v", c.first, claims[1].Files)
		}
	}
}
