// Package detect works out, from a repository's recent past, what a user would otherwise have to say.
package detect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/bots"
	"github.com/buddhi/buddhi/internal/github"
	"github.com/buddhi/buddhi/internal/review"
)

// Reviewer is a bot that answers in a repository.
type Reviewer struct {
	Name     string `json:"name"`
	Evidence string `json:"evidence"`
	// Unasked is true if it reviews a new pull request without a summons.
	Unasked bool `json:"unasked"`
}

// Reviewers lists the bots that a summons would reach.
func Reviewers(catalog *bots.Catalog, survey github.Survey, rules review.Rules) []Reviewer {
	var found []Reviewer
	judged := map[string]bool{}
	add := func(r Reviewer) {
		if !judged[r.Name] {
			judged[r.Name], found = true, append(found, r)
		}
	}
	if rules.CopilotOnOpen {
		add(Reviewer{"copilot", "a branch rule asks it", true})
	}
	if i := slices.IndexFunc(survey.Workflows, runsClaude); i >= 0 {
		add(Reviewer{Name: "claude", Evidence: "the workflow " + survey.Workflows[i].Name + " runs it"})
	}
	// The newest word decides: a bot that now says it is not set up is out, whatever it did before.
	for _, pr := range survey.PRs {
		for _, message := range newestFirst(pr) {
			name, known := catalog.Identify(message.Author.Login)
			if !known || !message.Author.Bot || judged[name] {
				continue
			}
			if catalog.Read(message.Author.Login, message.surface, message.Body).Kind == review.KindNotConfigured {
				judged[name] = true
				continue
			}
			reviewer, _ := catalog.Reviewer(name)
			add(Reviewer{name, fmt.Sprintf("it wrote on #%d", pr.Number), pr.Unasked(message.Author.Login, reviewer.Summons)})
		}
	}
	return found
}

func runsClaude(w github.Workflow) bool {
	return strings.Contains(w.Text, "anthropics/claude-code-action") && strings.Contains(w.Text, "issue_comment")
}

type message struct {
	review.Comment
	surface bots.Surface
}

func newestFirst(pr github.RecentPR) []message {
	var messages []message
	for _, r := range pr.Reviews {
		messages = append(messages, message{r.Comment, bots.OnReview})
	}
	for _, c := range pr.Comments {
		messages = append(messages, message{c, bots.TopLevel})
	}
	slices.SortStableFunc(messages, func(a, b message) int { return b.CreatedAt.Compare(a.CreatedAt) })
	return messages
}
