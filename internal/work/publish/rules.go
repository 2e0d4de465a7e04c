package publish

import (
	"context"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/convention"
)

// Conform gives the plan with the signature and the sign-off that its commits need. It changes nothing in the checkout.
// A title or an address that breaks a rule is a *review.RefusedError, since only a rewrite could cure such a commit.
func (c Checkout) Conform(ctx context.Context, p Plan, rules review.CommitRules) (Plan, error) {
	if len(p.Commit) == 0 && !p.Join {
		return p, nil
	}
	var committer string
	for _, role := range []struct {
		name     string
		patterns []review.Pattern
	}{{"author", rules.AuthorEmail}, {"committer", rules.CommitterEmail}} {
		ident, _ := c.git(ctx, "var", "GIT_"+strings.ToUpper(role.name)+"_IDENT") // without one, the commit says how to set it
		committer, _, _ = strings.Cut(ident, ">")
		_, email, _ := strings.Cut(committer, "<")
		if rule := review.Unmet(role.patterns, email); rule != nil {
			return p, refuse("set yours with `git config user.email`", "a commit's %s address %s, and git gives %q", role.name, rule, email)
		}
	}
	settings, err := c.ask(ctx, "config", "--type=bool", "--get-regexp", `^(format\.signoff|commit\.gpgsign)$`)
	if err != nil {
		return p, err
	}
	on := map[string]bool{}
	for line := range strings.SplitSeq(settings, "\n") {
		key, value, _ := strings.Cut(line, " ")
		on[key] = value == "true"
	}
	e := convention.Evidence{PR: review.PullRequest{Commits: rules}, SignOff: on["format.signoff"]}
	if p.seen.Head != "" {
		log, err := c.git(ctx, "log", "-z", "--no-merges", "--no-show-signature", "--max-count=50", "--format=%an%n%B", "HEAD", "--")
		if err != nil {
			return p, err
		}
		for _, entry := range splitZ(log) {
			name, message, _ := strings.Cut(entry, "\n")
			e.History = append(e.History, review.Commit{Author: review.Identity{Name: name}, Message: message})
		}
	}
	plain, signedOff := p.Message+"\n", p.Message+"\n\nSigned-off-by: "+committer+">\n"
	unmet := func(message string) *review.Pattern {
		if review.Unmet(rules.Message, strings.TrimSpace(message)) == nil {
			return nil
		}
		return review.Unmet(rules.Message, message)
	}
	p.Sign, p.SignOff = rules.Signed || on["commit.gpgsign"], e.SignsOff() || unmet(plain) != nil
	if rule := unmet(signedOff); rule != nil && p.SignOff && len(p.Commit) > 0 {
		return p, refuse("give a title that does with --title", "a commit's message %s", rule)
	}
	return p, nil
}

// vouch adds the options that sign a commit and sign it off.
func (p Plan) vouch(args ...string) []string {
	if p.Sign {
		args = append(args, "--gpg-sign")
	}
	if p.SignOff {
		args = append(args, "--signoff")
	}
	return args
}
