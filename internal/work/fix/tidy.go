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
		failure := &attemptError{why: result.Problem}
		for _, claim := range claims {
			if slices.Contains(claim.Files, result.About) {
				failure.suspects = append(failure.suspects, claim.Point)
			}
		}
		return nil, failure
	}
	for _, note := range result.Notes {
		j.note(note)
	}
	for made, sources := range result.Sources {
		j.made = append(j.made, made)
		claimMade(claims, made, sources)
	}
	if len(result.Files)+len(result.Removed) == 0 {
		return d, nil
	}
	return j.Tree.Diff(ctx)
}

// claimMade adds a file to the claims on its sources, so that it holds nothing of a fix that does not land.
// A generator's sources are only guessed: where a claim names its output, that claim's own are the ones that count.
func claimMade(claims []agent.Claim, made string, sources []string) {
	var named []string
	for _, claim := range claims {
		if claim.Result == agent.Fixed && slices.Contains(claim.Files, made) && !tidy.IsLock(made) {
			named = append(named, claim.Files...)
		}
	}
	causes := func(path string) bool {
		return slices.Contains(sources, path) && (named == nil || slices.Contains(named, path))
	}
	for i, claim := range claims {
		if slices.ContainsFunc(claim.Files, causes) && !slices.Contains(claim.Files, made) {
			claims[i].Files = append(slices.Clone(claim.Files), made)
		}
	}
}
