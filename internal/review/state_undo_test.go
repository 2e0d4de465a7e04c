package review_test

import (
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

func folded(events ...review.Event) *review.State {
	st := review.Fold(nil)
	for _, event := range events {
		st.Apply(review.Entry{Event: event})
	}
	return st
}

// answeredWith is the journal of a question about a point, or else about a blocker, and of its answer.
func answeredWith(effect review.Effect, blocker review.BlockerKey, more ...review.Event) []review.Event {
	decision := review.Decision{Question: &review.Question{ID: "q", Choices: review.Choices{Options: []review.Option{{Label: "So", Effect: effect}}}}}
	if blocker == "" {
		decision.Point = "p1"
	}
	return append([]review.Event{
		review.HeadSeen{Head: "head"}, review.Classified{Classification: review.Classification{Verdicts: []review.Verdict{{}}}},
		review.Decided{Decisions: []review.Decision{decision}, Blocker: blocker}, review.Answered{Question: "q", Answer: review.Answer{Option: 1}},
	}, more...)
}

func fixOf(point review.PointID) review.Fixed {
	return review.Fixed{Tip: "fix", Results: []review.FixResult{{Point: point, Outcome: review.FixApplied, Commit: "fix"}}}
}

var repeat = review.Classified{Classification: review.Classification{Verdicts: []review.Verdict{{SameAs: "p1"}}}}

func TestWhenItIsTooLateToUndo(t *testing.T) {
	push, merge, landed := review.Began{Action: review.ActPush}, review.Began{Action: review.ActMerge}, review.Pushed{Result: review.PushLanded}
	fix, rounds := fixOf("p1"), review.RoundLimit.Key("")
	for name, c := range map[string]struct {
		events []review.Event
		want   string
	}{
		"committed":             {answeredWith(review.EffectFix, "", fix), ""},
		"push begun":            {answeredWith(review.EffectFix, "", fix, push), "being pushed"},
		"push, reply lost":      {answeredWith(review.EffectFix, "", fix, push, review.Failed{Action: review.ActPush}), "being pushed"},
		"push refused":          {answeredWith(review.EffectFix, "", fix, push, review.Failed{Action: review.ActPush, Refused: true}), ""},
		"push overtaken":        {answeredWith(review.EffectFix, "", fix, push, review.Pushed{Result: review.PushOvertaken}), ""},
		"pushed":                {answeredWith(review.EffectFix, "", fix, push, landed), "is pushed"},
		"a repeat pushed":       {answeredWith(review.EffectFix, "", fix, repeat, review.Pushed{Result: review.PushLost}, fixOf("p2"), push, landed), "is pushed"},
		"skip, other fix":       {answeredWith(review.EffectSkip, "", repeat, review.Updated{Tip: "m", Result: review.FixResult{Outcome: review.FixApplied}}, push, landed), ""},
		"skip, merge begun":     {answeredWith(review.EffectSkip, "", merge), "being merged"},
		"skip, merged":          {answeredWith(review.EffectSkip, "", review.StateSeen{State: review.PRMerged}), "is merged"},
		"description begun":     {answeredWith(review.EffectDescribe, "", review.Began{Action: review.ActDescribe}), "rewritten"},
		"more rounds, one made": {answeredWith(review.EffectRetry, rounds, fix), ""},
		"more rounds, pushed":   {answeredWith(review.EffectRetry, rounds, fix, push, landed), "is pushed"},
		"stopped":               {answeredWith(review.EffectStop, rounds), ""},
		"stopped and resumed":   {answeredWith(review.EffectStop, rounds, review.Resumed{}), "started again"},
		"tried again":           {answeredWith(review.EffectRetry, review.ActFailing.Key("push")), "tried again"},
	} {
		if got := folded(c.events...).TooLate("q"); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func TestAnUndoDropsWhatWasMadeOfTheAnswer(t *testing.T) {
	undone := review.Undone{Question: "q"}
	st := folded(answeredWith(review.EffectFix, "", fixOf("p1"), repeat, undone)...)
	if p := st.Point("p1"); st.Branch.Unpushed != nil || p.Stage != review.StageAsking || !p.Asked.Open() || p.Ruling != nil || p.Commit != "" {
		t.Errorf("the point is %+v, with %+v unpushed", p, st.Branch.Unpushed)
	}
	if heir := st.Point("p2"); heir.Ruling != nil || heir.Stage != review.StageUndecided || !st.AwaitsItsOriginal(heir) {
		t.Errorf("its repeat is %+v", heir)
	}
	st.Apply(review.Entry{Event: review.Answered{Question: "q", Answer: review.Answer{Text: "Gently"}}})
	if heir := st.Point("p2"); heir.Words != "Gently" || st.AwaitsItsOriginal(heir) {
		t.Errorf("after another answer, its repeat is %+v", heir)
	}

	key := review.RoundLimit.Key("")
	for _, effect := range []review.Effect{review.EffectStop, review.EffectWait, review.EffectWaive, review.EffectGoWithout, review.EffectRunTests} {
		st := folded(answeredWith(effect, key, undone)...)
		if q := st.Questions; q.OnBlockers[key] == nil || q.Stopped || len(q.Accepted)+len(q.Waived)+len(st.Checks.Excused) > 0 || q.Tests == review.TestsRun {
			t.Errorf("%s is undone, and the questions are %+v", effect, q)
		}
	}
}

func TestNumbersInTheBoxAreWords(t *testing.T) {
	q := review.Question{FreeText: true, Choices: review.Choices{Options: []review.Option{{Label: "Keep them"}, {Label: "30"}}}}
	for typed, want := range map[string]review.Answer{
		"14": {Text: "14"}, " 2 weeks is enough\r\n": {Text: "2 weeks is enough"}, "1.5": {Text: "1.5"}, "0": {Text: "0"}, "1 or 2": {Text: "1 or 2"},
		"option 2": {Option: 2}, "keep them": {Option: 1}, "30": {Option: 2}, "2": {}, " ": {},
	} {
		if got, err := q.ParseWords(typed); got != want || (err != nil) != (want == review.Answer{}) {
			t.Errorf("%q: %+v, %v", typed, got, err)
		}
	}
}
