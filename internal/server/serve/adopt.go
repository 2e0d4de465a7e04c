package serve

import (
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/config"
	"github.com/buddhi/buddhi/internal/review"
)

// A candidate is an open pull request that the server may take on.
type candidate struct {
	Repo        review.Repo
	Author      review.Actor
	Labels      []string
	Draft, Fork bool
	Comments    []review.Comment
}

// A verdict either names whose attention an adopted pull request spends, or is a no.
type verdict struct {
	Person string
	Why    string
}

func (v verdict) adopted() bool { return v.Person != "" }

// judge decides whether to adopt a pull request.
func judge(rules config.Serve, c candidate) verdict {
	if why := forbidden(rules, c.Repo, c.Fork); why != "" {
		return verdict{Why: why}
	}
	why := invitation(rules, c)
	switch {
	case why == "":
		return verdict{Why: "nobody has asked for it"}
	case rules.Owner != "":
		return verdict{personOf(rules.Owner), why}
	case c.Author.Bot || !c.Author.Writer:
		// An answer can cause a push, or let the author's own tests run.
		return verdict{Why: "its author is not a person with write access, and serve.owner names nobody to ask instead"}
	}
	return verdict{personOf(c.Author.Login), why}
}

// forbidden says why the server must not touch a pull request, even one that it adopted under other settings.
func forbidden(rules config.Serve, repo review.Repo, fork bool) string {
	switch {
	case !rules.Allows(repo):
		return "its repository is not in serve.repos"
	case fork && !rules.Forks:
		return "it comes from a fork, and serve.forks is off"
	}
	return ""
}

// invitation says what asks for a pull request to be adopted, if anything does.
func invitation(rules config.Serve, c candidate) string {
	if command, ok := lastCommand(c.Comments); ok {
		return command.Author.Login + " wrote /buddhi"
	}
	if c.Draft {
		return ""
	}
	for _, label := range rules.Labels {
		if slices.ContainsFunc(c.Labels, func(has string) bool { return strings.EqualFold(has, label) }) {
			return "it has the label " + label
		}
	}
	switch {
	case slices.ContainsFunc(rules.Authors, func(login string) bool { return names(login, c.Author) }):
		return "its author is in serve.authors"
	case len(rules.Labels) == 0 && len(rules.Authors) == 0:
		return "every pull request is adopted"
	}
	return ""
}

// names keeps a bot and a person of the same name apart: only the bot's ends in [bot].
func names(login string, a review.Actor) bool {
	name, bot := strings.CutSuffix(personOf(login), "[bot]")
	return bot == a.Bot && strings.EqualFold(name, a.Login)
}

func personOf(login string) string {
	return strings.ToLower(strings.TrimPrefix(strings.TrimSpace(login), "@"))
}

// lastCommand finds the last /buddhi from a person with write access.
func lastCommand(comments []review.Comment) (review.Comment, bool) {
	for _, c := range slices.Backward(comments) {
		if c.Author.Writer && isCommand(c) {
			return c, true
		}
	}
	return review.Comment{}, false
}

// isCommand takes only those that ask for a review, so that "/buddhi stop" starts nothing.
func isCommand(c review.Comment) bool {
	cmd, _ := parseCommand(c.Body)
	return !c.Author.Bot && (cmd.verb == start || cmd.verb == verb(review.OrderResume))
}

// hopeful is the candidate as it would be if everyone had write access. If that is not adopted, nobody's access need be read.
func (c candidate) hopeful() candidate {
	c.Author.Writer, c.Comments = true, slices.Clone(c.Comments)
	for i := range c.Comments {
		c.Comments[i].Author.Writer = true
	}
	return c
}
