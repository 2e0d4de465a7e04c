package github

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/buddhi/buddhi/internal/forge"
	"github.com/buddhi/buddhi/internal/review"
)

const (
	settingsFields = `defaultBranchRef { name } squashMergeAllowed mergeCommitAllowed rebaseMergeAllowed deleteBranchOnMerge`
	// Classic protection has two views: what binds the viewer, and the whole rule, which only an administrator sees.
	protectionFields = `refUpdateRule { requiredStatusCheckContexts requiresConversationResolution requiresLinearHistory requiresSignatures }
branchProtectionRule { requiredStatusCheckContexts requiresConversationResolution requiresLinearHistory requiresCommitSignatures }`

	rulesQuery = `query Rules($owner: String!, $name: String!, $branch: String!, $ref: String!) {
repository(owner: $owner, name: $name) { ` + settingsFields + ` mergeQueue(branch: $branch) { id }
  ref(qualifiedName: $ref) { ` + protectionFields + ` } } }`
)

type settingsNode struct {
	DefaultBranchRef                                           nameNode
	SquashMergeAllowed, MergeCommitAllowed, RebaseMergeAllowed bool
	DeleteBranchOnMerge                                        bool
}

type protectionNode struct{ RefUpdateRule, BranchProtectionRule classicRule }

type classicRule struct {
	RequiredStatusCheckContexts                           []string
	RequiresConversationResolution, RequiresLinearHistory bool
	// The two views have each their own name for it.
	RequiresSignatures, RequiresCommitSignatures bool
}

// branchRule is one rule of a ruleset.
type branchRule struct {
	Type       string
	Parameters struct {
		RequiredChecks   []struct{ Context string } `json:"required_status_checks"`
		ThreadResolution bool                       `json:"required_review_thread_resolution"`
		Methods          []review.MergeMethod       `json:"allowed_merge_methods"`
		ReviewOnPush     bool                       `json:"review_on_push"`
		Operator         review.Operator
		Pattern          string
		Negate           bool
	}
}

func (r branchRule) commits() review.CommitRules {
	pattern := []review.Pattern{{Operator: r.Parameters.Operator, Text: r.Parameters.Pattern, Negate: r.Parameters.Negate}}
	return map[string]review.CommitRules{
		"required_signatures":         {Signed: true},
		"commit_message_pattern":      {Message: pattern},
		"commit_author_email_pattern": {AuthorEmail: pattern},
		"committer_email_pattern":     {CommitterEmail: pattern},
	}[r.Type]
}

// Rules gives what the repository's settings, rulesets and branch protection say about a branch.
func (c *Client) Rules(ctx context.Context, repo review.Repo, branch string) (review.Rules, error) {
	var reply struct {
		Repository *struct {
			settingsNode
			Ref        protectionNode
			MergeQueue *struct{}
		}
	}
	r := request{what: "read the rules of " + repo.String(), repo: repo}
	err := c.graph(ctx, r, rulesQuery, repoVariables(repo).with("branch", branch).with("ref", "refs/heads/"+branch), &reply)
	if err != nil || reply.Repository == nil {
		return review.Rules{}, cmp.Or(err, r.unanswered())
	}
	rulesets, err := c.branchRules(ctx, repo, branch)
	if err != nil {
		return review.Rules{}, err
	}
	rules := combineRules(reply.Repository.settingsNode, reply.Repository.Ref, rulesets)
	rules.MergeQueue = rules.MergeQueue || reply.Repository.MergeQueue != nil
	return rules, nil
}

// PushRules implements forge.Repos. A classic protection of a pull request's branch shows in its snapshot.
func (c *Client) PushRules(ctx context.Context, repo review.Repo, branch string) (review.CommitRules, error) {
	rulesets, err := c.branchRules(ctx, repo, branch)
	return combineRules(settingsNode{}, protectionNode{}, rulesets).Commits, err
}

func (c *Client) branchRules(ctx context.Context, repo review.Repo, branch string) ([]branchRule, error) {
	return c.rulesets.Load(ctx, repo.Key()+":"+branch, func() ([]branchRule, error) {
		r := request{what: "read the rulesets of " + repo.String(), repo: repo, path: forge.RepoPath(repo, "rules", "branches", branch)}
		pages, err := restPages[[]branchRule](ctx, c, r)
		if status := forge.StatusOf(err); status == http.StatusForbidden || status == http.StatusNotFound {
			return nil, nil // the plan or the server has no rulesets
		}
		return slices.Concat(pages...), err
	})
}

// copilot is the one reviewer that a ruleset can ask for.
var copilot = review.Summons{Request: "copilot-pull-request-reviewer[bot]"}

func combineRules(settings settingsNode, protection protectionNode, rulesets []branchRule) review.Rules {
	rules := review.Rules{DefaultBranch: settings.DefaultBranchRef.Name, DeletesBranch: settings.DeleteBranchOnMerge}
	allowed := map[review.MergeMethod]bool{
		review.Squash: settings.SquashMergeAllowed, review.MergeCommit: settings.MergeCommitAllowed, review.Rebase: settings.RebaseMergeAllowed,
	}
	for _, rule := range []classicRule{protection.RefUpdateRule, protection.BranchProtectionRule} {
		rules.RequiredChecks = append(rules.RequiredChecks, rule.RequiredStatusCheckContexts...)
		rules.Commits.Signed = rules.Commits.Signed || rule.RequiresSignatures || rule.RequiresCommitSignatures
		rules.ThreadResolution = rules.ThreadResolution || rule.RequiresConversationResolution
		allowed[review.MergeCommit] = allowed[review.MergeCommit] && !rule.RequiresLinearHistory
	}
	for _, rule := range rulesets {
		rules.Commits = rules.Commits.And(rule.commits())
		switch p := rule.Parameters; rule.Type {
		case "required_status_checks":
			for _, check := range p.RequiredChecks {
				rules.RequiredChecks = append(rules.RequiredChecks, check.Context)
			}
		case "pull_request":
			rules.ThreadResolution = rules.ThreadResolution || p.ThreadResolution
			for method := range allowed {
				allowed[method] = allowed[method] && (len(p.Methods) == 0 || slices.Contains(p.Methods, method))
			}
		case "required_linear_history":
			allowed[review.MergeCommit] = false
		case "merge_queue":
			rules.MergeQueue = true
		case "copilot_code_review":
			onPush := rules.AutoReviews[copilot].OnPush || p.ReviewOnPush
			rules.AutoReviews = map[review.Summons]review.AutoReview{copilot: {OnOpen: true, OnPush: onPush}}
		}
	}
	slices.Sort(rules.RequiredChecks)
	rules.RequiredChecks = slices.Compact(rules.RequiredChecks)
	rules.Methods = slices.DeleteFunc([]review.MergeMethod{review.Squash, review.MergeCommit, review.Rebase},
		func(method review.MergeMethod) bool { return !allowed[method] })
	return rules
}
