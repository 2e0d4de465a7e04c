package triage_test

import (
	"slices"
	"testing"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

func TestWhatTheKernelMakesOfACase(t *testing.T) {
	unsure := func(c *review.Case) { c.Confidence = 0.4 }
	m := newMachine(t, app.Me, budgetOf(100))
	for _, test := range []struct {
		name        string
		label       review.Label
		severity    review.Severity
		change      func(*review.Case)
		disposition string
		action      review.Action
		model       string
	}{
		{"a grave defect", review.Substantive, review.Critical, nil, "MODEL_HANDLED", review.ActionFix, "opus"},
		{"a middling defect", review.Substantive, review.Medium, nil, "MODEL_HANDLED", review.ActionFix, "sonnet"},
		{"a nit", review.Cosmetic, review.Low, nil, "MODEL_HANDLED", review.ActionFix, "haiku"},
		{"outdated", review.Outdated, review.High, nil, "DISCARDED", review.ActionSkip, ""},
		{"invalid", review.Invalid, review.High, nil, "DISCARDED", review.ActionSkip, ""},
		{"a business question", review.BusinessQuestion, review.Low, nil, "ESCALATED", review.ActionEscalate, ""},
		{"the description", review.PRDescription, review.Low, nil, "ESCALATED", review.ActionEscalate, ""},
		{"an unusable reply", review.ClassificationFailed, "", nil, "ESCALATED", review.ActionEscalate, ""},
		{"an unknown label", "NOVEL", review.Low, nil, "ESCALATED", review.ActionEscalate, ""},
		{"unsure that a severe finding is invalid", review.Invalid, review.High, unsure, "ESCALATED", review.ActionEscalate, ""},
		{"unsure that a slight finding is invalid", review.Invalid, review.Low, unsure, "DISCARDED", review.ActionSkip, ""},
		{"unsure that a middling finding is invalid", review.Invalid, review.Medium, unsure, "ESCALATED", review.ActionEscalate, ""},
		{"sure that a critical finding is invalid", review.Invalid, review.Critical, nil, "ESCALATED", review.ActionEscalate, ""},
		{"critical only by its author's mark", review.Invalid, review.Critical, func(c *review.Case) { c.Marked = true }, "DISCARDED", review.ActionSkip, ""},
		{"a critical finding that is outdated", review.Outdated, review.Critical, nil, "DISCARDED", review.ActionSkip, ""},
		{"a likely grave defect", review.Substantive, review.Critical, func(c *review.Case) { c.Confidence = 0.6 }, "MODEL_HANDLED", review.ActionFix, "opus"},
		{"a guessed grave defect", review.Substantive, review.High, unsure, "ESCALATED", review.ActionEscalate, ""},
		{"a guessed middling defect", review.Substantive, review.Medium, unsure, "MODEL_HANDLED", review.ActionFix, "sonnet"},
		{"a nit with no confidence", review.Cosmetic, review.Low, func(c *review.Case) { c.Confidence = 0 }, "MODEL_HANDLED", review.ActionFix, "haiku"},
		{"a failed fix", review.Substantive, review.Low, func(c *review.Case) { c.NeedsPerson = true }, "ESCALATED", review.ActionEscalate, ""},
		{"declined before", review.BusinessQuestion, review.High, func(c *review.Case) { c.Ruled = review.EffectSkip }, "DISCARDED", review.ActionSkip, ""},
		{"approved before", review.BusinessQuestion, review.Medium, func(c *review.Case) { c.Ruled = review.EffectFix }, "MODEL_HANDLED", review.ActionFix, "sonnet"},
		{"settled on its thread", review.BusinessQuestion, review.High, func(c *review.Case) { c.Settled = true }, "RESOLVED_OOB", review.ActionSkip, ""},
		{"nothing to decide on", review.BusinessQuestion, review.High, func(c *review.Case) { c.Question.Title = " " }, "INVALID_ASK", review.ActionDefer, ""},
	} {
		c := m.caseOf(pr("shop", 1), test.label, test.severity)
		if test.change != nil {
			test.change(&c)
		}
		before := m.spent()
		decisions := m.decide(review.DecideRequest{Ref: pr("shop", 1), Cases: []review.Case{c}, RoundsLeft: 9})
		d := decisions[0]
		if d.Disposition != test.disposition || d.Action != test.action || d.Point != c.Point || d.Reason == "" || test.model != "" && d.Spend.Model != test.model {
			t.Errorf("%s: %+v", test.name, d)
		}
		saved, err := m.Store.Question(t.Context(), c.Question.ID)
		if alone := c.Judged() && d.Question == nil; alone != saved.Unasked ||
			alone && (saved.Confidence != c.Confidence || string(saved.Options[saved.Starred].Effect) != string(d.Action)) {
			t.Errorf("%s: on record as %+v", test.name, saved)
		}
		if asks := test.action == review.ActionEscalate || test.action == review.ActionDefer; asks != saved.State.Open() || asks != (d.Question != nil) {
			t.Errorf("%s: in the inbox: %v; in the decision: %v", test.name, err, d.Question)
		}
		if charged := m.spent() - before; charged != escalated(decisions) {
			t.Errorf("%s: charged %d", test.name, charged)
		}
	}
	if held := m.inState(store.Incomplete); len(held) != 1 {
		t.Errorf("held: %v", held)
	}
}

func TestNitsConvergeAfterOneRoundOfPolish(t *testing.T) {
	const fix, converged, discarded, asked = "MODEL_HANDLED", "CONVERGED", "DISCARDED", "ESCALATED"
	m := newMachine(t, app.Me, nil)
	for _, test := range []struct {
		name    string
		request review.DecideRequest
		labels  []review.Label
		want    []string
	}{
		{"the first polish", review.DecideRequest{History: []bool{false}}, []review.Label{review.Cosmetic}, []string{fix}},
		{"a second polish", review.DecideRequest{History: []bool{false, true}}, []review.Label{review.Cosmetic, review.Cosmetic}, []string{converged, converged}},
		{"with a real fix", review.DecideRequest{History: []bool{true}}, []review.Label{review.Cosmetic, review.Substantive}, []string{fix, fix}},
		{"with a fix pending", review.DecideRequest{History: []bool{true}, Busy: true}, []review.Label{review.Cosmetic}, []string{fix}},
		{"with a skip", review.DecideRequest{History: []bool{true}}, []review.Label{review.Cosmetic, review.Invalid}, []string{converged, discarded}},
		{"with a question", review.DecideRequest{History: []bool{true}}, []review.Label{review.Cosmetic, review.BusinessQuestion}, []string{converged, asked}},
	} {
		request := test.request
		request.Ref, request.RoundsLeft = pr("shop", 1), 9
		for _, label := range test.labels {
			request.Cases = append(request.Cases, m.caseOf(request.Ref, label, review.Low))
		}
		var got []string
		for _, d := range m.decide(request) {
			got = append(got, d.Disposition)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: %v, want %v", test.name, got, test.want)
		}
	}
}

func TestTheLastRoundLosesNoFinding(t *testing.T) {
	m := newMachine(t, app.Me, nil)
	request := m.doubts(pr("shop", 1), review.High)
	request.RoundsLeft, request.Cases = 0, append(request.Cases, m.caseOf(request.Ref, review.Substantive, review.High))
	if got := m.decide(request); got[0].Action != review.ActionEscalate || got[1].Action != review.ActionFix {
		t.Errorf("%+v", got)
	}
}

func TestWorkThatNeedsNoDecisionIsSpentOnBySeverity(t *testing.T) {
	m := newMachine(t, app.Me, nil)
	for severity, want := range map[review.Severity]string{review.Low: "haiku", review.Medium: "sonnet", review.High: "opus"} {
		if spend, err := m.Spend(t.Context(), severity); err != nil || spend.Model != want {
			t.Errorf("%s: %+v, %v", severity, spend, err)
		}
	}
}
