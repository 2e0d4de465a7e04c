package github

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	disarmMutation  = `mutation Disarm($input: DisablePullRequestAutoMergeInput!) { disablePullRequestAutoMerge(input: $input) { clientMutationId } }`
	enqueueMutation = `mutation Enqueue($input: EnqueuePullRequestInput!) { enqueuePullRequest(input: $input) { clientMutationId } }`
	dequeueMutation = `mutation Dequeue($input: DequeuePullRequestInput!) { dequeuePullRequest(input: $input) { clientMutationId } }`

	headQuery = `query Head($owner: String!, $name: String!, $number: Int!) {
repository(owner: $owner, name: $name) { pullRequest(number: $number) { headRefOid isInMergeQueue autoMergeRequest { enabledAt } } } }`
)

const cureUnmergeable = "see on its page what the base branch's rules still need"

type headNode struct {
	HeadRefOid       review.SHA
	IsInMergeQueue   bool
	AutoMergeRequest *struct{}
}

// DisarmAutoMerge turns off GitHub's own auto-merge, and takes the pull request out of the merge queue.
// What is off already counts as done.
func (c *Client) DisarmAutoMerge(ctx context.Context, pr review.PullRequest) error {
	var err error
	if pr.AutoMerge || !pr.InQueue {
		r := request{what: "turn off auto-merge on " + pr.Ref.String(), repo: pr.Ref.Repo}
		err = c.mutate(ctx, r, disarmMutation, variables{"pullRequestId": pr.ID})
	}
	// Auto-merge may have put it in the queue since pr was read.
	now, unread := c.head(ctx, pr.Ref)
	if unread != nil {
		return cmp.Or(err, unread)
	}
	if now.AutoMergeRequest == nil {
		err = nil
	}
	if now.IsInMergeQueue {
		r := request{what: "take " + pr.Ref.String() + " out of the merge queue", repo: pr.Ref.Repo}
		err = cmp.Or(c.mutate(ctx, r, dequeueMutation, variables{"id": pr.ID}), err)
	}
	return err
}

// Merge merges pr.Head, or gives review.ErrHeadMoved. Only a snapshot proves that it has happened.
func (c *Client) Merge(ctx context.Context, pr review.PullRequest, method review.MergeMethod) error {
	if pr.Head == "" {
		return forge.ErrNoHead
	}
	err := c.rest(ctx, request{
		what: "merge " + pr.Ref.String(), repo: pr.Ref.Repo, write: true, cure: cureUnmergeable,
		method: http.MethodPut, path: pullPath(pr.Ref) + "/merge",
		body: map[string]string{"sha": string(pr.Head), "merge_method": string(method)},
	}, nil)
	switch status := forge.StatusOf(err); {
	case status == http.StatusConflict:
		return review.ErrHeadMoved
	case status == http.StatusMethodNotAllowed && text.ContainsAny(err.Error(), "Base branch was modified", "already in progress"):
		return fmt.Errorf("could not merge %s: %w", pr.Ref, review.ErrMergeRace)
	}
	return err
}

// Enqueue puts pr.Head in the merge queue, or gives review.ErrHeadMoved.
func (c *Client) Enqueue(ctx context.Context, pr review.PullRequest) error {
	if pr.Head == "" {
		return forge.ErrNoHead
	}
	r := request{what: "put " + pr.Ref.String() + " in the merge queue", repo: pr.Ref.Repo, cure: cureUnmergeable}
	err := c.mutate(ctx, r, enqueueMutation, variables{"pullRequestId": pr.ID, "expectedHeadOid": pr.Head})
	if err == nil {
		return nil
	}
	// The schema has no error of its own for a moved head, nor for one that is queued already.
	switch now, unread := c.head(ctx, pr.Ref); {
	case unread != nil:
	case now.HeadRefOid != pr.Head:
		return review.ErrHeadMoved
	case now.IsInMergeQueue:
		return nil
	}
	return err
}

func (c *Client) head(ctx context.Context, ref review.Ref) (headNode, error) {
	var reply struct {
		Repository struct{ PullRequest headNode }
	}
	r := request{what: "read the head of " + ref.String(), repo: ref.Repo}
	err := c.graph(ctx, r, headQuery, refVariables(ref), &reply)
	if err == nil && reply.Repository.PullRequest.HeadRefOid == "" {
		err = r.unanswered()
	}
	return reply.Repository.PullRequest, err
}
