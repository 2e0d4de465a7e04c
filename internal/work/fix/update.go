package fix

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/internal/work/patch"
	"github.com/buddhi/buddhi/internal/work/tidy"
	"github.com/buddhi/buddhi/internal/work/tripwire"
)

// Merge is git's own merge of the base into the head.
type Merge struct {
	// Base is the tip of the base branch.
	Base review.SHA
	// Draft is a commit of the merged files, markers included.
	Draft review.SHA
	// Conflicts gives the text in Draft of each file that conflicts.
	Conflicts map[string]string
	// Derived holds those of the conflicts that are in lock files or generated code. Their tools resolve them, and never the agent.
	Derived map[string]tidy.Conflict
	// Join makes the merge commit, with the files of another commit.
	Join func(ctx context.Context, files review.SHA) (review.SHA, error)
}

// update is a job that finishes a merge.
type update struct {
	*job
	Merge
	req review.UpdateRequest
}

// Update finishes a merge. The agent is launched only for conflicts or broken tests, and is judged on what it changes in the draft.
func (runner Runner) Update(ctx context.Context, req review.UpdateRequest, merge Merge) (review.FixReport, error) {
	j, err := runner.start(req.PR, req.PR.Head, req.Tests)
	if err != nil {
		return j.report, err
	}
	j.conflicts = slices.Sorted(maps.Keys(merge.Conflicts))
	u := update{job: j, Merge: merge, req: req}
	if finish := j.Tidy; finish != nil {
		j.Tidy = func(ctx context.Context, tree Tree, change tidy.Change) (tidy.Result, error) {
			change.Merging, change.Conflicts = true, merge.Derived
			return finish(ctx, tree, change)
		}
	}
	err = u.attempt(ctx)
	if failure, failed := errors.AsType[*attemptError](err); failed {
		j.report.Results, err = []review.FixResult{failure.result("")}, nil
	}
	return j.report, err
}

func (u update) task() review.Task {
	return review.Task{
		Point: "merge", Title: "Merge the base branch into the pull request, keeping the intent of both sides",
		Instruction: u.req.Instruction, Spend: u.req.Spend,
	}
}

func (u update) attempt(ctx context.Context) error {
	d, reapplied, err := u.reapply(ctx, u.Draft, u.req.Approved)
	if err != nil {
		return err
	}
	if reapplied {
		return u.land(ctx, d, nil)
	}
	if derived := slices.Sorted(maps.Keys(u.Derived)); len(derived) > 0 && u.Tidy == nil {
		return &attemptError{why: derived[0] + " conflicts. It is only ever written by its own tool, and the project's commands may not run here"}
	}
	call := agent.FixCall{Tasks: []review.Task{u.task()}, Conflicts: slices.DeleteFunc(slices.Clone(u.conflicts), u.isDerived)}
	claimed := slices.Clone(u.conflicts)
	var kept, stray patch.Diff
	edit := func() error {
		claims, d, err := u.edit(ctx, call)
		for _, claim := range claims {
			if claim.Result == agent.Blocked {
				return &attemptError{why: "the agent could not finish the merge: " + claim.Summary}
			}
			claimed = append(claimed, claim.Files...)
		}
		kept, stray = partition(d, slices.Concat(claimed, u.made))
		return err
	}
	if len(call.Conflicts) > 0 {
		err = edit()
	} else if len(u.Derived) > 0 {
		if kept, err = u.Tree.Diff(ctx); err == nil {
			kept, err = u.tidy(ctx, nil, kept)
		}
	}
	if err != nil {
		return err
	}
	err = u.land(ctx, kept, stray)
	failure, failed := errors.AsType[*attemptError](err)
	if !failed || failure.testOutput == "" {
		return err
	}
	call.Failure, call.Conflicts = failure.testOutput, nil
	if err := edit(); err != nil {
		return err
	}
	return u.land(ctx, kept, stray)
}

func (u update) isDerived(path string) bool {
	_, conflicted := u.Derived[path]
	return conflicted
}

// byAgent leaves out the conflicts that tools resolved, which neither the tripwire nor the verifier need judge.
func (u update) byAgent(d patch.Diff) patch.Diff {
	return slices.DeleteFunc(slices.Clone(d), func(f patch.File) bool { return u.isDerived(f.Path()) })
}

