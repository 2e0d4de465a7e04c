package reconcile

import (
	"context"

	"github.com/buddhi/buddhi/internal/loop/plan"
	"github.com/buddhi/buddhi/internal/review"
	"github.com/buddhi/buddhi/internal/store"
)

// Inputs gathers what a plan needs from the store. The caller adds what the forge shows.
func (l Loop) Inputs(ctx context.Context, ref review.Ref, st *review.State) (plan.Inputs, error) {
	db := l.Decider.Store
	in := plan.Inputs{
		State: st, Policy: l.Policy, Pack: l.Decider.Pack, Now: l.Decider.Clock.Now(),
		Inbox: map[review.QuestionID]bool{}, Answers: map[review.QuestionID]review.Answer{},
	}
	rulings, err := db.Rulings(ctx, ref.Repo)
	if err != nil {
		return in, err
	}
	// One read, so that an answer or an undo cannot fall between two.
	questions, err := db.Questions(ctx, store.QuestionFilter{Ref: ref})
	if err != nil {
		return in, err
	}
	for _, q := range questions {
		if q.Unasked && q.Behind(st) {
			in.Reconsidered = append(in.Reconsidered, review.Reconsidered{Question: q.Question, Answer: q.Answer})
		}
		if q.State.Open() && !q.Unasked { // a spot check holds nothing up
			in.Inbox[q.ID] = q.State == store.Asked
		} else if q.State == store.Answered {
			in.Answers[q.ID] = q.Answer
		}
	}
	for _, ruling := range rulings {
		_, reopened := in.Inbox[ruling.Question.ID]
		answer, own := in.Answers[ruling.Question.ID]
		if !ruling.Answer.Pending(in.Now) && !reopened && (!own || answer.Is(ruling.Answer)) {
			in.Rulings = append(in.Rulings, ruling.Ruling)
		}
	}
	if in.Spending, err = l.Decider.Spending(ctx); err != nil {
		return in, err
	}
	// Orders are read last, so that an answer is never acted on without those that came before it.
	if in.Orders, err = db.Orders(ctx, ref, st.Orders.Taken); err != nil {
		return in, err
	}
	in.Reservations, err = db.Reservations(ctx, l.Decider.Person)
	return in, err
}
