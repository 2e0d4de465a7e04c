package review_test

import (
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

func TestACheckThatHasYetToReportStillRulesTheCommits(t *testing.T) {
	past := review.PastChecks{Earlier: []review.Check{{Name: "commitlint"}}, Merged: [][]review.Check{{{Name: "DCO"}}}}
	if rules := (review.Snapshot{Past: past}).CommitRules(); !rules.SignOff || !rules.Conventional {
		t.Errorf("got %+v", rules)
	}
}
