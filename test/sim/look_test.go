package sim

import (
	"context"
	"fmt"
	"slices"

	"github.com/buddhi/buddhi/internal/review"
)

// Look sees the truth, where it sees anything.
func (s *workspace) Look(_ context.Context, req review.LookRequest) (sights []review.Sight, _ review.Usage, _ error) {
	for _, inquiry := range req.Inquiries {
		s.prompts = append(s.prompts, fmt.Sprint(inquiry))
		if inquiry.Doubt == review.DoubtAsked && s.dice.chance(0.8) {
			sights = append(sights, review.Sight{Point: inquiry.Point, Label: inquiry.Label, Reason: "I have read it.", Reply: draftReply})
		}
		tokens := tokensIn(fmt.Sprint(inquiry.Findings))
		if len(tokens) == 0 || s.dice.chance(0.3) {
			continue
		}
		sight := review.Sight{Point: inquiry.Point, Label: inquiry.Label, Confidence: 0.9, Reason: "I have read it."}
		if !slices.ContainsFunc(tokens, func(t token) bool { return holds(s.filesOf(req.PR.Head), string(t)) }) {
			sight.Label = review.Outdated
		}
		sights = append(sights, sight)
	}
	s.mayDie()
	return sights, review.Usage{Launches: 1}, nil
}