func (u update) land(ctx context.Context, kept, stray patch.Diff) error {
	files, summary := u.Draft, "Merged the base branch."
	var err error
	if len(u.Conflicts) > 0 {
		summary = "Merged the base branch, and resolved conflicts in " + strings.Join(u.conflicts, ", ") + "."
	}
	approved := u.approves(u.req.Approved, kept)
	why, holds, doubts := u.objection(u.byAgent(kept))
	if len(u.Conflicts)+len(kept) > 0 {
		if path := u.unresolved(kept); path != "" {
			return &attemptError{why: "conflict markers remain in " + path}
		}
		if files, err = u.Tree.Commit(ctx, "Resolve the merge\n", stray.Paths()); err != nil {
			return err
		}
		if why != "" && !approved {
			return &attemptError{why: why, pending: u.pendingFix(files, kept, holds)}
		}
	}
	if err := u.gate(ctx, files, u.req.PR.Head, u.Base); err != nil {
		return err
	}
	if !approved {
		if err := u.verify(ctx, files, kept, doubts); err != nil {
			return err
		}
	}
	merged, err := u.Join(ctx, files)
	if err != nil {
		return err
	}
	u.noteStray(stray)
	u.report.Tip = merged
	u.report.Results = []review.FixResult{{Outcome: review.FixApplied, Commit: merged, Detail: detail(summary), Checked: u.checked[files]}}
	return nil
}

// verify has the verifier read what the agent wrote. An approval covers all of the commit, since all of it is applied again.
func (u update) verify(ctx context.Context, commit review.SHA, kept patch.Diff, doubts []tripwire.Trip) error {
	c := &candidate{doubts: doubts}
	if c.fixed, c.kept = []review.Task{u.task()}, u.byAgent(kept); len(c.kept) == 0 || u.Verify == VerifyOff {
		return nil
	}
	if err := u.verifyTogether(ctx, []*candidate{c}); err != nil || c.failure == nil {
		return err
	}
	if c.failure.approvable {
		c.failure.pending = u.pendingFix(commit, kept, doubts)
	}
	return c.failure
}

// unresolved gives a file that still holds a marker.
func (u update) unresolved(kept patch.Diff) string {
	for _, path := range u.conflicts {
		if _, marked := unmarked(u.Conflicts[path]); marked > 0 && !kept.Touches(path) {
			return path
		}
	}
	for _, f := range kept {
		before := f.Before
		if _, conflicted := u.Conflicts[f.From]; conflicted {
			before, _ = unmarked(before)
		}
		// A line of equals signs may be a heading's underline, so only a surplus counts.
		if markerLike(f.After) > markerLike(before) {
			return f.Path()
		}
	}
	return ""
}

// objection runs the tripwire as if each conflict had been both sides, one after the other. To drop a side of a test is to change it.
func (u update) objection(kept patch.Diff) (why string, holds, doubts []tripwire.Trip) {
	judged, allowed := slices.Clone(kept), u.lines(max(len(u.Conflicts), 1))
	for i, f := range judged {
		if _, conflicted := u.Conflicts[f.From]; conflicted {
			var marked int
			judged[i].Before, marked = unmarked(f.Before)
			allowed += marked
		}
	}
	var reasons []string
	if holds, doubts = u.trips(judged, tripwire.Everything(judged), allowed); holds != nil {
		reasons = append(reasons, tripwire.Explain(holds))
	}
	for _, path := range u.conflicts {
		if _, marked := unmarked(u.Conflicts[path]); marked == 0 {
			reasons = append(reasons, "the conflict in "+path+" is not one of lines, so one side's change to it is dropped")
		}
	}
	return strings.Join(reasons, ", and "), holds, doubts
}

// unmarked gives a text without its conflict markers, and the number of lines that the conflicts span.
func unmarked(content string) (plain string, span int) {
	const order = "<=>"
	var b strings.Builder
	next := 0
	for line := range strings.Lines(content) {
		isNext := marker(line) == order[next]
		if isNext || next > 0 {
			span++
		}
		if isNext {
			next = (next + 1) % len(order)
		} else {
			b.WriteString(line)
		}
	}
	return b.String(), span
}

func markerLike(content string) (n int) {
	for line := range strings.Lines(content) {
		if marker(line) != 0 {
			n++
		}
	}
	return n
}

// marker gives the character that a conflict marker is made of, or 0 for any other line.
func marker(line string) byte {
	run, label, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
	if len(run) < 7 || strings.Trim(run, run[:1]) != "" || !strings.Contains("<=>", run[:1]) || run[0] == '=' && label != "" {
		return 0
	}
	return run[0]
}
