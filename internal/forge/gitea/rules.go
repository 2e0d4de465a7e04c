package gitea

import (
	"context"
	"fmt"
	"slices"

	"github.com/gobwas/glob"

	"github.com/buddhi/buddhi/internal/review"
)

// branchRules is a branch's protection.
type branchRules struct {
	Protected    bool
	Approvals    int      `json:"required_approvals"`
	ChecksStatus bool     `json:"enable_status_check"`
	Contexts     []string `json:"status_check_contexts"` // globs
	CanMerge     bool     `json:"user_can_merge"`

	// Only an admin is told the rest.
	Rule         string `json:"effective_branch_protection_name"`
	WantsBase    bool   `json:"block_on_outdated_branch"`
	IgnoresStale bool   `json:"ignore_stale_approvals"`
	Signed       bool   `json:"require_signed_commits"`
}

// whole reports whether no rule is hidden from the viewer.
func (b branchRules) whole() bool { return !b.Protected || b.Rule != "" }

func (c *Client) branchRules(ctx context.Context, repo review.Repo, branch string) (branchRules, error) {
	what := fmt.Sprintf("read the rules of %s in %s", branch, repo)
	rules, err := call[branchRules](ctx, c, about(repo, what, "branches", branch))
	if err != nil || rules.Rule == "" {
		return rules, err
	}
	rest, err := call[branchRules](ctx, c, about(repo, what, "branch_protections", rules.Rule))
	rules.WantsBase, rules.IgnoresStale, rules.Signed = rest.WantsBase, rest.IgnoresStale, rest.Signed
	if hidden(err) {
		rules.Rule, err = "", nil
	}
	return rules, err
}

// Rules implements forge.Repos. With no commit to match them against, the required checks are globs.
func (c *Client) Rules(ctx context.Context, repo review.Repo, branch string) (review.Rules, error) {
	settings, err := c.repository(ctx, repo)
	if err != nil {
		return review.Rules{}, err
	}
	rules, err := c.branchRules(ctx, repo, branch)
	if missing(err) {
		err = nil // a branch that is yet to be pushed shows no rules
	}
	return rules.over(settings), err
}

// PushRules implements forge.Repos.
func (c *Client) PushRules(ctx context.Context, repo review.Repo, branch string) (review.CommitRules, error) {
	rules, err := c.Rules(ctx, repo, branch)
	return rules.Commits, err
}

// over joins a branch's rules to its repository's. DeletesBranch stays false, since Merge overrides that setting.
func (b branchRules) over(settings repository) review.Rules {
	rules := review.Rules{DefaultBranch: settings.DefaultBranch, RequiredChecks: b.require(nil), Commits: review.CommitRules{Signed: b.Signed}}
	for _, method := range []review.MergeMethod{review.Squash, review.MergeCommit, review.Rebase} {
		if settings.style(method) != "" {
			rules.Methods = append(rules.Methods, method)
		}
	}
	return rules
}

const fastForward = "fast-forward-only"

// style gives Gitea's name for the allowed way to merge by a method, if there is one. Three of its ways keep each commit in a line.
func (r repository) style(method review.MergeMethod) string {
	switch {
	case method == review.Squash && r.Squash, method == review.MergeCommit && r.MergeCommit, method == review.Rebase && r.Rebase:
		return string(method)
	case method == review.Rebase && r.RebaseMerge:
		return "rebase-merge"
	case method == review.Rebase && r.FastForward:
		return fastForward
	}
	return ""
}

// require marks the checks that the rules require, and gives their names.
// A glob that matches none stands for itself, and so shows as a required check that is missing.
func (b branchRules) require(checks []review.Check) (names []string) {
	if !b.ChecksStatus {
		return nil
	}
	patterns := b.Contexts
	if len(patterns) == 0 {
		patterns = []string{"*"} // Gitea then wants some check, and all of them to pass
	}
	for _, pattern := range patterns {
		compiled, invalid := glob.Compile(pattern)
		before := len(names)
		for i, check := range checks {
			if invalid == nil && compiled.Match(check.Name) || invalid != nil && check.Name == pattern {
				checks[i].Required, names = true, append(names, check.Name)
			}
		}
		if len(names) == before {
			names = append(names, pattern)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (c *Client) addMergeState(ctx context.Context, s *review.Snapshot, p pull, rules branchRules) error {
	pr := &s.PR
	if pr.Base == "" {
		return fmt.Errorf("could not read the base of %s: it is being changed", pr.Ref)
	}
	conflict := false
	if !p.Mergeable && c.askGit != nil {
		var err error
		conflict, err = c.conflicts.Load(ctx, string(pr.Head+" "+pr.Base), func() (bool, error) { return c.askGit(ctx, *pr) })
		if err != nil && !p.Draft { // a draft is held either way
			return fmt.Errorf("could not tell whether %s has a conflict: %w", pr.Ref, err)
		}
	}
	lacksBase := p.MergeBase != pr.Base
	onlyForward := len(s.Rules.Methods) == 1 && p.Base.Repo.style(s.Rules.Methods[0]) == fastForward
	pr.LacksBase = lacksBase && !rules.whole()
	switch {
	case conflict:
		pr.MergeState = review.MergeDirty
	case p.Draft:
		pr.MergeState = review.MergeBlocked
	case !p.Mergeable:
		pr.MergeState = review.MergeUnknown
	case lacksBase && (rules.WantsBase || onlyForward):
		pr.MergeState = review.MergeBehind
	default:
		pr.MergeState = stateByRules(*s)
	}
	return nil
}

// stateByRules judges a pull request that git can merge, by its reviews and checks.
func stateByRules(s review.Snapshot) review.MergeState {
	state, passed := review.MergeClean, map[string]bool{}
	for _, check := range s.Checks {
		if passed[check.Name] = check.Result == review.CheckPassed || check.Result == review.CheckNeutral; !passed[check.Name] {
			state = review.MergeUnstable
		}
	}
	if s.PR.Decision == review.DecisionRequired || s.PR.Decision == review.DecisionChanges ||
		slices.ContainsFunc(s.Rules.RequiredChecks, func(name string) bool { return !passed[name] }) {
		return review.MergeBlocked
	}
	return state
}
