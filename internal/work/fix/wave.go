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

// A candidate is a change on its way through the checks.
type candidate struct {
	change
	launch   *launch
	approved bool
	doubts   []tripwire.Trip
	failure  *attemptError
	// commit is its latest, and onto that commit's parent.
	commit, onto review.SHA
	// diff is what commit changes.
	diff   patch.Diff
	landed bool
}

// settle checks the changes of a wave, from the cheapest check to the dearest, and moves the tip to those that pass.
// Each other task gets its result, or goes back in the queue. What stops one launch does not cost the others their work.
func (r *round) settle(ctx context.Context, launches []*launch) (stop error) {
	var all []*candidate
	for _, l := range launches {
		if failure, failed := errors.AsType[*attemptError](l.err); failed {
			r.fail(l.tasks, failure)
		} else if l.err != nil && (stop == nil || errors.Is(stop, errAllowanceUsed)) {
			stop = l.err
		}
		if l.err == nil {
			sound, err := r.screen(ctx, l)
			if err != nil {
				return err
			}
			all = append(all, sound...)
		}
	}
	passed, err := r.judge(ctx, r.compatible(all))
	if ctx.Err() != nil {
		return ctx.Err()
	}
	stop = cmp.Or(err, stop)
	top, err := r.stack(ctx, passed)
	if err != nil {
		return err
	}
	for _, c := range passed {
		c.landed, r.ours = true, append(r.ours, ownCommit{c.commit, c.diff})
		r.noteStray(c.stray)
		checked, shown := r.checked[top.tip], shownDiff(c.diff)
		if r.Tests != nil && len(passed) > 1 {
			// Another fix's suites say nothing of this one.
			if own, err := r.Tests.JudgePart(ctx, c.onto, c.commit, top.tip, r.report.Tip); err == nil && own.Problem == "" {
				checked = own.Checked
			}
		}
		for _, task := range c.fixed {
			r.report.Results = append(r.report.Results, review.FixResult{
				Point: task.Point, Outcome: review.FixApplied, Commit: c.commit, Checked: checked, Detail: detail(c.claims[task.Point].Summary),
				Diff: shown,
			})
		}
	}
	base := r.report.Tip
	r.report.Tip = top.tip
	for _, c := range all {
		if c.failure != nil {
			stop = cmp.Or(r.reject(ctx, c, base, top), stop)
		}
	}
	for _, l := range launches {
		if l.err == nil {
			stop = cmp.Or(r.settleUnfixed(ctx, l, all), stop)
		}
	}
	return stop
}

// screen divides a launch's work, and marks the changes that must be held. The tests never run those.
func (r *round) screen(ctx context.Context, l *launch) ([]*candidate, error) {
	var all []*candidate
	var tainted []review.Task
	for _, part := range l.divide(l.tasks, r.report.Tip) {
		c := &candidate{change: part, launch: l, approved: r.approves(part.fixed[0].Approved, part.kept)}
		if all = append(all, c); c.tainted {
			tainted = append(tainted, c.fixed...)
		} else if !c.approved {
			var err error
			if c.doubts, err = r.objection(ctx, c.draft); err != nil && !errors.As(err, &c.failure) {
				return nil, err
			}
		}
	}
	r.retry(l, tainted, nil, "the agent may have left half of another fix in the same file")
	return all, nil
}

// compatible gives the changes that are still in the running and fit together. One that meets another launch's lines is made again.
func (r *round) compatible(all []*candidate) (fitting []*candidate) {
	var top pile
	for rest := all; len(rest) > 0; {
		l := rest[0].launch
		var clashing []review.Task
		var touches []string
		for ; len(rest) > 0 && rest[0].launch == l; rest = rest[1:] {
			c := rest[0]
			if c.failure != nil || c.tainted {
				continue
			}
			if _, fits := top.layer(c.change); fits {
				top.add(c.change)
				fitting = append(fitting, c)
			} else {
				clashing, touches = append(clashing, c.fixed...), append(touches, c.kept.Paths()...)
			}
		}
		r.retry(l, clashing, touches, "another fix had changed the same lines meanwhile")
	}
	return fitting
}

