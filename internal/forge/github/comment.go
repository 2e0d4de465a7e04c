package github

import (
	"context"
	"net/http"
	"slices"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	addCommentMutation  = `mutation AddComment($input: AddCommentInput!) { addComment(input: $input) { clientMutationId } }`
	editCommentMutation = `mutation EditComment($input: UpdateIssueCommentInput!) { updateIssueComment(input: $input) { clientMutationId } }`
	describeMutation    = `mutation Describe($input: UpdatePullRequestInput!) { updatePullRequest(input: $input) { clientMutationId } }`
)

// Summon asks reviewers for a review, with the token for summons if there is one.
func (c *Client) Summon(ctx context.Context, pr review.PullRequest, summonses ...review.Summons) error {
	r := request{what: "summon a reviewer to " + pr.Ref.String(), repo: pr.Ref.Repo, as: c.summoner, write: true, content: 1}
	comments := map[int]variables{}
	for _, s := range summonses {
		if s.Request == "" {
			comments[len(comments)] = variables{"subjectId": pr.ID, "body": s.Comment}
		} else if err := c.requestReview(ctx, r, pr.Ref, s.Request); err != nil {
			return err
		}
	}
	if r.content = len(comments); r.content == 0 {
		return nil
	}
	var payloads map[string]*struct{}
	document, vars := summonMutation.document(comments)
	if err := c.graph(ctx, r, document, vars, &payloads); err != nil {
		return err
	}
	for i := range comments {
		if payloads[alias(i)] == nil {
			return r.unanswered()
		}
	}
	return nil
}

var summonMutation = batchMutation{operation: "Summon", field: "addComment", inputType: "AddCommentInput", selection: "clientMutationId"}

func (c *Client) requestReview(ctx context.Context, r request, ref review.Ref, login string) error {
	r.method, r.path = http.MethodPost, pullPath(ref)+"/requested_reviewers"
	r.cure = "check that the reviewer has access to the repository, and that the token's user may ask it"
	r.body = map[string][]string{"reviewers": {login}}
	return c.rest(ctx, r, nil)
}

// PostReview implements forge.Pulls. GitHub refuses a whole review for one line outside the diff,
// so after a refusal every remark goes in the body.
func (c *Client) PostReview(ctx context.Context, pr review.PullRequest, commit review.SHA, body string, remarks []review.Remark) error {
	post := func(canPlace func(review.Remark) bool) error {
		body, inline := forge.PlaceRemarks(body, remarks, canPlace)
		comments := []variables{}
		for _, remark := range inline {
			comments = append(comments, variables{"path": remark.Path, "line": remark.Line, "body": remark.Text})
		}
		return c.rest(ctx, request{
			what: "post a review on " + pr.Ref.String(), repo: pr.Ref.Repo, write: true, content: 1,
			method: http.MethodPost, path: pullPath(pr.Ref) + "/reviews",
			body: variables{"commit_id": commit, "event": "COMMENT", "body": body, "comments": comments},
		}, nil)
	}
	err := post(review.Remark.HasLine)
	if forge.StatusOf(err) == http.StatusUnprocessableEntity && slices.ContainsFunc(remarks, review.Remark.HasLine) {
		return post(func(review.Remark) bool { return false })
	}
	return err
}

// PostComment replaces the body of a top-level comment, or adds one if commentID is empty.
func (c *Client) PostComment(ctx context.Context, pr review.PullRequest, commentID, body string) error {
	r := request{what: "comment on " + pr.Ref.String(), repo: pr.Ref.Repo}
	if commentID != "" {
		return c.mutate(ctx, r, editCommentMutation, variables{"id": commentID, "body": body})
	}
	r.content = 1
	return c.mutate(ctx, r, addCommentMutation, variables{"subjectId": pr.ID, "body": body})
}

// SetDescription replaces a pull request's description.
func (c *Client) SetDescription(ctx context.Context, pr review.PullRequest, body string) error {
	r := request{what: "edit the description of " + pr.Ref.String(), repo: pr.Ref.Repo}
	return c.mutate(ctx, r, describeMutation, variables{"pullRequestId": pr.ID, "body": body})
}
