package fix

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/buddhi/buddhi/internal/base/clock"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/internal/work/patch"
)

const (
	mostAtOnce = 4
	// What a dear launch takes. Launches start together only if the allowance has that much for each.
	dearUSD, dearTime = 2.0, 20 * time.Minute
)

// round is a job of fixes. It works in waves: some launches start from the tip side by side,
// and those of their changes that pass are committed on it.
type round struct {
	*job
	// ours holds the loop's own commits, oldest first, this round's included.
	ours  []ownCommit
	queue []attempt
	trees []Tree
	slot  func() (release func(), ok bool)
}

type ownCommit struct {
	sha    review.SHA
	change patch.Diff
}

// An attempt is a launch that is yet to be made.
type attempt struct {
	tasks []review.Task
	// touches lists files that it is known to need, besides the tasks' own.
	touches   []string
	mayRepair bool
	// broken is an earlier change for these tasks, which failed the tests and is to be repaired.
	broken *candidate
}

// A launch is an attempt that has been made.
type launch struct {
	attempt
	draft
	// commit holds all that the agent changed.
	commit review.SHA
	err    error
}

// Fix works through the tasks. The report is good even beside an error: its Tip holds every fix that was finished.
func (runner Runner) Fix(ctx context.Context, req review.FixRequest) (review.FixReport, error) {
	j, err := runner.start(req.PR, req.From, req.Tests)
	if err != nil {
		return j.report, err
	}
	j.allowance, j.cleared = req.Allowance, req.Cleared
	r := &round{job: j, trees: []Tree{runner.Tree}, slot: req.Slot}
	for _, sha := range req.Earlier {
		change, err := runner.Tree.Change(ctx, sha)
		if err != nil {
			return j.report, err
		}
		r.ours = append(r.ours, ownCommit{sha, change})
	}
	for _, batch := range batches(req.Tasks) {
		r.queue = append(r.queue, attempt{tasks: batch, mayRepair: true})
	}
	for len(r.queue) > 0 && err == nil {
		var launches []*launch
		if launches, err = r.launchWave(ctx); err == nil {
			err = r.settle(ctx, launches)
		}
	}
	if errors.Is(err, errAllowanceUsed) {
		err = nil
	}
	return j.report, err
}

// launchWave makes the first attempts that share no file, as many as there is room for.
func (r *round) launchWave(ctx context.Context) ([]*launch, error) {
	var launches []*launch
	var rest []attempt
	busy, width := map[string]bool{}, r.width()
	for _, a := range r.queue {
		paths := append(pathsOf(a.tasks), a.touches...)
		room := len(launches) < width && !slices.ContainsFunc(paths, func(path string) bool { return path != "" && busy[path] })
		if room && launches != nil && r.slot != nil {
			var release func()
			if release, room = r.slot(); room {
				defer release()
			}
		}
		if !room {
			rest = append(rest, a)
			continue
		}
		launches = append(launches, &launch{attempt: a})
		for _, path := range paths {
			busy[path] = true
		}
	}
	r.queue = rest
	for r.NewTree != nil && len(r.trees) < len(launches) {
		tree, err := r.NewTree()
		if err != nil {
			return nil, err
		}
		r.trees = append(r.trees, tree)
	}
	r.together(ctx, len(launches), func(ctx context.Context, i int, lane *job) {
		lane.Tree = r.trees[i%len(r.trees)]
		launches[i].err = launches[i].run(ctx, lane, r.ours)
	})
	return launches, nil
}

func (r *round) width() int {
	n, used, most := float64(mostAtOnce), r.report.Usage, r.allowance
	if most.USD != 0 {
		n = min(n, (most.USD-used.USD)/dearUSD)
	}
	if most.Time != 0 {
		n = min(n, float64((most.Time-used.Time)/dearTime))
	}
	return max(int(n), 1)
}

