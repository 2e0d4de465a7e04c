package convention

import (
	"errors"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/review"
)

func commits(messages ...string) (all []review.Commit) {
	for _, message := range messages {
		all = append(all, review.Commit{Message: message})
	}
	return all
}

func rule(operator review.Operator, pattern string) review.CommitRules {
	return review.CommitRules{Message: []review.Pattern{{Operator: operator, Text: pattern}}}
}

const signOff = "Signed-off-by: Author <author@example.com>\n"

func TestMessages(t *testing.T) {
	type pr = review.PullRequest
	lint := func(rules string) map[string]string {
		return map[string]string{".commitlintrc.json": `{"extends": ["@commitlint/config-conventional"], "rules": {` + rules + `}}`}
	}
	bot := review.Commit{Author: review.Identity{Name: "updater[bot]"}, Message: "chore(deps): bump\n\n" + signOff}
	for name, c := range map[string]struct {
		Evidence
		subject, trailer string
	}{
		"plain":                 {Evidence{History: commits("Add a cart", "Start", "fix: once")}, "Address review: Off by one", ""},
		"lower case":            {Evidence{History: commits("add a cart", "start")}, "address review: Off by one", ""},
		"conventional history":  {Evidence{History: commits("feat!: add (#3)", "chore: start"), Own: commits("Work")}, "fix: address review: Off by one", ""},
		"the author's scope":    {Evidence{History: commits("feat(ui): add"), Own: commits("feat(cart): add")}, "fix(cart): address review: Off by one", ""},
		"capital types":         {Evidence{History: commits("Feat: Add", "Fix: Mend")}, "Fix: Address review: Off by one", ""},
		"an area":               {Evidence{History: commits("os: add"), Own: commits("net/http: add")}, "net/http: address review: Off by one", ""},
		"never another's scope": {Evidence{History: commits("feat(ui): add"), Own: commits("Work")}, "fix: address review: Off by one", ""},
		"unless one is needed":  {Evidence{History: commits("feat(ui): add"), Files: lint(`"scope-empty": [2, "never"]`)}, "fix(ui): address review: Off by one", ""},
		"an emoji":              {Evidence{Own: commits("✨ Add a cart")}, "✨ Address review: Off by one", ""},
		"the commits' ticket":   {Evidence{Own: commits("[SHOP-12] Add\r\n")}, "[SHOP-12] Address review: Off by one", ""},
		"the branch's ticket":   {Evidence{History: commits("SHOP-1: Start"), PR: pr{HeadBranch: "me/shop-12-cart"}}, "SHOP-12: Address review: Off by one", ""},
		"the title's ticket":    {Evidence{History: commits("feat: start (SHOP-1)"), PR: pr{Title: "SHOP-12 Cart"}}, "fix: address review: Off by one (SHOP-12)", ""},
		"a ticket in a trailer": {Evidence{Own: commits("Add\n\nRefs: SHOP-12\n")}, "Address review: Off by one", "Refs: SHOP-12\n"},
		"never another's":       {Evidence{History: commits("SHOP-1 Start"), PR: pr{HeadBranch: "patch-1"}}, "Address review: Off by one", ""},
		"no ticket":             {Evidence{Own: commits("Read UTF-8")}, "Address review: Off by one", ""},
		"no order is copied":    {Evidence{Own: commits("[no-ci] WIP: Add")}, "Address review: Off by one", ""},
		"bots set no habit":     {Evidence{History: append(commits("Start"), bot, bot)}, "Address review: Off by one", ""},
		"a linter":              {Evidence{History: commits("Start"), Files: lint("")}, "fix: address review: Off by one", ""},
		"a linter's check":      {Evidence{PR: pr{Commits: review.CommitRules{Conventional: true}}}, "fix: address review: Off by one", ""},
		"a short header":        {Evidence{Files: lint(`"header-max-length": [2, "always", 26]`)}, "fix: address review: Off", ""},
		"a linter's types":      {Evidence{Files: lint(`"type-enum": [2, "always", ["bugfix", "new"]]`)}, "bugfix: address review: Off by one", ""},
		"signed-off commits":    {Evidence{Own: commits("Add\n\n" + signOff)}, "Address review: Off by one", signOff},
		"a signed-off history":  {Evidence{History: commits("Add\n\n" + signOff), Own: commits("Work")}, "Address review: Off by one", signOff},
		"a DCO file":            {Evidence{Files: map[string]string{dcoFile: ""}}, "Address review: Off by one", signOff},
		"a rule for sign-offs":  {Evidence{PR: pr{Commits: rule(review.Contains, "Signed-off-by:")}}, "Address review: Off by one", signOff},
		"a rule for types":      {Evidence{PR: pr{Commits: rule(review.Regex, `^(feat|fix): `)}}, "fix: address review: Off by one", ""},
		"a rule for tickets":    {Evidence{PR: pr{HeadBranch: "SHOP-12", Commits: rule(review.Regex, `^\[SHOP-\d+\] `)}}, "[SHOP-12] Address review: Off by one", ""},
		"a rule for a word":     {Evidence{PR: pr{Commits: rule(review.StartsWith, "shop>")}}, "shop> Address review: Off by one", ""},
		"a rule for one line":   {Evidence{PR: pr{Commits: rule(review.Regex, `^.{1,25}$`)}}, "Address review findings", ""},
	} {
		t.Run(name, func(t *testing.T) {
			c.Author = review.Identity{Name: "Author", Email: "author@example.com"}
			c.Committer, c.PR.BaseBranch = c.Author, "main"
			style, err := Learn(c.Evidence)
			if err != nil {
				t.Fatal(err)
			}
			message := style.Fix("Off by one.", []string{"a.go: Off by one."})
			if subject, _, _ := strings.Cut(message, "\n\n"); subject != c.subject {
				t.Errorf("got %q", message)
			}
			for _, message := range []string{message, style.Merge("main", "topic"), style.Revert("0123456789", false)} {
				marked := strings.HasSuffix(strings.TrimSpace(message), strings.TrimRight("\n\n"+Trailer+"\n"+c.trailer, "\n"))
				if marked == (name == "a rule for one line") || review.Unmet(c.PR.Commits.Message, message) != nil {
					t.Errorf("got %q", message)
				}
			}
		})
	}
}

func TestARuleThatCannotBeMetIsRefused(t *testing.T) {
	for _, rules := range []review.CommitRules{rule(review.Regex, `^SHOP-\d+ `), rule(review.StartsWith, "SHOP-"), rule(review.Regex, `(`), rule("rhymes_with", "x")} {
		_, err := Learn(Evidence{PR: review.PullRequest{Commits: rules}, History: commits("SHOP-1 Start")})
		if !errors.As(err, new(*review.RefusedError)) || !strings.Contains(err.Error(), rules.Message[0].Text) {
			t.Errorf("%v: %v", rules, err)
		}
	}
}

func TestNoLineIsTooLong(t *testing.T) {
	for _, long := range []string{strings.Repeat("größe ", 40), strings.Repeat("長", 90)} {
		for line := range strings.SplitSeq(Style{}.Fix(long, []string{long}), "\n") {
			if len(line) > width || strings.ToValidUTF8(line, "") != line {
				t.Errorf("%q", line)
			}
		}
	}
}
