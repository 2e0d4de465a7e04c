package github

import (
	"cmp"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	pastChecksFields = `nodes { commit { statusCheckRollup { contexts(first: 100) { nodes { __typename
  ... on CheckRun { databaseId name status conclusion startedAt checkSuite { app { slug } ` + runFields + ` } }
  ... on StatusContext { context state createdAt creator ` + actorFields + ` } } } } } }`

	// The list of pull requests is longer than the sample, since a comment brings an old one to its top.
	pastQuery = `query PastChecks($owner: String!, $name: String!, $number: Int!, $base: String!) {
repository(owner: $owner, name: $name) {
  pullRequest(number: $number) { commits(last: 10) { ` + pastChecksFields + ` } }
  pullRequests(states: [MERGED], baseRefName: $base, first: 8, orderBy: {field: UPDATED_AT, direction: DESC}) {
    nodes { mergedAt commits(last: 1) { ` + pastChecksFields + ` } } }
} }`
)

type pastPull struct {
	pullNode
	MergedAt time.Time
}

// past asks once for each pull request and base. The loop's journal knows the heads that come later.
func (r *reading) past(anyMerged bool) review.PastChecks {
	if r.pull.State != review.PROpen {
		return review.PastChecks{}
	}
	past, err := r.client.pasts.Load(r.ctx, r.ref.Key()+":"+r.pull.BaseRefName, func() (past review.PastChecks, err error) {
		if !anyMerged && r.pull.CommitCount.TotalCount <= 1 {
			return past, nil
		}
		var reply struct {
			Repository struct {
				PullRequest  pullNode
				PullRequests *page[pastPull]
			}
		}
		if err := r.query(r.request("earlier checks"), pastQuery, refVariables(r.ref).with("base", r.pull.BaseRefName), &reply); err != nil {
			return past, err
		}
		for _, n := range reply.Repository.PullRequest.Commits.Nodes {
			past.Earlier = append(past.Earlier, newestChecks(n.Commit.contexts())...)
		}
		merged := reply.Repository.PullRequests.present()
		slices.SortStableFunc(merged, func(a, b *pastPull) int { return b.MergedAt.Compare(a.MergedAt) })
		for _, n := range merged[:min(len(merged), forge.PastPulls)] {
			// What the merge itself set off, such as a backport, is on the same commit.
			late := func(c *checkNode) bool { return cmp.Or(c.StartedAt, c.CreatedAt).After(n.MergedAt) }
			past.Merged = append(past.Merged, newestChecks(slices.DeleteFunc(n.lastCommit().contexts(), late)))
		}
		return past, nil
	})
	r.note(err)
	return past
}

// contexts gives the first page of a commit's checks.
func (n commitNode) contexts() []*checkNode {
	if n.StatusCheckRollup == nil {
		return nil
	}
	return n.StatusCheckRollup.Contexts.present()
}
