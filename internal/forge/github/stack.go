package github

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/buddhi/buddhi/internal/review"
)

const (
	openFromField = `associatedPullRequests(states: [OPEN], first: 100) { nodes { number isCrossRepository baseRefName } }`
	endedFields   = `{ nodes { number isCrossRepository headRefOid headRefName baseRefName closedAt mergeCommit { oid } } }`
	// GitHub changes the base by itself when a merged branch is deleted.
	retargetsField = `retargets: timelineItems(last: 1, itemTypes: [BASE_REF_CHANGED_EVENT, AUTOMATIC_BASE_CHANGE_SUCCEEDED_EVENT]) {
  nodes { ... on BaseRefChangedEvent { previousRefName } ... on AutomaticBaseChangeSucceededEvent { oldBase } } }`
	// Forks may have branches of the same name, so the last one alone would not do.
	formerQuery = `query Former($owner: String!, $name: String!, $branch: String!) {
repository(owner: $owner, name: $name) { pullRequests(states: [MERGED, CLOSED], headRefName: $branch, last: 20) ` + endedFields + ` } }`
	retargetMutation = `mutation Retarget($input: UpdatePullRequestInput!) { updatePullRequest(input: $input) { clientMutationId } }`
)

type retargetNode struct{ PreviousRefName, OldBase string }

type endedNode struct {
	pullNumberNode
	HeadRefOid  review.SHA
	HeadRefName string
	ClosedAt    time.Time
	MergeCommit oidNode
}

// Retarget implements forge.Pulls.
func (c *Client) Retarget(ctx context.Context, pr review.PullRequest, base string) error {
	r := request{what: "change the base of " + pr.Ref.String(), repo: pr.Ref.Repo}
	return c.mutate(ctx, r, retargetMutation, variables{"pullRequestId": pr.ID, "baseRefName": base})
}

// addStack finds the pull requests that this one is or was stacked on, and those that share its branch.
func (r *reading) addStack(pr *review.PullRequest, defaultBranch string) {
	if pr.State != review.PROpen {
		return
	}
	if head := r.pull.HeadRef; head != nil {
		pr.Beside = beside(head.AssociatedPullRequests, r.ref)
	}
	if base := r.pull.BaseRef; pr.BaseBranch != defaultBranch {
		for _, other := range base.AssociatedPullRequests.present() {
			if !other.IsCrossRepository && !pr.IsFrom(other.BaseRefName) {
				pr.Below = append(pr.Below, other.Number)
			}
		}
		if len(pr.Below) == 0 {
			pr.Lower = lastEnded(base.Ended)
			pr.Lower.Moved = pr.Lower.Number != 0 && pr.Lower.Head != base.Target.Oid
		}
	}
	for _, change := range r.pull.Retargets.present() {
		branch := cmp.Or(change.PreviousRefName, change.OldBase)
		if slices.Contains([]string{"", pr.BaseBranch, defaultBranch}, branch) {
			continue
		}
		var reply struct {
			Repository struct{ PullRequests *page[endedNode] }
		}
		r.note(r.query(r.request("former base"), formerQuery, variables{"owner": r.ref.Owner, "name": r.ref.Name, "branch": branch}, &reply))
		pr.Former = lastEnded(reply.Repository.PullRequests)
	}
}

// beside leaves one pull request out of those that are open from its branch.
func beside(open *page[pullNumberNode], own review.Ref) (others []int) {
	for _, n := range open.present() {
		if n.Number != own.Number {
			others = append(others, n.Number)
		}
	}
	return others
}

func lastEnded(ended *page[endedNode]) review.Lower {
	for _, n := range slices.Backward(ended.present()) {
		if !n.IsCrossRepository {
			return review.Lower{Number: n.Number, Head: n.HeadRefOid, Branch: n.HeadRefName, Into: n.BaseRefName, Commit: n.MergeCommit.Oid, EndedAt: n.ClosedAt}
		}
	}
	return review.Lower{}
}
