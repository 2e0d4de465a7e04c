package review

import "testing"

func TestRevertingASharedCommitDropsNoOtherFinding(t *testing.T) {
	for partly, want := range map[bool]Stage{true: StageFixed, false: StageUndecided} {
		st := Fold(nil)
		for _, event := range []Event{
			HeadSeen{Head: "aaaaaaa111"}, Seen{Findings: []Finding{{ID: "a"}, {ID: "b"}}},
			Classified{Classification: Classification{Verdicts: []Verdict{{Findings: []FindingID{"a"}}, {Findings: []FindingID{"b"}}}}},
			Fixed{Tip: "bbbbbbb222", Results: []FixResult{{Point: "p1", Outcome: FixApplied, Commit: "bbbbbbb222"}, {Point: "p2", Outcome: FixAlready, Commit: "bbbbbbb222"}}},
			Pushed{Result: PushLanded}, Ordered{Order{Kind: OrderRevert, Point: "p1"}},
			Reverted{Point: "p1", Tip: "ccccccc333", Partly: partly}, Pushed{Result: PushOvertaken},
		} {
			st.Apply(Entry{Event: event})
		}
		if _, err := st.FindFix("BBBBBBB"); err == nil || st.ToRevert() == nil {
			t.Fatalf("a shared commit gives %v, and after an overtaken push %v is to be reverted", err, st.ToRevert())
		}
		st.Apply(Entry{Event: Reverted{Point: "p1", Tip: "ddddddd444", Partly: partly}})
		st.Apply(Entry{Event: Pushed{Result: PushLanded}})
		if own, other := st.Point("p1"), st.Point("p2"); own.Stage != StageSkipped || other.Stage != want || st.ToRevert() != nil {
			t.Errorf("partly %t: it is %s, and the other %s", partly, own.Stage, other.Stage)
		}
	}
}
