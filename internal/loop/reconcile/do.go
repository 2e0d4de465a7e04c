package reconcile

import (
	"context"
	"errors"

	"github.com/buddhi/buddhi/internal/loop/plan"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// do carries out a plan's action. All but an act touch only the store.
func (s *Session) do(ctx context.Context, next plan.Plan) error {
	person, key := s.loop.Decider.Person, s.lease.Ref.Key()
	switch action := next.Do.(type) {
	case plan.Act:
		return s.act(ctx, action, next.Status)
	case plan.Decide:
		return s.decide(ctx, action)
	case plan.TakeAnswer:
		err := s.db.Answer(ctx, action.Question, action.Answer)
		if errors.As(err, new(*store.SettledError)) {
			return nil // another answer came first, and the next plan reads it
		}
		return err
	case plan.CloseQuestions:
		return s.db.CloseQuestions(ctx, action.Questions, "it no longer applies", s.now())
	case plan.Reserve:
		if action.Everyone {
			return s.db.ReserveForNobody(ctx, person, action.Key, action.Until)
		}
		_, err := s.db.TakeReservation(ctx, person, action.Key, key, s.now(), action.Until) // the next plan sees who has it
		return err
	case plan.Release:
		return s.db.DropReservation(ctx, person, action.Key, key)
	}
	return nil
}

func (s *Session) decide(ctx context.Context, action plan.Decide) error {
	decisions, err := s.loop.Decider.Decide(ctx, action.DecideRequest)
	if err != nil {
		return err
	}
	if err := s.append(ctx, review.Decided{Decisions: decisions, Blocker: action.Blocker, Approved: action.Approved, Unresolved: action.Unresolved}); err != nil {
		return err
	}
	s.notify(ctx)
	return nil
}