// together gives each piece of work a copy of the job, and then adds up their costs and notes, in order.
func (r *round) together(ctx context.Context, n int, work func(ctx context.Context, i int, lane *job)) {
	lanes := make([]job, n)
	run := func(ctx context.Context, i int) {
		lanes[i] = *r.job
		lanes[i].elsewhere, lanes[i].report = r.report.Usage, review.FixReport{Tip: r.report.Tip}
		work(ctx, i, &lanes[i])
	}
	if r.NewTree != nil {
		clock.Together(ctx, n, run)
	} else {
		for i := range n {
			run(ctx, i)
		}
	}
	for _, lane := range lanes {
		r.report.Usage = r.report.Usage.Plus(lane.report.Usage)
		for _, note := range lane.report.Notes {
			r.note(note)
		}
	}
}

// run has the agent work on the tip, unless an approved change still fits it.
func (l *launch) run(ctx context.Context, j *job, ours []ownCommit) error {
	d, reapplied, err := j.reapply(ctx, j.report.Tip, l.tasks[0].Approved)
	if err != nil {
		return err
	}
	claims := []agent.Claim{{Point: l.tasks[0].Point, Result: agent.Fixed, Files: d.Paths(), Summary: "Made the change that was approved."}}
	if reapplied {
		l.mayRepair = false
	} else if claims, d, err = l.edit(ctx, j, ours); err != nil {
		return err
	}
	if l.draft = newDraft(l.tasks, claims, d); len(l.fixed) > 0 {
		l.made = j.made
		l.commit, err = j.Tree.Draft(ctx)
	} else if l.broken != nil {
		err = l.broken.failure
	}
	return err
}

func (l *launch) edit(ctx context.Context, j *job, ours []ownCommit) ([]agent.Claim, patch.Diff, error) {
	call := agent.FixCall{Tasks: l.tasks, Context: history(l.tasks, ours)}
	var earlier []agent.Claim
	if l.broken != nil {
		fits, err := j.Tree.Apply(ctx, l.broken.commit)
		if err != nil {
			return nil, nil, err
		}
		if fits {
			call.Failure = l.broken.failure.testOutput
			for _, task := range l.tasks {
				earlier = append(earlier, l.broken.claims[task.Point])
			}
		} else {
			l.broken = nil
		}
	}
	claims, d, err := j.edit(ctx, call)
	return amend(earlier, claims), d, err
}

// fail gives a lone task its result. Several that failed as one are tried again in parts, until the culprit stands alone.
func (r *round) fail(tasks []review.Task, failure *attemptError) {
	if len(tasks) == 1 {
		r.report.Results = append(r.report.Results, failure.result(tasks[0].Point))
		return
	}
	r.note("Tried " + text.Count(len(tasks), "fix") + " again in parts, since they failed as one: " + failure.why)
	for _, part := range split(tasks, failure.suspects) {
		r.queue = append(r.queue, attempt{tasks: part, mayRepair: len(part) == 1})
	}
}

// retry queues some tasks of a launch again, through no fault of theirs.
func (r *round) retry(l *launch, tasks []review.Task, touches []string, why string) {
	if len(tasks) > 0 {
		r.note("Tried " + text.Count(len(tasks), "fix") + " again, since " + why + ".")
		r.queue = append(r.queue, attempt{tasks: tasks, touches: touches, mayRepair: l.mayRepair})
	}
}

func (j *job) noteStray(stray patch.Diff) {
	if len(stray) > 0 {
		j.note("Left out the agent's changes that no fix accounts for: " + strings.Join(stray.Paths(), ", "))
	}
}

// result is for a task that the agent did not fix.
func (r *round) result(task review.Task, dr draft) review.FixResult {
	claim := dr.claims[task.Point]
	result := review.FixResult{Point: task.Point, Outcome: review.FixFailed, Detail: detail(claim.Summary)}
	switch claim.Result {
	case agent.Fixed:
		result.Detail = "the agent reported a fix, but the files that it named did not change"
	case agent.Declined:
		result.Outcome = review.FixDeclined
	case agent.Left:
		result.Outcome = review.FixLeft
	case agent.AlreadyFixed:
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