// judge runs the tests once, on all the changes together, while the verifier reads those that call for it.
// It gives the changes that pass. They are good even beside an error.
func (r *round) judge(ctx context.Context, changes []*candidate) ([]*candidate, error) {
	top, err := r.stack(ctx, changes)
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	var confirmed []*candidate
	var errTests, errVerifier error
	r.together(ctx, 2, func(ctx context.Context, i int, lane *job) {
		if i == 0 {
			errTests = lane.gate(ctx, top.tip, r.report.Tip)
		} else {
			confirmed, errVerifier = lane.confirm(ctx, changes)
		}
	})
	if errTests != nil && !errors.As(errTests, new(*attemptError)) {
		return nil, errTests
	}
	passed, err := r.passing(ctx, confirmed)
	return passed, cmp.Or(err, errVerifier)
}

// passing drops changes until the rest pass the tests. It finds each culprit by bisecting the commits, which takes no launch.
func (r *round) passing(ctx context.Context, changes []*candidate) ([]*candidate, error) {
	good := 0 // how many are known to pass
	for good < len(changes) {
		if _, err := r.stack(ctx, changes); err != nil {
			return changes[:good], err
		}
		var failure *attemptError
		for n, bad := len(changes), len(changes)+1; bad-good > 1 && good < len(changes); n = (good + bad) / 2 {
			if most := r.allowance.Time; failure != nil && most != 0 && r.report.Usage.Time >= most {
				return changes[:good], errAllowanceUsed
			}
			switch err := r.gate(ctx, changes[n-1].commit, r.report.Tip); {
			case err == nil:
				good = n
			case errors.As(err, &failure):
				bad = n
			default:
				return changes[:good], err
			}
		}
		if failure != nil {
			changes[good].failure = failure
			changes = slices.Delete(changes, good, good+1)
		}
	}
	return changes, nil
}

// reject deals with a change that did not pass. If it is to be repaired or approved, it is kept as a commit
// on the new tip, where it will be applied again, or on the old one if it does not fit there.
func (r *round) reject(ctx context.Context, c *candidate, base review.SHA, top pile) error {
	repair := c.failure.testOutput != "" && c.launch.mayRepair
	if repair || c.failure.approvable && len(c.fixed) == 1 {
		if _, fits := top.layer(c.change); !fits {
			top = pile{tip: base}
		}
		if err := r.commit(ctx, c, top); err != nil {
			return err
		}
	}
	if repair {
		r.queue = append(r.queue, attempt{tasks: c.fixed, touches: c.kept.Paths(), broken: c})
		return nil
	}
	if c.failure.approvable && len(c.fixed) == 1 {
		c.failure.pending = r.pendingFix(c.commit, c.kept, c.failure.trips)
		c.failure.pending.Digest = r.digest(c.diff)
	}
	r.fail(c.fixed, c.failure)
	return nil
}

// settleUnfixed deals with the tasks of a launch that have no change.
func (r *round) settleUnfixed(ctx context.Context, l *launch, all []*candidate) error {
	var silent, orphans, rest []review.Task
	for _, task := range l.tasks {
		claim, claimed := l.claims[task.Point]
		switch {
		case l.isFixed(task):
		case !claimed:
			silent = append(silent, task)
		case claim.Result == agent.AlreadyFixed && slices.ContainsFunc(all, func(c *candidate) bool {
			return c.launch == l && !c.landed && (c.kept.Touches(task.Path) || slices.ContainsFunc(claim.Files, c.kept.Touches))
		}):
			orphans = append(orphans, task)
		default:
			rest = append(rest, task)
		}
	}
	if len(silent) == len(l.tasks) {
		r.fail(silent, &attemptError{why: "the agent did not report on this finding"})
	} else {
		r.retry(l, silent, nil, "the agent had passed over the finding")
	}
	r.retry(l, orphans, nil, "the change that was said to cover the finding did not pass")
	err := r.verifyAlreadyFixed(ctx, rest, l.draft, r.ours)
	rejected, failed := errors.AsType[*attemptError](err)
	if err != nil && !failed {
		return err
	}
	for _, task := range rest {
		result := r.result(task, l.draft)
		if failed && result.Outcome == review.FixAlready {
			if failure := rejected.about([]review.Task{task}); failure != nil {
				result = failure.result(task.Point)
			}
		}
		r.report.Results = append(r.report.Results, result)
	}
	return nil
}

// objection runs the tripwire on each task's own part of the change, so that one task cannot use up the lines allowed to the others.
// It fails a change that must be held, and gives the doubts about any other.
func (r *round) objection(ctx context.Context, dr draft) ([]tripwire.Trip, error) {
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
	failure.approvable, failure.trips = true, held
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
