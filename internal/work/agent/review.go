package agent

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	reviewTimeout = 15 * time.Minute
	maxRemark     = 8 << 10
)

// ReviewCall asks for a review of the pull request whose head is checked out in Dir.
type ReviewCall struct {
	Dir         string
	Title       string
	Body        string
	Diff        string
	Conventions string
	Spend       review.Spend
}

// Review is a local, read-only reviewer. An empty list means a finished review that found nothing:
// a second unusable reply is an error, and a diff too large to be read whole is a *review.RefusedError.
func (a *Agent) Review(ctx context.Context, pr ReviewCall) ([]review.Remark, review.Usage, error) {
	if len(pr.Diff) > maxDiffJudged {
		return nil, review.Usage{}, &review.RefusedError{
			Problem: fmt.Sprintf("the diff is over %d KiB, too large for a local review", maxDiffJudged>>10),
			Cure:    "split the pull request, or use a hosted reviewer",
		}
	}
	input := reviewInput{
		Title: cleanLine(pr.Title, maxReason), Description: cleanText(pr.Body, maxDescription),
		Conventions: cleanText(pr.Conventions, maxConventions), Diff: text.Clean(pr.Diff),
	}
	call := newCall(RoleReview, reviewRules, reviewSchema(), input, reviewTimeout)
	call.Spend, call.Dir, call.Access = pr.Spend, pr.Dir, AccessRead
	return ask(ctx, a.program, call, func(answer string) ([]review.Remark, error) { return parseRemarks(answer, pr.Dir) })
}

type reviewInput struct {
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	Conventions string `json:"conventions,omitempty"`
	Diff        string `json:"diff"`
}

func reviewSchema() schema {
	remark := object(property{"path", aString}, property{"line", anInt}, property{"text", aString}, property{"severity", oneOf(severities...)})
	return object(property{"findings", listOf(remark)}, property{"finished", aBoolean})
}

func parseRemarks(answer, dir string) ([]review.Remark, error) {
	var said struct {
		Findings []review.Remark `json:"findings"`
		Finished bool            `json:"finished"`
	}
	if err := decodeAnswer(answer, &said); err != nil {
		return nil, err
	}
	switch {
	case said.Findings == nil:
		return nil, unusable("it has no list of findings")
	case !said.Finished:
		return nil, unusable("the reviewer did not finish")
	case len(said.Findings) > maxVerdicts:
		return nil, unusable("it has %d findings", len(said.Findings))
	}
	remarks := make([]review.Remark, len(said.Findings))
	for i, r := range said.Findings {
		remarks[i] = review.Remark{Severity: review.Medium, Text: strings.TrimSpace(cleanText(r.Text, maxRemark))}
		if remarks[i].Text == "" {
			return nil, unusable("a finding has no text")
		}
		if severity, ok := severityOf(string(r.Severity)); ok {
			remarks[i].Severity = severity
		}
		if path, ok := pathIn(dir, r.Path); ok {
			remarks[i].Path, remarks[i].Line = text.Clean(path), max(r.Line, 0)
		}
	}
	return remarks, nil
}
