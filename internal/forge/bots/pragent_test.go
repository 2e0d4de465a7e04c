package bots_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/buddhi/buddhi/internal/forge/bots"
	"github.com/buddhi/buddhi/internal/review"
)

// These follow the layout that PR-Agent's source writes at 1c256d7.
const (
	guideEffort   = "<tr><td>⏱️&nbsp;<strong>Estimated effort to review</strong>: 2 🔵🔵⚪⚪⚪</td></tr>\n<tr><td>🧪&nbsp;<strong>No relevant tests</strong></td></tr>\n"
	guideSecure   = "<tr><td>🔒&nbsp;<strong>No security concerns identified</strong></td></tr>\n"
	guideInsecure = "<tr><td>🔒&nbsp;<strong>Security concerns</strong><br><br>\n\n<strong>SQL injection:</strong><br> The name goes into the query.</td></tr>\n"
	guideNothing  = "<tr><td>⚡&nbsp;<strong>No major issues detected</strong></td></tr>\n"
	guideTicket   = "<tr><td>\n\n**🎫 Ticket compliance analysis ❌**\n\nNon-compliant requirements:\n\n- Empty carts\n\n</td></tr>\n"
	guideIssues   = "<tr><td>⚡&nbsp;<strong>Recommended focus areas for review</strong><br><br>\n\n" +
		"<details><summary><a href='https://git.example/acme/shop/src/branch/feat/cart/app/cart.py#L7-L8'><strong>Possible Issue</strong></a>\n\n" +
		"An empty cart divides by zero.\n</summary>\n\n```python\nreturn total / len(prices)\n```\n\n</details>\n\n" +
		"<a href='https://github.com/acme/shop/pull/1/files#diff-0aR3-R4'><strong>Wrong Sign</strong></a><br>The discount raises the price.\n\n</td></tr>\n"
	guideHead = "0123456789abcdef0123456789abcdef01234567"
)

func guide(rows ...string) string {
	return "## PR Reviewer Guide 🔍\n\nHere are some key observations to aid the review process:\n\n<table>\n" + guideEffort + strings.Join(rows, "") + "</table>\n"
}

func updatedGuide(rows ...string) string {
	return strings.Replace(guide(rows...), "🔍", "🔍\n\n#### (Review updated until commit https://git.example/acme/shop/commit/"+guideHead+")\n", 1)
}

// observePRAgent gives the signals and findings of one comment, in brief.
func observePRAgent(t *testing.T, rules map[string]bots.Spec, seated bool, author review.Actor, body string) string {
	t.Helper()
	catalog, err := bots.Load(rules)
	if err != nil {
		t.Fatal(err)
	}
	var panel []review.Reviewer
	if member, _ := catalog.Reviewer("pr-agent"); seated {
		panel = append(panel, member)
	}
	seen := catalog.Observe(review.Snapshot{
		PR:       review.PullRequest{Head: guideHead, HeadBranch: "feat/cart"},
		Comments: []review.Comment{{ID: "1", Author: author, Body: body, CreatedAt: time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)}},
	}, panel)
	var brief []string
	for _, s := range seen.Signals {
		brief = append(brief, strings.TrimSpace(fmt.Sprint(s.Kind, " ", s.Commit.Short())))
	}
	for _, f := range seen.Findings {
		if f.Prose {
			brief = append(brief, "for the model")
		} else {
			brief = append(brief, fmt.Sprintf("%s:%d %s", f.Path, f.Line, strings.Join(strings.Fields(f.Text), " ")))
		}
	}
	return strings.Join(brief, "; ")
}

