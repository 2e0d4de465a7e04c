package reconcile

import (
	"context"
	"errors"
	"strconv"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/loop/plan"
	"github.com/buddhi/buddhi/internal/review"
)

// spent gives the event for a cost, if there was one. It is journalled before the outcome, and also when the work failed.
func spent(usage review.Usage) []review.Event {
	if usage == (review.Usage{}) {
		return nil
	}
	return []review.Event{review.Spent{Usage: usage}}
}

func (s *Session) fix(ctx context.Context, request review.FixRequest) error {
	request.Slot = s.loop.AgentSlot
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
	return s.saveReport(ctx, report, outcome, err)
}

func (s *Session) update(ctx context.Context, request review.UpdateRequest) (err error) {
	if request.Spend, err = s.loop.Decider.Spend(ctx, plan.WholeSeverity); err != nil {
		return err
	}
	report, err := s.loop.Workspace.Update(ctx, request)
	var outcome []review.Event
	if err == nil && len(report.Results) > 0 {
		restacked := review.Restacked{Done: request.Lower.Merged(), SameDiff: report.SameDiff}
		outcome = append(outcome, review.Updated{Tip: report.Tip, Result: report.Results[0], Restacked: restacked})
	} else if err == nil {
		err = errors.New("the update gave no result")
	}
	return s.saveReport(ctx, report, outcome, err)
}

// saveReport journals what the workspace finished, even when it was cut short.
func (s *Session) saveReport(ctx context.Context, report review.FixReport, outcome []review.Event, err error) error {
	if errors.Is(err, review.ErrNeedsConsent) {
		outcome, err = append(outcome, review.ConsentNeeded{}), nil
	}
	for _, note := range report.Notes {
		outcome = append(outcome, review.Noted{Text: text.Line(text.Redact(note), errorLimit)})
	}
	ctx = context.WithoutCancel(ctx)
	if err := s.append(ctx, spent(report.Usage)...); err != nil {
		return err
	}
	return errors.Join(s.append(ctx, outcome...), err)
}

// localReviewTries is how often a local review may fail before the reviewer counts as having errored.
const localReviewTries = 3

func (s *Session) reviewLocally(ctx context.Context, reviewer review.Reviewer) error {
	spend, err := s.loop.Decider.Spend(ctx, plan.WholeSeverity)
	if err != nil {
		return err
	}
	pr := s.snapshot.PR
	remarks, usage, err := s.loop.Workspace.Review(ctx, pr, reviewer.Agent, spend)
	if err := s.append(ctx, spent(usage)...); err != nil {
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
