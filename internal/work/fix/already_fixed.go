package fix

import (
	"context"
	"slices"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/internal/work/patch"
)

// earlierFixes lists our commits that could bear out the agent's word that a task is fixed already.
func (dr draft) earlierFixes(task review.Task, ours []ownCommit) []ownCommit {
	claim := dr.claims[task.Point]
	if claim.Result != agent.AlreadyFixed {
		return nil
	}
	files := claim.Files
	if task.Path != "" {
		files = []string{task.Path}
	}
	return slices.DeleteFunc(slices.Clone(ours), func(own ownCommit) bool { return !slices.ContainsFunc(files, own.change.Touches) })
}

// verifyAlreadyFixed has the verifier check the agent's claim that our earlier commits fixed a task. It runs only in mode VerifyOn.
func (r *round) verifyAlreadyFixed(ctx context.Context, batch []review.Task, dr draft, ours []ownCommit) error {
	if r.Verify != VerifyOn {
		return nil
	}
	var tasks []review.Task
	credited := map[review.SHA]bool{}
	for _, task := range batch {
		by := dr.earlierFixes(task, ours)
		if len(by) > 0 {
			tasks = append(tasks, task)
		}
		for _, own := range by {
			credited[own.sha] = true
		}
	}
	if tasks == nil {
		return nil
	}
	var changes patch.Diff
	for _, own := range ours {
		if credited[own.sha] {
			changes = append(changes, own.change...)
		}
	}
	return r.askVerifier(ctx, agent.VerifyCall{Tasks: tasks, Diff: changes.String(), Incidental: true})
}
