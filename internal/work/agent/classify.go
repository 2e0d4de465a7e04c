package agent

import (
	"context"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

const (
	classifyTimeout = 10 * time.Minute
	findingPrefix   = "f"
	precedentPrefix = "p"
)

var labels = []review.Label{
	review.Substantive, review.Cosmetic, review.Outdated, review.Invalid, review.BusinessQuestion, review.PRDescription,
}

// Classify reads a batch in one launch, and accounts for every finding in it.
//
// An unusable reply or a timeout is tried once more, and then gives ClassificationFailed for each finding, with no error.
// An error means that the model could not be asked: the findings are still to be classified.
func (a *Agent) Classify(ctx context.Context, req review.ClassifyRequest, spend review.Spend) (review.Classification, review.Usage, error) {
	if len(req.Findings) == 0 {
		return review.Classification{}, review.Usage{}, nil
	}
	call := newCall(RoleClassify, classifyRules, classifySchema(), describeBatch(req), a.ClassifyTimeout)
	call.Spend = spend
	result, usage, err := ask(ctx, a.program, call, func(answer string) (review.Classification, error) {
		return parseClassification(answer, req)
	})
	if !botched(err) {
		return result, usage, err
	}
	for _, finding := range req.Findings {
		result.Verdicts = append(result.Verdicts, failedVerdict(finding, "It could not be classified: "+err.Error()))
	}
	return result, usage, nil
}

type classifyInput struct {
	Title       string           `json:"title,omitempty"`
	Description string           `json:"description,omitempty"`
	Conventions string           `json:"conventions,omitempty"`
	Diff        string           `json:"diff,omitempty"`
	Precedents  []precedentInput `json:"precedents,omitempty"`
	Findings    []findingInput   `json:"findings"`
}

type precedentInput struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Path   string `json:"path,omitempty"`
	Line   int    `json:"line,omitempty"`
	Text   string `json:"text,omitempty"`
	Status string `json:"status"`
}

func describeBatch(req review.ClassifyRequest) classifyInput {
	input := classifyInput{
		Title: cleanLine(req.Title, maxReason), Description: cleanText(req.Body, maxDescription),
		Conventions: cleanText(req.Survey.Conventions, maxConventions), Diff: cleanText(req.Survey.Diff, maxDiffShown),
	}
	for i, p := range req.Precedents {
		input.Precedents = append(input.Precedents, precedentInput{
			ID: localID(precedentPrefix, i), Title: cleanLine(p.Title, maxTitle), Path: cleanPath(p.Path), Line: p.Line,
			Text: cleanText(p.Text, maxReason), Status: cleanLine(p.Status, maxReason),
		})
	}
	for i, finding := range req.Findings {
		in, excerpt := describeFinding(finding), req.Survey.Excerpts[finding.ID]
		in.ID, in.Code, in.OurLine = localID(findingPrefix, i), cleanText(excerpt.Code, maxExcerpt), excerpt.WrittenBy != ""
		in.Untouched = excerpt.Untouched
		input.Findings = append(input.Findings, in)
	}
	return input
}

func classifySchema() schema {
	verdict := object(
		property{"title", aString},
		property{"findings", listOf(aString)},
		property{"path", aString},
		property{"line", anInt},
		property{"reason", aString},
		property{"label", oneOf(labels...)},
		property{"outside", aBoolean},
		property{"severity", oneOf(severities...)},
		property{"confidence", aNumber},
		property{"same_as", aString},
		property{"conflict", aBoolean},
		property{"asks", aBoolean},
		property{"options", optionsSchema()},
		property{"why", aString},
	)
	return object(property{"verdicts", listOf(verdict)}, property{"clean", listOf(aString)}, property{"nothing", listOf(aString)})
}

// effectHold is the model's word for review.Option.Hold.
const effectHold review.Effect = "hold"

func optionsSchema() schema {
	return listOf(object(
		property{"label", aString},
		property{"effect", oneOf(review.EffectFix, review.EffectSkip, review.EffectDescribe, effectHold)},
		property{"text", aString},
		property{"starred", aBoolean},
	))
}