func TestPRAgentIsCleanOnlyWhenItsWholeGuideIs(t *testing.T) {
	const partly = "\n\n<hr>\n\n⚠️ **Review coverage:** The following files were not included in this review because of the token budget:\n- `big.py`"
	for name, c := range map[string]struct{ body, want string }{
		"clean":   {guide(guideSecure, guideNothing), "clean"},
		"updated": {updatedGuide(guideSecure, guideNothing), "clean 0123456"},
		"issues": {updatedGuide(guideSecure, guideIssues), "findings 0123456; " +
			"app/cart.py:7 Possible Issue An empty cart divides by zero. ```python return total / len(prices) ```; :0 Wrong Sign The discount raises the price."},
		"a security concern": {guide(guideInsecure, guideNothing), "findings; :0 Security concerns SQL injection: The name goes into the query. No major issues detected"},
		"an unmet ticket":    {guide(guideTicket, guideSecure, guideNothing), "prose; for the model"},
		"no verdict":         {guide(guideSecure), "prose; for the model"},
		"read in part":       {guide(guideSecure, guideNothing) + partly, "too_large"},
		"incremental":        {strings.Replace(guide(guideSecure, guideNothing), "PR Reviewer", "Incremental PR Reviewer", 1), ""},
		"working":            {"Preparing review...", "working"},
		"the update's note":  {"**[Persistent review](https://git.example/c)** updated to latest commit https://git.example/acme/shop/commit/" + guideHead, ""},
		"no suggestions":     {"## PR Code Suggestions ✨\n\nNo code suggestions found for the PR.", ""},
		"suggestions":        {"## PR Code Suggestions ✨\n\n<table><tr><td>Guard the division</td></tr></table>", "prose; for the model"},
	} {
		if got := observePRAgent(t, nil, true, review.Actor{Login: "pr-agent", Writer: true}, c.body); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWhoSpeaksForPRAgent(t *testing.T) {
	clean, actions := guide(guideSecure, guideNothing), review.Actor{Login: "github-actions", Bot: true}
	named := map[string]bots.Spec{"pr-agent": {Users: bots.List{"robot"}}}
	for name, c := range map[string]struct {
		rules      map[string]bots.Spec
		unseated   bool
		author     review.Actor
		body, want string
	}{
		"a stranger with the likely login": {author: review.Actor{Login: "pr-agent"}, body: clean},
		"a writer who pastes its words":    {author: review.Actor{Login: "ana", Writer: true}, body: clean, want: "for the model"},
		"an account that the user names":   {rules: named, author: review.Actor{Login: "robot"}, body: clean, want: "clean"},
		"its workflow":                     {author: actions, body: clean, want: "clean"},
		"another workflow":                 {author: actions, body: "Coverage fell by 2%."},
		"its workflow, once it is dropped": {unseated: true, author: actions, body: guide(guideIssues), want: "for the model"},
		"a workflow, once one is named":    {rules: named, author: actions, body: clean},
		"a person named like the workflow": {author: review.Actor{Login: "github-actions"}, body: clean},
	} {
		if got := observePRAgent(t, c.rules, !c.unseated, c.author, c.body); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAnEditByNobodyKnownCountsOnlyWithPRAgentsNote(t *testing.T) {
	catalog, at := builtIn(t), time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)
	member, _ := catalog.Reviewer("pr-agent")
	agent, unknown := review.Actor{Login: "pr-agent", Writer: true}, &review.Actor{Writer: true}
	edited := review.Comment{
		ID: "1", URL: "https://git.example/acme/shop/pulls/1#issuecomment-1", Author: agent, Body: updatedGuide(guideNothing),
		CreatedAt: at.Add(-time.Hour), EditedAt: at, Editor: unknown,
	}
	for name, c := range map[string]struct {
		change func(note *review.Comment)
		clean  bool
	}{
		"the note follows the edit": {func(*review.Comment) {}, true},
		"someone edited after it":   {func(n *review.Comment) { n.CreatedAt = at.Add(-time.Second) }, false},
		"it comes much later":       {func(n *review.Comment) { n.CreatedAt = at.Add(time.Hour) }, false},
		"it was edited itself":      {func(n *review.Comment) { n.Editor = unknown }, false},
		"it is someone else's":      {func(n *review.Comment) { n.Author.Login = "ana" }, false},
		"it names another comment":  {func(n *review.Comment) { n.Body = strings.Replace(n.Body, "-1)", "-12)", 1) }, false},
	} {
		note := review.Comment{ID: "2", Author: agent, CreatedAt: at, Body: "**[Persistent review](" + edited.URL + ")** updated to latest commit x"}
		c.change(&note)
		seen := catalog.Observe(review.Snapshot{Comments: []review.Comment{edited, note}}, []review.Reviewer{member})
		if clean := len(seen.Signals) == 1 && seen.Signals[0].Kind == review.KindClean; clean != c.clean {
			t.Errorf("%s: %+v", name, seen.Signals)
		}
	}
}
