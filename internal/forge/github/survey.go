package github

import (
	"context"
	"path"
	"slices"
	"strings"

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

// Survey is what a repository's recent past says about its reviewers and its CI.
type Survey struct {
	PRs       []RecentPR // newest first
	Workflows []Workflow // on the default branch
}

// RecentPR is the beginning of a pull request's conversation, and the checks on its head.
// It is a sample that supports no decision about the pull request, and no Actor in it has Writer set.
type RecentPR struct {
	Number    int
	Head      review.SHA
	Reviews   []review.Review
	Comments  []review.Comment
	Reactions []review.Reaction // on the description
	Requests  []review.ReviewRequest
	Checks    []review.Check
}

// Workflow is a file in .github/workflows.
type Workflow struct{ Name, Text string }

// Recent surveys the last twenty pull requests and the workflow files, in one request.
func (c *Client) Recent(ctx context.Context, repo review.Repo) (Survey, error) {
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
		return Survey{}, err
	}
	if reply.Repository.PullRequests == nil {
		return Survey{}, r.unanswered()
	}
	var survey Survey
	for _, entry := range reply.Repository.Object.Entries {
		if ext := path.Ext(entry.Name); ext == ".yml" || ext == ".yaml" {
			survey.Workflows = append(survey.Workflows, Workflow{entry.Name, entry.Object.Text})
		}
	}
	for _, n := range reply.Repository.PullRequests.present() {
		survey.PRs = append(survey.PRs, n.recent())
	}
	return survey, nil
}

func (n *listedPull) recent() RecentPR {
	pr := RecentPR{Number: n.Number, Head: n.HeadRefOid, Reactions: reactions(n.Reactions.present()), Requests: reviewRequests(n.TimelineItems.present())}
	pr.Reviews = submittedReviews(n.Reviews.present(), actorNode.actor)
	for _, comment := range n.Comments.present() {
		pr.Comments = append(pr.Comments, comment.comment(actorNode.actor))
	}
	if rollup := n.lastCommit().StatusCheckRollup; rollup != nil {
		pr.Checks = newestChecks(rollup.Contexts.present())
	}
	return pr
}

// Messages gives the reviews and top-level comments that a bot wrote, oldest first.
func (pr RecentPR) Messages(bot string) []review.Comment {
	all := slices.Clone(pr.Comments)
	for _, r := range pr.Reviews {
		all = append(all, r.Comment)
	}
	all = slices.DeleteFunc(all, func(c review.Comment) bool { return !c.Author.Bot || !strings.EqualFold(c.Author.Login, bot) })
	slices.SortStableFunc(all, func(a, b review.Comment) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return all
}

// Unasked reports whether a bot wrote before anyone had summoned it.
func (pr RecentPR) Unasked(bot string, s review.Summons) bool {
	messages := pr.Messages(bot)
	if len(messages) == 0 {
		return false
	}
	first := messages[0]
	return !slices.ContainsFunc(pr.Requests, func(r review.ReviewRequest) bool {
		return strings.EqualFold(r.Reviewer.Login, bot) && !r.At.After(first.CreatedAt)
	}) && !slices.ContainsFunc(pr.Comments, func(c review.Comment) bool {
		return s.Comment != "" && c.Author != first.Author && !c.CreatedAt.After(first.CreatedAt) &&
			strings.Contains(strings.ToLower(c.Body), strings.ToLower(s.Comment))
	})
}
