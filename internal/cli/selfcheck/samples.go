package selfcheck

import (
	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/review"
)

// A sample is a comment, a classifier's verdict on it, and what the kernel and the loop should make of that.
type sample struct {
	comment, code string
	verdict       review.Verdict
	disposition   buddhi.Disposition
	action        review.Action
}

func samples() []sample {
	return []sample{{
		comment:     "total is read before the nil check on cart, so an empty session panics.",
		verdict:     review.Verdict{Label: review.Substantive, Severity: review.High, Confidence: 0.95, Title: "Nil cart panics"},
		disposition: buddhi.ModelHandled, action: review.ActionFix,
	}, {
		comment:     "Nit: amt would read better as amount.",
		verdict:     review.Verdict{Label: review.Cosmetic, Severity: review.Low, Confidence: 0.95, Title: "Rename amt"},
		disposition: buddhi.ModelHandled, action: review.ActionFix,
	}, {
		comment:     "The import of strconv is unused.",
		verdict:     review.Verdict{Label: review.Outdated, Severity: review.Low, Confidence: 0.9, Title: "Unused import"},
		disposition: buddhi.Discarded, action: review.ActionSkip,
	}, {
		comment:     "Ranging over a nil slice panics.",
		verdict:     review.Verdict{Label: review.Invalid, Severity: review.Medium, Confidence: 0.9, Title: "Nil slice"},
		disposition: buddhi.Discarded, action: review.ActionSkip,
	}, {
		comment: "Refunds round down while invoices round to the nearest cent. Is that intended?",
		code:    "41  cents := int(math.Floor(amount * 100))",
		verdict: review.Verdict{
			Label: review.BusinessQuestion, Severity: review.Medium, Confidence: 0.9, Path: "refund.go", Line: 41,
			Title: "Should a refund round down?", Reason: "A customer can get back a cent less than they paid.",
			Choices: review.Choices{Why: "A full refund then equals its invoice.", Options: []review.Option{
				{Label: "Round as invoices do", Effect: review.EffectFix, Text: "Round refunds to the nearest cent."},
				{Label: "Keep rounding down", Effect: review.EffectSkip},
			}},
		},
		disposition: buddhi.Escalated, action: review.ActionEscalate,
	}, {
		comment: "The description says that refunds are unchanged, but this adds partial refunds.",
		verdict: review.Verdict{
			Label: review.PRDescription, Severity: review.Low, Confidence: 0.9, Title: "The description leaves out partial refunds",
			Choices: review.Choices{Why: "It matches the diff.", Options: []review.Option{
				{Label: "Use this description", Effect: review.EffectDescribe, Text: "Add partial refunds, and round them to whole cents."},
				{Label: "Keep the description", Effect: review.EffectSkip},
			}},
		},
		disposition: buddhi.Escalated, action: review.ActionEscalate,
	}, {
		comment: "A retry after a timeout may refund the same order twice.",
		verdict: review.Verdict{
			Label: review.ClassificationFailed, Severity: review.Medium, Title: "A retry may refund twice",
			Reason: "The classifier's reply could not be used.",
		},
		disposition: buddhi.Escalated, action: review.ActionEscalate,
	}}
}
