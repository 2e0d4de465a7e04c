package github

import (
	"context"
	"path"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

const surveyQuery = `query Survey($owner: String!, $name: String!) {
repository(owner: $owner, name: $name) {
  object(expression: "HEAD:.github/workflows") { ... on Tree { entries { name object { ... on Blob { text } } } } }
  pullRequests(first: 20, orderBy: {field: CREATED_AT, direction: DESC}) { nodes {
    number headRefOid
    reactions(first: 20) ` + reactionFields + `
    timelineItems(first: 20, itemTypes: [REVIEW_REQUESTED_EVENT]) {
      nodes { ... on ReviewRequestedEvent { id createdAt requestedReviewer { __typename ... on Bot { login } } } } }
    reviews(first: 30) { nodes { ` + messageFields + ` state submittedAt commit { oid } } }
    comments(first: 30) { nodes { ` + messageFields + ` } }
    commits(last: 1) { nodes { commit { statusCheckRollup { contexts(first: 30) { nodes { __typename
      ... on CheckRun { id databaseId name status conclusion title completedAt checkSuite { app { slug } } }
      ... on StatusContext { id context state description createdAt creator ` + actorFields + ` } } } } } } }
} } } }`

// Recent surveys the last twenty pull requests and the workflow files, in one request.
func (c *Client) Recent(ctx context.Context, repo review.Repo) (forge.Survey, error) {
	var reply struct {
		Repository struct {
			Object struct {
				Entries []struct {
					Name   string
					Object struct{ Text string }
				}
			}
			PullRequests *page[listedPull]
		}
	}
	r := request{what: "survey " + repo.String(), repo: repo}
	if err := c.graph(ctx, r, surveyQuery, repoVariables(repo), &reply); err != nil {
		return forge.Survey{}, err
	}
	if reply.Repository.PullRequests == nil {
		return forge.Survey{}, r.unanswered()
	}
	var survey forge.Survey
	for _, entry := range reply.Repository.Object.Entries {
		if ext := path.Ext(entry.Name); ext == ".yml" || ext == ".yaml" {
			survey.Workflows = append(survey.Workflows, forge.Workflow{Name: entry.Name, Text: entry.Object.Text})
		}
	}
	for _, n := range reply.Repository.PullRequests.present() {
		survey.PRs = append(survey.PRs, n.recent())
	}
	return survey, nil
}

func (n *listedPull) recent() forge.RecentPR {
	pr := forge.RecentPR{Number: n.Number, Head: n.HeadRefOid, Reactions: reactions(n.Reactions.present()), Requests: reviewRequests(n.TimelineItems.present())}
	pr.Reviews = submittedReviews(n.Reviews.present(), actorNode.actor)
	for _, comment := range n.Comments.present() {
		pr.Comments = append(pr.Comments, comment.comment(actorNode.actor))
	}
	pr.Checks = newestChecks(n.lastCommit().contexts())
	return pr
}
