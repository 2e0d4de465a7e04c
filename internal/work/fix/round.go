package fix

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/internal/work/patch"
	"github.com/buddhi/buddhi/internal/work/tripwire"
)

// round is a job of fixes.
type round struct {
	*job
	// ours holds the loop's own commits, oldest first, this round's included.
	ours []ownCommit
}

type ownCommit struct {
	sha    review.SHA
	change patch.Diff
}

// Fix works through the tasks, batch by batch. The report is good even beside an error: its Tip holds every batch that was finished.
func (runner Runner) Fix(ctx context.Context, req review.FixRequest) (review.FixReport, error) {
	j, err := runner.start(req.PR, req.From, req.Tests)
	if err != nil {
		return j.report, err
	}
	j.allowance = req.Allowance
	r := &round{job: j}
	for _, sha := range req.Earlier {
		change, err := runner.Tree.Change(ctx, sha)
		if err != nil {
			return j.report, err
		}
		r.ours = append(r.ours, ownCommit{sha, change})
	}
	for _, batch := range batches(req.Tasks) {
		if err := r.settle(ctx, batch, true); errors.Is(err, errAllowanceUsed) {
			break
		} else if err != nil {
			return j.report, err
		}
	}
	return j.report, nil
}

// settle gives each task of a batch its result, splitting the batch until whatever fails stands alone.
// Only a whole batch and a lone task get a repair: between the two, splitting is the cheaper way to the culprit.
func (r *round) settle(ctx context.Context, batch []review.Task, whole bool) error {
	err := r.attempt(ctx, batch, whole || len(batch) == 1)
	failure, failed := errors.AsType[*attemptError](err)
	if !failed {
		return err
	}
	if len(batch) == 1 {
		r.report.Results = append(r.report.Results, failure.result(batch[0].Point))
		return nil
	}
	for _, part := range split(batch, failure.suspects) {
		if err := r.settle(ctx, part, false); err != nil {
			return err
		}
	}
	return nil
}

// attempt records a result for every task of the batch, or for none.
func (r *round) attempt(ctx context.Context, batch []review.Task, mayRepair bool) error {
	d, reapplied, err := r.reapply(ctx, r.report.Tip, batch[0].Approved)
	if err != nil {
		return err
	}
	if reapplied {
		claim := agent.Claim{Point: batch[0].Point, Result: agent.Fixed, Files: d.Paths(), Summary: "Made the change that was approved."}
		return r.land(ctx, batch, newDraft(batch, []agent.Claim{claim}, d))
	}
	call := agent.FixCall{Tasks: batch, Context: history(batch, r.ours)}
	claims, d, err := r.edit(ctx, call)
	if err != nil {
		return err
	}
	err = r.land(ctx, batch, newDraft(batch, claims, d))
	failure, failed := errors.AsType[*attemptError](err)
	if !failed || failure.testOutput == "" || !mayRepair {
		return err
	}
	call.Failure = failure.testOutput
	repairs, d, err := r.edit(ctx, call)
	if err != nil {
		return err
	}
	repaired := newDraft(batch, amend(claims, repairs), d)
	if len(repaired.fixed) == 0 {
		return failure
	}
	return r.land(ctx, batch, repaired)
}

// land commits a draft, checks it, and makes it the tip if it passes.
func (r *round) land(ctx context.Context, batch []review.Task, dr draft) error {
	if err := unfinished(batch, dr); err != nil {
		return err
	}
	tip, ours := r.report.Tip, r.ours
	if len(dr.fixed) > 0 {
		commit, err := r.Tree.Commit(ctx, r.message(dr.fixed), dr.stray.Paths())
		if err != nil {
			return err
		}
		if err := r.check(ctx, dr, commit); err != nil {
			return err
		}
		tip, ours = commit, append(slices.Clip(ours), ownCommit{commit, dr.kept})
	}
	if err := r.verifyAlreadyFixed(ctx, batch, dr, ours); err != nil {
		return err
	}
	r.report.Tip, r.ours = tip, ours
	if len(dr.fixed) > 0 {
		r.noteStray(dr.stray)
	}
	for _, task := range batch {
		r.report.Results = append(r.report.Results, r.result(task, dr))
	}
	return nil
}

