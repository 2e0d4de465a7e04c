package review_test

import (
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

func TestOnlyTheDiffCanPutADefectOutside(t *testing.T) {
	changes := review.Changes{"pkg/cart.go": {{First: 10, Last: 12}}, "logo.png": nil}
	at := func(path string, line int) review.Finding { return review.Finding{Path: path, Line: line} }
	prose := func(words string) review.Finding { return review.Finding{Prose: true, Text: words} }
	type all = []review.Finding
	for name, c := range map[string]struct {
		findings all
		path     string // as the model gives it
		line     int
		want     bool
	}{
		"another file":                     {findings: all{at("tax.go", 3)}, want: true},
		"an old line":                      {findings: all{at("pkg/cart.go", 9)}, want: true},
		"a new line":                       {findings: all{at("pkg/cart.go", 12)}, path: "tax.go", line: 3},
		"one of two on a new line":         {findings: all{at("tax.go", 3), at("pkg/cart.go", 10)}},
		"a changed file as a whole":        {findings: all{at("pkg/cart.go", 0)}},
		"a file whose lines are not known": {findings: all{at("logo.png", 5)}},
		"a failed check":                   {findings: all{{Origin: review.FromCI, Text: "tax.go:3"}}, path: "tax.go", line: 3},
		"prose with no place":              {findings: all{prose("It rounds down.")}},
		"a place that the model made up":   {findings: all{prose("It rounds down.")}, path: "tax.go"},
		"prose that names another file":    {findings: all{prose("`tax.go` rounds down.")}, path: "pkg/tax.go", want: true},
		"prose that names an old line":     {findings: all{prose("cart.go:40 rounds down.")}, path: "pkg/cart.go", line: 40, want: true},
		"a line that the model made up":    {findings: all{prose("cart.go rounds down.")}, path: "pkg/cart.go", line: 40},
		"a changed file without a folder":  {findings: all{prose("cart.go:11 rounds down.")}, path: "cart.go", line: 11},
		"a changed file's namesake":        {findings: all{prose("cart.go rounds down.")}, path: "old/cart.go"},
		"a namesake that is named in full": {findings: all{prose("old/cart.go rounds down.")}, path: "old/cart.go", want: true},
	} {
		for _, known := range []review.Changes{changes, nil} {
			request := review.ClassifyRequest{Survey: review.Survey{Changes: known, Excerpts: map[review.FindingID]review.Excerpt{}}}
			verdict := review.Verdict{Path: c.path, Line: c.line}
			for i, f := range c.findings {
				f.ID = review.FindingID(rune('a' + i))
				request.Findings, verdict.Findings = append(request.Findings, f), append(verdict.Findings, f.ID)
				request.Survey.Excerpts[f.ID] = review.Excerpt{Untouched: known.Spare(f.Path, review.Span{First: f.Line, Last: f.Line})}
			}
			if got := request.Untouched(verdict); got != (c.want && known != nil) {
				t.Errorf("%s, with the changes %v: got %t", name, known, got)
			}
		}
	}
}

func TestWhatARulingDecides(t *testing.T) {
	rule := review.Ruling{Rule: review.HouseRule{Text: "Keep money in cents"}}
	left := review.Ruling{Question: review.Question{ID: "q", Choices: review.Choices{Options: []review.Option{review.LeaveAsFollowUp}}}, Answer: review.Answer{Option: 1}}
	for name, c := range map[string]struct {
		ruling  review.Ruling
		verdict review.Verdict
		want    review.Effect
	}{
		"a rule forbids it":           {rule, review.Verdict{Label: review.Invalid, Severity: review.High, Confidence: 0.7}, review.EffectSkip},
		"a rule calls for it":         {rule, review.Verdict{Label: review.Cosmetic, Confidence: 0.7}, review.EffectFix},
		"a rule answers it":           {rule, review.Verdict{Label: review.BusinessQuestion, Confidence: 0.7}, review.EffectFix},
		"a colleague's question":      {rule, review.Verdict{Label: review.BusinessQuestion, Asks: true, Confidence: 1}, ""},
		"a guess at a rule":           {rule, review.Verdict{Label: review.Invalid, Confidence: 0.5}, ""},
		"a rule against the critical": {rule, review.Verdict{Label: review.Invalid, Severity: review.Critical, Confidence: 1}, ""},
		"a rule on old code":          {rule, review.Verdict{Label: review.Cosmetic, Confidence: 1, Outside: true, Untouched: true}, ""},
		"a rule on what is gone":      {rule, review.Verdict{Label: review.Outdated, Confidence: 1}, ""},
		"a follow-up again":           {left, review.Verdict{Label: review.Substantive, Outside: true, Untouched: true}, review.EffectSkip},
		"a follow-up on new lines":    {left, review.Verdict{Label: review.Substantive, Outside: true}, ""},
	} {
		c.verdict.SameAs = string(c.ruling.ID())
		st := review.Fold([]review.Entry{{Event: review.Classified{
			Classification: review.Classification{Verdicts: []review.Verdict{c.verdict}}, Rulings: map[string]review.Ruling{c.verdict.SameAs: c.ruling},
		}}})
		var got review.Effect
		if point := st.Point("p1"); point.Ruling != nil {
			got = point.Ruling.Effect
			if c.ruling.House() && strings.Contains(point.RuledBy, "#") {
				t.Errorf("%s: it is by %s", name, point.RuledBy)
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
