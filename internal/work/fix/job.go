package fix

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/work/agent"
	"github.com/buddhi/buddhi/internal/work/patch"
	"github.com/buddhi/buddhi/internal/work/testgate"
	"github.com/buddhi/buddhi/internal/work/tripwire"
)

const (
	maxDetail      = 800
	maxPendingDiff = 16 << 10
)

var errAllowanceUsed = errors.New("the allowance is used up")

// attemptError says why one attempt at a fix failed. Any other error stops the whole job.
type attemptError struct {
	why string
	// suspects are the tasks that seem to be at fault, if that can be told.
	suspects []review.PointID
	// reasons holds the verifier's word on each of them.
	reasons map[review.PointID]string
	// testOutput is set when the tests are what failed.
	testOutput string
	// pending and reverses are set when the user may still approve the change.
	pending  *review.PendingFix
	reverses review.SHA
	// approvable says that pending is yet to be made, and is to show trips.
	approvable bool
	trips      []tripwire.Trip
}

func (s *attemptError) Error() string { return s.why }

func (s *attemptError) result(point review.PointID) review.FixResult {
	r := review.FixResult{Point: point, Outcome: review.FixFailed, Detail: detail(s.why), Pending: s.pending, Reverses: s.reverses}
	if s.reverses != "" {
		r.Outcome = review.FixReverses
	} else if s.pending != nil {
		r.Outcome = review.FixTripped
	}
	return r
}

func detail(s string) string { return text.Line(text.Redact(s), maxDetail) }

// asAttemptError blames the attempt for an error, unless another attempt would fare no better.
func asAttemptError(ctx context.Context, what string, err error) error {
	_, limited := errors.AsType[*review.LimitError](err)
	_, refused := errors.AsType[*review.RefusedError](err)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case limited || refused || errors.Is(err, agent.ErrUnavailable) || errors.Is(err, context.Canceled):
		return err
	}
	return &attemptError{why: what + ": " + err.Error()}
}

// job is the state of one request for fixes, or for an update of the branch.
type job struct {
	Runner
	pr        review.PullRequest
	allowance review.Usage
	// elsewhere is what has been spent outside report, if the job is one lane of a round.
	elsewhere review.Usage
	report    review.FixReport
	// checked says how each commit that passed the gate was tested.
	checked map[review.SHA]review.Checked
	// made holds the files that the project's tools have written.
	made []string
	// conflicts go into a pending fix's digest, so that the user's approval covers no conflict that came later.
	conflicts []string
	// cleared holds the digests of changes that were approved in an earlier review.
	cleared []string
}

func (runner Runner) start(pr review.PullRequest, from review.SHA, consent review.TestConsent) (*job, error) {
	j := &job{Runner: runner, pr: pr, report: review.FixReport{Tip: from}, checked: map[review.SHA]review.Checked{}}
	if consent != review.TestsRun {
		j.Tidy, j.Shell = nil, nil // the tools are the author's code too
	}
	switch {
	case runner.Tests == nil || consent == review.TestsRun:
	case consent == review.TestsSkip:
		j.Tests, j.Untested = nil, testgate.NotTested("running this pull request's code here was not allowed")
		j.note("No tests were run, because running this pull request's code here was not allowed.")
	default:
		return j, review.ErrNeedsConsent
	}
	return j, nil
}

func (j *job) note(note string) {
	if note = detail(note); note != "" && !slices.Contains(j.report.Notes, note) {
		j.report.Notes = append(j.report.Notes, note)
	}
}

func (j *job) mayLaunch(ctx context.Context) error {
	used, most := j.report.Usage.Plus(j.elsewhere), j.allowance
	if most.USD != 0 && used.USD >= most.USD || most.Time != 0 && used.Time >= most.Time {
		return errAllowanceUsed
	}
	return ctx.Err()
}

// edit launches the fixer, carries out its deletes and renames, and gives all that differs since the last Reset.
func (j *job) edit(ctx context.Context, call agent.FixCall) ([]agent.Claim, patch.Diff, error) {
	if err := j.mayLaunch(ctx); err != nil {
		return nil, nil, err
	}
	paths := append(pathsOf(call.Tasks), call.Conflicts...)
	call.Dir, call.Title, call.Description, call.Spend = j.Tree.Dir(), j.pr.Title, j.pr.Body, spendOf(call.Tasks)
	call.Diff, call.Conventions = j.Background.diffFor(paths), j.Background.conventions(paths)
	takeBack := func() {}
	if call.Shell = j.Shell; call.Shell != nil {
		takeBack = j.Tree.LendSubmodules(ctx)
	}
	reply, usage, err := j.Agent.Fix(ctx, call)
	takeBack()
	j.report.Usage = j.report.Usage.Plus(usage)
	if err != nil {
		return nil, nil, asAttemptError(ctx, "the agent failed", err)
	}
	nameFiles(reply.Claims, call.Tasks)
	var moves []agent.Rename
	for _, path := range reply.Deletes {
		moves = append(moves, agent.Rename{From: path})
	}
	for _, move := range append(moves, reply.Renames...) {
		if err := j.Tree.Move(move.From, move.To); err != nil {
			return nil, nil, asAttemptError(ctx, "the agent asked for a move that cannot be made", err)
		}
		// A rename with heavy edits shows as two files, and a claim on either name covers both.
		for i, claim := range reply.Claims {
			if move.To != "" && (slices.Contains(claim.Files, move.From) || slices.Contains(claim.Files, move.To)) {
				reply.Claims[i].Files = append(slices.Clone(claim.Files), move.From, move.To)
			}
		}
	}
	d, err := j.Tree.Diff(ctx)
	if err != nil {
		return nil, nil, asAttemptError(ctx, "the agent's change cannot be read", err)
	}
	d, err = j.tidy(ctx, reply.Claims, d)
	return reply.Claims, d, err
}

