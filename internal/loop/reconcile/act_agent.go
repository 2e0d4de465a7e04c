package reconcile

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/loop/plan"
	"github.com/buddhi/buddhi/internal/review"
)

// spend journals a cost. It comes before the outcome, and also when the work failed.
func (s *Session) spend(ctx context.Context, usage review.Usage) error {
	if usage == (review.Usage{}) {
		return nil
	}
	return s.append(ctx, review.Spent{Usage: usage})
}

func (s *Session) classify(ctx context.Context, work plan.Classify) error {
	pr := s.snapshot.PR
	spend, err := s.loop.Decider.Spend(ctx, review.Medium)
	if err != nil {
		return err
	}
	survey, err := s.loop.Workspace.Survey(ctx, pr, work.Findings, s.state.Branch.Commits)
	if err != nil {
		return err
	}
	for _, batch := range plan.Batches(work.Findings) {
		if plan.OverBudget(s.state, s.loop.Policy) {
			return nil
		}
		request := review.ClassifyRequest{
			Title: text.Clean(pr.Title), Body: text.Clean(pr.Body), Findings: batch, Survey: survey,
			Precedents: plan.Precedents(batch, s.state, work.Rulings),
		}
		result, usage, err := s.loop.Classifier.Classify(ctx, request, spend)
		if err := errors.Join(s.spend(ctx, usage), err); err != nil {
			return err
		}
		if err := s.append(ctx, classified(result, request, work.Rulings, pr)); err != nil {
			return err
		}
	}
	return nil
}

// classified keeps, beside the verdicts, all that the fold needs to stand without the repository or the rulings.
func classified(result review.Classification, request review.ClassifyRequest, rulings []review.Ruling, pr review.PullRequest) review.Classified {
	event := review.Classified{
		Classification: result, Description: review.Digest(pr.Body),
		Excerpts: map[review.FindingID]review.Excerpt{}, Rulings: map[string]review.Ruling{},
	}
	for _, verdict := range result.Verdicts {
		for _, id := range verdict.Findings {
			if excerpt, ok := request.Survey.Excerpts[id]; ok {
				event.Excerpts[id] = excerpt
				break
			}
		}
		if i := slices.IndexFunc(rulings, func(r review.Ruling) bool { return string(r.Question.ID) == verdict.SameAs }); i >= 0 {
			event.Rulings[verdict.SameAs] = rulings[i]
		}
	}
	return event
}

func (s *Session) fix(ctx context.Context, request review.FixRequest) error {
	report, err := s.loop.Workspace.Fix(ctx, request)
	if errors.Is(err, review.ErrCommitGone) && s.state.Branch.Unpushed != nil {
		return s.append(ctx, review.Pushed{Result: review.PushLost})
	}
	var outcome []review.Event
	if len(report.Results) > 0 {
		outcome = append(outcome, review.Fixed{Tip: report.Tip, Results: report.Results})
	} else if err == nil {
		err = errors.New("the fixer tried nothing")
	}
	return s.account(ctx, report, outcome, err)
}

func (s *Session) update(ctx context.Context, request review.UpdateRequest) (err error) {
	if request.Spend, err = s.loop.Decider.Spend(ctx, review.High); err != nil {
		return err
	}
	report, err := s.loop.Workspace.Update(ctx, request)
	var outcome []review.Event
	if err == nil && len(report.Results) > 0 {
		outcome = append(outcome, review.Updated{Tip: report.Tip, Result: report.Results[0]})
	} else if err == nil {
		err = errors.New("the update gave no result")
	}
	return s.account(ctx, report, outcome, err)
}

// account journals what the workspace finished, even when it was cut short.
func (s *Session) account(ctx context.Context, report review.FixReport, outcome []review.Event, err error) error {
	if errors.Is(err, review.ErrNeedsConsent) {
		outcome, err = append(outcome, review.ConsentNeeded{}), nil
	}
	for _, note := range report.Notes {
		outcome = append(outcome, review.Noted{Text: text.Line(text.Redact(note), errorLimit)})
	}
	ctx = context.WithoutCancel(ctx)
	if err := s.spend(ctx, report.Usage); err != nil {
		return err
	}
	return errors.Join(s.append(ctx, outcome...), err)
}

// localReviewTries is how often a local review may fail before the reviewer counts as having errored.
const localReviewTries = 3

func (s *Session) reviewLocally(ctx context.Context, reviewer review.Reviewer) error {
	spend, err := s.loop.Decider.Spend(ctx, review.High)
	if err != nil {
		return err
	}
	pr := s.snapshot.PR
	remarks, usage, err := s.loop.Workspace.Review(ctx, pr, reviewer.Agent, spend)
	if err := s.spend(ctx, usage); err != nil {
		return err
	}
	key := review.LocalPrefix + review.Digest(reviewer.Name, string(pr.Head), strconv.FormatInt(s.state.Seq, 10))
	signal := review.Signal{Key: key, Reviewer: reviewer.Name, Kind: review.KindClean, At: s.now(), Commit: pr.Head, Final: true}
	if err != nil {
		hopeless := refused(err) || s.state.Tries[review.ActLocalReview].Count >= localReviewTries
		if !hopeless || errors.As(err, new(*review.LimitError)) {
			return err
		}
		signal.Kind = review.KindSkipped
		return s.append(ctx, review.Noted{Text: reviewer.Name + " could not review: " + describe(err)},
			review.Summoned{Reviewer: reviewer.Name}, review.Heard{Signal: signal})
	}
	var seen review.Seen
	for i, remark := range remarks {
		signal.Kind = review.KindFindings
		seen.Findings = append(seen.Findings, review.Finding{
			ID: review.FindingID(key + ":" + strconv.Itoa(i)), Author: reviewer.Name, Origin: review.FromReviewer,
			Path: remark.Path, Line: remark.Line, Severity: remark.Severity, Text: remark.Text, Commit: pr.Head, At: s.now(),
		})
	}
	return s.append(ctx, review.Summoned{Reviewer: reviewer.Name}, seen, review.Heard{Signal: signal})
}
