package github

import (
	"cmp"
	"context"
	"slices"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	branchQuery = `query Branch($owner: String!, $name: String!, $number: Int!, $branch: String!) {
repository(owner: $owner, name: $name) { pullRequest(number: $number) {
  headRef { name target { oid } refUpdateRule { pattern } branchProtectionRule { pattern } rules(first: 100) { nodes { type } } ` + openFromField + ` }
  headRepository { id defaultBranchRef { name } pullRequests(baseRefName: $branch, first: 1) { totalCount } } } } }`
	// updateRefs is the only way to delete a branch on condition that it has not moved.
	deleteBranchMutation = `mutation DeleteBranch($input: UpdateRefsInput!) { updateRefs(input: $input) { clientMutationId } }`
	noCommit             = "0000000000000000000000000000000000000000"
)

// branchNode is a pull request's head branch, with all that could make it long-lived.
type branchNode struct {
	HeadRef *struct {
		Name                                string
		Target                              oidNode
		RefUpdateRule, BranchProtectionRule *struct{}
		Rules                               struct{ Nodes []struct{ Type string } }
		AssociatedPullRequests              *page[pullNumberNode]
	}
	HeadRepository struct {
		ID               string
		DefaultBranchRef nameNode
		PullRequests     struct{ TotalCount int }
	}
}

// protecting lists the rules that mark a branch out. Others, such as a pattern for messages, often cover every branch.
var protecting = []string{"DELETION", "UPDATE", "PULL_REQUEST", "REQUIRED_STATUS_CHECKS", "MERGE_QUEUE"}

// keep says why the branch must not be deleted at the pull request's head, or gives nil.
func (n branchNode) keep(pr review.PullRequest) error {
	ref := n.HeadRef
	ruled := slices.ContainsFunc(ref.Rules.Nodes, func(r struct{ Type string }) bool { return slices.Contains(protecting, r.Type) })
	if ref.Target.Oid != pr.Head {
		return review.ErrHeadMoved
	}
	return forge.BranchUse{
		Default:   ref.Name == n.HeadRepository.DefaultBranchRef.Name,
		Protected: ref.RefUpdateRule != nil || ref.BranchProtectionRule != nil || ruled,
		WasBase:   n.HeadRepository.PullRequests.TotalCount > 0,
		OtherHead: len(beside(ref.AssociatedPullRequests, pr.Ref)) > 0,
	}.Keep()
}

// DeleteBranch implements forge.Pulls.
func (c *Client) DeleteBranch(ctx context.Context, pr review.PullRequest) error {
	branch, err := c.branch(ctx, pr)
	if err != nil || branch.HeadRef == nil {
		return err
	}
	if err := branch.keep(pr); err != nil {
		return err
	}
	r := request{what: "delete the branch of " + pr.Ref.String(), repo: pr.Ref.Repo}
	update := variables{"name": "refs/heads/" + branch.HeadRef.Name, "beforeOid": pr.Head, "afterOid": noCommit, "force": true}
	if err = c.mutate(ctx, r, deleteBranchMutation, variables{"repositoryId": branch.HeadRepository.ID, "refUpdates": []variables{update}}); err == nil {
		return nil
	}
	switch now, unread := c.branch(ctx, pr); {
	case unread != nil:
		return err
	case now.HeadRef == nil:
		return nil
	default:
		return cmp.Or(now.keep(pr), err)
	}
}

func (c *Client) branch(ctx context.Context, pr review.PullRequest) (branchNode, error) {
	var reply struct {
		Repository struct{ PullRequest *branchNode }
	}
	r := request{what: "read the branch of " + pr.Ref.String(), repo: pr.Ref.Repo}
	if err := c.graph(ctx, r, branchQuery, refVariables(pr.Ref).with("branch", pr.HeadBranch), &reply); err != nil || reply.Repository.PullRequest == nil {
		return branchNode{}, cmp.Or(err, r.unanswered())
	}
	return *reply.Repository.PullRequest, nil
}
