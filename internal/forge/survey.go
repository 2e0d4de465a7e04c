package forge

import (
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
)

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

// Workflow is a CI workflow's file.
type Workflow struct{ Name, Text string }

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
