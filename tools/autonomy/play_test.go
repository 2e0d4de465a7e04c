package main

import (
	"testing"

	"github.com/buddhi/buddhi"
)

func TestTheStandardRuleErrsLessForAboutAsManyQuestions(t *testing.T) {
	total := func(r rule) tally {
		played, err := play(r, 5)
		if err != nil {
			t.Fatal(err)
		}
		return sum(played[:])
	}
	// This holds the traffic to what it is meant to be.
	if old := total(rule{threshold: 0.6}); old.wrongShare() < 19 || old.wrongShare() > 21 || old.questions() < 10 || old.questions() > 11 {
		t.Errorf("a fixed 0.6: %.1f%% wrong at %.1f questions a day", old.wrongShare(), old.questions())
	}
	if got := total(rule{tolerance: buddhi.StandardPack().Autonomy.Tolerance}); got.wrongShare() > 13 || got.questions() > 12 {
		t.Errorf("%.1f%% wrong at %.1f questions a day, want at most 13%% at 12", got.wrongShare(), got.questions())
	}
}
