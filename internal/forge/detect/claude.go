package detect

import (
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
)

// Two products share one login and one summons, so at most one of them takes a seat.
const (
	claudeAction  = "claude"
	claudeManaged = "claude-managed"
)

// claude says which product the repository has. Where the workflows settle whether a summons reaches it,
// it also says why. Otherwise the pull requests decide.
func (p past) claude() (which, why string, reachable bool) {
	action, _ := p.catalog.Reviewer(claudeAction)
	if i := slices.IndexFunc(p.workflows, func(w workflow) bool { return w.claudeHears(action.Summons.Comment) }); i >= 0 {
		return claudeAction, "the workflow " + p.workflows[i].file + " runs it", true
	}
	checked, actionWrote := p.claudeTraces()
	if checked {
		return claudeManaged, "", false
	}
	if slices.ContainsFunc(p.workflows, workflow.handsCommentsOn) {
		return claudeAction, "", false
	}
	if i := slices.IndexFunc(p.workflows, workflow.runsClaude); i >= 0 {
		return claudeAction, "the workflow " + p.workflows[i].file + " does not start on its summons", false
	}
	if actionWrote {
		return claudeAction, "no workflow on the default branch runs it any more", false
	}
	if slices.ContainsFunc(p.visits(claudeManaged), func(v visit) bool { return !v.silent() }) {
		return claudeManaged, "", false
	}
	return claudeAction, "", false
}

// claudeTraces looks for what only one product leaves: the managed one's check run, and the action's words.
func (p past) claudeTraces() (checked, actionWrote bool) {
	managed, _ := p.catalog.Spec(claudeManaged)
	for _, pr := range p.prs {
		checked = checked || slices.ContainsFunc(pr.Checks, func(c review.Check) bool {
			return slices.Contains(managed.Checks.Names, c.Name) && slices.Contains(managed.Checks.Apps, c.App)
		})
		actionWrote = actionWrote || slices.ContainsFunc(pr.Messages("claude"), func(c review.Comment) bool {
			return strings.Contains(c.Body, "buddhi-review: sha=") || strings.Contains(c.Body, "/actions/runs/")
		})
	}
	return checked, actionWrote
}
