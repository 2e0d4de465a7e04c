package review

import "testing"

func TestWhatSharesTheFateOfAnOldDefect(t *testing.T) {
	for name, c := range map[string]struct {
		origin Origin
		repeat Verdict
		joins  bool
	}{
		"the same again":                   {FromReviewer, Verdict{Outside: true, Untouched: true}, true},
		"one on the pull request's lines":  {FromReviewer, Verdict{Outside: true}, false},
		"one that the change makes worse":  {FromReviewer, Verdict{Untouched: true}, false},
		"a person's order to fix it there": {FromPerson, Verdict{Untouched: true}, true},
	} {
		st := Fold(nil)
		c.repeat.Findings, c.repeat.Label, c.repeat.SameAs = []FindingID{"g"}, Substantive, "p1"
		for _, event := range []Event{
			Seen{Findings: []Finding{{ID: "f", Origin: FromReviewer}, {ID: "g", Origin: c.origin}}},
			Classified{Classification: Classification{Verdicts: []Verdict{{Findings: []FindingID{"f"}, Label: Substantive, Outside: true, Untouched: true}}}},
			Decided{Decisions: []Decision{{Point: "p1", Question: &Question{ID: "q"}}}},
			Classified{Classification: Classification{Verdicts: []Verdict{c.repeat}}},
		} {
			st.Apply(Entry{Event: event})
		}
		if joins := len(st.Findings.Points) == 1; joins != c.joins {
			t.Errorf("%s: joins is %t", name, joins)
		}
	}
}
