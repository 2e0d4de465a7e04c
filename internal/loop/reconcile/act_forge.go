package reconcile

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/buddhi/buddhi/internal/loop/plan"
	"github.com/buddhi/buddhi/internal/review"
)

// summon sends the comments together, and then each review request, whose refusal is about that reviewer alone.
func (s *Session) summon(ctx context.Context, work plan.Summon) error {
	var comments []review.Summons
	var commented []review.Event
	for _, reviewer := range work.Reviewers {
		if reviewer.Summons.Request == "" {
			comments, commented = append(comments, reviewer.Summons), append(commented, review.Summoned{Reviewer: reviewer.Name})
		}
	}
	// After a wait the head may have moved, so the next plan summons the rest.
	if len(comments) > 0 {
		if err := s.then(ctx, s.loop.Forge.Summon(ctx, s.snapshot.PR, comments...), commented...); err != nil || s.aged() {
			return err
		}
	}
	for _, reviewer := range work.Reviewers {
		if reviewer.Summons.Request == "" {
			continue
		}
		summoned := review.Summoned{Reviewer: reviewer.Name}
		err := s.loop.Forge.Summon(ctx, s.snapshot.PR, reviewer.Summons)
		if refused(err) {
			summoned.Refusal, err = describe(err), nil
		}
		if err := s.then(ctx, err, summoned); err != nil || s.aged() {
			return err
		}
	}
	return nil
}

func (s *Session) readLogs(ctx context.Context, checks []review.Check) error {
	for _, check := range checks {
		log, err := s.loop.Forge.CheckLog(ctx, s.snapshot.PR, check)
		if refused(err) {
			log.Text, err = "Its log could not be read: "+describe(err), nil
		}
		read := review.LogRead{Check: check.ID, Name: check.Name, Head: s.state.Branch.Head, Log: log.Text, NeverRan: log.NeverRan}
		if err := s.then(ctx, err, read); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) rerun(ctx context.Context, checks []review.Check) error {
	var reran review.Reran
	for _, check := range checks {
		reran.Checks = append(reran.Checks, check.ID)
	}
	err := s.loop.Forge.Rerun(ctx, s.snapshot.PR, checks[0])
	if refused(err) {
		return s.append(ctx, reran, review.Noted{Text: s.snapshot.Forge.Name + " would not run the check again: " + describe(err)})
	}
	return s.then(ctx, err, reran)
}

// mergeRefusals is how often a refused merge is planned afresh before a person is asked:
// the base may have moved, or a check restarted, just after the snapshot.
const mergeRefusals = 2

func (s *Session) merge(ctx context.Context, work plan.Merge) error {
	var err error
	if work.Queue {
		err = s.loop.Forge.Enqueue(ctx, s.snapshot.PR)
	} else {
		err = s.sendMerge(ctx, work.Method)
	}
	if errors.Is(err, review.ErrBehind) {
		return errors.Join(s.append(ctx, review.RefusedAsBehind{}), review.ErrBehind)
	}
	if refused(err) && s.state.Tries[review.ActMerge].Count <= mergeRefusals {
		err = errors.New(err.Error())
	}
	return s.then(ctx, err, review.MergeAsked{})
}

// sendMerge leaves the request unanswered in the journal, unless the forge has plainly said no.
func (s *Session) sendMerge(ctx context.Context, method review.MergeMethod) error {
	if err := s.append(ctx, review.MergeSent{Onto: s.snapshot.PR.Base}); err != nil {
		return err
	}
	err := s.loop.Forge.Merge(ctx, s.snapshot.PR, method)
	declined := []error{review.ErrBehind, review.ErrHeadMoved, review.ErrStillChecking, review.ErrMergeRace}
	if refused(err) || errors.As(err, new(*review.LimitError)) || slices.ContainsFunc(declined, func(no error) bool { return errors.Is(err, no) }) {
		return cmp.Or(s.append(ctx, review.MergeTraced{}), err)
	}
	return err
}

// deleteBranch deletes the branch of this pull request, or of the one that was below it.
func (s *Session) deleteBranch(ctx context.Context, pr review.PullRequest) error {
	settled := review.BranchSettled{Lower: pr.Ref != s.snapshot.PR.Ref}
	switch err := s.loop.Forge.DeleteBranch(ctx, pr); {
	case errors.Is(err, review.ErrHeadMoved):
		settled.Kept = "someone has pushed to it since the merge"
	case errors.Is(err, review.ErrLongLived):
		settled.Kept = describe(err)
	case err != nil:
		return err
	}
	return s.append(ctx, settled)
}

// deleteLower goes by the lower's journal, since anyone else who merged it may want the branch.
func (s *Session) deleteLower(ctx context.Context, lower review.Lower) error {
	ref := review.Ref{Repo: s.lease.Ref.Repo, Number: lower.Number}
	st, err := Load(ctx, s.db, ref)
	if err != nil || st.Merge.Tried != lower.Head {
		return s.then(ctx, err, review.BranchSettled{Lower: true, Kept: "it is left to whoever merged it"})
	}
	return s.deleteBranch(ctx, review.PullRequest{Ref: ref, Head: lower.Head, HeadBranch: lower.Branch})
}