func (j *job) noteStray(stray patch.Diff) {
	if len(stray) > 0 {
		j.note("Left out the agent's changes that no fix accounts for: " + strings.Join(stray.Paths(), ", "))
	}
}

// unfinished fails a batch in which the agent passed over a task, or may have left half a fix in a file that would be kept.
func unfinished(batch []review.Task, dr draft) error {
	var failure attemptError
	for _, task := range batch {
		claim, claimed := dr.claims[task.Point]
		if !claimed || claim.Result == agent.Blocked && slices.ContainsFunc(dr.files(task), dr.kept.Touches) {
			failure.suspects = append(failure.suspects, task.Point)
		}
	}
	if failure.suspects == nil {
		return nil
	}
	failure.why = "the agent did not report on this finding"
	return &failure
}

// check goes from the cheapest check to the dearest. The tests never run a change that waits for approval.
func (r *round) check(ctx context.Context, dr draft, commit review.SHA) error {
	if r.approves(dr.fixed[0].Approved, dr.kept) {
		return r.gate(ctx, commit, r.report.Tip)
	}
	doubts, err := r.objection(ctx, dr, commit)
	if err != nil {
		return err
	}
	if err := r.gate(ctx, commit, r.report.Tip); err != nil {
		return err
	}
	return r.verify(ctx, dr.fixed, commit, dr.kept, dr.risky(), doubts)
}

// objection runs the tripwire on each task's own part of the change, so that one task cannot use up the lines allowed to the others.
// It fails a change that must be held, and gives the doubts about any other.
func (r *round) objection(ctx context.Context, dr draft, commit review.SHA) ([]tripwire.Trip, error) {
	base, err := r.base(ctx, r.report.Tip, dr.kept)
	if err != nil {
		return nil, err
	}
	var failure attemptError
	var held, doubted []tripwire.Trip
	for _, task := range dr.fixed {
		part, claimants := dr.share(task)
		var reasons []string
		if failure.reverses = r.undone(part, task.Rethink); failure.reverses != "" {
			reasons = append(reasons, "the change would undo the earlier fix "+failure.reverses.Short())
		}
		holds, doubts := r.trips(part, base, r.lines(claimants))
		held, doubted = tripwire.Union(held, holds), tripwire.Union(doubted, doubts)
		if holds != nil {
			reasons = append(reasons, tripwire.Explain(holds))
		}
		if reasons != nil {
			failure.why, failure.suspects = strings.Join(reasons, ", and "), append(failure.suspects, task.Point)
		}
	}
	if failure.suspects == nil {
		return doubted, nil
	}
	failure.pending = r.pendingFix(commit, dr.kept, held)
	return nil, &failure
}

func (r *round) undone(d patch.Diff, allowed []review.SHA) review.SHA {
	for _, own := range slices.Backward(r.ours) {
		if !slices.Contains(allowed, own.sha) && d.Undoes(own.change) {
			return own.sha
		}
	}
	return ""
}

func (r *round) result(task review.Task, dr draft) review.FixResult {
	claim := dr.claims[task.Point]
	result := review.FixResult{Point: task.Point, Outcome: review.FixFailed, Detail: detail(claim.Summary)}
	switch {
	case dr.isFixed(task):
		result.Outcome, result.Commit, result.Checked = review.FixApplied, r.report.Tip, r.checked[r.report.Tip]
	case claim.Result == agent.Fixed:
		result.Detail = "the agent reported a fix, but the files that it named did not change"
	case claim.Result == agent.Declined:
		result.Outcome = review.FixDeclined
	case claim.Result == agent.Left:
		result.Outcome = review.FixLeft
	case claim.Result == agent.AlreadyFixed:
		result.Outcome = review.FixDeclined
		if r.Moved != nil && r.Moved(task) {
			result.Outcome = review.FixMoot
		}
		if by := dr.earlierFixes(task, r.ours); len(by) > 0 {
			result.Outcome, result.Commit = review.FixAlready, by[len(by)-1].sha
		}
	default:
		result.Detail = cmp.Or(result.Detail, "the agent could not make the change")
	}
	return result
}
