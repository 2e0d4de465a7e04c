package reconcile

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/loop/plan"
	"github.com/buddhi/buddhi/internal/loop/triage"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

const errorLimit = 1000

var errNoForge error = &review.RefusedError{Problem: "that takes a pull request", Cure: "open one with `buddhi create-pr`"}

// act journals the intent, does the work, and journals how it ended.
func (s *Session) act(ctx context.Context, act plan.Act, status review.Status) error {
	if s.loop.AgentSlot != nil && runsAgent(act.Action) {
		release, ok := s.loop.AgentSlot()
		if !ok {
			return errNoSlot
		}
		defer release()
	}
	if err := s.begin(ctx, act.Began); errors.Is(err, store.ErrUndone) {
		return nil // the next plan reads the undo
	} else if err != nil {
		return err
	}
	// Should the process die now, the pull request is due at once.
	if err := s.show(ctx, status, s.now()); err != nil {
		return err
	}
	err := errNoForge
	if s.loop.Forge != nil || !writesToForge(act.Action) || act.Action == review.ActPush {
		err = s.work(triage.OnAccountOf(ctx, s.lease.Ref), act.Work)
	}
	stillOpen := s.snapshot.PR.State == review.PROpen
	if err != nil || stillOpen && (writesToForge(act.Action) || s.aged()) {
		s.onlySummoned = err == nil && act.Action == review.ActSummon && !s.aged()
		s.observedAt = time.Time{}
	}
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.As(err, new(journalError)):
		return err
	case err != nil:
		return s.append(ctx, failure(act.Action, err))
	}
	return s.append(ctx, review.Ended{Action: act.Action})
}

func runsAgent(kind review.ActionKind) bool {
	return kind == review.ActFix || kind == review.ActUpdate || kind == review.ActLocalReview || kind == review.ActClassify || kind == review.ActLook
}

func writesToForge(kind review.ActionKind) bool {
	return !runsAgent(kind) && kind != review.ActAudit && kind != review.ActWarm && kind != review.ActRevert && kind != review.ActReadLogs && kind != review.ActTraceMerge
}

func failure(kind review.ActionKind, err error) review.Failed {
	failed := review.Failed{Action: kind, Error: describe(err), Refused: refused(err)}
	if limit, ok := errors.AsType[*review.LimitError](err); ok {
		failed.Until, failed.Refused = limit.Until, false
	}
	return failed
}

func refused(err error) bool { return errors.As(err, new(*review.RefusedError)) }

func describe(err error) string { return text.Line(text.Redact(err.Error()), errorLimit) }

func (s *Session) work(ctx context.Context, work plan.Work) error {
	pr, forge := s.snapshot.PR, s.loop.Forge
	switch work.(type) {
	case plan.Summon, plan.LocalReview, plan.Classify:
		// Nothing is spent on findings whose fixes could not be committed.
		if err := s.loop.Workspace.CanCommit(ctx, pr); err != nil {
			return err
		}
	}
	switch work := work.(type) {
	case plan.Summon:
		return s.summon(ctx, work)
	case plan.LocalReview:
		return s.reviewLocally(ctx, work.Reviewer)
	case plan.PostReview:
		return s.then(ctx, forge.PostReview(ctx, pr, pr.Head, work.Body, work.Remarks), review.Replied{Keys: work.Keys})
	case plan.Classify:
		return s.loop.Classify(ctx, pr, s.state, work, s.append)
	case plan.Look:
		return s.loop.Look(ctx, work, s.append)
	case plan.Warm:
		return s.loop.Workspace.Warm(ctx, pr)
	case plan.Fix:
		return s.fix(ctx, work.FixRequest)
	case plan.Update:
		return s.update(ctx, work.UpdateRequest)
	case plan.Retarget:
		return s.then(ctx, forge.Retarget(ctx, pr, work.Base), review.Retargeted{})
	case plan.Revert:
		reverted, err := s.loop.Workspace.Revert(ctx, work.RevertRequest)
		return s.then(ctx, err, reverted)
	case plan.Push:
		result, err := s.loop.Workspace.Push(ctx, pr, work.From, work.To)
		return s.then(ctx, err, review.Pushed{Result: result})
	case plan.Audit:
		vanished, err := s.loop.Workspace.Vanished(ctx, pr, work.Before, work.Fixes)
		return s.then(ctx, err, review.Audited{Vanished: vanished})
	case plan.Describe:
		return s.then(ctx, forge.SetDescription(ctx, pr, work.Body), review.Described{Point: work.Point})
	case plan.Reply:
		return s.reply(ctx, work)
	case plan.Comment:
		return s.then(ctx, forge.PostComment(ctx, pr, "", work.Body), review.Replied{Keys: work.Keys})
	case plan.Summarize:
		return s.then(ctx, forge.PostComment(ctx, pr, work.Comment, work.Body), review.Summarized{Digest: review.Digest(work.Body), Claim: work.Claim, OnlyClaim: work.OnlyClaim})
	case plan.ReadLogs:
		return s.readLogs(ctx, work.Checks)
	case plan.Rerun:
		return s.rerun(ctx, work.Checks)
	case plan.Disarm:
		return s.then(ctx, forge.DisarmAutoMerge(ctx, pr), review.Disarmed{})
	case plan.Merge:
		return s.merge(ctx, work)
	case plan.TraceMerge:
		landed, err := s.loop.Workspace.Merged(ctx, pr, work.Onto)
		return s.then(ctx, err, review.MergeTraced{Landed: landed})
	case plan.DeleteBranch:
		return s.deleteBranch(ctx, pr)
	case plan.DeleteLower:
		return s.deleteLower(ctx, work.Lower)
	}
	return fmt.Errorf("no way to do %T", work)
}

// then journals an outcome, unless the work failed.
func (s *Session) then(ctx context.Context, err error, outcome ...review.Event) error {
	if err != nil {
		return err
	}
	return s.append(ctx, outcome...)
}
