package fix

import (
	"context"
	"slices"

	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/internal/work/patch"
	"github.com/buddhi/buddhi/internal/work/tidy"
)

// tidy has the project's tools finish a change, and gives the change as it then is.
func (j *job) tidy(ctx context.Context, claims []agent.Claim, d patch.Diff) (patch.Diff, error) {
	if j.Tidy == nil {
		return d, nil
	}
	result, err := j.Tidy(ctx, j.Tree, tidy.Change{Diff: d})
	j.report.Usage.Time += result.Took
	if err != nil {
		return nil, err
	}
	if result.Problem != "" {
		return nil, &attemptError{why: result.Problem}
	}
	for _, note := range result.Notes {
		j.note(note)
	}
	for made, sources := range result.Sources {
		claimMade(claims, made, sources)
	}
	if len(result.Files)+len(result.Removed) == 0 {
		return d, nil
	}
	return j.Tree.Diff(ctx)
}

// claimMade adds a file to the claims on what may be its sources, unless a claim names it: that one is known to be its cause.
func claimMade(claims []agent.Claim, made string, sources []string) {
	if slices.ContainsFunc(claims, func(claim agent.Claim) bool { return claim.Result == agent.Fixed && slices.Contains(claim.Files, made) }) {
		return
	}
	for i, claim := range claims {
		if slices.ContainsFunc(claim.Files, func(path string) bool { return slices.Contains(sources, path) }) {
			claims[i].Files = append(slices.Clone(claim.Files), made)
		}
	}
}