// reapply puts an approved change on a commit. It gives false unless the result is exactly what was approved.
func (j *job) reapply(ctx context.Context, onto review.SHA, approved *review.PendingFix) (patch.Diff, bool, error) {
	if err := j.Tree.Reset(ctx, onto); err != nil || approved == nil {
		return nil, false, err
	}
	if fits, err := j.Tree.Apply(ctx, approved.Commit); err != nil {
		return nil, false, err
	} else if fits {
		if d, err := j.Tree.Diff(ctx); err != nil || j.approves(approved, d) {
			return d, err == nil, err
		}
	}
	return nil, false, j.Tree.Reset(ctx, onto)
}

func (j *job) digest(d patch.Diff) string {
	return review.Digest(append([]string{d.Digest()}, j.conflicts...)...)
}

func (j *job) approves(approved *review.PendingFix, d patch.Diff) bool {
	return approved != nil && approved.Digest == j.digest(d) || len(j.cleared) > 0 && slices.Contains(j.cleared, j.digest(d))
}

func (j *job) pendingFix(commit review.SHA, d patch.Diff, trips []tripwire.Trip) *review.PendingFix {
	return &review.PendingFix{Commit: commit, Digest: j.digest(d), Diff: text.Cut(text.Clean(tripwire.Show(trips, d)), maxPendingDiff)}
}

// gate runs the tests of what a commit changes, and fails it for what did not fail in the commits before it.
func (j *job) gate(ctx context.Context, commit review.SHA, before ...review.SHA) error {
	if j.Tests == nil {
		j.checked[commit] = j.Untested
		return nil
	}
	verdict, err := j.Tests.Judge(ctx, commit, before...)
	j.report.Usage.Time += verdict.Took
	if err != nil {
		return err
	}
	if verdict.Problem != "" {
		return &attemptError{why: verdict.Problem, testOutput: verdict.Output + "\n" + verdict.Problem}
	}
	for _, note := range verdict.Notes {
		j.note(note)
	}
	j.checked[commit] = verdict.Checked
	return nil
}

func (j *job) askVerifier(ctx context.Context, call agent.VerifyCall) error {
	if err := j.mayLaunch(ctx); err != nil {
		return err
	}
	call.Spend = spendOf(call.Tasks)
	checks, usage, err := j.Agent.Verify(ctx, call)
	j.report.Usage = j.report.Usage.Plus(usage)
	if err != nil {
		return asAttemptError(ctx, "the verifier gave no verdict", err)
	}
	rejected := attemptError{reasons: map[review.PointID]string{}}
	for _, task := range call.Tasks {
		if check := checks[task.Point]; !check.OK {
			rejected.suspects = append(rejected.suspects, task.Point)
			rejected.why = "the verifier did not confirm the change: " + cmp.Or(check.Reason, "it gave no verdict")
			rejected.reasons[task.Point] = rejected.why
		}
	}
	if rejected.suspects != nil {
		return &rejected
	}
	return nil
}

// shownDiff gives a fix's change as the journal keeps it for people.
func shownDiff(d patch.Diff) string {
	const longest = 16 << 10
	shown := text.Clean(d.String())
	if len(shown) <= longest {
		return shown
	}
	return shown[:strings.LastIndexByte(shown[:longest], '\n')+1] + "(The commit has the rest.)\n"
}

// base gives what the base branch had of the files that d changes in a commit.
func (j *job) base(ctx context.Context, commit review.SHA, d patch.Diff) (tripwire.Base, error) {
	if j.Inherited == nil {
		return tripwire.Everything(d), nil
	}
	return j.Inherited(ctx, commit, d.Paths())
}

// trips runs the tripwire. Where there is no verifier to settle a doubt, a person must.
func (j *job) trips(d patch.Diff, base tripwire.Base, maxLines int) (holds, doubts []tripwire.Trip) {
	holds, doubts = tripwire.Check(d, base, maxLines)
	if j.Verify == VerifyOff {
		return append(holds, doubts...), nil
	}
	return holds, doubts
}
